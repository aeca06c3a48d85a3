import os
import re
import urllib.error
import urllib.request

import pytest

from tests.browser.waiting import assert_becomes
from tools.course import NOTEBOOKS, explorer_cells, read

sync_api = pytest.importorskip("playwright.sync_api")
from tests.browser import lab  # noqa: E402

pytestmark = pytest.mark.browser
expect = sync_api.expect

CHAPTERS = NOTEBOOKS[1:8]
# Chapter 2 has a test of its own. With it, chapter 4 has every kind of slider, and a menu.
CHAPTER_2, CHAPTER_4 = NOTEBOOKS[2], NOTEBOOKS[4]
NOT_TYPESET = "all => all.map(prose => prose.textContent).filter(text => text.includes('$'))"


def assert_no_errors(tab):
    page = tab.page
    assert_becomes(lambda: page.locator(".jp-MarkdownOutput").evaluate_all(NOT_TYPESET), [])
    failures = re.compile("Error displaying widget|Loading widget|javascript error")
    expect(page.locator(".jp-Notebook")).not_to_contain_text(failures, use_inner_text=True)
    faults = "mjx-merror, [data-mime-type$='stderr'], .jupyter-widgets pre:not(:empty)"
    assert page.locator(faults).all_inner_texts() == []
    assert page.locator("mjx-mtext[style*='red']").count() == 0  # an unknown TeX command
    assert tab.errors == []


def assert_still_pictures(tab):
    for cell in explorer_cells(read(tab.path)):
        tab.cell(cell.id).locator(".jp-RenderedImage img").wait_for()
    assert_no_errors(tab)


def assert_saves_still_pictures(tab):
    before = tab.path.read_bytes()
    tab.command("docmanager:save")
    assert tab.path.read_bytes() != before
    assert "vnd.jupyter.widget" not in tab.path.read_text("utf-8")
    for cell in explorer_cells(read(tab.path)):
        assert "image/png" in cell.outputs[-1].data, cell.id


def run_and_slide(tab):
    tab.command("notebook:run-all-cells")
    for cell in explorer_cells(read(tab.path)):
        handle = tab.cell(cell.id).locator(".noUi-handle").first
        at_end = handle.get_attribute("aria-valuenow") == handle.get_attribute("aria-valuemax")
        assert tab.press(cell.id, "ArrowLeft" if at_end else "ArrowRight"), cell.id


@pytest.mark.parametrize("path", [p for p in CHAPTERS if p != CHAPTER_2], ids=lambda p: p.stem)
def test_a_chapter_in_jupyterlab(path, tab):
    tab.open(path.name)
    assert_still_pictures(tab)
    if path == CHAPTER_4 or os.environ.get("THOROUGH"):
        run_and_slide(tab)
        assert_no_errors(tab)
        assert_saves_still_pictures(tab)


def test_chapter_2_also_with_buttons_clicks_and_running_a_cell_again(tab):
    tab.open(CHAPTER_2.name)
    assert_still_pictures(tab)
    run_and_slide(tab)
    tab.run("explore-build")
    tab.run("explore-click")
    building = tab.cell("explore-build")
    step = building.locator(".widget-readout")
    for button, expected in [("forward", "1"), ("forward", "2"), ("back", "1")]:
        building.get_by_role("button", name=button).click()
        expect(step).to_have_text(expected)
    building.get_by_role("button", name="play / pause").click()
    expect(step).to_have_text("5")

    placing = tab.cell("explore-click")
    image = placing.locator("canvas")
    image.evaluate("image => image.scrollIntoView({block: 'center'})")
    expect(image).to_be_in_viewport(ratio=1)  # the cells around it move as they come into view
    expect(image).to_have_attribute("data-position", "2.5,7,3")
    before, box = image.get_attribute("data-position"), image.bounding_box()
    image.click(position={"x": 0.75 * box["width"], "y": 0.75 * box["height"]})
    expect(image).not_to_have_attribute("data-position", before)
    expect(placing.locator(".widget-readout").nth(1)).not_to_have_text(re.compile("^7"))
    x1, x2, _ = map(float, placing.locator(".widget-readout").all_inner_texts())
    assert 7.5 < x1 < 9 and 1 < x2 < 2.5
    assert_no_errors(tab)
    assert_saves_still_pictures(tab)


def test_the_first_picture_is_above_the_fold_of_a_small_laptop(tab):
    tab.open("00_start_here.ipynb", window={"width": 1366, "height": 768})
    assert_still_pictures(tab)
    for run in (False, True):
        if run:  # as the page says
            tab.page.keyboard.press("Shift+Enter")
            tab.page.keyboard.press("Shift+Enter")
            expect(tab.cell("explore-first").locator(".noUi-handle")).to_be_in_viewport()
        expect(tab.cell("explore-first").locator("img, canvas")).to_be_in_viewport(ratio=1)
    assert tab.press("explore-first", "ArrowRight")
    assert_no_errors(tab)


def test_notebook_7_slides_and_saves(chromium):
    with lab.server("notebook") as served:
        tab = lab.Tab(chromium, served, "00_start_here.ipynb", route="notebooks")
        tab.errors.clear()  # Notebook 7.7 raises one of its own while it loads its settings
        tab.command("notebook:run-all-cells")
        assert tab.press("explore-first", "ArrowRight")
        assert_no_errors(tab)
        assert_saves_still_pictures(tab)
        tab.close()


def test_the_server_is_local_and_wants_its_token(served):
    _, info = served
    assert info["hostname"] == "localhost"
    with pytest.raises(urllib.error.HTTPError, match="403") as refusal:
        urllib.request.urlopen(f"{info['url']}api/contents")
    refusal.value.close()
