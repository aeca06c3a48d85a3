"""A small table as people paste it: from a book, a spreadsheet or Markdown. It needs no pandas."""

import csv
import re
from collections.abc import Iterator
from fractions import Fraction
from string import ascii_uppercase
from typing import Any
from unicodedata import normalize

import numpy as np

from helpers.core.checks import is_missing

MOST_ROWS, MOST_COLUMNS, MOST_CHARACTERS = 100, 15, 50_000
DECIMAL = r"[-+]?(\d{1,20}\.?\d{0,24}|\.\d{1,24})([eE][-+]?\d{1,2})?"
NAMED_LIST = r"([^\W\d][^\s,，:：=]*)(?:\s*[:：=]\s*|\s+(?=[-+−]?[\d.]+[,，]))(.+)"  # x: 1, 2, 3
Grid = list[list[str]]


def number(text: Any) -> Fraction | None:
    """The number that is written here, as in -2, 0.5, 0,5, 1/9 or 30%, or None."""
    text = re.sub("[−–]", "-", normalize("NFKC", str(text)).strip()).replace("⁄", "/")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
        raise ValueError(
            f"The comma in {text} may mark thousands or decimals. Write it without one."
        )
    text = re.sub(r"^([-+]?\d+),(\d+%?)$", r"\1.\2", text).replace("%", "/100")
    parts = [part.strip() for part in text.split("/", 1)]
    if not all(re.fullmatch(DECIMAL, part) for part in parts):
        return None
    top, bottom, *_ = *map(Fraction, parts), 1
    if top and bottom and not 1e-20 < abs(top / bottom) < 1e20:
        raise ValueError(f"{text} is too large or too small for working by hand. Change its units.")
    return top / bottom if bottom else None


def amount(name: str, value: Any) -> Any:
    """One number, as a fraction. The printed formulas take one wherever they take a float."""
    if (found := number(value)) is None:
        raise ValueError(f"{name} must be a number, such as 0.25 or 1/4, not {str(value)[:40]!r}.")
    return found


def amounts(name: str, values: Any) -> Any:
    """Several numbers, as an array of fractions."""
    return np.array([amount(f"Each value of {name}", value) for value in entries(values)])


def entries(values: Any) -> list[str]:
    """One line of values, typed or given as a list."""
    if not isinstance(values, str):
        return [written(value) for value in np.ravel(np.array(values, dtype=object))]
    line = re.sub(r"^[(（\[{](.*)[)）\]}](\^?T|ᵀ)?$", r"\1", values.strip())
    separator = next((s for s in ("\t", "[;；]", "[,，、\n]") if re.search(s, line)), r"\s+")
    return [_bare(part.strip(" '\"")) for part in re.split(separator, line)] if line else []


def written(value: Any) -> str:
    """A cell of a DataFrame or a list, as if it had been typed."""
    if is_missing(value):
        return ""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value).strip()


def read_grid(
    table: Any, header: bool | None = None, sideways: bool | None = None
) -> tuple[list[str] | None, Grid, bool]:
    """(names, rows, whether it was turned) of pasted text, a DataFrame, a dict of columns or a list
    of rows. Whether the text has a `header`, or is printed `sideways`, is judged unless it is given.
    """
    if hasattr(table, "columns") or isinstance(table, dict):
        _check_size(0, len(table.keys()))
        columns = [cells for _, cells in table.items()]
        if not all(np.ndim(cells) == 1 and len(cells) == len(columns[0]) for cells in columns):
            raise ValueError("Each column of the table must be a list, and all of one length.")
        _check_size(len(columns[0]) if columns else 0, 0)
        rows = [list(map(written, row)) for row in zip(*columns, strict=True)]
        return list(map(str, table.keys())), rows, False
    if isinstance(table, str):
        grid = split(table)
        sideways = _is_sideways(grid) if sideways is None else sideways
    elif isinstance(table, list | tuple | np.ndarray):
        _check_size(len(table) - 1, 0)
        grid = _rectangle([entries(row) for row in table])
    else:
        raise ValueError("The table must be pasted text, a DataFrame or a list of rows.")
    if sideways:
        grid = [list(row) for row in zip(*grid, strict=True)]
    names = grid.pop(0) if grid and (_has_names(grid) if header is None else header) else None
    _check_size(len(grid), len(grid[0]) if grid else 0)
    return names, grid, bool(sideways)


def split(text: str) -> Grid:
    """The cells of pasted text, by the first separator that gives every line as many."""
    if len(text) > MOST_CHARACTERS:
        raise ValueError(f"That is over {MOST_CHARACTERS:,} characters, too much to work by hand.")
    lines = [line for line in text.lstrip("\ufeff").splitlines() if _has_cells(line)]
    if len(lines) == 1:  # points, as in {(2, 3), (5, 4)}
        lines = re.findall(r"[(（]([^()（）]*[,，][^()（）]*)[)）]", lines[0]) or lines
    grids = [_with_corner(grid) for grid in _splittings(lines)]
    even = [grid for grid in grids if len(set(map(len, grid))) == 1]
    if not even:
        return _rectangle(grids[0])
    columns = [cells for cells in zip(*even[0], strict=True) if any(cells)]
    return [list(row) for row in zip(*columns, strict=True)]


