"""Where the table lies among the rows: its title, its header, and its empty rows and columns."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

from helpers.tables.limits import Row, check_extent

NUMBER_LIKE = re.compile(r"[-+]?[.,]?\d[\d.,]*([eE][-+]?\d+)?")
TOP = 200  # rows in which the header is sought


@dataclass
class Body:
    """The rows under the header."""

    header: Row
    rows: list[Row]
    row_numbers: list[int]  # in the file, from 1
    columns: dict[str, Row]


def find_table(rows: list[Row], header: int | None, skipped: set[int], notes: list[str]) -> Body:
    if skipped:
        if max(skipped) > len(rows):
            raise ValueError(f"skip_rows has row {max(skipped)}, but the last is {len(rows)}.")
        notes.append(f"Left out as asked: {name_rows(sorted(skipped))}.")
    filled = {n: row for n, row in enumerate(rows, start=1) if any(row) and n not in skipped}
    if not filled:
        raise ValueError("The file is empty. It needs a header and a row of values.")
    if header is None:
        header = find_header(dict(list(filled.items())[:TOP]))
    elif header and header not in filled:
        raise ValueError(f"header={header} is a row with nothing in it. Rows count from 1.")
    if title := [n for n in filled if n < header]:
        notes.append(f"The header is row {header}. Taken as a title: {name_rows(title)}.")
    numbers = [n for n in filled if n > header]
    if not numbers:
        raise ValueError(f"There are no rows under row {header}. If it is data, pass header=0.")
    if empty := [n for n in range(header + 1, numbers[-1]) if not any(rows[n - 1])]:
        notes.append(f"Empty, and left out: {name_rows(empty)}.")
    names, body = filled.get(header, ()), [filled[n] for n in numbers]
    if names:
        refuse_long_rows(names, body, numbers)
    return Body(names, body, numbers, named_columns(names, body, notes))


def find_header(top: dict[int, Row]) -> int:
    """The first row that fills most of the table's columns."""
    uses = Counter(j for row in top.values() for j, cell in enumerate(row) if cell)
    used = sorted(j for j in uses if uses[j] > 1) or sorted(uses)
    width = min(len(used), max(map(count_filled, top.values())))
    for number, row in top.items():
        over_an_index = width == 2 and any(row[used[0] + 1 :])
        if (2 * count_filled(row) > width or over_an_index) and not is_comment(row, top):
            check_header(number, row, [later for n, later in top.items() if n > number])
            return number
    raise ValueError("No row looks like a header. Say which is, as in header=1.")


def is_comment(row: Row, top: dict[int, Row]) -> bool:
    return str(row[0]).startswith("#") and len(row) < len(top[max(top)])


def check_header(number: int, row: Row, below: list[Row]) -> None:
    """Refuse a header that might as well be data, or the last line of a title."""
    if not below:
        return
    pairs = list(zip_longest(row, below[0], fillvalue=""))
    over_numbers = [is_number(name) for name, cell in pairs if name and is_number(cell)]
    recurring = sum(
        any(other[j : j + 1] == (name,) for other in below if other != row)
        for j, name in enumerate(row)
        if name
    )
    if (over_numbers and all(over_numbers)) or 2 * recurring > count_filled(row):
        raise ValueError(
            f"Row {number} looks like data, not column names: {list(row[:4])}. Pass header=0 if "
            f"the file has no names, or header={number} if these are they. If the cells are "
            "split wrongly, pass `delimiter`."
        )
    if any(cell and not name for name, cell in pairs[1:]) and not any(map(is_number, below[0])):
        raise ValueError(
            f"Row {number} names only some columns, so the header may be further down. "
            f"Give its row, as in header={number} or header={number + 1}."
        )


def refuse_long_rows(names: Row, body: list[Row], numbers: list[int]) -> None:
    for number, row in zip(numbers, body, strict=True):
        if len(row) > len(names) and any(row[len(names) :]):
            raise ValueError(
                f"Row {number} has {len(row)} cells, but the header has {len(names)}. Put quotation "
                f"marks around a cell that holds the delimiter, or pass skip_rows=[{number}]. If "
                "all rows are like it, pass the right `delimiter` or `header`."
            )


def named_columns(names: Row, body: list[Row], notes: list[str]) -> dict[str, Row]:
    """Each column under a name of its own. One with neither name nor values is left out."""
    check_extent(len(body), max(len(names), max(map(len, body))))
    columns: dict[str, Row] = {}
    copies: Counter[str] = Counter()
    for j, column in enumerate(zip_longest(names, *body, fillvalue=""), start=1):
        if any(column):
            written = " ".join(str(column[0]).split())
            name = stem = written or f"column {j}"
            while name in columns:
                copies[stem] += 1
                name = f"{stem} ({copies[stem] + 1})"
            if names and name != written:
                notes.append(f"Column {j} had no name of its own, and is called {name!r}.")
            columns[name] = column[1:]
    return columns


def count_filled(row: Row) -> int:
    return len(row) - row.count("")


def is_number(cell: Any) -> bool:
    return isinstance(cell, float) or bool(NUMBER_LIKE.fullmatch(cell))


def name_rows(numbers: list[int]) -> str:
    """Such as "row 4" or "rows 4, 9, 11, 12, 15 and 3 more"."""
    more = f" and {len(numbers) - 5:,} more" if len(numbers) > 5 else ""
    return f"row{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:5]))}{more}"
