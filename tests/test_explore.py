"""An explorer's frames against figures built from nothing, under the edits a student would try."""

import gc
import io
from functools import cache

import matplotlib.pyplot as plt
import numpy as np
import pytest
from PIL import Image

from helpers import explore, log_range, steps
from helpers.display.controls import make_control
from helpers.display.frames import Frames
from helpers.display.lettering import Lettering
from helpers.display.page import full_draw

X = np.linspace(1, 9, 9)


def fixed_part():
    _, axes = plt.subplots(1, 2, figsize=(5, 2.2), dpi=60, layout="none")
    axes[0].figure.subplots_adjust(bottom=0.25)  # room for a label
    for ax in axes:
        ax.plot(X, X, label="fixed")
        ax.scatter(X, X[::-1], zorder=3)
        ax.locator_params(nbins=2)  # ticks take most of the time that a small figure needs
    axes[0].set(xlim=(0, 10), ylim=(0, 10), title="fixed")
    axes[1].legend()
    return axes


def from_nothing(edit, k, build=fixed_part):
    axes = build()
    edit(axes, k)
    plt.close(axes[0].figure)
    return full_draw(axes[0].figure)


ADDITIONS = {
    "colour cycle": lambda a, k: [a[0].plot(X, X * i / 5) for i in range(k)],
    "scatter cycle": lambda a, k: [a[0].scatter(X, X * i / 5) for i in range(k)],
    "bars and legend": lambda a, k: (a[0].bar([2, 4], [k, 1], label=f"{k}"), a[0].legend()),
    "error bars": lambda a, k: (a[0].errorbar(X, X, k, label="e"), a[0].legend()),
    "histogram": lambda a, k: a[0].hist(X, bins=k),
    "regions": lambda a, k: a[0].contourf(X, X, np.outer(X, X) % (k + 3)),
    "title": lambda a, k: a[0].set_title(f"k = {k}", color=f"C{k}"),
    "left title": lambda a, k: a[0].set_title(f"{k}", loc="left"),
    "under the ticks": lambda a, k: a[0].axvspan(0, k, zorder=0),
    "over the points": lambda a, k: a[0].axvspan(0, k, zorder=k),
    "annotation": lambda a, k: a[0].annotate("x", (k, 1), (5, 5), arrowprops={}),
    "moves the best legend": lambda a, k: a[1].plot([2, 2 * k], [8, 8]),
    "same new limits": lambda a, k: (a[0].set_ylim(0, 20), a[1].plot([0, 20], [k, 5])),
    "nothing": lambda a, k: None,
}
CHANGES = {
    "stray text": lambda a, k: a[0].text(3 * k, 5, "a long, long label"),
    "limits": lambda a, k: a[0].set_xlim(0, k),
    "autoscale": lambda a, k: a[1].plot([0, 10 * k], [0, 1]),
    "ticks": lambda a, k: a[0].set_xticks([k]),
    "tick style": lambda a, k: a[0].tick_params(colors=f"C{k}"),
    "tick count": lambda a, k: a[0].locator_params(nbins=k),
    "tick format": lambda a, k: a[0].ticklabel_format(scilimits=(k, k)),
    "label": lambda a, k: a[0].set_xlabel(f"{k}"),
    "minor ticks": lambda a, k: a[0].minorticks_on(),
    "ticks on top": lambda a, k: a[0].xaxis.tick_top(),
    "flip": lambda a, k: a[1].invert_yaxis(),
    "margins": lambda a, k: a[1].margins(k),
    "grid": lambda a, k: a[0].grid(),
    "log scale": lambda a, k: a[1].set_yscale("log"),
    "aspect": lambda a, k: a[0].set_aspect(1 / k),
    "axis off": lambda a, k: a[0].axis("off"),
    "background": lambda a, k: a[0].set_facecolor(f"C{k}"),
    "page colour": lambda a, k: a[0].figure.set_facecolor(f"C{k}"),
    "fixed line": lambda a, k: a[0].lines[0].set_ydata(a[0].lines[0].get_ydata() / k),
    "fixed points": lambda a, k: a[0].collections[0].set_sizes([20 * k]),
    "remove": lambda a, k: a[0].lines[0].remove(),
    "new legend": lambda a, k: a[1].legend([f"{k}"]),
    "boxed title": lambda a, k: a[0].set_title("t", bbox={"color": f"C{k}"}),
    "clear": lambda a, k: (a[0].clear(), a[0].plot([0, k])),
    "categories": lambda a, k: a[1].bar(list("abcde")[:k], k),
    "colour bar": lambda a, k: plt.colorbar(a[0].scatter(X, X, c=X * k)),
    "image": lambda a, k: a[0].imshow(np.eye(k + 1)),
    "twin": lambda a, k: a[0].twinx().plot([0, k]),
    "inset": lambda a, k: a[0].inset_axes((0.1, 0.5, 0.3, 0.3)).plot([0, k]),
    "suptitle": lambda a, k: a[0].figure.suptitle(f"{k}"),
    "pyplot": lambda a, k: (plt.title(f"{k}"), plt.plot([1, k])),
}


