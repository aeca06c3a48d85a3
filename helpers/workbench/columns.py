"""What a column of a reader's table holds, and whether anything can honestly be learned from it."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype

from helpers.core.checks import LARGEST, Array

Column = pd.Series  # of anything

FEW = 10  # different values, which may be classes or the levels of a factor
MANY = 20  # different values, beyond which a column is more than a short list of choices
DURATIONS = {"timedelta", "timedelta64"}
NUMBERS = {"floating", "integer", "mixed-integer-float", "decimal", *DURATIONS}
DATES = {"datetime64", "datetime", "date", "period"}

# These are matched against `words(name)`.
WHO = "case|cust(omer)?|emp|hh|item|obs|order|patient|person|record|row|sample|student|subj(ect)?|user"
ID_NAME = re.compile(rf"\b(ids?|[ug]?uid|identifier|row ?names?|({WHO})id)\b|[编序学工考证]号")
SERIAL_NAME = re.compile(  # "passengerid", but not "paid" or "acid"
    rf"(no|code|\b(nr|num|number|key|serial)|(?<!pa|ac|ip|lu|qu|ol)id)$"
    rf"|^(({WHO}) ?)?(index|column 1|unnamed 0)?$"
)
AMOUNT_NAME = re.compile(
    r"\b(age|date|(year|month|week|day|hour|time)(s|stamp)?|count|number of|score)\b"
)


def check_columns(table: pd.DataFrame, **arguments: Sequence[str]) -> None:
    if not table.columns.is_unique:
        raise ValueError("Two columns have the same name. Rename one.")
    for argument, names in arguments.items():
        if unknown := [name for name in names if name not in list(table)]:
            raise ValueError(
                f"There is no column {unknown[0]!r}. Choose {argument} from {list(table.columns)}."
            )


def kind(column: Column) -> str:
    """One of "numbers" (durations too), "dates" and "labels"."""
    found = infer_dtype(column)
    return "numbers" if found in NUMBERS else "dates" if found in DATES else "labels"


def as_feature(column: Column) -> Column:
    """Floats or text, with NaN in the gaps. Dates become years, and durations seconds."""
    found = infer_dtype(column)
    if found in DATES:
        times = pd.PeriodIndex(column).to_timestamp() if found == "period" else column
        since_1970 = pd.to_datetime(pd.Index(times), utc=True) - pd.Timestamp(0, tz="UTC")
        years = 1970 + since_1970.total_seconds() / (365.2425 * 24 * 3600)
        return pd.Series(years, column.index, name=column.name)
    if found not in NUMBERS:
        return column.astype(str).astype(object).where(column.notna())
    if found in DURATIONS:
        column = pd.to_timedelta(column).dt.total_seconds()
    numbers = column.to_numpy(float, na_value=np.nan)
    if (huge := np.abs(numbers) > LARGEST).any():
        raise ValueError(
            f"Column {column.name!r}, row {column.index[huge][0]}, is infinite or beyond "
            f"±{LARGEST:g}. Correct it or make it a gap."
        )
    return pd.Series(numbers, column.index, name=column.name)


def is_whole(column: Column) -> bool:
    """Whether it holds whole numbers, and not durations."""
    if infer_dtype(column) not in NUMBERS - DURATIONS:
        return False
    numbers = column.dropna().to_numpy(float)
    return np.array_equal(numbers, numbers.round())


def unfit(column: Column) -> str | None:
    """Why nothing can be learned from a column, if that is so. Pass it whole, with every row."""
    known, distinct, name = column.dropna(), column.nunique(), words(column.name)
    if distinct == 0:
        return "empty"
    if distinct == 1 and len(known) == len(column):
        return "constant"
    if ID_NAME.search(name) and (distinct > MANY or distinct == len(known)):
        return "id-like: it is named as one"
    if kind(column) == "labels":
        mostly_new = distinct > max(MANY, len(known) / 2) or distinct == len(column)
        return "id-like: most rows have a label of their own" if mostly_new else None
    return "id-like: it numbers the rows" if _numbers_rows(known, name) else None


def _numbers_rows(known: Column, name: str) -> bool:
    """Whether whole numbers count the rows, perhaps shuffled or with some lost."""
    if not is_whole(known):
        return False
    numbers = as_feature(known)
    values, steps = np.unique(numbers), np.diff(numbers)
    many = len(values) > MANY
    if values[0] >= 1800 and values[-1] <= 2100 and not SERIAL_NAME.search(name):
        return False  # years
    if len(values) < max(3, 0.9 * len(known)):
        return False
    in_order = max(np.mean(steps == 1), np.mean(steps == -1)) > 0.5
    dense = np.mean(np.diff(values) == 1) > 0.9
    one_prefix = np.ptp(values) < values[0] / 1000 and not AMOUNT_NAME.search(name)
    return bool(in_order or (many and (SERIAL_NAME.search(name) or dense or one_prefix)))


def gives_away(feature: Column, y: Array) -> bool:
    """Whether rows that are neighbours in this column almost always agree in the target.

    y holds amounts as floats, or else class numbers.
    """
    shuffled = np.random.default_rng(0).permutation(len(y))
    codes = pd.factorize(feature, sort=True)[0][shuffled]
    order = np.argsort(codes, kind="stable")
    equal, y = np.diff(codes[order]) == 0, y[shuffled][order]
    if np.array_equal(equal, np.diff(y) == 0) and equal.mean() >= 0.5:
        return True  # the target under another name, however rare a class is
    pairs = equal if feature.dtype != float or equal.mean() >= 0.5 else np.ones_like(equal)
    if y.dtype == float:
        y = pd.Series(y).rank().to_numpy()  # or a few huge amounts would decide
        return bool(pairs.sum() >= 10 and np.mean(np.diff(y)[pairs] ** 2) <= 0.03 * 2 * y.var())
    shares = np.bincount(y) / len(y)
    by_chance = pairs.sum() * (1 - shares @ shares)
    borders = len(shares) - 1 if pairs.all() else 0  # where one class gives way to the next
    return bool(
        by_chance >= 8 and np.count_nonzero(np.diff(y)[pairs]) - borders <= 0.03 * by_chance
    )


def words(name: Any) -> str:
    """A name in lower case, with single spaces between its words."""
    apart = re.sub("(?<=[a-z])(?=[A-Z])", " ", str(name))
    return " ".join(re.findall(r"[^\W\d_]+|\d+", apart)).lower()
