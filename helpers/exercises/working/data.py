"""A table as a method takes it: named rows, the columns in use, a target and a query."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from helpers.core.checks import Array
from helpers.exercises.working.column import (
    Column,
    Needs,
    counts_the_rows,
    describe,
    is_gap,
    meaning,
    names_the_rows,
    settle,
)
from helpers.exercises.working.pasted import entries, number, read_grid
from helpers.exercises.working.writing import bullets, counted, listed, literal, tex, when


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
    header: bool | None = None,
    sideways: bool | None = None,
) -> Data:
    found, notes = _columns(table, needs, header, sideways)
    as_text, as_numbers = _pick(found, categorical), _pick(found, numeric)
    goal = _pick(found, [target])[0] if target is not None else found[-1] if needs.target else None
    others = [column for column in found if column is not goal]
    may_name = others[1:] and others[0] not in as_text + as_numbers
    names = others[0] if may_name and names_the_rows(others[0], needs) else None
    used = _pick(others, columns) or [column for column in others if column is not names]
    if not used:
        raise ValueError("The table has only one column. Put commas or tabs between the cells.")
    if goal and query is None and goal.cells.count(None) == 1:
        query = _take_query(found, used, goal.cells.index(None))
    rows = names.cells if names else range(1, len(used[0].cells) + 1)
    data = Data(list(map(literal, rows)), used, goal if needs.target else None, notes=notes)
    if names and names not in used:
        notes.append(f"The first column, {names.label}, only names the rows. `columns` can add it.")
    elif len(used) > 1 and not entries(columns) and counts_the_rows(used[0]):
        notes.append(f"**If {used[0].label} only numbers the rows,** list the others as `columns`.")
    for column in used:
        declared = column in as_text or column.categories is not None
        settle(column, data.rows, needs, declared, column in as_numbers)
    data.notes += describe(used, needs)
    if data.target:
        _settle_target(data.target, data, needs, entries(classes))
    if query is not None:
        _add_query(data, query, needs)
    return data


def _columns(
    table: Any, needs: Needs, header: bool | None, sideways: bool | None
) -> tuple[list[Column], list[str]]:
    """The columns as text, and what was judged about their layout."""
    names, rows, turned = read_grid(table, header, sideways)
    notes = [
        when(
            turned, "**It was turned,** so that each line is a column. If not, turn `sideways` off."
        ),
        when(names is None, "**The first line is taken as a row.** If it has names, set `header`."),
    ]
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
    signs = any("+" in row for row in rows)  # then a dash is a minus, and no gap
    return [
        Column(
            name,
            [None if is_gap(text, signs) else text for text in cells],
            [] if hasattr(table, "dtypes") and kind == "category" else None,
        )
        for name, kind, cells in zip(names, kinds, zip(*rows, strict=True), strict=True)
    ], list(filter(None, notes))


def _pick(columns: list[Column], names: Any) -> list[Column]:
    by_name = {column.name.casefold(): column for column in columns}
    by_name |= {column.name: column for column in columns}
    picked = []
    for name in [names] if isinstance(names, str) and names in by_name else entries(names):
        if not (column := by_name.get(name) or by_name.get(name.casefold())):
            raise ValueError(f"There is no column {name!r} among {[c.name for c in columns]}.")
        picked += [column] * (column not in picked)
    return picked


def _take_query(found: list[Column], used: list[Column], row: int) -> list[str]:
    """A row with no target is the question."""
    query = [column.cells[row] or "?" for column in used]
    for column in found:
        del column.cells[row]
    return query


def _settle_target(target: Column, data: Data, needs: Needs, order: list[str]) -> None:
    if needs.target == "numbers":
        settle(target, data.rows, Needs("numbers", None), False, True)
        data.notes.append(
            f"The target is {target.label}, a number{when(target.name != 'y', ', written $y$')}."
        )
        return
    settle(target, data.rows, Needs("categories", None), True, False)
    found = target.categories or []
    if found in (["+", "-"], ["正", "负"], ["正例", "负例"]):  # the positive class goes last
        found.reverse()
    if len(found) > 10 or any((number(name) or 0) % 1 for name in found):
        raise ValueError(
            f"The target {target.name!r} must hold up to 10 classes, and it has {len(found)} values, "
            f"such as {found[-1]!r}. Name another target, or choose a method for regression."
        )
    if order:
        if sorted(map(str, map(meaning, order))) != sorted(map(str, map(meaning, found))):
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
