"""The explorers and pictures of the web edition, at desktop and phone sizes."""

import html
import json
import re
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from tests.browser.waiting import assert_becomes
from tools.course import NOTEBOOKS, read
from tools.execute import refresh
from tools.site import figures, frames

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = pytest.mark.browser

# At each stop of a slider: the readout's lines, whether it fits, and the slider's width.
READOUT_SIZES = """slider => Array.from({ length: +slider.max + 1 }, (_, place) => {
  slider.value = place;
  slider.dispatchEvent(new Event('input'));
  const readout = slider.nextElementSibling, text = new Range();
  text.selectNodeContents(readout);
  const fits = readout.scrollWidth <= readout.clientWidth;
  return [text.getClientRects().length, fits, slider.clientWidth];
})"""
# Positions that the text asks for: the notebook, the explorer, and each control's readouts.
ASKED_FOR = [
    ("01", "explore-loss", {"angle": "20 128 132", "b": "0"}),
    ("02", "explore-click", {"x1": "5.7"}),
    ("03", "explore-threshold", {"threshold": "2.1 0.9 1 1.5", "cost of a miss": "1 10"}),
    ("03", "explore-boundary", {"spread": "0.5 1", "ρ": "0.8"}),
    ("04", "explore-line", {"b": "0", "w": "1.2"}),
    ("04", "explore-degree", {"N": "15 100 300"}),
    ("04", "explore-solvers", {"η": "1 1.1 1.15", "ρ": "0 0.8", "step": "1 2 30"}),
    ("05", "explore-likelihood", {"N": "10 1000", "proportion": "0 0.8 1"}),
    ("05", "explore-posterior", {"N": "38 126 127 300", "a": "1 2 20 50", "b": "1 2 20 50"}),
    ("05", "explore-prior-variance", {"prior variance": "100 1000 1e+12"}),
    ("06", "explore-impurity", {"left": "0.1", "right": "0.5"}),
    ("07", "explore-sigmoid", {"s": "0.5 1"}),
    ("07", "explore-threshold", {"threshold": "0.06 0.08"}),
    ("07", "explore-die", {"mean": "3.5"}),
]


def explorer(page, chapter, cell):
    (path,) = (path for path in NOTEBOOKS if path.name.startswith(chapter))
    page.goto(f"notebooks/{path.stem}.html")
    figure = page.locator("figure.explorer", has=page.locator(f"img[src*='/{cell}-']"))
    figure.scroll_into_view_if_needed()
    return figure


@pytest.mark.parametrize(("chapter", "cell", "wanted"), ASKED_FOR)
def test_the_positions_that_the_text_names_are_stops(chapter, cell, wanted, site):
    (path,) = site.glob(f"notebooks/{chapter}*.html")
    found = re.findall(r'data-explorer="(.*?)".*?src="(.*?)"', path.read_text("utf-8"))
    (facts,) = (json.loads(html.unescape(facts)) for facts, src in found if f"/{cell}-" in src)
    stops = {control["label"]: control["readouts"] for control in facts["controls"]}
    for label, values in wanted.items():
        assert set(values.split()) <= set(stops[label]), label


def test_a_click_places_the_query(phone):
    figure = explorer(phone, "02", "explore-click")
    image, readouts = figure.locator("img"), figure.locator("output")
    box = image.bounding_box()
    image.click(position={"x": 2, "y": 2})  # beside the square
    expect(readouts).to_have_text(["2.5", "7", "3"])
    image.click(position={"x": 0.79 * box["width"], "y": 0.86 * box["height"]})
    expect(readouts).to_have_text(["9.5", "1", "3"])
    expect(figure.locator("img[src$='/10-0-1.webp']")).to_be_visible()


def test_a_readout_stays_on_one_line_and_its_slider_keeps_its_width(phone):
    phone.goto("notebooks/04_curve_fitting.html")
    for slider in phone.locator("figure.explorer").get_by_role("slider", name="λ").all():
        sizes = slider.evaluate(READOUT_SIZES)
        assert {(lines, fits) for lines, fits, _ in sizes} == {(1, True)}
        assert len({width for _, _, width in sizes}) == 1


