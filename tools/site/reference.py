"""The reference for `helpers`: the names that its public modules offer, filled in by autodoc."""

import inspect
import re
from importlib import import_module
from types import ModuleType
from typing import Any

from tools.site.contents import toctree

MODULES = ["helpers", "helpers.datasets", "helpers.exercises", "helpers.workbench"]


def pages() -> dict[str, str]:
    """The text of each page, by file name."""
    index = [
        "# Reference",
        "The names that the chapters and this manual use. Every estimator has `fit`, `predict` and "
        "`score`, and its chapter prints the functions behind them.",
        toctree(MODULES),
    ]
    made = {f"reference/{name}.rst": _page(import_module(name)) for name in MODULES}
    return made | {"reference/index.md": "\n\n".join(index)}


def offered(module: ModuleType) -> dict[str, Any]:
    """Its `__all__`; without one, the public functions and classes that are defined inside it."""
    own = [
        name
        for name, thing in vars(module).items()
        if getattr(thing, "__module__", "").startswith(module.__name__) and name[0] != "_"
    ]
    things = {name: getattr(module, name) for name in getattr(module, "__all__", own)}
    return {name: things[name] for name in sorted(things, key=str.lower) if callable(things[name])}


def _page(module: ModuleType) -> str:
    name = module.__name__
    entries = [
        f".. auto{'class' if inspect.isclass(thing) else 'function'}:: {short}"
        for short, thing in offered(module).items()
    ]
    heading = [f"{name}\n{'=' * len(name)}", f".. py:module:: {name}"]
    return "\n\n".join([*heading, *entries]) + "\n"


def skip_member(*event: Any) -> bool | None:
    """What a class inherits from a library is that library's to describe."""
    member = getattr(event[3], "fget", event[3])
    return None if (getattr(member, "__module__", None) or "").startswith("helpers") else True


def escape_docstring(*event: Any) -> None:
    """Docstrings are plain text with `code`, so |x|, a*b and coef_ must not be read as markup."""
    lines = event[-1]
    text = re.sub(r"(`[^`]*`)|[\\*|_]", lambda m: m[1] or f"\\{m[0]}", "\n".join(lines))
    lines[:] = text.split("\n")
