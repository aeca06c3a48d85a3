"""Frames that are fetched ahead: what the reader sees, and what it costs the kernel."""

import base64
import io
import math
import re

import matplotlib.pyplot as plt
import numpy as np
import pytest
from nbformat.v4 import new_code_cell
from PIL import Image

from helpers.display.page import full_draw
from helpers.display.picture import SLOW
from tests.browser.waiting import assert_becomes

sync_api = pytest.importorskip("playwright.sync_api")
from tests.browser import lab  # noqa: E402
from tests.browser.relay import slow_line  # noqa: E402

pytestmark = pytest.mark.browser
expect = sync_api.expect

START = """import time
import matplotlib.pyplot as plt
from helpers import explore, log_range, steps
fig, ax = plt.subplots(figsize=(4, 2), layout="none")
ax.set(xlim=(0, 400), ylim=(-1, 1))
def note(k):
    with open("drawn.txt", "a") as file:
        file.write(f"{k}\\n")
"""
WATCH_FRAMES = """() => {
  const [patches, bitmaps, decode] = [[], [], createImageBitmap];
  window.Blob = new Proxy(Blob, {construct(original, parts) {
    const blob = new original(...parts);
    if (blob.type === 'image/webp') patches.push(new WeakRef(blob));
    return blob;
  }});
  window.createImageBitmap = async blob => {
    const bitmap = await decode(blob);
    bitmaps.push(new WeakRef(bitmap));
    return bitmap;
  };
  window.held = () => ({
    patches: patches.filter(patch => patch.deref()).length,
    bitmaps: bitmaps.filter(bitmap => bitmap.deref()?.width).length,  // a closed one has no width
  });
}"""
KERNEL = "jupyterapp.shell.currentWidget.sessionContext.session.kernel"
NOTE_STATUS = f"""code => {{
  window.lastStatus = null;
  {KERNEL}.requestExecute({{code}}).done.then(reply => window.lastStatus = reply.content.status);
}}"""
AFRESH = """%reset -f
import importlib, ipywidgets
ipywidgets.Widget.close_all()  # which drops the frames that an earlier test has asked for
importlib.import_module("helpers.display.picture").SLOW = {}"""


@pytest.fixture
def slow(served, chromium):
    """A tab at the far end of a slow line."""
    with slow_line(served, bits_per_second=math.inf) as (slow, _):  # so JupyterLab loads quickly
        tab = lab.Tab(chromium, slow, "exam_practice.ipynb")  # so it has a kernel of its own
        yield tab
        tab.close()


@pytest.fixture(scope="module")
def blank(shared_tab):
    """A kernel takes seconds to start and to import matplotlib, so these tests share one."""
    shared_tab.open("blank.ipynb")
    return shared_tab


@pytest.fixture
def opened(blank):
    """Writes and runs cells that have the ids "0", "1", and so on."""

    def run_cells(*sources, tab=blank, slow_frame=1e9):
        """On a busy machine any frame may count as too slow to draw ahead, so by default none does."""
        tab.write([new_code_cell(source, id=str(i)) for i, source in enumerate(sources)])
        tab.page.evaluate(NOTE_STATUS, AFRESH.format(slow_frame))
        assert_becomes(lambda: tab.page.evaluate("window.lastStatus"), "ok")
        tab.path.with_name("drawn.txt").write_text("")
        tab.path.with_name("go").unlink(missing_ok=True)
        tab.page.evaluate(WATCH_FRAMES)
        tab.command("notebook:run-all-cells")
        return tab

    blank.errors.clear()
    yield run_cells
    blank.page.evaluate(f"{KERNEL}.interrupt()")  # a test that failed may have left it in a loop
    assert blank.errors == []


def execute(tab, code):
    """Send code to the kernel, and do not wait for it to run."""
    tab.page.evaluate(f"code => void {KERNEL}.requestExecute({{code}})", code)


def deliver(tab):
    """Wait for a reply on the control channel, so that what was sent before it has arrived."""
    tab.page.evaluate(f"{KERNEL}.requestListSubshell({{}}).done.then(() => {{}})")


def drawn(tab):
    return (tab.path.parent / "drawn.txt").read_text().split()


