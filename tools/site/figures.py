"""The HTML for a picture, and for a picture under a slider. static/site.js moves the slider."""

import json
from dataclasses import asdict, dataclass
from html import escape

from tools.site.frames import Slider


@dataclass
class Picture:
    address: str
    alt: str
    width: int
    height: int


def image(picture: Picture, address: str | None = None) -> str:
    return (
        f'<img class="picture" src="{escape(address or picture.address)}" loading="lazy" '
        f'alt="{escape(picture.alt)}" width="{picture.width}" height="{picture.height}">'
    )


def explorer(picture: Picture, slider: Slider) -> str:
    start = slider.frames[slider.start]
    frames = json.dumps([asdict(frame) for frame in slider.frames])
    return f"""<figure class="explorer" data-frames="{escape(frames)}">
<div class="control">
<label><span>{escape(slider.label)}</span>
<input type="range" min="0" max="{len(slider.frames) - 1}" value="{slider.start}"
 aria-valuetext="{escape(start.value)}" autocomplete="off"></label>
<output>{escape(start.value)}</output>
</div>
{image(picture, start.picture)}
<pre class="printed" role="status">{escape(start.printed)}</pre>
<figcaption>{escape(picture.alt)} <em>{escape(_limits(slider))}</em></figcaption>
</figure>"""


def _limits(slider: Slider) -> str:
    notes = []
    if slider.fixed:
        values = ", ".join(f"{label} = {value}" for label, value in slider.fixed.items())
        notes.append(f"Other controls need the notebook; here {values}.")
    if len(slider.frames) < slider.positions:
        notes.append(f"This slider has {len(slider.frames)} of its {slider.positions} positions.")
    return " ".join(notes)
