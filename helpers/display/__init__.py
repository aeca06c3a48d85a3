"""Everything that appears on the page: sliders, figures and source code."""

from helpers.display.controls import log_range, steps
from helpers.display.explorer import explore
from helpers.display.page import picture, show
from helpers.display.style import use_style

__all__ = ["explore", "log_range", "picture", "show", "steps"]

use_style()