def shown(cell):
    """The RGBA pixels of the cell's explorer."""
    address = cell.locator("canvas").evaluate("canvas => canvas.toDataURL()")
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(address.split(",")[1]))))


def redrawn(k, height=0.5, inches=4, colour="white"):
    with plt.rc_context({"figure.dpi": 176}):
        figure, ax = plt.subplots(figsize=(inches, 2), layout="none", facecolor=colour)
    ax.set(xlim=(0, 400), ylim=(-1, 1))
    ax.bar(k, height, 30)
    plt.close(figure)
    return full_draw(figure)


def held(tab):
    """How many frames the browser holds, compressed and decoded."""
    tab.page.request_gc()
    return tab.page.evaluate("held()")


def type_value(cell, value, control=0):
    cell.locator(".widget-readout").nth(control).fill(str(value))
    cell.locator(".widget-readout").nth(control).press("Enter")


def test_a_quick_drag_on_a_slow_line_ends_on_a_full_redraw(slow, opened):
    source = "@explore(ax, k=(0, 400), height=(-0.9, 0.9, 0.1))\ndef f(ax, k=0, height=0.5):\n"
    tab = opened(START + source + "    ax.bar(k, height, 30); print(k, height)", tab=slow)
    cell = tab.cell("0")
    expect(cell.locator(".explorer-picture pre")).to_have_text("0 0.5")
    tab.drag("0", to=0.7, seconds=0.5)
    cell.locator(".noUi-handle").nth(1).focus()
    for _ in range(8):
        tab.page.keyboard.press("ArrowLeft")
    k = int(cell.locator(".widget-readout").first.inner_text())
    expect(cell.locator(".explorer-picture pre")).to_have_text(f"{k} -0.3")
    tab.page.wait_for_timeout(1000)  # no late frame may replace it
    assert k > 200
    np.testing.assert_array_equal(shown(cell), redrawn(k, -0.3))
    assert tab.errors == []


def test_frames_of_another_size_or_colour_are_exact_too(opened):
    source = """@explore(ax, k=(0, 400))
def f(ax, k=0):
    ax.bar(k, 0.5, 30); print(k)
    ax.figure.set(figwidth={100: 3, 200: 5}.get(k, 4), facecolor="pink" if k == 300 else "white")"""
    cell = opened(START + source).cell("0")
    changes = {100: {"inches": 3}, 200: {"inches": 5}, 50: {}, 300: {"colour": "pink"}, 0: {}}
    for k, change in changes.items():
        type_value(cell, k)
        expect(cell.locator(".explorer-picture pre")).to_have_text(str(k))
        np.testing.assert_array_equal(shown(cell), redrawn(k, **change))


def test_near_frames_need_no_kernel_and_far_ones_say_that_they_wait(opened):
    source = """@explore(ax, k=(0, 400), lam=log_range(1e-3, 1, 3), kind=["a", "b"], on=False)
def f(ax, kind, on, k=0, lam=1e-3):
    '''A <b>caption</b>.'''
    note(k); print(k, f"{lam:.3g}", kind, on, "<i>"); 1 / (k - 2)"""
    tab = opened(START + source)
    cell, text = tab.cell("0"), tab.cell("0").locator(".explorer-picture pre")
    expect(cell.get_by_role("img", name="A <b>caption</b>.")).to_be_visible()
    assert_becomes(lambda: held(tab)["patches"] == 6)  # and the error at k = 2
    execute(tab, "time.sleep(600)")
    for move, expected in [
        (lambda: cell.locator(".noUi-handle").nth(1).press("ArrowRight"), "0 0.00215 a False <i>"),
        (lambda: cell.locator(".noUi-handle").nth(1).press("ArrowLeft"), "0 0.001 a False <i>"),
        (lambda: cell.get_by_role("checkbox").check(), "0 0.001 a True <i>"),
        (lambda: cell.get_by_role("checkbox").uncheck(), "0 0.001 a False <i>"),
        (lambda: cell.get_by_role("combobox").select_option("b"), "0 0.001 b False <i>"),
        (lambda: cell.get_by_role("combobox").select_option("a"), "0 0.001 a False <i>"),
        (lambda: type_value(cell, 2), "ZeroDivisionError"),
    ]:
        move()
        expect(text).to_contain_text(expected)
    expect(cell.locator("canvas")).to_be_hidden()
    type_value(cell, 300)
    expect(cell.get_by_role("status")).to_have_css("opacity", "1")
    tab.command("notebook:interrupt-kernel")
    expect(text).to_have_text("300 0.001 a False <i>")
    expect(cell.get_by_role("status")).to_be_empty()
    expect(cell.locator("canvas")).to_be_visible()


