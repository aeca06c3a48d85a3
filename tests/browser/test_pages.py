"""Every page of the web edition, at desktop and phone sizes.

A chapter takes seconds to typeset, so it is opened once at each size, and then checked in full.
"""

import re
from urllib.parse import unquote, urldefrag, urljoin

import pytest

from helpers.exercises.catalog import EXERCISES
from helpers.exercises.concepts import QUESTIONS
from helpers.exercises.labs import STAGES
from helpers.exercises.marking import Calculation
from tests.browser.legible import assert_no_notebook_talk, assert_reads_well
from tests.browser.web import DESKTOP, assert_fits_its_window
from tools.course import NOTEBOOKS, ROOT, explorer_cells, read

expect = pytest.importorskip("playwright.sync_api").expect
bs4 = pytest.importorskip("bs4")
from tools.site import runtime  # noqa: E402

pytestmark = pytest.mark.browser

CHAPTERS = NOTEBOOKS[1:8]
# For each numbered question, the titles of the folds between it and the next.
FOLDS = r"""() => {
  const folds = {};
  let titles = [];
  for (const part of document.querySelectorAll('section > p > strong, details:has(p, pre) > summary')) {
    const number = part.textContent.match(/^\d(\.\d|Q\d|[a-e])\b/);
    if (number) folds[number[0]] = titles = [];
    else if (/^(Hint|Solution)/.test(part.textContent)) titles.push(part.textContent);
  }
  return folds;
}"""
# For each control in turn: go to both ends and back, and note the readout and the picture shown.
SWEEP = """async figure => {
  figure.scrollIntoView({behavior: 'instant'});
  const image = figure.querySelector('img'), first = image.src, found = [];
  for (const input of figure.querySelectorAll('input')) {
    const seen = [], isTick = input.type === 'checkbox';
    for (const place of isTick ? [false, true, input.checked] : [0, input.max, input.value]) {
      input[isTick ? 'checked' : 'value'] = place;
      input.dispatchEvent(new Event('input'));
      while (figure.matches('.waiting')) await new Promise(done => setTimeout(done, 5));
      await image.decode();
      seen.push([isTick ? input.checked : input.nextElementSibling.value, image.src]);
    }
    found.push(seen);
  }
  return [first, figure.querySelectorAll('.control').length, found];
}"""
SWEEP_EACH = f"figures => Array.fromAsync(figures, {SWEEP})"
WIDTHS = "sliders => sliders.map(slider => slider.getBoundingClientRect().width)"
SIZES = """boxes => boxes.map(box => ({
  alt: box.firstChild.alt,
  scrolls: box.scrollWidth > box.clientWidth,
  letters: box.firstChild.clientWidth / box.style.getPropertyValue('--inches') * 10 / 72,
}))"""
MAY_SCROLL = "The tree for data set 2.0α"  # its eleven leaves do not fit across a phone


def pages_of(site):
    """Each page's HTML, by its address within the site."""
    texts = {p.relative_to(site).as_posix(): p.read_text("utf-8") for p in site.rglob("*.html")}
    return {name: text for name, text in sorted(texts.items()) if "furo" in text}  # no decks


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_light_complete_and_legible(path, any_page, site):
    page, asked, responses = any_page, [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("response", lambda response: responses.append(response))
    page.goto(f"notebooks/{path.stem}.html", wait_until="networkidle")
    assert sum(int(got.headers.get("content-length", 0)) for got in responses) < 1_500_000
    if path in CHAPTERS and page.viewport_size == DESKTOP["viewport"]:
        expect(page.locator(".toc-tree a:visible").first).to_be_in_viewport(ratio=1)
        assert_has_hints_and_solutions(page, path.name[1])
        assert_has_choices_and_boxes(page, path.name[1], site)
    assert [url for url in asked if "/python/" in url or "worker" in url] == []
    assert_fits_its_window(page)  # with its folds closed too
    assert_pictures_are_legible(page)
    explorers = page.locator("figure.explorer")
    assert explorers.count() == len(explorer_cells(read(path)))
    assert all(width > 90 for width in explorers.locator("[type=range]").evaluate_all(WIDTHS))
    if page.viewport_size == DESKTOP["viewport"]:  # test_explorers.py moves sliders with a finger
        for first, controls, sweeps in explorers.evaluate_all(SWEEP_EACH):
            assert len(sweeps) == controls > 0
            assert_every_control_moves_its_picture(first, sweeps, site)
    assert_reads_well(page)
    assert_no_notebook_talk(page)


def assert_has_hints_and_solutions(page, chapter):
    folds = {number: ", ".join(titles) for number, titles in page.evaluate(FOLDS).items()}
    marked = {number for number in [*EXERCISES, *QUESTIONS, *STAGES] if number[0] == chapter}
    assert {f"{chapter}.1", *marked} <= set(folds)
    assert {n: f for n, f in folds.items() if not re.fullmatch(r"(Hint ?\d?, )+Solution", f)} == {}


def assert_has_choices_and_boxes(page, chapter, site):
    questions = [question for number, question in QUESTIONS.items() if number[0] == chapter]
    click_all = "list => [...list.querySelectorAll('button')].map(b => (b.click(), b.className))"
    assert [choices.evaluate(click_all) for choices in page.locator(".choices").all()] == [
        ["right" if letter == question.right else "wrong" for letter in question.replies]
        for question in questions
    ]
    exercises = [make() for number, make in EXERCISES.items() if number[0] == chapter]
    parts = [name for one in exercises if isinstance(one, Calculation) for name in one.answer]
    expect(page.locator(".calculation label")).to_have_text(parts if runtime.size(site) else [])


def assert_pictures_are_legible(page):
    for size in page.locator(".picture-box").evaluate_all(SIZES):
        if size["alt"].startswith(MAY_SCROLL):
            assert 8.4 <= size["letters"] < 20, size
        else:
            assert 9 <= size["letters"] < 20 and not size["scrolls"], size


def assert_every_control_moves_its_picture(first, sweeps, site):
    def content(url):
        return (site / url.partition(f"/{site.name}/")[2]).read_bytes()

    for low, high, start in sweeps:
        assert low[0] != high[0] and content(low[1]) != content(high[1]), first
        assert start[1] == first


def test_every_other_page_reads_well(any_page, site):
    names = pages_of(site).keys() - {f"notebooks/{path.stem}.html" for path in NOTEBOOKS}
    assert {"index.html", *(f"docs/{path.stem}.html" for path in ROOT.glob("docs/*.md"))} <= names
    for name in sorted(names):
        any_page.goto(name)
        assert_reads_well(any_page)
        if name == "index.html":
            assert_no_notebook_talk(any_page)


def test_every_link_leads_somewhere(page, site, address):
    links, ids = set(), {}
    for name, text in pages_of(site).items():
        soup = bs4.BeautifulSoup(text, "html.parser")
        links |= {urljoin(address + name, a["href"]) for a in soup("a", href=True)}
        ids[name] = {part["id"] for part in soup(id=True)}
    assert not [link for link in links if "mybinder.org" in link]
    page.goto("search.html")
    links |= {address + found for found in page.evaluate("SECTIONS.map(found => found.address)")}
    for link in (link for link in links if link.startswith("http://127.0.0.1")):
        name, fragment = map(unquote, urldefrag(link.removeprefix(address)))
        assert (site / name).is_file(), link
        assert not fragment or fragment in ids[name], link
