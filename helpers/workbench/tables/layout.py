"""Where the table lies among the rows: its title, its header, and its empty rows and columns."""

from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest
from unicodedata import normalize

import numpy as np

from helpers.core.checks import Array
from helpers.workbench.tables.headers import count_filled, find_header
from helpers.workbench.tables.limits import check_extent
from helpers.workbench.tables.sheets import TOP, Row, Sheet


@dataclass
class Body:
    """The rows under the header."""

    sheet: Sheet
    header: int  # rows count from 1, and 0 is no header
    names: Row
    numbers: Array

    def top(self) -> list[Row]:
        return [self.sheet.row(number) for number in self.numbers[:TOP]]


def find_table(sheet: Sheet, header: int | None, skipped: list[int], notes: list[str]) -> Body:
    if skipped:
        if max(skipped) > (last := len(sheet.widths)):
            raise ValueError(f"skip_rows has row {max(skipped)}, but the last is {last}.")
        notes.append(f"Left out as asked: {name_rows(skipped)}.")
    filled = np.setdiff1d(np.flatnonzero(sheet.is_filled) + 1, skipped, assume_unique=True)
    if not len(filled):
        raise ValueError("The file is empty. It needs a header and a row of values.")
    if header is None:
        header = find_header({int(n): sheet.row(n) for n in filled[:TOP]}, notes)
    elif header and header not in filled:
        raise ValueError(f"header={header} is a row with nothing in it. Rows count from 1.")
    if title := filled[filled < header].tolist():
        notes.append(f"The header is row {header}. Taken as a title: {name_rows(title)}.")
    if not len(numbers := filled[filled > header]):
        raise ValueError(f"There are no rows under row {header}. If it is data, pass header=0.")
    if empty := (np.flatnonzero(~sheet.is_filled[header : numbers[-1]]) + header + 1).tolist():
        notes.append(f"Empty, and left out: {name_rows(empty)}.")
    names = sheet.row(header) if header else ()
    check_extent(len(numbers), max(len(names), int(sheet.widths[numbers - 1].max())))
    return Body(sheet, header, names, numbers)


def name_every_cell(body: Body, allow_row_names: bool, notes: list[str]) -> None:
    """Rows may be longer than the header only as R writes them: each begins with its own name."""
    sheet, width = body.sheet, len(body.names)
    widths = sheet.widths[body.numbers - 1]
    number = next((n for n in body.numbers[widths > width] if any(sheet.row(n)[width:])), None)
    if not body.header or number is None:
        return
    row_names = {sheet.row(n)[0] for n in body.numbers[widths == width + 1]}
    as_in_r = len(row_names) == len(body.numbers)
    if not (as_in_r and allow_row_names):
        advice = f" If each row begins with its name, as in R, pass header={body.header}." * as_in_r
        raise ValueError(
            f"Row {number} has {len(sheet.row(number))} cells, but the header has {width}. Put "
            f"quotation marks around a cell that holds the delimiter, or pass skip_rows=[{number}]. "
            f"If all rows are like it, pass the right `delimiter` or `header`.{advice}"
        )
    body.names = ("rownames", *body.names)
    notes.append("The header is one name short, as in R, so the first column is called 'rownames'.")


def refuse_unsplit(body: Body, delimiter: str) -> None:
    """Split at its commas, `weight, kg;height, cm` over `70,5;180,2` is still full of semicolons."""
    rows = [row for row in (body.names, *body.top()) if row]
    for mark in ";\t " if max(map(count_filled, rows)) == 1 else ";\t":
        counts = {"".join(row).count(mark) for row in rows}
        if 0 not in counts and (mark != " " or min(counts) > 1):
            raise ValueError(
                f"Every row still holds {mark!r} inside a cell. Pass delimiter={mark!r} if that "
                f"separates the cells, or delimiter={delimiter!r} if it is part of them."
            )


def named_columns(body: Body, as_written: bool, notes: list[str]) -> dict[str, Array]:
    """Each column under a name of its own. One with neither name nor values is left out."""
    columns: dict[str, Array] = {}
    copies: Counter[str] = Counter()
    cells, empty = (
        body.sheet.columns(body.numbers, as_written),
        np.full(len(body.numbers), "", object),
    )
    cells += [empty] * (len(body.names) - len(cells))
    for j, (cell, column) in enumerate(zip_longest(body.names, cells, fillvalue=""), start=1):
        if cell or np.any(column != ""):
            written = " ".join(normalize("NFC", str(cell)).split())
            name = stem = written or f"column {j}"
            while name in columns:
                copies[stem] += 1
                name = f"{stem} ({copies[stem] + 1})"
            if body.header and name != written:
                notes.append(f"Column {j} had no name of its own, and is called {name!r}.")
            columns[name] = np.asarray(column)
    return columns


def name_rows(numbers: list[int]) -> str:
    """Such as "row 4" or "rows 4, 9, 11, 12, 15 and 3 more"."""
    more = f" and {len(numbers) - 5:,} more" if len(numbers) > 5 else ""
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:5]))}{more}"
