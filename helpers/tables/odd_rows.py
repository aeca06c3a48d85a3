"""Rows that may not be observations: totals, footnotes, repeated headers and cut-off lines."""

import re
from typing import TYPE_CHECKING

import numpy as np

from helpers.tables.layout import Body, count_filled, is_number

if TYPE_CHECKING:
    import pandas as pd

TOTAL = re.compile(r"((grand|sub)[ -]?)?totals?( .*)?|gesamt|summe|[合总小總][计計]", re.IGNORECASE)
SUMMARY = re.compile(r"sum|mean|average|平均值?", re.IGNORECASE)  # these are often labels too


def refuse_odd_rows(body: Body) -> None:
    named = max((j + 1 for j, name in enumerate(body.header) if name), default=0)
    for number, row in zip(body.row_numbers, body.rows, strict=True):
        if row == body.header:
            raise doubt(number, "repeats the header")
        if len(row) < named:
            raise doubt(number, f"has only {len(row)} of {named} cells, from {row[0]!r}")
    first, *_ = columns = list(body.columns.values())
    labels = {cell: str(cell).rstrip(":\uff1a ") for cell in dict.fromkeys(first)}
    for cell, label in labels.items():
        if TOTAL.fullmatch(label) or (cell == first[-1] and SUMMARY.fullmatch(label)):
            place = first.index(cell)
            if place == len(first) - 1 or label.lower().startswith(("sub", "grand", "小")):
                raise doubt(body.row_numbers[place], f"looks like totals ({cell!r})")
    for number, row in zip(body.row_numbers[-3:], body.rows[-3:], strict=True):
        cell = next(cell for cell in row if cell)
        alone = sum(column.count(cell) for column in columns) == 1
        if alone and TOTAL.fullmatch(str(cell).rstrip(":\uff1a ")):
            raise doubt(number, f"looks like totals ({cell!r})")
        if alone and count_filled(row) == 1 < len(columns) - 1 and not is_number(cell):
            raise doubt(number, f"looks like a note under the table ({cell!r})")


def refuse_sums(table: "pd.DataFrame", last_row: int) -> None:
    """Totals under any label, or none: most numbers in the last row add up those above them."""
    numbers = table.select_dtypes("number").to_numpy(dtype=float)
    above, last = np.nan_to_num(numbers[:-1]), numbers[-1]
    telling = ~np.isnan(last) & (np.count_nonzero(above, axis=0) >= 3)
    adds_up = telling & np.isclose(above.sum(axis=0), last, rtol=1e-4, atol=0)
    if 2 * adds_up.sum() > telling.sum():
        raise doubt(last_row, "looks like totals (it is the sum of the rows above)")


def doubt(number: int, why: str) -> ValueError:
    return ValueError(
        f"Row {number} {why}. Pass skip_rows=[{number}] to leave it out, or keep_rows=True if it "
        "is data."
    )