@cache
def redrawn(name, k):
    return from_nothing((ADDITIONS | CHANGES)[name], k).copy()


@pytest.mark.sweep
@pytest.mark.parametrize("only_sometimes", [False, True])
@pytest.mark.parametrize("name", ADDITIONS | CHANGES)
def test_frames_equal_a_full_redraw(name, only_sometimes):
    # After a change, frames are drawn from new copies, so a longer order would show nothing more.
    order = (2, 4, 1, 3) if name in ADDITIONS else (4, 1)
    edits = {k: name if k > 2 or not only_sometimes else "nothing" for k in order}

    def draw(axes, k):
        (ADDITIONS | CHANGES)[edits[k]](axes, k)

    frames = Frames(fixed_part(), draw, {"k": 1})
    for k, edit in edits.items():
        np.testing.assert_array_equal(frames.render({"k": k}), redrawn(edit, k))
    assert frames.backdrop is not None or name in CHANGES
    assert not plt.get_fignums()


@pytest.mark.parametrize(
    "prepare",
    [
        lambda a: a[0].set_prop_cycle(color=["red", "black"]),
        lambda a: a[0].twinx().plot([1, 0], lw=9),
        lambda a: a[0].figure.legend(["over the axes"], loc="center left"),
        lambda a: a[0].inset_axes((0.1, 0.1, 0.5, 0.5)),
        lambda a: a[0].axis("off"),
        lambda a: a[1].axis("equal"),
    ],
)
def test_unusual_fixed_parts(prepare):
    def build():
        prepare(axes := fixed_part())
        return axes

    def draw(axes, k):
        for i in range(k):
            axes[0].plot(X, X * (i + 1) / 2, lw=5)

    frames = Frames(build(), draw, {"k": 0})
    for k in (2, 1):
        np.testing.assert_array_equal(frames.render({"k": k}), from_nothing(draw, k, build))


def test_later_cells_cannot_disturb_an_explorer():
    cell = {"__name__": "__main__", "X": X.copy(), "axes": fixed_part()}
    exec(
        "line = axes[0].lines[0]\ndef f(k): return X / k\ndef draw(a, k): line.set_ydata(f(k))",
        cell,
    )
    frames = Frames(cell["axes"], cell["draw"], {"k": 1})
    cell["X"][:] = 0
    cell["f"] = cell["X"] = None
    expected = from_nothing(lambda a, k: a[0].lines[0].set_ydata(X / k), 2)
    np.testing.assert_array_equal(frames.render({"k": 2}), expected)


def test_errors_warnings_and_prints_show_as_text_under_the_picture():
    @explore(fixed_part(), k=(0, 4))
    def explorer(axes, k):
        axes[0].axvline(k)
        if k == 0:
            raise KeyError("<b>")
        print("log is", np.log(k - 1.0))

    before = explorer.frame()
    assert before.text == "log is 0.0\n" and explorer.picture.first["text"] == before.text
    assert "log is -inf\nRuntimeWarning: divide by zero" in explorer.frame({"k": 1}).text
    patch, text = explorer.frame({"k": 0})
    assert not patch and text.splitlines()[1:] == ['    raise KeyError("<b>")', "KeyError: '<b>'"]
    assert explorer.frame() == before


def misspelt(axes, k):
    axes[0].axvlin(35)


def miscoloured(axes, k):
    axes[0].plot(
        [k],
        color="gren",
    )


