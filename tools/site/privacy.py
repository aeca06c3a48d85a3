"""Keeping a reader's own table out of what is published."""

import io
import shutil
import tempfile
from contextlib import redirect_stdout
from pathlib import Path

from nbclient.exceptions import CellExecutionError

from tools.course import read
from tools.execute import refresh


def publishable(path: Path) -> str:
    """A notebook's text. One that reads uploads is run afresh, as it may be saved with their rows."""
    if not any("find_file(" in cell.source for cell in read(path).cells):
        return path.read_text("utf-8")
    with tempfile.TemporaryDirectory() as empty, redirect_stdout(io.StringIO()):
        copy = Path(shutil.copy(path, empty))
        try:
            refresh(copy)
        except CellExecutionError as error:
            raise ValueError(
                f"{path.name} is published without your files, and then it fails with "
                f"{error.ename}: {error.evalue}\nPut its settings back to the penguins' first."
            ) from None
        return copy.read_text("utf-8")
