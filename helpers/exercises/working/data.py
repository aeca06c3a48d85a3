"""What a table's columns mean to a method: row names, numbers, categories, a target and a query."""

import re
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, NamedTuple

import numpy as np

from helpers.core.checks import Array
from helpers.exercises.working.pasted import entries, number, read_grid, written
from helpers.exercises.working.writing import bullets, counted, inputs, listed, literal, tex, when

GAPS = {"", "?", "？", "na", "n/a", "nan", "缺失"}
DASHES = {"-", "−", "–", "—"}  # a gap too, unless the column also has +
ROW_NAMES = (
    r"|#|id|[rt]id|i|no\.?|nr\.?|index|row|day|point|name|example|instance|sample|.*[ _]id"
    "|.*[编序]号|样本|实例|点"
)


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

    @property
    def label(self) -> str:
        return literal(self.name)

    @property
    def known(self) -> list[Any]:
        return [value for value in self.cells if value is not None]

    def value(self, text: str) -> Any:
        """A query's value in this column."""
        if self.categories is None:
            if (found := number(text)) is None and not _is_gap(text):
                raise ValueError(f"The query's {self.name!r} must be a number, not {text!r}.")
            return found
        alike = [c for c in self.categories if _key(c) == _key(text)]
        if not alike and not _is_gap(text):
            raise ValueError(
                f"The query's {self.name!r} is {text!r}, which no row has. Choose from "
                f"{self.categories}, or write ? to leave it out."
            )
        return text if text in alike else next(iter(alike), None)


@dataclass
class Data:
    rows: list[str]  # their names, ready for the page
    columns: list[Column]
    target: Column | None = None
    query: list[Any] | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def X(self) -> Array:
        """The cells as they were typed: text, exact fractions and None."""
        return np.array([column.cells for column in self.columns], dtype=object).T

    @property
    def y(self) -> Array:
        """Each row's place in `classes`, or its number."""
        assert self.target
        order = self.target.categories
        return np.array([order.index(v) if order else v for v in self.target.cells])

    @property
    def classes(self) -> list[str]:
        return [literal(name) for name in (self.target and self.target.categories) or []]

    def label(self, code: int) -> Any:
        """A class as an estimator would give it."""
        assert self.target and self.target.categories
        names = self.target.categories
        return int(names[code]) if all(re.fullmatch(r"-?\d+", n) for n in names) else names[code]

    def need_query(self) -> list[Any]:
        if self.query is None:
            names = ", ".join(column.name for column in self.columns)
            raise ValueError(f"This method needs a query: a value for each of {names}.")
        return self.query

    def need_two_classes(self) -> None:
        if len(self.classes) != 2:
            found = counted(len(self.classes), "class", "classes")
            raise ValueError(f"This method needs two classes, and the target has {found}.")

    def books_differ(self, remark: str) -> None:
        if (note := f"*Books differ.* {remark}") not in self.notes:
            self.notes.append(note)

    def reading(self) -> str:
        opening = f"**How the table was read.** It has {counted(len(self.rows), 'row')}."
        return f"{opening}\n\n{bullets(self.notes)}"


def read(
    table: Any,
    needs: Needs,
    target: Any = None,
    query: Any = None,
    categorical: Any = (),
    numeric: Any = (),
    columns: Any = (),
    classes: Any = (),
) -> Data:
    found = _columns(table, needs)
    goal = _pick(found, [target])[0] if target is not None else found[-1] if needs.target else None
    others = [column for column in found if column is not goal]
    names = others[0] if len(others) > 1 and _names_the_rows(others[0], needs) else None
    used = _pick(others, columns) or [column for column in others if column is not names]
    if not used:
        raise ValueError("The table has only one column. Put commas or tabs between the cells.")
    if goal and query is None and goal.cells.count(None) == 1:
        query = _take_query(found, used, goal.cells.index(None))
    rows = names.cells if names else range(1, len(used[0].cells) + 1)
    data = Data(list(map(literal, rows)), used, goal if needs.target else None)
    if names and names not in used:
        data.notes.append(f"The first column, {names.label}, only names the rows.")
    as_text = _pick(found, categorical) + [c for c in found if c.categories is not None]
    for column in used:
        _settle(column, data, needs, column in as_text, column in _pick(found, numeric))
    data.notes += _describe(used, needs)
    if data.target:
        _settle_target(data.target, data, needs, entries(classes))
    if query is not None:
        _add_query(data, query, needs)
    return data