@pytest.mark.parametrize(
    ("draw", "line", "message"),
    [
        (misspelt, "axes[0].axvlin(35)", "no attribute 'axvlin'"),
        (miscoloured, 'color="gren",', "'gren'"),
    ],
)
def test_an_error_in_the_first_frame_shows_the_readers_line_and_little_else(draw, line, message):
    with pytest.raises((AttributeError, ValueError)) as caught:
        explore(fixed_part(), k=(1, 5))(draw)
    lines = caught.value._render_traceback_()
    assert line in map(str.strip, lines) and message in lines[-1] and len(lines) < 7


def patched(explorer, k):
    """The frame's patch, laid over the first frame as a browser does."""
    patch = explorer.frame({"k": k}).patch
    canvas = Image.new("RGBA", patch.size)
    for layer in (explorer.frames.first, patch):
        canvas.alpha_composite(Image.open(io.BytesIO(layer.webp)).convert("RGBA"), layer.corner)
    return np.asarray(canvas)


PATCHES = {name: (ADDITIONS | CHANGES)[name] for name in ("nothing", "regions", "page colour")} | {
    "size": lambda a, k: a[0].figure.set_size_inches(k, 6 - k),
    "transparent page": lambda a, k: a[0].figure.set_facecolor((1, 0, 0, k / 5)),
}


@pytest.mark.parametrize("name", PATCHES)
def test_a_patch_over_the_first_frame_is_exactly_the_frame(name):
    explorer = explore(fixed_part(), k=(1, 5))(PATCHES[name])
    for k in (1, 3, 5):
        expected = from_nothing(PATCHES[name], k).copy()
        expected[..., 3] = 255
        np.testing.assert_array_equal(patched(explorer, k), expected)


