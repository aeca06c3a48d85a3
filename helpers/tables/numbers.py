"""Numbers as people write them: `1234.5`, `1.234,5`, `1 234`, `−3`, `(3)`, `$12` and `12%`."""

import re
import unicodedata
from typing import Any

import numpy as np

from helpers.checks import Array

CURRENCY = "$€£¥₹"
PLAIN = re.compile(r"-?\d{1,15}(\.\d+)?", re.ASCII)
PLAIN_LINES = re.compile(r"(?:-?\d{1,15}+(?:\.\d++)?+(?:e-\d\d)?+\n)++", re.ASCII)


def _grammar(decimal: str, group: str) -> re.Pattern[str]:
    whole = (
        rf"\d+|[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    )
    return re.compile(
        rf"([-+]?) ?[{CURRENCY}]? ?(-?)(?=[{decimal}]?\d)({whole})?(?:[{decimal}](\d*))?"
        rf"(?:[eE]([-+]?\d{{1,3}}))? ?([{CURRENCY}%]?)",
        re.ASCII,
    )


GRAMMAR = {".": _grammar(".", ","), ",": _grammar(",", ".")}


def read_number(cell: Any, decimal: str) -> float:
    """A cell's value if `decimal` is the decimal mark, or NaN if it is then no number."""
    if isinstance(cell, float) or (decimal == "." and PLAIN.fullmatch(cell)):
        return float(cell)
    if not cell.isascii():
        if any(unicodedata.category(letter) == "No" for letter in cell):
            return np.nan  # 10² is not 102
        cell = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("–", "-")
    if cell.startswith("(") and cell.endswith(")"):  # an accountant's minus
        cell = f"-{cell[1:-1]}"
    elif cell.endswith("-") and ("." in cell or "," in cell):  # and a ledger's
        cell = f"-{cell[:-1]}"
    if not (parts := GRAMMAR[decimal].fullmatch(cell)):
        return np.nan
    sign, late_sign, whole, fraction, exponent, unit = parts.groups("")
    digits = whole if whole.isdigit() else re.sub(r"\D", "", whole)
    power = int(exponent or 0) - 2 * (unit == "%")
    value = float(f"{'-' * ('-' in sign + late_sign)}0{digits}.{fraction}e{power}")
    return value if abs(value) < np.inf else np.nan


def readings(cells: list[Any], lines: str) -> dict[str, Array]:
    """The cells' values under each decimal mark. `lines` holds the same cells, one to a line."""
    if lines.count("\n") != len(cells) or not PLAIN_LINES.fullmatch(lines):
        return {mark: np.array([read_number(cell, mark) for cell in cells]) for mark in ".,"}
    point = np.array(cells, dtype=float)  # the usual case, at speed
    # A plain number reads another way only if its point could group thousands.
    comma = [
        value
        if isinstance(cell, float) or "." not in cell
        else read_number(cell, ",")
        if cell[-4:-3] == "."
        else np.nan
        for cell, value in zip(cells, point.tolist(), strict=True)
    ]
    return {".": point, ",": np.array(comma)}


def are_codes(cells: list[Any]) -> bool:
    """Whether digits would be lost as numbers: a postcode's leading 0, or the end of a long id."""
    if any(isinstance(cell, float) or "." in cell or "," in cell for cell in cells):
        return False
    return any(cell.isdigit() and len(cell) > 1 and _loses_digits(cell) for cell in cells)


def _loses_digits(cell: str) -> bool:
    return cell[0] == "0" or len(cell) > 16 or (len(cell) == 16 and cell > str(2**53))