def test_frames_are_bounded_and_go_when_the_cell_is_run_again(opened):
    source = "@explore(ax, k=(0, 400))\ndef f(ax, k=0):\n    note(k); print(k); ax.bar(k, 0.5, 30)"
    tab = opened(START + source)
    for k in (50, 200, 350):
        type_value(tab.cell("0"), k)
        assert_becomes(lambda k=k: {str(k - 50), str(k + 50)} <= set(drawn(tab)))
    assert_becomes(lambda: 100 < held(tab)["patches"] <= 151)  # the first is kept as well
    assert_becomes(lambda: 0 < held(tab)["bitmaps"] <= 5)
    assert len(drawn(tab)) < 303 + 5  # none twice, but for the first
    type_value(tab.cell("0"), 351)  # the first frame has left the store, and is still needed
    expect(tab.cell("0").locator(".explorer-picture pre")).to_have_text("351")
    np.testing.assert_array_equal(shown(tab.cell("0")), redrawn(351))
    tab.command("notebook:run-all-cells")
    expect(tab.cell("0").locator(".explorer-picture pre")).to_have_text("0")
    assert_becomes(lambda: held(tab)["patches"] <= 4 and held(tab)["bitmaps"] <= 5)


def test_a_cell_goes_before_the_frames_and_an_unseen_explorer_fetches_none(opened):
    slow = "@explore(ax, k=(0, 400))\ndef f(ax, k=100):\n    note(k); time.sleep(0.6); print(k)"
    unseen = START + "@explore(ax, k=(0, 9))\ndef g(ax, k=0):\n    note(f'unseen{k}')"
    tab = opened(unseen, "#\n" * 90, START + slow)
    tab.cell("2").scroll_into_view_if_needed()
    type_value(tab.cell("2"), 200)
    assert_becomes(lambda: "201" in drawn(tab))
    execute(tab, "note('cell')")
    deliver(tab)
    before = len(drawn(tab))
    assert_becomes(lambda: "cell" in drawn(tab))
    assert drawn(tab).index("cell") <= before + 1

    tab.cell("0").scroll_into_view_if_needed()
    expect(tab.cell("2")).not_to_be_in_viewport()
    type_value(tab.cell("0"), 9)  # its neighbours queue behind the frames already asked for
    assert_becomes(lambda: {f"unseen{k}" for k in range(10)} <= set(drawn(tab)))
    after = drawn(tab)
    tab.page.wait_for_timeout(1500)  # time for a frame that should not come
    assert drawn(tab) == after


def test_a_frame_that_never_ends_can_be_interrupted(opened):
    source = "@explore(ax, k=(0, 9))\ndef f(ax, k=0):\n    note(k)\n    while k: pass"
    tab = opened(START + source)
    assert_becomes(lambda: "1" in drawn(tab))
    tab.command("notebook:interrupt-kernel")
    type_value(tab.cell("0"), 1)
    expect(tab.cell("0").locator(".explorer-picture pre")).to_contain_text("Interrupted")
    assert "2" not in drawn(tab)


def test_the_latest_click_counts(opened):
    source = '@explore(ax, x=(0, 400), y=(-1.0, 1.0), click=("x", "y"))\ndef f(ax, x, y): print(x)'
    tab = opened(START + source)
    cell = tab.cell("0")
    width = cell.locator("canvas").bounding_box()["width"]
    execute(tab, "time.sleep(2)")
    for share in (0.2, 0.5, 0.8):
        cell.locator("canvas").click(position={"x": share * width, "y": 80})
    expect(cell.locator(".explorer-picture pre")).to_have_text(re.compile(r"^3\d\d"))
    tab.page.wait_for_timeout(1000)
    expect(cell.locator(".widget-readout").first).to_have_text(re.compile(r"^3\d\d"))


