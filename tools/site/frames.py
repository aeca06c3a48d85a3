"""Running the notebooks, to draw their pictures with large lettering for the web and the slides."""

import base64
import gc
import hashlib
import io
import json
import os
import shutil
import sys
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import chdir, redirect_stdout
from dataclasses import asdict, dataclass, field
from functools import partial
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from typing import Any
from unittest.mock import patch

import matplotlib
from matplotlib.figure import Figure
from nbformat import NotebookNode
from PIL import Image

from helpers.core.checks import Array
from helpers.display import page
from helpers.display.explorer import Explorer
from helpers.display.frames import Frames
from helpers.display.page import full_draw
from helpers.display.patches import lossless_webp
from helpers.saving import EXPLORER_MARK
from tools.course import YOUNG_OBJECTS, explorer_cells, read, run_cells, without_uploads
from tools.site import cache, drawing, stops
from tools.site.regions import Regions, regions

INDEX = "pictures.json"
Stops = dict[str, list[str]]  # the readouts of an explorer's stops, by the name of the control


@dataclass
class Control:
    kind: str  # "slider", "steps", "menu" or "tick"
    label: str
    readouts: list[str]  # one for each stop
    start: int
    click: dict[str, Any] | None = (
        None  # where its stops and its panel lie, as shares of the picture
    )
    name: str = ""  # of the draw function's parameter


@dataclass
class Picture:
    """A still, or an explorer. The frame at the stops (2, 0) is 2-0.webp, beside the first one."""

    address: str
    alt: str
    width: int
    height: int
    inches: float | None = None  # across, if it was drawn with large lettering
    controls: list[Control] = field(default_factory=list)
    printed: dict[str, str] = field(default_factory=dict)  # by frame, such as "2-0"
    regions: Regions = field(default_factory=dict)

    @property
    def stops(self) -> Stops:
        return {control.name: control.readouts for control in self.controls}


Pictures = dict[str, list[Picture]]  # by cell id


def render_all(notebooks: list[Path], pages: Path) -> dict[Path, Pictures]:
    """Write the notebooks' pictures under the folder `pages`, which their addresses start from."""
    entries = {path: cache.entry(path) for path in notebooks if _drawing_cells(path)}
    stale = [path for path, entry in entries.items() if not entry.exists()]
    stale.sort(key=lambda path: -len(explorer_cells(read(path))))  # the long ones first
    with _processes() as pool:
        list(pool.map(_render_notebook, stale, map(entries.get, stale)))
    for entry in entries.values():
        shutil.copytree(entry, pages, ignore=shutil.ignore_patterns("*.json"), dirs_exist_ok=True)
    return {path: _load(entry / INDEX) for path, entry in entries.items()}


def stops_of(notebooks: list[Path]) -> dict[Path, dict[str, Stops]]:
    """The stops of the notebooks' explorers, by cell id. No frames are drawn for this."""
    with _processes() as pool:
        return dict(zip(notebooks, pool.map(_notebook_stops, notebooks), strict=True))


def _processes() -> ProcessPoolExecutor:
    """Each notebook gets a new process. Linux can copy one that has already made the imports."""
    context = get_context("forkserver" if sys.platform == "linux" else "spawn")
    context.set_forkserver_preload([__name__])
    return ProcessPoolExecutor(min(4, os.cpu_count() or 1), context, max_tasks_per_child=1)


def _notebook_stops(path: Path) -> dict[str, Stops]:
    if (entry := cache.entry(path)).exists():
        drawn = _load(entry / INDEX)
        return {cell: pictures[-1].stops for cell, pictures in drawn.items() if pictures}
    return {
        cell.id: {
            name: [stops.readout(explorer.controls[name], value) for value in values]
            for name, values in _grid(explorer, cell, path).items()
        }
        for cell, explorer in _run(path)
        if explorer
    }


def pictures_of(cell: NotebookNode, drawn: Pictures, pages: Path) -> list[Picture]:
    """One for each PNG among the cell's outputs. What was not drawn afresh is shown as it is stored."""
    fresh, found = list(drawn.get(cell.id, [])), []
    for output in image_outputs(cell):
        moves = EXPLORER_MARK in output.metadata
        alike = [each for each in fresh if _is_ours(output) and bool(each.controls) == moves]
        found.append(fresh.pop(fresh.index(alike[0])) if alike else _stored(output, pages))
    return found


def image_outputs(cell: NotebookNode) -> list[NotebookNode]:
    return [output for output in cell.get("outputs", []) if "image/png" in output.get("data", {})]


def _is_ours(output: NotebookNode) -> bool:
    """Whether `picture` or `explore` made it."""
    return "alt" in output.metadata.get("image/png", {})


def _drawing_cells(path: Path) -> list[str]:
    return [cell.id for cell in read(path).cells if any(map(_is_ours, image_outputs(cell)))]


def _stored(output: NotebookNode, pages: Path) -> Picture:
    png, facts = base64.b64decode(output.data["image/png"]), output.metadata.get("image/png", {})
    across, down = Image.open(io.BytesIO(png)).size
    width, alt = facts.get("width", across), facts.get("alt", output.data.get("text/plain", ""))
    return Picture(_keep(png, "png", pages), alt, width, round(width * down / across))


