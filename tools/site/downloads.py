"""Pyodide and its numpy, fetched once by npm and pip, each from the registry it is set up to use."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple


class Unavailable(Exception):
    """The message says why."""


class Pinned(NamedTuple):
    name: str
    sha256: str
    command: list[str]  # which writes the file into the current folder


PYODIDE = Pinned(
    "pyodide-314.0.8.tgz",
    "9a52704e0ae5b07aaacb8e4fed9f1658e8024694a078695ea45ac79dee4cefcb",
    ["npm", "pack", "pyodide@314.0.8", "--ignore-scripts", "--fetch-retries=0", "--loglevel=error"],
)
NUMPY = Pinned(  # its Python and platform must be those of this Pyodide
    "numpy-2.6.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
    "25d2d483a1f15de63ea4a840f2ba0995bcf6e752a51394d67d3460632022a7fc",
    [
        *(sys.executable, "-m", "pip", "download", "numpy==2.6.0", "--no-deps", "--retries=1"),
        *("--only-binary=:all:", "--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"),
    ],
)
PATIENCE = 180  # seconds for one download


def fetch(pinned: Pinned, cache: Path) -> Path:
    """The file, with its hash checked. Raises `Unavailable` if it cannot be had."""
    if not _is_intact(cache / pinned.name, pinned):
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            _download(pinned, scratch)
            if not _is_intact(Path(scratch, pinned.name), pinned):
                raise Unavailable(f"the {pinned.name} that arrived does not have the pinned hash")
            Path(scratch, pinned.name).replace(cache / pinned.name)
    return cache / pinned.name


def _is_intact(path: Path, pinned: Pinned) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == pinned.sha256


def _download(pinned: Pinned, folder: str) -> None:
    name, *arguments = pinned.command
    if not (program := shutil.which(name)):
        raise Unavailable(f"{name} is not installed")
    try:
        subprocess.run(
            [program, *arguments], cwd=folder, capture_output=True, timeout=PATIENCE, check=True
        )
    except subprocess.SubprocessError as error:
        said = (error.stderr or b"").decode(errors="replace").strip()
        raise Unavailable(f"{pinned.name} could not be fetched. {error}\n{said}") from error
