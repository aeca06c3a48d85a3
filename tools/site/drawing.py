"""Drawing a figure or an explorer in the narrowest shape in which its lettering is clear."""

import io
import pickle
from collections.abc import Callable
from contextlib import redirect_stdout
from itertools import count, takewhile
from typing import Any, TypeVar

import cloudpickle
from matplotlib.figure import Figure

from helpers.display.frames import Frames, Scene
from helpers.display.page import full_draw
from tools.site import crowding
from tools.site.narrow import WIDTH, Finish, TitleTooLong, narrow

Values = dict[str, Any]
Result = TypeVar("Result")
Shape = tuple[float, int] | None  # inches across and lines of title; None is the notebook's own


def still(figure: Figure) -> Figure:
    """A large-lettered copy."""
    frozen, titled = cloudpickle.dumps(figure), _titled(figure)

    def shaped(shape: Shape) -> tuple[Figure, list[Figure]]:
        copy = pickle.loads(frozen)
        if shape:
            narrow(copy, *shape, titled)(copy)
        return copy, [copy]

    return _narrowest(figure.get_figwidth(), shaped, lambda copy: copy)


def explorer(
    frames: Frames, start: Values, stops: dict[str, list[Any]], use: Callable[[Frames], Result]
) -> Result:
    """Hand `use` a large-lettered copy, and another if one of its titles turns out to be too long."""
    ends = [{name: values[end] for name, values in stops.items()} for end in (0, -1)]
    titled = _titled(whole(frames, start))

    def shaped(shape: Shape) -> tuple[Frames, list[Figure]]:
        scene = frames.fresh_scene()
        draw = _finished(scene, narrow(scene.figure, *shape, titled)) if shape else scene.draw
        with redirect_stdout(io.StringIO()):
            copy = Frames(scene.axes, draw, start)
        return copy, [whole(copy, values) for values in [start, *ends]]

    return _narrowest(frames.main.figure.get_figwidth(), shaped, use)


def whole(frames: Frames, values: Values) -> Figure:
    """One frame as a figure of its own, which can be measured."""
    scene = frames.fresh_scene()
    with redirect_stdout(io.StringIO()):
        scene.add_frame(values)
    return scene.figure


def _titled(figure: Figure) -> list[bool]:
    return [bool(ax.get_title()) for ax in figure.axes]


def _finished(scene: Scene, finish: Finish) -> Callable[..., None]:
    draw, figure = scene.draw, scene.figure

    def draw_and_finish(axes: Any, /, **values: Any) -> None:
        draw(axes, **values)
        finish(figure)

    return draw_and_finish


def _narrowest(
    across: float,
    shaped: Callable[[Shape], tuple[Any, list[Figure]]],
    use: Callable[[Any], Result],
) -> Result:
    """Widen until the samples have no more faults than in the notebook, which is the last resort."""
    allowed = None
    for width in takewhile(lambda width: width <= max(across, WIDTH), count(WIDTH, 0.3)):
        for lines in (1, 2, 3, 4):
            try:
                copy, samples = shaped((width, lines))
                if (found := _faults(samples)) and allowed is None:
                    allowed = _faults(shaped(None)[1])
                if found > (allowed or 0):
                    break
                return use(copy)
            except TitleTooLong:
                continue
    return use(shaped(None)[0])


def _faults(figures: list[Figure]) -> int:
    for figure in figures:
        full_draw(figure)
    return sum(len(crowding.faults(figure)) for figure in figures)