def test_a_patch_holds_only_what_changed():
    explorer = explore(fixed_part(), k=(1, 9))(lambda a, k: a[0].plot(k, 9.5, "ks", ms=3))
    image = Image.open(io.BytesIO(explorer.frame({"k": 8}).patch.webp))
    assert image.width < 50 and image.height < 10  # from the old square to the new one
    assert image.getpixel((image.width // 2, image.height // 2))[3] == 0


def test_controls_and_their_starts():
    specs = {"k": (1, 9, 2), "x": (0, 1), "lam": log_range(1e-4, 1), "n": [5, 50]}

    @explore(fixed_part(), **specs, kind=["a", "b"], on=True, step=steps(3))
    def explorer(axes, k, lam, kind, on, step, n=50, x=0.5):
        pass

    starts = {"k": 5, "x": 0.5, "lam": 0.01, "n": 50, "kind": "a", "on": True, "step": 0}
    assert explorer.values == starts
    _, back, forward, _ = explorer.box.children[6].children
    for button, expected in [(back, 0), (forward, 1), (forward, 2), (forward, 2), (back, 1)]:
        button.click()
        assert explorer.values["step"] == expected


def test_the_browsers_position_becomes_the_controls_own_values():
    specs = {"size": [("small", 1), ("big", 10)], "x": (0.0, 2.0), "lam": log_range(5, 50)}

    @explore(fixed_part(), **specs)
    def explorer(axes, size, x, lam=50):
        print(size, x, round(lam))
        if x == 2:
            raise SystemExit("early")

    assert explorer.picture._draw([1, 1, 5]).text == "10 1.0 5\n"
    assert explorer.picture._draw([0, 2, 5]).text.endswith("SystemExit: early\n")


@pytest.mark.parametrize(
    ("spec", "default", "start"),
    [
        ((1, 5), 9, 5),
        ((10, 20), 2.5, 10),
        ((0, 1, 0.1), 0.33, 0.3),
        ((1, 9, 3), 5, 4),
        ((0, 11, 4), np.inf, 8),
        (log_range(1e-3, 1), 0, 1e-3),
        (steps(3), 7, 2),
        ([1, 10, 100], 40, 10),
        ([1, 10, 100], np.inf, 100),
        ([1, 5, np.inf], 4, 5),
        (range(0, 50, 10), 27, 30),
        ([("small", 1), ("big", 10)], 8, 10),
        (["mass", "depth"], "length", "mass"),
        ([1, 2], "all", 1),
        (True, 0, False),
    ],
)
def test_a_control_starts_at_the_position_nearest_to_its_default(spec, default, start):
    control, _ = make_control("k", spec, default)
    assert control.value == pytest.approx(start)


def test_an_explorer_draws_a_default_that_has_left_its_range_at_the_nearest_end():
    explorer = explore(fixed_part(), k=(1, 5))(lambda a, k=9: print(k))
    assert explorer.picture.first["text"] == "5\n"


def test_mistakes_in_the_cell_are_named_under_the_readers_line():
    generator = (x for x in X)
    for make, message in [
        (lambda a: explore(a, k=(5, 1))(lambda a, k: 0), "low below high"),
        (lambda a: explore(a, k=log_range(0, 1))(lambda a, k: 0), "lower end"),
        (lambda a: explore(a, k=(1, 5))(lambda a, k="a": 0), "needs a number"),
        (lambda a: explore(a, k=(1, 5))(lambda a, n: 0), "unexpected keyword argument 'k'"),
        (lambda a: explore(a[0].figure, k=(1, 5))(lambda a, k: 0), "takes the axes first"),
        (lambda a: explore(a, k=(1, 5))(lambda a, k: next(generator)), "wrap it in list"),
        (lambda a: explore(a, k=(1, 5))(lambda a, k: plt.subplots()), "made a new figure"),
        (lambda a: explore(a, k=(1, 5), click=("k", "y"))(lambda a, k: 0), "two of this"),
        (lambda a: explore(a, k=(1, 5), click=True)(lambda a, k: 0), "two of this"),
        (lambda a: explore(a, k=log_range(1, 9, 0))(lambda a, k: 0), "per_decade"),
        (lambda a: explore(a, k=(1, 5))(lambda k: 0), "take the axes first"),
    ]:
        with pytest.raises((TypeError, ValueError)) as caught:
            make(fixed_part())
        _, line, last = caught.value._render_traceback_()
        assert "explore(a" in line and message in line and message in last
        plt.close("all")


def test_explore_without_brackets_is_an_error():
    with pytest.raises(ValueError, match=r"as in @explore\(ax"):
        explore(lambda a, k=1: None)


def test_an_error_quotes_the_right_one_of_two_functions_with_one_name():
    def draw(a, k):
        first = lambda: 1 / k  # noqa: E731
        second = lambda: k  # noqa: E731
        return second() + first()

    text = explore(fixed_part(), k=(0, 4))(draw).frame({"k": 0}).text
    assert "first = lambda: 1 / k" in text and "second =" not in text


CHINESE = {
    "title": lambda a, k: a[0].set_title(f"近邻数 {k}"),
    "later title": lambda a, k: a[0].set_title("近邻" * (k - 1)),
    "formula": lambda a, k: a[0].set_title(f"近邻数 $k = {k}$"),
    "legend": lambda a, k: (a[0].plot(X, X / k, label="直线"), a[0].legend()),
    "categories": lambda a, k: a[1].bar(["甲", "乙"], k),
}


@pytest.mark.filterwarnings("error")  # matplotlib warns of each character that it draws as a box
@pytest.mark.parametrize("name", CHINESE)
def test_chinese_text_gets_a_font_and_stays_quick(name, caplog):
    if Lettering()("近邻") != "近邻":
        pytest.skip("No Chinese font is installed.")

    def build():
        axes = fixed_part()
        axes[0].set_xlabel("长度")
        return axes

    frames = Frames(build(), CHINESE[name], {"k": 1})
    for k in (2, 1):
        expected = from_nothing(CHINESE[name], k, build)
        np.testing.assert_array_equal(frames.render({"k": k}), expected)
    assert frames.backdrop is not None or name == "categories"
    assert "does not have a glyph" not in caplog.text  # the same warning, for formulas


def test_other_text_loads_no_more_fonts():
    axes = fixed_part()
    title = axes[0].set_title("λ = 1")
    full_draw(axes[0].figure)
    plt.close("all")
    assert title.get_fontfamily() == ["sans-serif"]


def test_frames_leave_nothing_behind_and_spare_the_readers_other_figures():
    frames = Frames(fixed_part(), lambda a, k: (a[0].plot(X, X / k), plt.title(k)), {"k": 1})
    other, objects = plt.figure(), []
    for _ in range(2):
        for k in [1, 2] * 20:
            frames.render({"k": k})
        gc.collect()
        objects.append(len(gc.get_objects()))
    assert objects[1] - objects[0] < 40
    assert plt.gcf() is other and other.axes == []
    plt.close(other)
