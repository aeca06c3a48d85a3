"""Columns that give the time of each row, where the rows are a series."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from helpers.workbench.columns import Column, as_feature, kind, words
from helpers.workbench.tables.dates import MONTHS

CALENDAR_NAME = re.compile(r"\b(year|yr|date|timestamp|年)\b|年份|年度|日期")
CLOCK_NAME = re.compile(r"^(time|day|week|month|quarter|period|时间)( (no|number|step|m?s))?$")
YEAR = re.compile(r"\b(year|yr|年份?|年度)\b")
MONTH, DAY = "month|mo|mon|mnth|月份?", "day|day of month|日"
IN_A_YEAR = {MONTH: 12, DAY: 12 * 31, "week|周": 53, "quarter|qtr|季度": 4}
SPELLINGS = [(MONTH, DAY), (MONTH,), ("week|周",), ("quarter|qtr|季度",)]  # of a time of the year


def find_clock(table: pd.DataFrame) -> tuple[list[Any], Column] | None:
    """The columns that keep the finest time, and that time as numbers."""
    clocks = [
        (names, times) for names, times in _times(table) if _keeps_time(table[names[0]], times)
    ]
    return max(clocks, key=lambda clock: clock[1].nunique(), default=None)


def _times(table: pd.DataFrame) -> Iterator[tuple[list[Any], Column]]:
    """Each column that may hold times, and each `year sold` together with its `month sold`."""
    for name, column in table.items():
        if kind(column) == "labels" or not (is_calendar(column) or CLOCK_NAME.search(words(name))):
            continue
        yield [name], (years := as_feature(column))
        if year := YEAR.search(words(name)):
            before, after = year.string[: year.start()], year.string[year.end() :]
            named = {
                part: other
                for other in table
                for part in IN_A_YEAR
                if re.fullmatch(f"{before}({part}){after}", words(other))
            }
            for parts in (parts for parts in SPELLINGS if set(parts) <= set(named)):
                shares = [_as_number(table[named[part]]) / IN_A_YEAR[part] for part in parts]
                if (times := years + sum(shares)).count() >= 0.9 * years.count():
                    yield [name, *map(named.get, parts)], times


def _as_number(part: Column) -> Column:
    """March, Mar, 03 and Q3 are 3."""
    if kind(part) != "labels":
        return as_feature(part)
    text = part.astype(str).str.lower()
    digits = text.str.extract(r"(\d+)", expand=False).astype(float)
    return digits.fillna(text.str[:3].map({month: n for n, month in enumerate(MONTHS, start=1)}))


def is_calendar(column: Column) -> bool:
    return kind(column) == "dates" or bool(CALENDAR_NAME.search(words(column.name)))


def _keeps_time(column: Column, times: Column) -> bool:
    """Whether the rows follow these times, or they tick evenly."""
    distinct, rows = np.unique(known := times.dropna(), return_counts=True)
    if len(distinct) < 10:
        return False
    rises = np.mean((steps := np.diff(known))[steps != 0] > 0)
    if not is_calendar(column) and len(distinct) <= 60:
        return rises in (0, 1)  # months, weeks and minutes may go round and round
    ticks = np.diff(distinct)
    even = min(np.mean(ticks <= 1.1 * np.median(ticks)), np.mean(rows == np.median(rows))) >= 0.75
    return bool(even or abs(rises - 0.5) >= 0.35)  # several series may follow one another
