"""Measuring the lettering of a figure that has been drawn."""

from itertools import combinations

from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox


def lettering(figure: Figure) -> list[Text]:
    """The texts that are seen."""
    hidden = {text for ax in figure.axes for text in _unused(ax.xaxis) + _unused(ax.yaxis)}
    texts = dict.fromkeys(figure.findobj(Text))
    return [t for t in texts if t not in hidden and t.get_visible() and t.get_text().strip()]


def faults(figure: Figure) -> list[str]:
    """Each text that is cut off, or that runs into another text or another panel."""
    boxes = {text: box(text) for text in lettering(figure)}
    page = figure.bbox.padded(1)
    found = [
        f"{text.get_text()!r} is cut off"
        for text, place in boxes.items()
        if not (page.contains(*place.min) and page.contains(*place.max))
    ]
    for (a, first), (b, second) in combinations(boxes.items(), 2):
        if first.overlaps(second):
            found.append(f"{a.get_text()!r} touches {b.get_text()!r}")
    for ax in figure.axes:
        others = [o.bbox for o in figure.axes if o.axison and not o.bbox.overlaps(ax.bbox)]
        for text in boxes.keys() & ax.findobj(Text):
            if boxes[text].count_overlaps(others):
                found.append(f"{text.get_text()!r} is on another panel")
    return found


def box(text: Text) -> Bbox:
    """The room that a text needs."""
    if frame := text.get_bbox_patch():
        return frame.get_window_extent().padded(text.figure.dpi / 72)
    # Without an annotation's arrow. Letters need a gap beside them, and have one above and below.
    return Text.get_window_extent(text).padded(text.figure.dpi / 72, -text.figure.dpi / 72)


def _unused(axis: Axis) -> list[Text]:
    """matplotlib keeps labels for ticks that are out of view."""
    if not (axis.axes.axison and axis.get_visible()):
        return axis.findobj(Text)
    low, high = sorted(axis.get_transform().transform(axis.get_view_interval()))
    ticks, slack = axis.get_major_ticks() + axis.get_minor_ticks(), (high - low) * 1e-9
    places = axis.get_transform().transform([tick.get_loc() for tick in ticks])
    seen = [t for t, at in zip(ticks, places, strict=True) if low - slack <= at <= high + slack]
    kept = {axis.label, axis.offsetText, *(text for tick in seen for text in tick.findobj(Text))}
    return [text for text in axis.findobj(Text) if text not in kept]
