"""Turning a stored notebook into the one that Sphinx makes a page of."""

import ast
import base64
import hashlib
import io
from html import escape
from pathlib import Path
from urllib.parse import quote

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from PIL import Image

from helpers.saving import EXPLORER_MARK
from tools.site import figures, markdown
from tools.site.frames import Slider


def adapt(
    notebook: NotebookNode, name: str, sliders: dict[str, Slider], binder: str | None, site: Path
) -> None:
    """Change the notebook in place, and write its pictures into the site."""
    notebook.metadata.language_info = {"name": "python"}
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = markdown.for_sphinx(cell.source)
        elif cell.cell_type == "code" and _only_imports(cell.source):
            cell.metadata.tags = ["hide-input"]
        shown = [output for output in cell.get("outputs", []) if "data" in output]
        for output in shown:
            slider = sliders.get(cell.id) if output.metadata.get(EXPLORER_MARK) else None
            output.data = _for_page(output, slider, site)
    _insert_under_title(notebook, _banner(name, binder, bool(sliders)))


def _only_imports(code: str) -> bool:
    try:
        statements = ast.parse(code).body
    except SyntaxError:  # IPython's own syntax, or an exercise with blanks
        return False
    return bool(statements) and all(isinstance(s, ast.Import | ast.ImportFrom) for s in statements)


def _for_page(output: NotebookNode, slider: Slider | None, site: Path) -> dict[str, str]:
    data = output.data
    if "text/markdown" in data:
        return {"text/markdown": markdown.for_sphinx(data["text/markdown"])}
    if "image/png" in data:
        picture = _save_picture(output, site)
        return {
            "text/html": figures.explorer(picture, slider) if slider else figures.image(picture)
        }
    if "text/html" in data:
        return {"text/html": markdown.with_math(data["text/html"])}
    return data


def _save_picture(output: NotebookNode, site: Path) -> figures.Picture:
    png, stored = base64.b64decode(output.data["image/png"]), output.metadata.get("image/png", {})
    address = f"pictures/{hashlib.sha256(png).hexdigest()[:16]}.png"
    path = site / "notebooks" / address
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(png)
    across, down = Image.open(io.BytesIO(png)).size
    width, alt = stored.get("width", across), stored.get("alt", output.data.get("text/plain", ""))
    return figures.Picture(address, alt, width, round(width * down / across))


def _banner(name: str, binder: str | None, has_sliders: bool) -> str:
    links = [f'<a href="{quote(name)}" download>Download this notebook</a>']
    if binder:
        links.append(f'<a href="{escape(binder + quote(name))}">Open it on Binder</a>')
    links.append('<a href="../README.html">How to run it</a>')
    note = "Running cells, checking answers and using controls need the notebook."
    if has_sliders:
        note = (
            "Each explorer’s first control slides here. Other controls, running cells and "
            "checking answers need the notebook."
        )
    return f'<p class="notebook-links">{" · ".join(links)} <br>{note}</p>'


def _insert_under_title(notebook: NotebookNode, block: str) -> None:
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and cell.source.startswith("# "):
            title, _, rest = cell.source.partition("\n")
            cell.source = f"{title}\n\n{block}\n\n{rest}"
            return
    notebook.cells.insert(0, new_markdown_cell(block))
