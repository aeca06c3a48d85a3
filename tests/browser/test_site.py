"""The web edition, built afresh, served on localhost and read in Chromium."""

import re
import zipfile
from unittest.mock import patch

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from helpers.exercises.catalog import EXERCISES
from tests.browser.legible import LOAD_EVERYTHING, assert_no_notebook_talk, assert_reads_well
from tests.browser.waiting import assert_becomes
from tests.browser.web import DESKTOP, PHONE, reading, serving
from tools.course import ROOT
from tools.site import archive, runtime
from tools.site.repository import binder_address

sync_api = pytest.importorskip("playwright.sync_api")
pytest.importorskip("myst_nb")
from tools.site.build import build  # noqa: E402

pytestmark = pytest.mark.browser
expect = sync_api.expect


def test_the_front_page_opens_with_the_k_slider_and_leads_to_chapter_1(any_page):
    any_page.goto("index.html")
    slider, image = any_page.get_by_role("slider"), any_page.locator("figure.explorer img")
    expect(slider).to_be_in_viewport()
    expect(image).to_be_in_viewport(ratio=0.5)
    before = image.get_attribute("src")
    slider.press("End")
    expect(any_page.locator("figure.explorer output")).to_have_text("50")
    expect(image).not_to_have_attribute("src", before)
    any_page.get_by_role("link", name="chapter 1", exact=True).click()
    expect(any_page.locator("h1")).to_contain_text("The perceptron")


def test_hints_and_plotting_code_fold_open(page):
    page.goto("notebooks/06_decision_trees.html")
    for title, words in [
        ("Hint 1", EXERCISES["6.2"]().hints[0]),
        ("Show the code for this picture", "@explore"),
    ]:
        fold = page.locator("details", has_text=words).first
        expect(fold.get_by_text(words).first).to_be_hidden()
        fold.get_by_text(title).click()
        expect(fold.get_by_text(words).first).to_be_visible()


@pytest.mark.parametrize(
    ("words", "heading", "any_page"),
    [("Novikoff", "3. Why it stops", PHONE), ("决策树", "6. Decision trees", DESKTOP)],
    indirect=["any_page"],
)
def test_a_search_lands_on_the_section(words, heading, any_page):
    any_page.goto("index.html")
    if any_page.viewport_size == PHONE["viewport"]:
        any_page.locator(".nav-overlay-icon").tap()
    any_page.get_by_placeholder("Search").fill(words)
    any_page.keyboard.press("Enter")
    any_page.locator("#search-results a").first.click()
    any_page.wait_for_url("**/notebooks/*")
    any_page.evaluate("formulasReady")
    expect(any_page.locator(":target > :is(h1, h2, h3)")).to_contain_text(heading)
    expect(any_page.locator(":target > :is(h1, h2, h3)")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("words", "heading"),
    [
        ("F1 score", "Judging a classifier"),
        ("k-NN", "The rule"),
        ("Gini coefficient", "Other measures of impurity"),
        ("基尼系数", "Other measures of impurity"),
        ("什么是过拟合", "Choosing k"),
        ("近邻", "The rule"),
        ("回归", "A straight line"),
        ("信息增益", "Choosing a question"),
        ("SVM", "Three kinds of margin"),
        ("逻辑回归", "Odds and links"),
        ("对数几率回归", "Odds and links"),
    ],
)
def test_a_search_in_other_words(words, heading, page):
    page.goto(f"search.html?q={words}")
    expect(page.locator("#search-results a").first).to_contain_text(heading)


def test_printed_text_wraps_on_a_phone_or_says_that_it_scrolls(phone):
    phone.goto("notebooks/07_logistic_maxent.html")
    phone.wait_for_function(
        """[...document.querySelectorAll('.cell_output .stream pre, .text_html:has(table)')]
        .every(box => box.classList.contains('scrolls') == box.scrollWidth > box.clientWidth + 2)"""
    )
    result = phone.locator(".stream pre", has_text="steps to come within")
    assert result.evaluate("box => box.scrollWidth <= box.clientWidth")


def test_a_listing_says_that_it_scrolls_if_it_does(phone):
    phone.goto("notebooks/02_knn_kdtree.html")
    phone.locator("details").evaluate_all("all => all.forEach(details => details.open = true)")
    phone.evaluate(LOAD_EVERYTHING)
    listings = phone.locator("article .highlight pre")
    wide = "all => all.map(box => box.scrollWidth > box.clientWidth + 2)"
    says_so = "all => all.map(box => getComputedStyle(box, '::before').content.includes('scroll'))"
    assert_becomes(lambda: listings.evaluate_all(wide) == listings.evaluate_all(says_so))
    assert any(listings.evaluate_all(wide))


def test_search_results(page):
    def found(words):
        page.goto(f"search.html?q={words}")
        return page.locator("#search-results a").evaluate_all("all => all.map(a => a.href)")

    places = found("KDTree")
    assert "02_knn" in places[0] and any(place.endswith("#helpers.KDTree") for place in places)
    assert found("nearest neighbors") == found("Nearest Neighbour") != []
    assert "05_mle_map" in found("最大似然")[0]  # the course says 极大似然
    expect(page.get_by_role("status")).to_contain_text("part of")
    assert found("likelihood")
    expect(page.locator("#search-results .katex").first).to_be_visible()
    assert found("<zzz>") == []
    expect(page.get_by_role("status")).to_have_text("No sections match “<zzz>”.")


