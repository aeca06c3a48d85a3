"""The decks, opened from their files with no network, as in a lecture room."""

import io
from contextlib import contextmanager

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tools.course import ROOT
from tools.slides import plan

pytestmark = pytest.mark.browser
SCREEN = {"viewport": {"width": 1280, "height": 720}}

# Takes every step of the deck, and says what is wrong with each slide once all of it is shown.
AUDIT = """async () => {
  const faults = [], seen = new Set();
  const smallest = {text: 22, labels: 18}, mostWords = 130;
  const outside = (inner, outer) => inner.width > 0 && (inner.left < outer.left - 2
    || inner.right > outer.right + 2 || inner.top < outer.top - 8 || inner.bottom > outer.bottom + 2);
  function audit(slide) {
    const fault = (what) => faults.push(`slide ${Reveal.getIndices().h + 1}: ${what}`);
    const all = (selector) => [...slide.querySelectorAll(selector)];
    const box = (element) => element.getBoundingClientRect();
    const [heading, body, text] = ["h2", ".body", ".text"].map((part) => slide.querySelector(part));
    if (!heading.innerText.trim() || heading.scrollWidth > heading.clientWidth) fault("heading");
    if (!text.innerText.trim()) fault("nothing shows");
    if (outside(box(body), {left: 0, top: 0, right: innerWidth, bottom: innerHeight})) fault("body");
    for (const part of all(".text :is(p:not(.chapter), li, table, .line, .katex-html > .base)")) {
      if (outside(box(part), box(text))) fault(`overflow of ${part.textContent.slice(0, 40)}`);
    }
    for (const part of all(".body :is(img, input, select, button, output)")) {
      if (outside(box(part), box(body))) fault(`overflow of ${part.tagName}`);
      if (box(part).width && box(part).left < box(text).right && box(part).top < box(text).bottom - 1)
        fault(`${part.tagName} covers the text`);
    }
    if (all(".katex-error, .math:not(:has(.katex)), .body .scrolls, [style*='cc0000']").length)
      fault("formula");
    for (const part of all(":is(h2, .body, footer) :not(.katex *), footer")) {
      if (parseFloat(getComputedStyle(part).fontSize) < smallest.text) fault("small text");
    }
    for (const image of all(".body img")) {
      const inches = image.parentElement.style.getPropertyValue("--inches");
      const letters = box(image).width / inches * 10 / 72;  // they are drawn at 10 points or more
      if (!image.naturalWidth || !inches || letters < smallest.labels) fault(`labels of ${letters}`);
    }
    const prose = text.cloneNode(true);
    prose.querySelectorAll(".math, pre, .dataframe").forEach((part) => part.remove());
    if (prose.textContent.split(/\\s+/).length > mostWords) fault("a wall of text");
    seen.add(slide);
  }
  await Promise.allSettled([...document.images].map((image) => image.decode()));
  for (;; Reveal.next()) {
    if (Reveal.availableFragments().next) continue;
    audit(Reveal.getCurrentSlide());
    if (Reveal.isLastSlide()) break;
  }
  return {faults, seen: seen.size, slides: document.querySelectorAll("section").length};
}"""
GO_TO = """selector => Reveal.slide(
  Reveal.getSlides().findIndex((slide) => slide.querySelector(selector)), 0, 9)"""


def built(root, folder):
    pytest.importorskip("sphinxcontrib.katex")
    from tools.slides.build import build

    return build(root, folder)


@pytest.fixture(scope="module")
def decks(tmp_path_factory):
    """Their frames come from the cache that the web edition fills, or fill it."""
    return built(ROOT, tmp_path_factory.mktemp("room") / "slides")


@contextmanager
def showing(chromium, deck):
    """The deck must load only its own files, and meet no script error."""
    with chromium.new_context(offline=True, **SCREEN) as context:
        faults, own = [], (deck.parent.as_uri(), "data:")
        context.on("request", lambda asked: asked.url.startswith(own) or faults.append(asked.url))
        context.on("requestfailed", lambda r: "ABORTED" in r.failure or faults.append(r.url))
        context.on("weberror", lambda error: faults.append(str(error.error)))
        page = context.new_page()
        page.goto(deck.as_uri())
        page.evaluate("deckReady")
        yield page
        assert faults == []


def place(page):
    return page.evaluate("Reveal.getIndices().h")


def frame_is(page, name):
    page.wait_for_function(
        "name => document.querySelector('.present img').src.endsWith(`/${name}.webp`)", arg=name
    )


