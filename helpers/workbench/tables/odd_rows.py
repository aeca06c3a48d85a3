"""Rows that may not be observations: totals, footnotes, repeated headers and cut-off lines."""

import re

import numpy as np
import pandas as pd

from helpers.core.checks import Array
from helpers.workbench.tables.headers import count_filled
from helpers.workbench.tables.layout import Body
from helpers.workbench.tables.numbers import is_number, read_number

TOTAL = re.compile(r"((grand|sub)[ -]?)?totals?|gesamt|summe|[合总小總][计計]", re.IGNORECASE)
LAST_TOTAL = re.compile(r"totals? .*|sum|mean|average|平均[值分]?", re.IGNORECASE)


def refuse_odd_rows(body: Body, columns: list[Array]) -> None:
    refuse_repeated_header(body, columns)
    refuse_short_rows(body)
    if columns[0].dtype == object:
        refuse_totals(body, columns[0])
    refuse_footnotes(body, columns)


def refuse_repeated_header(body: Body, columns: list[Array]) -> None:
    if name := next(filter(None, body.names), None):
        holds_name = [c == (name if c.dtype == object else read_number(name, ".")) for c in columns]
        for number in body.numbers[np.any(holds_name, axis=0)]:
            if body.sheet.row(number) == body.names:
                raise doubt(number, "repeats the header")


def refuse_short_rows(body: Body) -> None:
    named = max((j + 1 for j, name in enumerate(body.names) if name), default=0)
    if short := body.numbers[body.sheet.widths[body.numbers - 1] < named].tolist():
        row = body.sheet.row(short[0])
        raise doubt(short[0], f"has only {len(row)} of {named} cells, from {row[0]!r}")


def refuse_totals(body: Body, labels: Array) -> None:
    totals = [cell for cell in set(labels) if TOTAL.fullmatch(bare(cell))]
    if LAST_TOTAL.fullmatch(bare(labels[-1])) and np.sum(labels == labels[-1]) == 1:
        totals.append(labels[-1])  # anywhere else, such a word is a label
    if (found := np.isin(labels, totals)).any():
        number, *others = body.numbers[found][:50].tolist()
        raise doubt(number, f"looks like totals ({labels[found][0]!r})", *others)


def refuse_footnotes(body: Body, columns: list[Array]) -> None:
    for number in body.numbers[-3:]:
        row = body.sheet.row(number)
        cell = next(cell for cell in row if cell)
        is_total = TOTAL.fullmatch(bare(cell))
        is_note = count_filled(row) == 1 < len(columns) - 1 and not is_number(cell)
        if (is_total or is_note) and sum(np.sum(column == cell) for column in columns) == 1:
            what = "totals" if is_total else "a note under the table"
            raise doubt(number, f"looks like {what} ({cell!r})")


def bare(cell: object) -> str:
    return str(cell).rstrip(":\uff1a ")


def refuse_sums(table: pd.DataFrame, last_row: int) -> None:
    """Totals under any label, or none: most numbers in the last row add up those above them."""
    columns = [x.to_numpy(float) for _, x in table.select_dtypes("number").items()]
    adds_up = [  # fewer than three numbers may do so by chance
        np.isclose(np.nansum(x[:-1]), x[-1], rtol=1e-4, atol=0) and np.sum(np.abs(x[:-1]) > 0) >= 3
        for x in columns
        if not np.isnan(x[-1])
    ]
    if 2 * sum(adds_up) > len(adds_up):
        raise doubt(last_row, "looks like totals (it is the sum of the rows above)")


def doubt(number: int, why: str, *others: int) -> ValueError:
    return ValueError(
        f"Row {number} {why}. Pass skip_rows={[int(number), *others]} to leave out such rows, or "
        "keep_rows=True if they are data."
    )
