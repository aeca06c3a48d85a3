"""The web edition, built afresh, served on localhost and read in Chromium."""

from urllib.parse import unquote, urldefrag

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tests.browser.web import reading, serving
from tools.course import NOTEBOOKS, ROOT, explorer_cells, read
from tools.execute import refresh
from tools.site.build import build
from tools.site.repository import binder_address

sync_api = pytest.importorskip("playwright.sync_api")
pytest.importorskip("myst_nb")

pytestmark = pytest.mark.browser
expect = sync_api.expect
every_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)

PHONE = {"width": 360, "height": 740}
MATH_ERRORS = ".katex-error, .math:not(:has(.katex)), .katex [mathcolor='#cc0000']"
PROSE = """() => {
  const article = document.querySelector('article').cloneNode(true);
  article.querySelectorAll('pre, code, .katex, .sig').forEach(part => part.remove());
  return article.textContent;
}"""
LOAD_EVERYTHING = """() => Promise.all([
  ...[...document.images].map(image => { image.loading = 'eager'; return image.decode(); }),
  document.fonts.ready,
]).then(() => {})"""


def visit(page, name):
    """Open a page with everything unfolded and loaded, and check how it reads."""
    page.goto(name)
    page.locator("details").evaluate_all("all => all.forEach(details => details.open = true)")
    page.evaluate(LOAD_EVERYTHING)
    assert page.locator(MATH_ERRORS).all_text_contents() == [], name
    if name != "search.html":
        prose = page.evaluate(PROSE)
        assert [raw for raw in ("$", "\\(", "\\[", "**", "](") if raw in prose] == [], name
    assert page.locator("img:not([alt]), img[alt='']").count() == 0, name
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name


def test_every_page_reads_on_a_phone_and_its_links_lead_somewhere(page, site, address):
    page.set_viewport_size(PHONE)
    links, ids = set(), {}
    for name in sorted(path.relative_to(site).as_posix() for path in site.rglob("*.html")):
        visit(page, name)
        links |= set(page.locator("a[href]").evaluate_all("all => all.map(a => a.href)"))
        ids[name] = page.locator("[id]").evaluate_all("all => all.map(part => part.id)")
    assert {f"docs/{path.stem}.html" for path in ROOT.glob("docs/*.md")} <= set(ids)
    assert not [link for link in links if "mybinder.org" in link]
    for link in (link for link in links if link.startswith("http://127.0.0.1")):
        name, fragment = map(unquote, urldefrag(link.removeprefix(address)))
        assert (site / name).is_file(), link
        assert not fragment or fragment in ids[name], link


@every_notebook
def test_sliders_move_and_load_frames_only_then(path, page, site):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    visit(page, f"notebooks/{path.stem}.html")
    download = page.get_by_role("link", name="Download this notebook").get_attribute("href")
    assert (site / "notebooks" / download).read_bytes() == path.read_bytes()
    figures, cells = page.locator("figure.explorer").all(), explorer_cells(read(path))
    assert len(figures) == len(cells) == len([url for url in asked if "/frames/" in url])
    for figure, cell in zip(figures, cells, strict=True):
        image, slider = figure.locator("img"), figure.get_by_role("slider")
        expect(image).to_have_attribute("alt", cell.outputs[-1].metadata["image/png"]["alt"])
        before, value = image.get_attribute("src"), figure.locator("output").inner_text()
        slider.press("Home" if slider.input_value() == slider.get_attribute("max") else "End")
        expect(image).not_to_have_attribute("src", before)
        expect(figure.locator("output")).not_to_have_text(value)
        after = image.evaluate("image => image.src")
        assert page.request.get(after).body() != (site / "notebooks" / before).read_bytes()
    page.wait_for_load_state("networkidle")


@pytest.mark.parametrize(
    ("word", "found"), [("Novikoff", "1. The perceptron"), ("KDTree", "searching.KDTree")]
)
def test_search(word, found, page):
    page.goto("index.html")
    page.get_by_placeholder("Search").fill(word)
    page.keyboard.press("Enter")
    expect(page.locator("ul.search a", has_text=found).first).to_be_visible()


