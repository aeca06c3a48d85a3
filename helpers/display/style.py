"""The course's one plot style. Importing `helpers.display` applies it."""

import matplotlib as mpl
import numpy as np
from matplotlib.colors import to_hex, to_rgb
from matplotlib.rcsetup import cycler

# Okabe and Ito's colours, which stay distinct under the common kinds of colour blindness.
BLUE, ORANGE, GREEN, RED, PINK, SKY = (
    "#0072B2",
    "#E69F00",
    "#009E73",
    "#D55E00",
    "#CC79A7",
    "#56B4E9",
)
INK, GREY = "#222222", "#8A8A8A"
COLORS = [BLUE, ORANGE, GREEN, RED, PINK, SKY]
MARKERS = ["o", "^", "s", "D", "v", "P"]

DENSITY = 2  # picture pixels to a page pixel, so that text is sharp on dense screens


def tint(color: str, strength: float = 0.22) -> str:
    """A pale, opaque version of a colour, for regions behind points."""
    red, green, blue = 1 - strength * (1 - np.array(to_rgb(color)))
    return to_hex((red, green, blue))


def use_style() -> None:
    mpl.rcParams.update(
        {
            "figure.figsize": (9, 3.7),
            "figure.dpi": 88 * DENSITY,
            "figure.facecolor": "white",  # opaque, so that it reads in the dark theme too
            "figure.constrained_layout.use": True,
            "font.size": 10.5,
            "axes.prop_cycle": cycler(color=COLORS),
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.titlesize": 11,
            "axes.titley": 1.0,
            "axes.axisbelow": True,  # puts ticks in an explorer's cached background
            "legend.frameon": False,
            "legend.fontsize": 10,
            "lines.linewidth": 1.8,
        }
    )