def _load(index: Path) -> Pictures:
    def picture(facts: dict[str, Any]) -> Picture:
        return Picture(**facts | {"controls": [Control(**each) for each in facts["controls"]]})

    cells = json.loads(index.read_text("utf-8"))
    return {cell: list(map(picture, pictures)) for cell, pictures in cells.items()}


def _run(path: Path) -> Iterator[tuple[NotebookNode, Explorer | None]]:
    """Run a notebook as far as its last picture. Yields each code cell, and any new explorer."""
    matplotlib.use("agg")
    gc.set_threshold(YOUNG_OBJECTS)
    path = path.resolve()
    last = _drawing_cells(path)[-1]
    with without_uploads(path.parent) as copy, chdir(copy), redirect_stdout(io.StringIO()):
        for cell, _, explorer in run_cells(path):
            yield cell, explorer
            if cell.id == last:
                break


def _render_notebook(path: Path, entry: Path) -> None:
    found = {}
    with (
        cache.filling(entry) as pages,
        # These two calls are how `picture` gives away its figure and its description.
        patch.object(page, "full_draw", wraps=page.full_draw) as figures,
        patch.object(page, "png_bundle", wraps=page.png_bundle) as bundles,
    ):
        for cell, explorer in _run(path):
            calls = zip(figures.call_args_list, bundles.call_args_list, strict=True)
            pictures = [_still(figure.args[0], bundle.args[1], pages) for figure, bundle in calls]
            if explorer and explorer.controls:
                pictures.append(_explorer(explorer, cell, path, pages))
            found[cell.id] = list(map(asdict, pictures))
            figures.reset_mock()
            bundles.reset_mock()
        (pages / INDEX).write_text(json.dumps(found), "utf-8")


def _still(figure: Figure, alt: str, pages: Path) -> Picture:
    copy = drawing.still(figure)
    address = _keep(_webp(full_draw(copy)), "webp", pages)
    return Picture(address, alt, *_size(copy), regions=regions(copy))


def _grid(explorer: Explorer, cell: NotebookNode, path: Path) -> dict[str, list[Any]]:
    try:
        return stops.grid(explorer.controls, cell.metadata.get("stops", {}))
    except ValueError as error:
        raise ValueError(f"{path.name}, cell {cell.id}: {error}") from None


def _explorer(explorer: Explorer, cell: NotebookNode, path: Path, pages: Path) -> Picture:
    grid = _grid(explorer, cell, path)
    large, files, printed = drawing.explorer(
        explorer.frames, explorer.values, grid, partial(_every_frame, grid)
    )
    digest = hashlib.sha256(b"".join(files.values())).hexdigest()[
        :8
    ]  # so no browser keeps old ones
    folder = f"frames/{path.stem}/{cell.id}-{digest}"
    (pages / folder).mkdir(parents=True)
    for name, webp in files.items():
        (pages / folder / f"{name}.webp").write_bytes(webp)
    large.render(explorer.values)  # which leaves `main` where it is in the first frame
    controls = [_control(explorer, name, values, large) for name, values in grid.items()]
    first = f"{folder}/{frame_name([control.start for control in controls])}.webp"
    parts = regions(drawing.whole(large, explorer.values))
    return Picture(first, explorer.alt, *_size(large.main.figure), controls, printed, parts)


def frame_name(places: Any) -> str:
    return "-".join(map(str, places))


def _every_frame(
    grid: dict[str, list[Any]], frames: Frames
) -> tuple[Frames, dict[str, bytes], dict[str, str]]:
    files, printed = {}, {}
    for places in product(*(range(len(values)) for values in grid.values())):
        values = {name: grid[name][place] for name, place in zip(grid, places, strict=True)}
        with redirect_stdout(io.StringIO()) as said:
            files[frame_name(places)] = _webp(frames.render(values))
        if said.getvalue():
            printed[frame_name(places)] = said.getvalue()
    return frames, files, printed


def _control(explorer: Explorer, name: str, values: list[Any], large: Frames) -> Control:
    widget = explorer.controls[name]
    kind = stops.kind(widget) if widget in explorer.box.children else "steps"  # a row with buttons
    readouts = [stops.readout(widget, value) for value in values]
    control = Control(kind, widget.description, readouts, values.index(widget.value), name=name)
    if name in explorer.click:
        ax, axis = large.main, explorer.click.index(name)
        spots = (ax.transData - ax.figure.transFigure).transform([(v, v) for v in values])
        edges = ax.get_position().get_points()
        control.click = {
            "axis": axis,
            "stops": spots[:, axis].round(4).tolist(),
            "edges": edges[:, axis].round(4).tolist(),
        }
    return control


def _size(figure: Figure) -> tuple[int, int, float]:
    return int(figure.bbox.width), int(figure.bbox.height), round(float(figure.get_figwidth()), 2)


def _webp(pixels: Array) -> bytes:
    """A whole picture, not a patch, so that any frame can be a plain image on a page or a slide."""
    return lossless_webp(page.with_palette(pixels))


def _keep(content: bytes, suffix: str, pages: Path) -> str:
    address = f"pictures/{hashlib.sha256(content).hexdigest()[:16]}.{suffix}"
    (pages / address).parent.mkdir(parents=True, exist_ok=True)
    (pages / address).write_bytes(content)
    return address
