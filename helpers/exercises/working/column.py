"""One column of a pasted table: whether it holds row names, numbers or categories."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, NamedTuple

from helpers.exercises.working.pasted import is_series, number, written
from helpers.exercises.working.writing import counted, inputs, listed, literal, when

GAPS = {"", "?", "？", "na", "n/a", "nan", "缺失"}
ROW_NAMES = (
    r"(|#|[rt]?id|i|no|nr|num|number|index|row|day|point|name|ex|example|instance|sample|obs|record"
    r"|observation|case|item|patient|student|person|customer"
    r"|.*[ _](id|no|#)|.*[编序学]号|样本|实例|点)\.?"
)
WITH_UNIT = r"([$£€¥]?)([-+]?[\d.,]+) ?([^\W\d]*|°[CF]?)"  # $85,000, 125K or 30 °C


class Needs(NamedTuple):
    """What a method can take."""

    features: Literal["numbers", "categories", "either"]
    target: Literal["classes", "numbers", None]
    gaps: bool = False


@dataclass(eq=False)
class Column:
    name: str
    cells: list[Any]  # text, or fractions once it is known to hold numbers. None is a gap.
    categories: list[str] | None = None
    maybe_codes: bool = False
    unit: str = ""

    @property
    def label(self) -> str:
        return literal(self.name)

    @property
    def known(self) -> list[Any]:
        return [value for value in self.cells if value is not None]

    def value(self, text: str) -> Any:
        """A query's value in this column."""
        if self.categories is None:
            if (found := _measure(text, self.unit)) is None and not is_gap(text):
                raise ValueError(f"The query's {self.name!r} must be a number, not {text!r}.")
            return found
        alike = [c for c in self.categories if meaning(c) == meaning(text)]
        if not alike and not is_gap(text):
            raise ValueError(
                f"The query's {self.name!r} is {text!r}, which no row has. Choose from "
                f"{self.categories}, or write ? to leave it out."
            )
        return text if text in alike else next(iter(alike), None)


def is_gap(text: str, signs: bool = False) -> bool:
    return text.lower() in GAPS or (text == "-" and not signs)


def meaning(text: str) -> Any:
    """Equal for two spellings of one value."""
    return text.casefold() if (value := number(text)) is None else value


def names_the_rows(column: Column, needs: Needs) -> bool:
    if len(set(column.known)) < len(column.cells) or _unit(column.cells):
        return False
    values = [number(text) for text in column.cells]
    if set(values) == {None}:
        if needs.features == "numbers" or len(values) >= 6 or is_series(column.cells):
            return True
    elif not all(value is not None and value.denominator == 1 for value in values):
        return False
    return bool(re.fullmatch(ROW_NAMES, column.name, re.IGNORECASE))


def counts_the_rows(column: Column) -> bool:
    return len(column.cells) > 3 and column.cells == [str(n + 1) for n in range(len(column.cells))]


def _unit(cells: list[str]) -> str:
    """The currency or unit that every cell has beside its number, if there is one."""
    found = [re.fullmatch(WITH_UNIT, text) for text in cells]
    units = {match[1] + match[3] if match else "" for match in found}
    return units.pop() if len(units) == 1 else ""


def _measure(text: str, unit: str) -> Fraction | None:
    """The number in a cell, which may carry its column's unit."""
    if not unit or _unit([text]) != unit or not (match := re.fullmatch(WITH_UNIT, text)):
        return number(text)
    return number(match[2].replace(",", "") if match[1] in ("$", "£", "¥") else match[2])


def settle(column: Column, rows: list[str], needs: Needs, as_text: bool, as_numbers: bool) -> None:
    """Decide between numbers and categories."""
    if not column.known or (None in column.cells and not needs.gaps):
        row = rows[column.cells.index(None)]
        raise ValueError(f"Row {row} has a gap in {column.name!r}. Fill it in, or leave it out.")
    column.unit = when(not as_text and needs.features != "categories", _unit(column.known))
    values = {text: _measure(text, column.unit) for text in column.known}
    words = [text for text, value in values.items() if value is None]
    if needs.features == "numbers" or as_numbers:
        if words or as_text:
            holds = f"holds {words[0]!r}" if words else "is categorical"
            raise ValueError(f"Column {column.name!r} {holds}, but here numbers are needed.")
    elif as_text or needs.features == "categories" or len(words) == len(values):
        return _as_categories(column)
    elif words:
        raise ValueError(
            f"Column {column.name!r} has both numbers and text, such as {words[0]!r}. Correct that, "
            "or list the column as categorical."
        )
    elif not column.unit and _could_be_codes(set(values.values()), len(column.known)):
        column.maybe_codes = True
        return _as_categories(column)
    column.cells, column.categories = [values.get(text) for text in column.cells], None


def _could_be_codes(values: set[Any], rows: int) -> bool:
    """A few small whole numbers, which come again and again."""
    low, m = min(values), len(values)
    in_a_run = low in (-1, 0, 1) and values == {low + i for i in range(m)}
    return (in_a_run or values == {-1, 1}) and 2 <= m <= min(6, (rows + 1) // 2)


def _as_categories(column: Column) -> None:
    """In the estimators' order. Spellings of one value, such as +1 and 1.0, or Yes and yes, are one."""
    values = {text: number(text) for text in column.known}
    if numbers := None not in values.values():
        spelling = {text: written(float(value or 0)) for text, value in values.items()}
    else:
        first: dict[str, str] = {}
        spelling = {text: first.setdefault(_word(text), text) for text in values}
    column.cells = [spelling.get(text) for text in column.cells]
    column.categories = sorted(set(spelling.values()), key=float if numbers else str)


def _word(text: str) -> str:
    """The same for Yes, yes and YES. Case is all that tells A from a, or Aa from aa."""
    lower = text.lower()
    return lower if len(set(lower)) > 1 and text in (lower.capitalize(), lower.upper()) else text


def describe(columns: list[Column], needs: Needs) -> list[str]:
    if needs.features == "numbers":
        pairs = zip(columns, inputs(len(columns)), strict=True)
        named = (c.label + when(c.name != re.sub("[_{}]", "", x), f" (${x}$)") for c, x in pairs)
        units = [f"{c.label} is in {literal(c.unit)}" for c in columns if c.unit]
        return [f"Read as numbers: {'; '.join([listed(named), *units])}."]
    notes = []
    for column in columns:
        kind = f"categories ({_some(column.categories)})" if column.categories else "numbers"
        kind += when(column.unit, f", in {literal(column.unit)}")
        if gaps := column.cells.count(None):
            kind += f", with {counted(gaps, 'gap')}"
        notes.append(f"Column {column.label}: {kind}.")
    if codes := [column.label for column in columns if column.maybe_codes]:
        notes.append(
            f"**The whole numbers in {listed(codes)} are taken as codes for categories.** If they are "
            "amounts, list them as `numeric`, which is how an estimator's `fit` takes any number."
        )
    whole = [c.label for c in columns if _is_whole(c)]
    if whole:
        notes.append(
            f"**The whole numbers in {listed(whole)} are taken as amounts.** If they are codes, list "
            "them as `categorical`."
        )
    return notes


def _is_whole(column: Column) -> bool:
    return not column.categories and not column.unit and all(v % 1 == 0 for v in column.known)


def _some(values: list[str]) -> str:
    return ", ".join([*map(literal, values[:8]), *["…"] * (len(values) > 8)])