def swipe(page, x, y, right, down):
    """Put a finger on (x, y), move it in ten steps, and lift it."""
    touch = page.context.new_cdp_session(page)
    for step in range(11):
        finger = {"x": x + right * step / 10, "y": y + down * step / 10}
        kind = "touchMove" if step else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_a_vertical_swipe_scrolls_the_page_and_a_sideways_one_moves_the_slider(phone):
    phone.goto("index.html")
    slider, readout = phone.get_by_role("slider"), phone.locator("figure.explorer output")
    box, before = slider.bounding_box(), readout.inner_text()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    swipe(phone, x, y, right=5, down=-100)
    phone.wait_for_function("scrollY > 50")
    expect(readout).to_have_text(before)
    phone.goto("index.html")
    phone.evaluate("scrollTo(0, 0)")
    swipe(phone, x, y, right=box["width"] / 2, down=5)
    expect(readout).to_have_text("50")
    slider.tap(position={"x": 2, "y": box["height"] / 2})
    expect(readout).to_have_text("1")


def test_frames_are_fetched_only_after_a_touch_and_then_need_no_network(page):
    asked, arrived = [], set()
    page.route("**/*.webp", lambda route: route.continue_())  # which turns off the browser's cache
    page.on("request", lambda request: "/frames/" in request.url and asked.append(request.url))
    page.on("requestfinished", lambda request: arrived.add(request.url))
    figure = explorer(page, "00", "explore-first")
    figure.locator("img").evaluate("image => image.decode()")
    page.wait_for_timeout(300)
    assert len(asked) == 1
    figure.get_by_role("slider").focus()
    assert_becomes(lambda: page.title() and len(arrived & set(asked)), 50)  # a call brings events
    page.context.set_offline(True)
    figure.get_by_role("slider").press("End")
    expect(figure.locator("img[src$='/49.webp']")).to_have_js_property("complete", True)
    assert figure.locator("img").evaluate("image => image.naturalWidth") > 0


def test_a_stalled_frame_says_that_it_waits_and_a_lost_one_can_be_tried_again(page):
    held = []
    page.route("**/explore-first-*/1.webp", lambda route: held.append(route))
    figure = explorer(page, "00", "explore-first")
    status, image = figure.get_by_role("status"), figure.locator("img")
    figure.get_by_role("button", name="forward").click()
    expect(status).to_have_text("Waiting for the picture…")
    expect(status).to_have_css("opacity", "1")
    expect(image).to_have_css("opacity", "0.5")
    assert_becomes(lambda: page.title() and len(held) > 0)
    held[0].abort("aborted")
    expect(status).to_contain_text("could not be loaded")
    expect(image).to_be_hidden()
    page.unroute("**/explore-first-*/1.webp")
    figure.get_by_role("slider").focus()
    expect(figure.locator("img[src$='/1.webp']")).to_be_visible()
    expect(status).to_be_empty()


EVERY_KIND = '''import matplotlib.pyplot as plt
from helpers import explore, steps

@explore(plt.subplots()[1], step=steps(3), lam=(0, 1, 0.25), kind=["<a>", "b"], on=True)
def level(ax, on, step=0, lam=0.75, kind="b"):
    """A line at <λ>."""
    ax.axhline(lam)
    print(step, lam, kind, on)'''


def test_every_kind_of_control_works_from_a_file(chromium, tmp_path):
    cell = new_code_cell(EVERY_KIND, metadata={"tags": ["explorer"], "stops": {"lam": [0.5]}})
    (tmp_path / "notebooks").mkdir()
    nbformat.write(new_notebook(cells=[cell]), path := tmp_path / "notebooks/new.ipynb")
    refresh(path)
    drawn = frames.render_all([path], tmp_path / "art")[path]
    (picture,) = frames.pictures_of(read(path).cells[0], drawn, tmp_path / "art")
    style, *scripts = (shutil.copy(asset, tmp_path) for asset in figures.ASSETS)
    head = "".join(f'<script src="{script}"></script>' for script in scripts)
    head += f'<meta charset="utf-8"><link rel="stylesheet" href="{style}">'
    (tmp_path / "page.html").write_text(head + figures.html(picture, "art/"), "utf-8")
    with chromium.new_context() as context:
        page = context.new_page()
        page.goto((tmp_path / "page.html").as_uri())
        printed = page.locator(".printed")
        expect(page.get_by_alt_text("A line at <λ>.")).to_be_visible()
        expect(printed).to_have_text("0 0.75 b True")
        page.get_by_role("slider", name="λ").press("ArrowLeft")
        page.get_by_role("combobox", name="kind").select_option(label="<a>")
        page.get_by_role("checkbox", name="on").uncheck()
        expect(printed).to_have_text("0 0.5 <a> False")
        page.get_by_role("button", name="play").click()
        expect(printed).to_have_text("2 0.5 <a> False")
        page.get_by_role("button", name="step: back").click()
        expect(page.locator("img[src$='/1-0-0-0.webp']")).to_be_visible()