@pytest.mark.parametrize("loss", ["restarted", "stopped"])
def test_the_advice_for_a_lost_kernel_brings_the_explorer_back(loss, served, opened):
    tab = opened(START, "@explore(ax, k=(0, 400))\ndef f(ax, k=0): print(k)")
    page, cell, (_, info) = tab.page, tab.cell("1"), served
    text, session = cell.locator("pre"), "jupyterapp.shell.currentWidget.sessionContext"
    expect(text).to_have_text("0")
    if loss == "restarted":
        page.evaluate(f"{session}.restartKernel()")
    else:  # by the server, as it stops an idle kernel
        kernel = page.evaluate(f"{session}.session.kernel.id")
        assert page.request.delete(f"{info['url']}api/kernels/{kernel}?token={info['token']}").ok
        page.evaluate("jupyterapp.serviceManager.sessions.refreshRunning()")
        page.wait_for_function(f"{session}.hasNoKernel")
    type_value(cell, 100)
    expect(cell.get_by_role("status")).to_contain_text("The kernel has stopped.")
    menu, entry = cell.get_by_role("status").text_content().split("Choose ")[1].split(" ▸ ")
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(".lm-Menu").get_by_text(entry, exact=True).click()
    if loss == "restarted":
        page.get_by_role("button", name="Confirm Kernel Restart").click()
    expect(cell.locator(".widget-readout")).to_have_text("0")
    type_value(cell, 200)
    expect(text).to_have_text("200")
    tab.errors.clear()  # the slider raises its own on finding no kernel


def test_the_readers_position_goes_first(opened):
    source = """import os
@explore(ax, k=(0, 99))
def f(ax, k=50):
    note(k); print(k)
    while k == 51 and not os.path.exists("go"): time.sleep(0.01)
    time.sleep(0.5)"""
    tab = opened(START + source)
    assert_becomes(lambda: "51" in drawn(tab))  # 49, 52 and 48 have been asked for too
    type_value(tab.cell("0"), 48)
    deliver(tab)
    tab.path.with_name("go").touch()
    expect(tab.cell("0").locator(".explorer-picture pre")).to_have_text("48")
    assert "52" not in drawn(tab)[: drawn(tab).index("48")]


def test_slow_frames_are_not_queued(opened):
    source = """import os
@explore(ax, k=(0, 99))
def f(ax, k=50):
    note(k); print(k)
    while k > 70 and not os.path.exists("go"): time.sleep(0.01)
    time.sleep(1.2 if k >= 70 else 0)"""
    tab = opened(START + source, slow_frame=SLOW)
    text = tab.cell("0").locator(".explorer-picture pre")
    type_value(tab.cell("0"), 70)
    expect(text).to_have_text("70")
    before = len(drawn(tab))
    tab.drag("0", to=1, seconds=0.5)
    tab.path.with_name("go").touch()
    expect(text).to_have_text("99")
    tab.page.wait_for_timeout(1500)
    assert drawn(tab)[-1] == "99" and len(drawn(tab)) <= before + 4


def test_a_typing_mistake_shows_its_line(opened):
    helper = "def mark(ax):\n    ax.axvlin(35)"
    tab = opened(helper, START + "@explore(ax, k=(0, 9))\ndef f(ax, k):\n    mark(ax)")
    error = tab.cell("1").locator(".jp-OutputArea-output")
    expect(error).to_contain_text("no attribute 'axvlin'")
    lines = [line.strip() for line in error.inner_text().strip().splitlines()]
    assert lines[:4] == ["In f, line 11:", "mark(ax)", "In mark, line 2:", "ax.axvlin(35)"]
    assert len(lines) == 5


def test_a_mistake_in_a_control_shows_the_call_of_explore(opened):
    tab = opened(START + "@explore(ax, k=(9, 0))\ndef f(ax, k): pass")
    error = tab.cell("0").locator(".jp-OutputArea-output").first
    expect(error).to_contain_text("with low below high")
    lines = [line.strip() for line in error.inner_text().strip().splitlines()]
    assert lines[:-1] == ["In the call of explore, line 9:", "@explore(ax, k=(9, 0))"]
