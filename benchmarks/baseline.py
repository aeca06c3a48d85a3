"""An explorer's cell, rewritten the usual way: a new pyplot figure on every move."""

import re
import textwrap


def new_figure_every_time(cell, first_line=""):
    """Source that defines baseline(**values) from the cell's own lines, so the picture is the same."""
    fixed, name, body = re.search(
        r"^(fig, .*?)^@explore.*?^def (\w+)(.*)", cell.source, re.S | re.M
    ).groups()
    axes = re.match(r"\((\w+)", body)[1]
    lines = f"{first_line}\n{fixed}def {name}{body}\n{name}({axes}, **values)\nreturn fig\n"
    return "def baseline(**values):\n" + textwrap.indent(lines, "    ")