def _is_gap(text: str, signs: bool = False) -> bool:
    return text.lower() in GAPS or (text in DASHES and not signs)


def _key(text: str) -> Any:
    """Equal for two spellings of one value."""
    return text.casefold() if (value := number(text)) is None else value


def _columns(table: Any, needs: Needs) -> list[Column]:
    names, rows = read_grid(table)
    if not rows or not rows[0]:
        raise ValueError(
            "The table has no rows. Paste a line of names, and then a line for each row."
        )
    if names is None:
        names = [f"x{j}" for j in range(1, len(rows[0]) + 1)]
        names[-1] = "y" if needs.target else names[-1]
    if twice := [name for name in names if names.count(name) > 1]:
        raise ValueError(f"Two columns are called {twice[0]!r}. Give each its own name.")
    kinds = [str(kind) for kind in getattr(table, "dtypes", names)]
    return [
        Column(
            name,
            [None if _is_gap(text, "+" in cells) else text for text in cells],
            [] if hasattr(table, "dtypes") and kind == "category" else None,
        )
        for name, kind, cells in zip(names, kinds, zip(*rows, strict=True), strict=True)
    ]


def _pick(columns: list[Column], names: Any) -> list[Column]:
    by_name = {column.name.casefold(): column for column in columns}
    by_name |= {column.name: column for column in columns}
    picked = []
    for name in [names] if isinstance(names, str) and names in by_name else entries(names):
        if not (column := by_name.get(name) or by_name.get(name.casefold())):
            raise ValueError(f"There is no column {name!r} among {[c.name for c in columns]}.")
        picked += [column] * (column not in picked)
    return picked


def _names_the_rows(column: Column, needs: Needs) -> bool:
    cells, n = column.cells, len(column.cells)
    if len(set(column.known)) < n:
        return False
    values = [number(text) for text in cells]
    words, counter = set(values) == {None}, values in [list(range(n)), list(range(1, n + 1))]
    if re.fullmatch(ROW_NAMES, column.name, re.IGNORECASE):
        return words or all(value is not None and value.denominator == 1 for value in values)
    if words:
        return needs.features == "numbers" or n >= 6
    return counter and n >= 8 and needs.features != "numbers" and column.name[0] not in "xX"


def _take_query(found: list[Column], used: list[Column], row: int) -> list[str]:
    """A row with no target is the question."""
    query = [column.cells[row] or "?" for column in used]
    for column in found:
        del column.cells[row]
    return query


def _settle(column: Column, data: Data, needs: Needs, as_text: bool, as_numbers: bool) -> None:
    """Decide between numbers and categories."""
    if not column.known or (None in column.cells and not needs.gaps):
        row = data.rows[column.cells.index(None)]
        raise ValueError(f"Row {row} has a gap in {column.name!r}. Fill it in, or leave it out.")
    values = {text: number(text) for text in column.known}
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
    elif _could_be_codes({v for v in values.values() if v is not None}, len(column.known)):
        column.maybe_codes = True
        return _as_categories(column)
    column.cells, column.categories = [values.get(text) for text in column.cells], None


