"""What nbval cannot see after Run All: the sliders, the labs, and running a cell again.

Each notebook is run once, and its tests share that run.
"""

import ast
import dis
import hashlib
import io
import itertools
import re
import sys
from contextlib import chdir, contextmanager, redirect_stdout
from unittest.mock import patch

import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from helpers.display import page
from helpers.display.explorer import Explorer
from helpers.display.frames import Frames
from helpers.display.page import full_draw
from helpers.exercises.labs import STAGES
from tests.test_labs import mark, solutions
from tools.course import NOTEBOOKS, explorer_cells, positions, read, without_uploads

pytestmark = pytest.mark.sweep


def digest(pixels):
    return hashlib.sha256(bytes(pixels)).hexdigest()


def record(data, **_options):
    """Stands in for `display`, so that what a cell displays is among what it prints."""
    for kind, content in data.items():
        print(kind, digest(content) if isinstance(content, bytes) else content)


def sketch(figure):
    """Stands in for `full_draw` in stills, which are only compared here. nbval draws them in full."""
    figure.set(layout_engine="none", dpi=40)
    return full_draw(figure)


def names_set(cell):
    """The variables that a cell may set, even in a branch that does not run yet."""
    code = dis.get_instructions(compile(cell.source, cell.id, "exec"))
    return {step.argval for step in code if step.opname == "STORE_NAME"}


def output(cell, variables):
    """Run a cell. Returns its text, its last value and a digest of each picture."""
    statements = ast.parse(cell.source)
    last = statements.body.pop().value if isinstance(statements.body[-1], ast.Expr) else None
    with redirect_stdout(io.StringIO()) as printed:
        exec(compile(statements, cell.id, "exec"), variables)
        value = last and eval(compile(ast.Expression(last), cell.id, "eval"), variables)
        if value is not None:
            print(value.to_string() if hasattr(value, "to_string") else repr(value))
        for name in sorted(names_set(cell)):
            if isinstance(explorer := variables.get(name), Explorer):
                print(explorer.values, digest(explorer.frames.first.webp))
    return printed.getvalue()


class Run:
    """A notebook after Run All: what each cell gave, the explorers, and the variables."""

    def __init__(self, path):
        self.path, self.notebook = path, read(path)
        self.cells = {cell.id: cell for cell in self.notebook.cells if cell.cell_type == "code"}
        self.variables, self.outputs, self.explorers = {"__name__": "__main__"}, {}, {}
        for cell in self.cells.values():
            self.outputs[cell.id] = output(cell, self.variables)
            for value in self.variables.values():
                if isinstance(value, Explorer) and value not in self.explorers.values():
                    self.explorers[cell.id] = value

    @contextmanager
    def trying(self):
        """Yields the variables, and then binds each name as Run All left it."""
        after_run_all = self.variables.copy()
        try:
            yield self.variables
        finally:
            self.variables.clear()  # in place, since the notebook's functions look names up here
            self.variables |= after_run_all


@patch.object(Frames, "_try_backdrop", lambda *_: None)  # these explorers are never moved
def changed_cells(run):
    """The cells whose second output differs from their first, each with both outputs."""
    cells, changed = list(run.cells.values()), {}

    # The reader decides what these hold, so the rest of the notebook has to do without them.
    to_fill_in = [c for c in cells if {"exercise", "lab"} & set(c.metadata.get("tags", []))]
    readers_names = {name for cell in to_fill_in for name in names_set(cell)}

    for cell in reversed(cells):  # so that no earlier cell has renewed an object that it mutates
        with run.trying() as variables:
            if cell not in to_fill_in:
                for name in readers_names:
                    variables.pop(name, None)
            try:
                again = output(cell, variables)
            except Exception as error:
                again = repr(error)
        if again != (first := run.outputs[cell.id]):
            changed[cell.id] = f"first:\n{first[-400:]}\nthen:\n{again[-400:]}"
    return changed


@pytest.fixture(scope="module", autouse=True)
def recording():
    display = page.display
    with pytest.MonkeyPatch.context() as patching:
        patching.setattr(page, "full_draw", sketch)
        for name, module in list(sys.modules.items()):
            if name.startswith("helpers.") and getattr(module, "display", None) is display:
                patching.setattr(module, "display", record)
        yield


