"""Keeping a notebook's pictures for as long as nothing that went into them has changed."""

import hashlib
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tools.course import read

RECORD = "read.json"


def entry(notebook: Path) -> Path:
    """The folder for this code, these stops, and the files that lie beside the notebook."""
    cells = [cell for cell in read(notebook).cells if cell.cell_type == "code"]
    code = [(cell.id, cell.source, cell.metadata.get("stops")) for cell in cells]
    beside = [
        (path.relative_to(notebook.parent).as_posix(), _stamp(path))
        for path in sorted(notebook.parent.rglob("*"))
        if path.is_file() and path.suffix not in (".ipynb", ".pyc")
    ]
    key = hashlib.sha256(repr([code, beside, sys.prefix, sys.version]).encode()).hexdigest()
    return notebook.resolve().parent.parent / "build/pictures" / notebook.stem / key[:16]


def is_fresh(folder: Path) -> bool:
    if not (folder / RECORD).exists():
        return False
    stamps = json.loads((folder / RECORD).read_text("utf-8"))
    return all(_stamp(Path(name)) == stamp for name, stamp in stamps.items())


@contextmanager
def filling(folder: Path, since: int) -> Iterator[Path]:
    """Yields a draft of the entry, and notes every module and file that this process reads.

    If one has changed `since` the work began, the entry serves only once. An audit hook cannot be
    removed, so use this in a process of its own.
    """
    opened: set[str] = set()

    def note(event: str, details: tuple) -> None:
        if event == "open" and not isinstance(details[0], int):
            opened.add(os.path.abspath(os.fsdecode(details[0])))

    sys.addaudithook(note)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent.parent) as scratch:
        (draft := Path(scratch, "draft")).mkdir()
        yield draft
        names = opened | {getattr(m, "__file__", None) or "" for m in list(sys.modules.values())}
        _record(draft, {path for path in map(Path, names) if path.suffix != ".pyc"}, since)
        for old in folder.parent.iterdir():
            shutil.rmtree(old)
        draft.rename(folder)


def _record(draft: Path, paths: set[Path], since: int) -> None:
    stamps = {p: stamp for p in paths if not p.is_relative_to(draft) and (stamp := _stamp(p))}
    if all(changed <= since for _, changed in stamps.values()):
        # Of the notebook, only what names the entry counts, so that its prose can change.
        kept = {str(path): stamp for path, stamp in stamps.items() if path.suffix != ".ipynb"}
        (draft / RECORD).write_text(json.dumps(kept), "utf-8")


def _stamp(path: Path) -> list[int] | None:
    """None unless it is a file with something in it, which those under /proc are not."""
    if not path.is_file() or not (facts := path.stat()).st_size:
        return None
    return [facts.st_size, facts.st_mtime_ns]
