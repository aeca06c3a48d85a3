"""Run notebooks and store clean outputs: python -m tools.execute notebooks/*.ipynb

A notebook whose outputs come out the same is not rewritten.
"""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from helpers.saving import keep_still_pictures
from tools.course import read, without_uploads

METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def run(notebook: nbformat.NotebookNode, folder: Path) -> None:
    """Fill in the notebook's outputs."""
    with without_uploads(folder) as copy:
        NotebookClient(
            notebook,
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
            resources={"metadata": {"path": copy}},
        ).execute()


def refresh(path: Path) -> None:
    notebook = read(path)
    run(notebook, path.parent)
    keep_still_pictures(notebook)
    notebook.metadata = nbformat.from_dict(METADATA)
    text = nbformat.writes(notebook) + "\n"
    if changed := text != path.read_text("utf-8"):
        path.write_text(text, "utf-8")
    print(path, "updated" if changed else "unchanged")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        refresh(Path(name))
