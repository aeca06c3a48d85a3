"""The positions at which an explorer is drawn for the web. docs/explorers.md gives the rules."""

import math
from typing import Any

from helpers.display import plots
from tools.course import all_positions, positions

USUAL, MOST = 600, 2000  # frames to an explorer: by default, and at all
THINNING = [(USUAL, USUAL), (65, 5), (21, 5), (21, 3)]  # stops for the first control, and the rest


def grid(controls: dict[str, Any], declared: Any) -> dict[str, list[Any]]:
    """Each control's stops, in its own order. `declared` is the cell's "stops" metadata."""
    if not isinstance(declared, dict):
        raise ValueError(f'"stops" must look like {{"k": [1, 5, 20]}}, not {declared!r}.')
    if unknown := sorted(declared.keys() - controls.keys()):
        raise ValueError(f'"stops" names {unknown}, but the controls are {list(controls)}.')
    for first, lesser in THINNING:
        counts = [first, *[lesser] * (len(controls) - 1)]
        stops = {
            name: _stops(name, control, declared.get(name), count)
            for (name, control), count in zip(controls.items(), counts, strict=True)
        }
        if (frames := math.prod(map(len, stops.values()))) <= USUAL:
            break
    if frames > MOST:
        raise ValueError(
            f"The controls' stops make {frames:,} frames, and {MOST:,} is the most. "
            f'List fewer under "stops" in the cell\'s metadata.'
        )
    return stops


def kind(control: Any) -> str:
    return {"Checkbox": "tick", "Dropdown": "menu"}.get(type(control).__name__, "slider")


def readout(control: Any, value: Any) -> str:
    if not isinstance(value, float):
        return str(value)
    plain = not hasattr(control, "step")
    return (f"{value:zg}" if plain else plots.number(value + 0.0)).replace("inf", "∞")


def _stops(name: str, control: Any, wanted: Any, count: int) -> list[Any]:
    every, start = all_positions(control), control.value
    if start not in every:  # it lies between two positions, perhaps only by rounding
        every = sorted([start, *(value for value in every if not math.isclose(value, start))])
    if wanted is None:
        wanted = every if kind(control) == "menu" else positions(control, count)
    elif not isinstance(wanted, list) or not wanted:
        raise ValueError(f"The stops of {name} must be a list of its values, not {wanted!r}.")
    kept = {every.index(start), *(_place(name, control, every, stop) for stop in wanted)}
    return [every[place] for place in sorted(kept)]


def _place(name: str, control: Any, every: list[Any], stop: Any) -> int:
    """A stop is a value, or is written as the control's readout writes one."""
    if stop in every:
        return every.index(stop)
    written = [readout(control, value) for value in every]
    text = readout(control, float(stop) if hasattr(control, "base") and type(stop) is int else stop)
    if text not in written:
        some = written if len(written) <= 12 else [*written[:4], "…", written[-1]]
        raise ValueError(f"{name} cannot stop at {stop!r}. It takes {', '.join(some)}.")
    return written.index(text)