def _could_be_codes(values: set[Fraction], rows: int) -> bool:
    """A few small whole numbers, which come again and again."""
    low, m = min(values), len(values)
    in_a_run = low in (-1, 0, 1) and values == {low + i for i in range(m)}
    return (in_a_run or values == {-1, 1}) and 2 <= m <= min(6, (rows + 1) // 2)


def _as_categories(column: Column) -> None:
    """In the estimators' order. Numbers are written in one way, so that +1, 1 and 1.0 are one."""
    values = {text: number(text) for text in column.known}
    if None in values.values():
        column.categories = sorted(values)
        return
    spelling = {text: written(float(value or 0)) for text, value in values.items()}
    column.cells = [spelling.get(text) for text in column.cells]
    column.categories = sorted(set(spelling.values()), key=float)


def _describe(columns: list[Column], needs: Needs) -> list[str]:
    if needs.features == "numbers":
        pairs = zip(columns, inputs(len(columns)), strict=True)
        named = (c.label + when(c.name != re.sub("[_{}]", "", x), f" (${x}$)") for c, x in pairs)
        return [f"Read as numbers: {listed(named)}."]
    notes = []
    for column in columns:
        kind = f"categories ({_some(column.categories)})" if column.categories else "numbers"
        if gaps := column.cells.count(None):
            kind += f", with {counted(gaps, 'gap')}"
        notes.append(f"Column {column.label}: {kind}.")
    if codes := [column.label for column in columns if column.maybe_codes]:
        notes.append(
            f"**The whole numbers in {listed(codes)} are taken as codes for categories.** If they are "
            "amounts, list them as `numeric`, which is how an estimator's `fit` takes any number."
        )
    whole = [c.label for c in columns if not c.categories and all(v % 1 == 0 for v in c.known)]
    if whole:
        notes.append(
            f"**The whole numbers in {listed(whole)} are taken as amounts.** If they are codes, list "
            "them as `categorical`."
        )
    return notes


def _some(values: list[str]) -> str:
    return ", ".join([*map(literal, values[:8]), *["…"] * (len(values) > 8)])


def _settle_target(target: Column, data: Data, needs: Needs, order: list[str]) -> None:
    if needs.target == "numbers":
        _settle(target, data, Needs("numbers", None), False, True)
        data.notes.append(
            f"The target is {target.label}, a number{when(target.name != 'y', ', written $y$')}."
        )
        return
    _settle(target, data, Needs("categories", None), True, False)
    found = target.categories or []
    if set(found) == {"+", "-"}:  # or - would sort last, and be taken for the positive class
        found.reverse()
    if len(found) > 10 or any((number(name) or 0) % 1 for name in found):
        raise ValueError(
            f"The target {target.name!r} must hold up to 10 classes, and it has {len(found)} values, "
            f"such as {found[-1]!r}. Name another target, or choose a method for regression."
        )
    if order:
        if sorted(map(str, map(_key, order))) != sorted(map(str, map(_key, found))):
            raise ValueError(f"classes must list each of {found} once, not {order}.")
        target.categories = [target.value(name) for name in order]
    data.notes.append(
        f"The target is {target.label}. Its classes, in order: {listed(data.classes)}."
    )


def _add_query(data: Data, query: Any, needs: Needs) -> None:
    if hasattr(query, "columns") and len(query) == 1:  # one row of a DataFrame
        query = query.iloc[0]
    given = entries(list(query.values()) if isinstance(query, dict) else query)
    names = [column.name for column in data.columns]
    pairs = [re.split(r"\s*[=＝]\s*", text, maxsplit=1) for text in given]
    if hasattr(query, "keys"):
        pairs = [[str(key), text] for key, text in zip(query.keys(), given, strict=True)]
    named = {pair[0].casefold(): pair[1] for pair in pairs if len(pair) == 2}
    if hasattr(query, "keys") or named.keys() & set(map(str.casefold, names)):
        if absent := [name for name in names if name.casefold() not in named]:
            raise ValueError(f"The query has no value for {absent[0]!r}. Give one, or write ?.")
        given = [named[name.casefold()] for name in names]
    if len(given) != len(names):
        raise ValueError(f"The query has {counted(len(given), 'value')} for the columns {names}.")
    data.query = [column.value(text) for column, text in zip(data.columns, given, strict=True)]
    if None in data.query and not needs.gaps:
        raise ValueError(f"The query needs a value for {names[data.query.index(None)]!r}.")
    shown = (
        f"{column.label} = {'?' if v is None else literal(v) if column.categories else f'${tex(v)}$'}"
        for column, v in zip(data.columns, data.query, strict=True)
    )
    data.notes.append(f"The query is {', '.join(shown)}.")
