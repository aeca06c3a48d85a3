"""The notebooks, and ways to run them, for the web edition, the tests and the benchmarks."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from helpers.display.explorer import Explorer

ROOT = Path(__file__).parent.parent
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
# A figure has thousands of objects, so the garbage collector usually runs many times for each one.
# The site's build and the tests make it wait for this many new objects.
YOUNG_OBJECTS = 50_000


def read(path: Path) -> NotebookNode:
    return nbformat.read(path, as_version=4)


def explorer_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if "explorer" in cell.metadata.get("tags", [])]


@contextmanager
def without_uploads(folder: Path) -> Iterator[Path]:
    """A copy of the folder to run in, so that no private table ends up in what is published."""
    with tempfile.TemporaryDirectory() as scratch:
        private = shutil.ignore_patterns("uploads")
        yield shutil.copytree(folder, Path(scratch, "notebooks"), ignore=private)


def run_cells(path: Path) -> Iterator[tuple[NotebookNode, dict[str, Any], Explorer | None]]:
    """Run a notebook in this process. Yields each code cell, the variables, and any new explorer."""
    variables: dict[str, Any] = {"__name__": "__main__"}
    seen: list[Explorer] = []
    for cell in read(path).cells:
        if cell.cell_type == "code":
            exec(compile(cell.source, f"{path.name}#{cell.id}", "exec"), variables)
            new = [v for v in variables.values() if isinstance(v, Explorer) and v not in seen]
            seen += new
            yield cell, variables, new[0] if new else None


def all_positions(control: Any) -> list[Any]:
    """Every value that a control can be moved to."""
    if hasattr(control, "options"):
        return list(control.options)
    if not hasattr(control, "step"):
        return [False, True]
    moves = round((control.max - control.min) / control.step)
    values = [round(control.min + i * control.step, 9) for i in range(moves + 1)]
    return [control.base**v for v in values] if hasattr(control, "base") else values


def positions(control: Any, count: int = 3) -> list[Any]:
    """Up to `count` values spread over a control's range, including both ends."""
    values = all_positions(control)
    places = sorted({round(i * (len(values) - 1) / (count - 1)) for i in range(count)})
    return [values[place] for place in places]
