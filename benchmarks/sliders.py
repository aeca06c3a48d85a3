"""Key press to picture in real JupyterLab, against `interact` with pyplot."""

from statistics import median

import nbformat

from benchmarks.baseline import new_figure_every_time
from benchmarks.timing import heading, row
from tests.browser import lab
from tools.course import read

REFIT = (
    "from sklearn.neighbors import KNeighborsClassifier as Theirs\n"
    "regions = {values['k']: Theirs(values['k']).fit(X.to_numpy(), y).predict(grid.points)}"
)
CASES = [
    ("02_knn_kdtree", "explore-k", "k", "IntSlider(1, 1, 50)", REFIT),
    (
        "04_curve_fitting",
        "explore-lambda",
        "lam",
        "FloatLogSlider(1e-13, min=-14, max=2, step=0.25)",
        "",
    ),
]
WATCH = """cell => {
  document.addEventListener('keydown', () => window.lastKey = performance.now(), true);
  new MutationObserver(() => window.lastPicture = performance.now())
    .observe(cell, {subtree: true, attributeFilter: ['src']});
}"""
INTERACT = """
import ipywidgets

@ipywidgets.interact({name}=ipywidgets.{slider})
def usual({name}):
    with plt.rc_context({{"figure.dpi": {dpi}}}):
        baseline({name}={name})
        plt.show()
"""


def held(tab, cell_id):
    """Milliseconds from the last of 30 key presses, at 30 a second, to the last new picture."""
    cell = tab.cell(cell_id)
    cell.locator(".noUi-handle").first.focus()
    cell.evaluate(WATCH)
    for _ in range(30):
        tab.page.keyboard.press("ArrowLeft")
        tab.page.wait_for_timeout(33)
    tab.page.wait_for_timeout(3000)
    return tab.page.evaluate("lastPicture - lastKey")


def main():
    notes = []
    heading(
        "Slider",
        "`explore` ms",
        "`interact` ms",
        "Speed-up",
        "`interact` at 100 dpi, ms",
        "Speed-up",
    )
    with lab.server() as served, lab.browser() as chromium:
        for stem, cell_id, name, slider, refit in CASES:
            path = served[0] / f"{stem}.ipynb"
            notebook = read(path)
            place = [cell.id for cell in notebook.cells].index(cell_id)
            source = new_figure_every_time(notebook.cells[place], refit)
            for dpi in (100, 176):
                cell = source + INTERACT.format(name=name, slider=slider, dpi=dpi)
                notebook.cells.insert(place + 1, nbformat.v4.new_code_cell(cell, id=f"at-{dpi}"))
            # Later cells would rebind names that the baselines read, so they are left out.
            nbformat.write(
                nbformat.v4.new_notebook(
                    cells=notebook.cells[: place + 3], metadata=notebook.metadata
                ),
                path,
            )
            tab = lab.Tab(chromium, served, path.name)
            tab.command("notebook:run-all-cells")
            times = {cell_id: [], "at-176": [], "at-100": []}
            for _ in range(3):
                for cell, taken in times.items():
                    tab.cell(cell).evaluate("cell => cell.scrollIntoView(false)")
                    for _ in range(10):
                        tab.page.wait_for_timeout(250)
                        taken.append(tab.press(cell, "ArrowRight"))
            ours, same, coarse = map(median, times.values())
            row(name, float(ours), float(same), same / ours, float(coarse), coarse / ours)
            notes.append(
                f"{name}: the picture settled {held(tab, cell_id):.0f} ms after a held key."
            )
            tab.close()
    print("", *notes, sep="\n")