def _has_cells(line: str) -> bool:
    """False for a blank line, a code fence, and the rule under a heading."""
    return not re.fullmatch(r"[\s,;]*|\s*```\w*\s*|(?=.*(--|==|:-))[\s|:+=-]+", line)


def _splittings(lines: list[str]) -> Iterator[Grid]:
    bracketed = all(re.search(r"[(（].*[,，].*[)）]", line) for line in lines[1:] or lines)
    if lines and all("|" in line for line in lines):
        inner = (re.sub(r"^\s*\||(?<!\\)\|\s*$", "", line) for line in lines)
        yield [[_bare(c.replace("\\|", "|")) for c in re.split(r"(?<!\\)\|", row)] for row in inner]
    elif bracketed:  # (3, 3) +1
        yield [re.findall(r"[^\s,，;=()（）]+", re.sub(r"\)\^?[Tᵀ]", ")", line)) for line in lines]
    elif lines and all(named := [re.fullmatch(NAMED_LIST, line.strip()) for line in lines]):
        yield [[found[1], *entries(found[2])] for found in named if found]
    for mark in "\t;；,，、":
        if lines and all(mark in line for line in lines[:2]):
            same = (line.replace("，", ",") if mark in ",，" else line for line in lines)
            rows = csv.reader(same, delimiter=mark.replace("，", ","), skipinitialspace=True)
            yield [list(map(_bare, row)) for row in rows]
            return  # a comma-separated table is never one of words, with commas stuck to them
    if lines and all(re.search(r"\S\s{2,}\S", line) for line in lines):
        yield [list(map(_bare, re.split(r"\s{2,}", line.strip()))) for line in lines]
    yield [list(map(_bare, line.split())) for line in lines]


def _bare(text: str) -> str:
    """Without the Markdown around it, or the braces around a negative number. Signs are plain."""
    text = re.sub(r"^(\*\*|\$|`)(.+)\1$", r"\2", text.strip())
    text = {"＋": "+", **dict.fromkeys("−–—－", "-")}.get(text, text)
    return re.sub(r"^\{(-[\d.]+)\}$", r"\1", text)


def _with_corner(grid: Grid) -> Grid:
    """Books and pandas often leave the row names without a heading."""
    short = len(grid) > 2 and {len(row) for row in grid[1:]} == {len(grid[0]) + 1}
    named = short and len({row[0] for row in grid[1:]}) == len(grid) - 1
    return [["", *grid[0]], *grid[1:]] if named else grid


def _rectangle(grid: Grid) -> Grid:
    for place, row in enumerate(grid, start=1):
        if len(row) != len(grid[0]):
            raise ValueError(
                f"Line {place} has {len(row)} cells, but the first has {len(grid[0])}. Put commas or "
                "tabs between the cells, and ? in a gap."
            )
    return grid


def _has_names(grid: Grid) -> bool:
    """Whether the first line is a heading: words, of which at most half come again below."""
    columns = [(first, rest) for first, *rest in zip(*grid, strict=True)]
    if any(number(first) is not None or is_series([first, *rest]) for first, rest in columns):
        return False
    return sum(first in rest for first, rest in columns) <= len(columns) / 2


def is_series(names: list[str]) -> bool:
    """Whether these count off three or more things, as A, B, C and D1, D2, D3 do."""
    stem = re.sub(r"\d+$", "", names[0])
    numbered = [stem + str(i) for i in range(1, len(names) + 1)]
    return (
        len(names) > 2 and bool(stem) and names in (numbered, list(ascii_uppercase[: len(names)]))
    )


def _is_sideways(grid: Grid) -> bool:
    """Whether each line is a column, as books print a long table: a name, and then its values."""
    names = [row[0] for row in grid]
    if len(set(names)) < len(names) or not names or any(number(n) is not None for n in names):
        return False
    values = grid[0][1:]
    if len(values) > 2 and is_series(values) and re.fullmatch("point|点|", names[0], re.IGNORECASE):
        return values[0] == "A" and bool(names[0] or names[1].lower().startswith("x"))
    if len(set(values)) == len(values) and any(number(value) is None for value in values):
        return False  # the first line is a heading
    if is_series(names):
        return len(values) > 2 * len(names)
    return len(values) >= max(3, len(names)) or (len(values) > 1 and names[-1] in ("y", "Y"))


def _check_size(rows: int, columns: int) -> None:
    if rows > MOST_ROWS or columns > MOST_COLUMNS:
        size = f"{rows:,} rows" if rows > MOST_ROWS else f"{columns:,} columns"
        raise ValueError(
            f"The table has {size}. Working by hand is written for up to {MOST_ROWS} rows and "
            f"{MOST_COLUMNS} columns; for a larger table, use the estimator's fit."
        )
