"""The reference for `helpers`: a page for each module or package, filled in by autodoc."""

import pkgutil
import re
from typing import Any

import helpers
from tools.site.contents import toctree


def pages() -> dict[str, str]:
    """The text of each page, by file name."""
    found = pkgutil.walk_packages(helpers.__path__, "helpers.")
    modules = sorted(module.name for module in found if "._" not in module.name)
    tops = [name for name in modules if name.count(".") == 1]
    made = {f"reference/{top}.rst": _page(top, modules) for top in tops}
    return made | {"reference/index.md": _index(tops)}


def _index(tops: list[str]) -> str:
    names = ", ".join(map(_link, helpers.__all__))
    parts = ["# Reference", f"These names can be imported straight from `helpers`: {names}."]
    return "\n\n".join([*parts, toctree(tops)])


def _link(name: str) -> str:
    thing = getattr(helpers, name)
    target = f"{thing.__module__}.{name}" if hasattr(thing, "__module__") else f"helpers.{name}"
    return f"{{py:obj}}`~{target}`"


def _page(top: str, modules: list[str]) -> str:
    inner = [name for name in modules if name.startswith(f"{top}.")]
    return "\n".join([_section(top, "="), *(_section(name, "-") for name in inner)])


def _section(name: str, rule: str) -> str:
    return f"{name}\n{rule * len(name)}\n\n.. automodule:: {name}\n"


def escape_docstring(*event: Any) -> None:
    """Docstrings are plain text with `code`, so |x|, a*b and coef_ must not be read as markup."""
    lines = event[-1]
    text = re.sub(r"(`[^`]*`)|[\\*|_]", lambda m: m[1] or f"\\{m[0]}", "\n".join(lines))
    lines[:] = text.split("\n")


def shorten_signature(*event: Any) -> tuple[str | None, ...]:
    """Write `Array`, as the source does, where autodoc spells out numpy's type."""
    spelled_out = r"[~\w.]*ndarray\[tuple\[[^]]*\], [~\w.]*dtype\[[~\w.]*Any\]\]"
    return tuple(part and re.sub(spelled_out, "Array", part) for part in event[-2:])