@pytest.fixture(scope="module", params=NOTEBOOKS, ids=lambda path: path.stem)
def run(request):
    with without_uploads(request.param.parent) as folder, chdir(folder):
        yield Run(request.param)


def test_every_cell_gives_the_same_output_again(run):
    changed = changed_cells(run)
    assert not changed, "\n\n".join(f"{cell}, {outputs}" for cell, outputs in changed.items())


def redrawn_in_full(explorer):
    scene = explorer.frames.fresh_scene(margins_from=explorer.frames.main.figure)
    scene.add_frame(explorer.values)
    return full_draw(scene.figure)


def test_every_control_moves_its_picture(run):
    assert list(run.explorers) == [cell.id for cell in explorer_cells(run.notebook)]
    for name, explorer in run.explorers.items():
        first = explorer.frame()
        for label, control in explorer.controls.items():
            start, pictures = control.value, []
            for value in positions(control, 99 if hasattr(control, "options") else 3):
                control.value = value
                picture, text = explorer.frame()
                assert not text, (name, label, value)
                pictures.append(picture)
            assert len(set(pictures)) == len(pictures) > 1, (name, label)
            control.value = start
        assert explorer.frame() == first, name

        for corner in itertools.product(*(positions(c, 2) for c in explorer.controls.values())):
            for control, value in zip(explorer.controls.values(), corner, strict=True):
                control.value = value
            assert not explorer.frame().text, (name, corner)
        assert explorer.frames.backdrop is not None, f"{name} redraws in full, which is slow"
        quick = explorer.frames.render(explorer.values)
        np.testing.assert_array_equal(quick, redrawn_in_full(explorer), name)


def test_a_lab_waits_until_it_is_solved_and_then_runs_on_real_data(run):
    chapter = run.path.name[1]
    numbers = [number for number in STAGES if number[0] == chapter]
    if not numbers:
        assert "lab-real" not in run.cells
        return
    (heading,) = (cell for cell in run.notebook.cells if cell.id == "lab")
    assert 3 <= len(numbers) <= 5 and heading.metadata["jp-MarkdownHeadingCollapsed"]
    assert {mark(number, run.variables).state for number in numbers} == {"not attempted"}
    assert "This cell will run once" in run.outputs["lab-real"]

    with run.trying() as variables:
        variables |= solutions(chapter)
        assert {mark(number, variables).state for number in numbers} == {"right"}
        printed = output(run.cells["lab-real"], variables)
    yours, ours = (
        [float(n) for found in re.findall(rf"\b{who}\D*([\d. ]+)", printed) for n in found.split()]
        for who in ("yours", "(?:ours|formulas)")
    )
    tolerance = 0.011 if chapter == "6" else 0  # trees may differ at tied splits
    assert yours and yours == pytest.approx(ours, abs=tolerance)


@pytest.mark.parametrize(
    ("reading", "later", "tags"),
    [
        ("print(xs)", "xs = [2]", []),
        ("xs", "xs.append(2)", []),
        ("xs[0]", "xs = None", []),
        ("xs = xs * 2\nxs", "pass", []),
        ("total()", "xs = [2]", []),
        ("rng.random()", "pass", []),
        ("markdown(str(xs))", "xs = [2]", []),
        ("fig, ax = plt.subplots()\nax.plot(xs, 'o')\npicture(fig, 'A dot.')", "xs = [2]", []),
        (
            "@explore(plt.subplots()[1], k=(1, 3))\ndef dot(ax, k):\n    ax.plot(xs, 'o')",
            "xs = [2]",
            [],
        ),
        ("xs", "if not xs:\n    xs = [2]", ["lab"]),
    ],
)
def test_a_cell_that_is_not_safe_to_run_again_is_found(reading, later, tags, tmp_path):
    setup = (
        "import matplotlib.pyplot as plt, numpy as np\n"
        "from helpers.display.page import markdown\n"
        "from helpers import explore, picture\n"
        "xs, rng, total = [1], np.random.default_rng(0), lambda: sum(xs)"
    )
    cells = [
        new_code_cell(setup, id="setup"),
        new_code_cell(reading, id="reading"),
        new_code_cell(later, id="later", metadata={"tags": tags}),
    ]
    nbformat.write(new_notebook(cells=cells), tmp_path / "unsafe.ipynb")
    assert list(changed_cells(Run(tmp_path / "unsafe.ipynb"))) == ["reading"]
