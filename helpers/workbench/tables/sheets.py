"""A file's cells, by row or by column, before the table is found among them."""

import csv
import io
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.checks import Array
from helpers.workbench.tables.numbers import evident_mark

Row = tuple[Any, ...]  # text, "" for an empty cell, or a float for a workbook's fraction
GAPS = {"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "null", "?", "\uff1f"}
GAPS |= {"#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!"}  # formulas that failed
TOP = 200  # rows that are looked at one by one
CELL_END, ROW_END = "\0", "\r"  # decoded text holds neither
BLANK_STARTS = [*range(33), 0xC2, 0xE1, 0xE2, 0xE3]  # the first bytes of all spaces in UTF-8
ROUNDS_EXACTLY = tuple(map(int, pd.__version__.split(".")[:2])) >= (3, 1)
EXACT: dict[str, Any] = {} if ROUNDS_EXACTLY else {"float_precision": "round_trip"}


class WorkbookSheet:
    """Rows count from 1, as in a spreadsheet."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows
        self.widths = np.array([len(row) for row in rows], dtype=int)
        self.is_filled = np.array([any(row) for row in rows], dtype=bool)

    def row(self, number: int) -> Row:
        return self.rows[number - 1]

    def columns(self, numbers: Array, as_written: bool) -> list[Array]:
        return list(np.array([self.row(number) for number in numbers], dtype=object).T)


class TextSheet:
    """The same for UTF-8 text, which has CELL_END between cells and ROW_END after each row."""

    def __init__(self, data: bytes) -> None:
        self.data, letters = data, np.frombuffer(data, np.uint8)
        self.starts = np.r_[
            0, np.flatnonzero(letters == ord(ROW_END)) + 1
        ]  # and the last one's end
        cell_ends = np.flatnonzero(letters == ord(CELL_END))
        self.widths = np.diff(np.searchsorted(cell_ends, self.starts)) + 1
        # Most rows begin with a byte that cannot begin a space, in any script.
        self.is_filled = ~np.isin(letters[self.starts[:-1]], BLANK_STARTS)
        for i in np.flatnonzero(~self.is_filled).tolist():
            self.is_filled[i] = bool(self.line(i + 1).replace(CELL_END, "").strip())

    def line(self, number: int) -> str:
        return self.data[self.starts[number - 1] : self.starts[number] - 1].decode()

    def row(self, number: int) -> Row:
        return tuple(cell.strip() for cell in self.line(number).split(CELL_END))

    def columns(self, numbers: Array, as_written: bool) -> list[Array]:
        """As text, or as floats where the top rows show a decimal point and pandas reads the rest."""
        top = zip_longest(*map(self.row, numbers[:TOP]), fillvalue="")
        floats = {
            j: ["", *GAPS.intersection(cells)]
            for j, cells in enumerate(top)
            if not as_written and evident_mark(cells) == "."
        }
        table = self.parse(numbers, floats)
        if any(table[j].dtype == float and np.isinf(table[j]).any() for j in floats):
            table = self.parse(numbers, {})  # "inf" is a word to ask about
        return [
            column.to_numpy() if column.dtype == float else stripped(column)
            for _, column in table.items()
        ]

    def parse(self, numbers: Array, gaps_of_floats: dict[Any, list[str]]) -> pd.DataFrame:
        """`gaps_of_floats` has the gap words of each column that may be read as floats."""
        positions = range(self.widths[numbers - 1].max())
        breaks = np.diff(numbers) > 1  # between runs of rows
        firsts, lasts = numbers[np.r_[True, breaks]], numbers[np.r_[breaks, True]]
        runs = map(slice, self.starts[firsts - 1], self.starts[lasts])
        return pd.read_csv(
            io.BytesIO(b"".join(self.data[run] for run in runs)),
            sep=CELL_END,
            lineterminator=ROW_END,
            quoting=csv.QUOTE_NONE,
            skip_blank_lines=False,
            names=positions,
            dtype={j: object for j in positions if j not in gaps_of_floats},
            na_values=gaps_of_floats,
            keep_default_na=False,
            low_memory=False,  # or a column's type would change from one chunk to the next
            **EXACT,
        )


def stripped(column: "pd.Series[Any]") -> Array:
    codes, cells = pd.factorize(column.to_numpy())
    return np.array([*map(str.strip, cells), ""], dtype=object)[codes]  # -1 is a gap


Sheet = WorkbookSheet | TextSheet
