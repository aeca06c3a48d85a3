"""The notebooks, and ways to run them, for tests and benchmarks."""

from pathlib import Path

import nbformat

from helpers.display.explorer import Explorer

ROOT = Path(__file__).parent.parent
NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))


def read(path):
    return nbformat.read(path, as_version=4)


def explorer_cells(notebook):
    return [cell for cell in notebook.cells if "explorer" in cell.metadata.get("tags", [])]


def run_cells(path):
    """Run a notebook in this process. Yields each code cell, the variables, and any new explorer."""
    variables, seen = {"__name__": "__main__"}, []
    for cell in read(path).cells:
        if cell.cell_type == "code":
            exec(compile(cell.source, f"{path.name}#{cell.id}", "exec"), variables)
            new = [v for v in variables.values() if isinstance(v, Explorer) and v not in seen]
            seen += new
            yield cell, variables, new[0] if new else None


def positions(control, count=3):
    """Up to `count` values spread over a control's range, including both ends."""
    if hasattr(control, "options"):
        values = list(control.options)
    elif hasattr(control, "step"):
        moves = round((control.max - control.min) / control.step)
        values = [round(control.min + i * control.step, 9) for i in range(moves + 1)]
        values = [control.base**v for v in values] if hasattr(control, "base") else values
    else:
        values = [False, True]
    places = sorted({round(i * (len(values) - 1) / (count - 1)) for i in range(count)})
    return [values[place] for place in places]