@pytest.mark.parametrize("number", range(len(plan.lectures(ROOT))))
def test_every_slide_fits_and_can_be_read(chromium, decks, number):
    with showing(chromium, decks[number]) as page:
        found = page.evaluate(AUDIT)
    assert found["faults"] == []
    assert 20 <= found["seen"] == found["slides"] <= 60


def test_arrows_move_the_slider_and_a_clicker_turns_to_the_answer(chromium, decks):
    with showing(chromium, decks[1]) as page:
        page.evaluate(GO_TO, "img[src*='explore-k']")
        question, before = place(page), page.locator(".present img").screenshot()
        page.locator(".present input").focus()
        page.keyboard.press("ArrowRight")
        page.keyboard.press("ArrowRight")
        frame_is(page, "2")
        assert place(page) == question
        assert page.locator(".present img").screenshot() != before
        page.keyboard.press("PageDown")
        assert "the answer" in page.locator(".present h2").inner_text()
        frame_is(page, "2")
        page.keyboard.press("ArrowRight")
        assert place(page) == question + 2


def test_a_prediction_is_asked_for_before_the_picture_shows(chromium, decks):
    with showing(chromium, decks[8]) as page:
        page.evaluate(GO_TO.replace("9)", "-1)"), "img[src*='explore-cut']")
        assert "Predict first" in page.locator(".present .text").inner_text()
        assert not page.locator(".present img").is_visible()
        page.keyboard.press("Space")
        assert page.locator(".present img").is_visible()


def test_the_speakers_window_has_the_prose_and_moves_the_rooms_slider(chromium, decks):
    with showing(chromium, decks[1]) as page:
        page.evaluate(GO_TO, "img[src*='explore-k']")
        with page.expect_popup() as opened:
            page.keyboard.press("s")
        notes = opened.value.locator(".speaker-controls-notes .value")
        notes.get_by_text("Find the Chinstrap").wait_for()
        opened.value.wait_for_function(
            "getComputedStyle(document.querySelector('.katex')).fontFamily.includes('KaTeX')"
        )
        preview = opened.value.frame_locator("#current-slide iframe")
        preview.locator(".present:has(img[src*='explore-k']) [name=forward]").dispatch_event(
            "click"
        )
        frame_is(page, "1")
        opened.value.keyboard.press("PageDown")
        page.locator("section.present.answer").wait_for()


def test_a_deck_prints_with_a_page_for_each_slide(chromium, decks):
    from pypdf import PdfReader

    with showing(chromium, decks[3]) as page:
        headings = page.locator("section h2").all_text_contents()
        pictured = page.evaluate("Reveal.getSlides().map((slide) => !!slide.querySelector('img'))")
        pages = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages
    assert len(pages) == len(headings)
    for heading, has_picture, printed in zip(headings, pictured, pages, strict=True):
        letters = "".join(printed.extract_text().replace("ﬁ", "fi").replace("·", "").split())
        assert "".join(heading.split()) in letters
        assert len(letters) > len(heading) + 20
        assert bool(printed.images) == has_picture


def test_what_is_too_long_goes_on_to_more_slides(chromium, tmp_path):
    steps = "\n".join(f"{n}. Step {n}." for n in range(1, 26))
    rows = "\n".join(f"| row {n} | {n} |" for n in range(30))
    algebra = r" \\ ".join(rf"x &= \frac{{{n}}}{{2}} && \text{{line {n}}}" for n in range(16))
    code = "\n".join(f"    a = {n}" for n in range(50))
    listing = new_output("display_data", {"text/markdown": f"```python\ndef f():\n{code}\n```"})
    text = f"# 1. A\n\n## 1. B\n\n{steps}\n\nSee.\n\n| name | n |\n|---|---|\n{rows}\n\nThus\n\n"
    text += rf"$$\begin{{aligned}} {algebra} \end{{aligned}}$$"
    notebook = new_notebook(cells=[new_markdown_cell(text), new_code_cell(outputs=[listing])])
    files = {
        plan.PLAN: "| Session | Chapter and sections |\n|-|-|\n| 1 | 1, all of it |",
        "notebooks/01_a.ipynb": nbformat.writes(notebook),
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(content, "utf-8")
    with showing(chromium, *built(tmp_path, tmp_path / "slides")) as page:
        assert page.evaluate(AUDIT)["faults"] == []
        numbers = "[...document.querySelectorAll('.body ol')].flatMap(ol => [...ol.children].map("
        assert page.evaluate(f"{numbers}(_, i) => ol.start + i))") == list(range(1, 26))
        counts = [page.locator(f".body {part}").count() for part in ("tbody tr", ".step", ".line")]
        assert counts == [30, 16, 51]
        assert page.locator(".body thead").count() == page.locator(".body table").count() > 1