def test_search_results_typeset_their_formulas(page):
    page.goto("search.html?q=likelihood")
    expect(page.locator("ul.search .katex").first).to_be_visible(timeout=30_000)
    page.wait_for_load_state("networkidle")


def test_formulas_use_katexs_own_fonts(page):
    visit(page, "notebooks/01_perceptron.html")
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
    assert page.locator("details[open]").count() == 0
    page.emulate_media(media="print")
    expect(page.get_by_text("Skip to content")).to_be_hidden()


def test_the_site_does_not_say_where_it_was_built(site):
    texts = [path for path in site.rglob("*") if path.suffix in {".html", ".js", ".css"}]
    places = (f"{ROOT}/", str(site.parent), "site-packages")
    assert [p for p in texts if any(map(p.read_text("utf-8").__contains__, places))] == []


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
EXPLORER = '''
import matplotlib.pyplot as plt
from helpers import explore
fig, ax = plt.subplots()

@explore(ax, lam=(0, 1, 0.25), height=(1, 3))
def level(ax, lam=0.75, height=2):
    """A line at <λ>."""
    ax.axhline(lam)
    print(f"area {lam * height}")
'''


def write_small_course(root):
    for name in ("README.md", "data/README.md", "notebooks/new.ipynb"):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("# A title\n\nSome words.\n", "utf-8")
    exercise = new_code_cell("never_run()", metadata={"tags": ["exercise"]})
    exercise.outputs = [new_output("display_data", {"text/markdown": f"Not attempted.\n{AWKWARD}"})]
    title = new_markdown_cell("# New\n\n[On](moving.ipynb#1.-A-line)")
    cells = [title, new_markdown_cell(AWKWARD), exercise]
    nbformat.write(new_notebook(cells=cells), root / "notebooks/new.ipynb")
    title = new_markdown_cell("# Moving\n\n## 1. A line")
    cells = [title, new_code_cell(EXPLORER, metadata={"tags": ["explorer"]})]
    nbformat.write(new_notebook(cells=cells), root / "notebooks/moving.ipynb")
    refresh(root / "notebooks/moving.ipynb")


@pytest.fixture(scope="module")
def small_site(tmp_path_factory):
    root = tmp_path_factory.mktemp("small")
    write_small_course(root)
    assert build(root, root / "site", binder_address("https://github.com/owner/course"))
    with serving(root / "site") as address:
        yield address


def test_a_new_notebook_with_awkward_markdown_in_cells_and_outputs(chromium, small_site):
    with reading(chromium, small_site) as page:
        visit(page, "notebooks/new.html")
        heading = ":is(h2, .rubric)"  # a heading in an output starts no section
        formulas = {heading: 1, "td": 2, "blockquote": 1, "summary": 1, "details": 3}
        for place, count in formulas.items():
            expect(page.locator(f"article {place} .katex")).to_have_count(2 * count)
        expect(page.locator(".tag_exercise")).to_contain_text("Not attempted.")
        expect(page.get_by_role("link", name="Open it on Binder")).to_have_attribute(
            "href",
            "https://mybinder.org/v2/gh/owner/course/HEAD?urlpath=lab/tree/notebooks/new.ipynb",
        )
        page.get_by_role("link", name="On", exact=True).click()
        expect(page.locator(":target h2")).to_contain_text("1. A line")


def test_a_slider_has_its_explorers_start_label_caption_and_printout(chromium, small_site):
    with reading(chromium, small_site) as page:
        visit(page, "notebooks/moving.html")
        figure = page.locator("figure.explorer")
        expect(figure).to_contain_text(
            "λ 0.75 area 1.5 A line at <λ>. Other controls need the notebook; here height = 2."
        )
        page.get_by_role("slider", name="λ").press("ArrowLeft")
        expect(figure).to_contain_text("λ 0.5 area 1.0")