def test_a_chapter_leads_to_the_archive_and_its_steps(page):
    page.goto("notebooks/02_knn_kdtree.html")
    page.locator("article").get_by_role("link", name="get the course").first.click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the course").click()
    steps = page.locator("article pre").first.inner_text().strip().splitlines()
    assert steps == archive.commands("macOS and Linux")  # which tests/test_archive.py follows
    with zipfile.ZipFile(download.value.path()) as packed:
        names = {name.removeprefix(f"{archive.FOLDER}/") for name in packed.namelist()}
    assert {"helpers/__init__.py", "data/penguins.csv", "notebooks/02_knn_kdtree.ipynb"} <= names


def test_formulas_use_katexs_own_fonts(page):
    page.goto("notebooks/01_perceptron.html")
    page.evaluate(LOAD_EVERYTHING)
    loaded = "[...document.fonts].filter(font => font.status == 'loaded').map(font => font.family)"
    assert {"KaTeX_Main", "KaTeX_Math"} <= set(page.evaluate(loaded))
    styled = "getComputedStyle(document.querySelector('.katex .base')).whiteSpace"
    assert page.evaluate(styled) == "nowrap", "KaTeX's style sheet no longer fits its script"


def test_solutions_are_folded_except_on_paper(page):
    page.goto("notebooks/01_perceptron.html")
    page.evaluate(LOAD_EVERYTHING)
    page.evaluate("""() => addEventListener('beforeprint', () => {
      window.foldedOnPaper = document.querySelectorAll('details:not([open])').length;
    })""")
    page.pdf()
    assert page.evaluate("foldedOnPaper") == 0
    assert page.locator("details").count() > 0
    expect(page.locator("details[open]")).to_have_count(0)
    page.emulate_media(media="print")
    expect(page.get_by_text("Skip to content")).to_be_hidden()


def test_the_site_does_not_say_where_it_was_built(site):
    texts = [path for path in site.rglob("*") if path.suffix in {".html", ".js", ".css"}]
    places = (f"{ROOT}/", str(site.parent), "site-packages")
    assert [p for p in texts if any(map(p.read_text("utf-8").__contains__, places))] == []


def test_the_site_publishes_the_licences_of_what_it_bundles(site):
    python = (site / "python/LICENCES.txt").read_text("utf-8")
    texts = dict(
        re.findall(r"^======== (\w+) ========$(.*?)(?=^======== |\Z)", python, re.M | re.S)
    )
    texts |= {path.stem: path.read_text("utf-8") for path in site.glob("_static/licences/*")}
    for name in ("Emscripten", "expat", "libffi", "zstd", "furo"):
        assert "Copyright" in texts[name] and "AS IS" in texts[name], name


AWKWARD = r"""
## 2. The $L_2$ norm

| a | b |
|---|---|
| $|x|$ | $a*b*c$ |

> So $$f'(x) < 1,
> \quad g_1 > g_2$$ holds.

<details><summary>Why $x_1 < x_2$?</summary>
Because $x_1^2$.

- **Then** $$\begin{aligned} a &= b \\ c &= d \end{aligned}$$

</details>
"""


def write_small_course(root):
    for name in ("README.md", "data/README.md", "notebooks/new.ipynb"):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("# A title\n\nSome words.\n", "utf-8")
    printing = new_code_cell("never_run()")
    printing.outputs = [new_output("display_data", {"text/markdown": AWKWARD})]
    left_out = new_markdown_cell("Run All", metadata={"tags": ["notebook-only"]})
    title = new_markdown_cell("# New\n\n[On](other.ipynb#1.-A-line)")
    cells = [title, new_markdown_cell(AWKWARD), printing, left_out]
    nbformat.write(new_notebook(cells=cells), root / "notebooks/new.ipynb")
    cells = [new_markdown_cell("# Other\n\n## 1. A line")]
    nbformat.write(new_notebook(cells=cells), root / "notebooks/other.ipynb")


@pytest.fixture(scope="module")
def small_site(tmp_path_factory):
    root = tmp_path_factory.mktemp("small")
    write_small_course(root)
    with patch.object(runtime, "write"):  # these pages have no panel, and Python is slow to pack
        assert build(root, root / "site", binder_address("https://github.com/owner/course"))
    with serving(root / "site") as address:
        yield address


def test_a_new_notebook_with_awkward_markdown_in_cells_and_outputs(chromium, small_site):
    with reading(chromium, small_site) as page:
        page.goto("notebooks/new.html")
        assert_reads_well(page)
        assert_no_notebook_talk(page)
        heading = ":is(h2, .rubric)"  # a heading in an output starts no section
        formulas = {heading: 1, "td": 2, "blockquote": 1, "summary": 1, "details": 3}
        for place, count in formulas.items():
            expect(page.locator(f"article {place} .math")).to_have_count(2 * count)
        expect(page.get_by_role("link", name="Open it on Binder")).to_have_attribute(
            "href",
            "https://mybinder.org/v2/gh/owner/course/HEAD?urlpath=lab/tree/notebooks/new.ipynb",
        )
        page.get_by_role("link", name="On", exact=True).click()
        expect(page.locator(":target h2")).to_contain_text("1. A line")
