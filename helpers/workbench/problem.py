"""From a table and the name of its target to a learning problem."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import infer_dtype
from sklearn.model_selection import TimeSeriesSplit

from helpers.core.checks import Array, check_choice, check_integer
from helpers.core.evaluation import k_folds
from helpers.workbench.columns import (
    FEW,
    Column,
    as_feature,
    check_columns,
    gives_away,
    is_whole,
    kind,
    unfit,
)
from helpers.workbench.relations import relate
from helpers.workbench.tables.layout import name_rows
from helpers.workbench.units import find_units

MIN_ROWS, MAX_CLASSES, LONGEST_CLASS = 10, 50, 100
UNIT = "id-like: it seems to say whose row it is"

Fold = tuple[Array, Array]  # training rows and held-out rows


@dataclass
class Problem:
    """X holds floats and text, with its gaps left in. `notes` says what was decided on the way."""

    X: pd.DataFrame
    y: Array
    target: str
    classifying: bool
    notes: list[str]
    groups: Array  # for each row, the first of those that must share its fold
    times: Array | None  # for each row, if the rows are a series in time
    unlabelled: pd.DataFrame  # the rows of the table that have no target
    dates: list[Any]  # the columns of X that held dates

    def has_one_class(self, rows: Array) -> bool:
        """If so, no classifier can be fitted to these rows, and the baseline stands in."""
        return self.classifying and bool(np.all(self.y[rows] == self.y[rows[0]]))

    def folds(self, count: int, seed: int = 0, rows: Array | None = None) -> list[Fold]:
        """Folds of these rows, or of all. No group is on both sides. In a series, each fold learns
        from the past and holds out what comes next.
        """
        rows = np.arange(len(self.y)) if rows is None else rows
        keys = (self.groups if self.times is None else self.times)[rows]
        distinct = np.unique(keys)
        if self.times is None:
            splits = k_folds(distinct, self.y[distinct], count, self.classifying, seed)
        elif check_integer("folds", count, 2) < len(distinct):
            splits = TimeSeriesSplit(count).split(distinct)
        else:
            raise ValueError(
                f"{len(distinct)} different times are too few for {count} folds that test forward. "
                "Use fewer folds, or pose the problem with time=False."
            )
        folds = []
        for split in splits:
            train, test = (rows[np.isin(keys, distinct[side])] for side in split)
            folds.append((train, test[~np.isin(self.groups[test], self.groups[train])]))
        return [(train, test) for train, test in folds if len(test)]


def describe(table: pd.DataFrame) -> pd.DataFrame:
    """One line for each column."""
    units = find_units(table)
    lines = {
        name: (kind(x), x.isna().sum(), x.nunique(), unfit(x) or UNIT * (name in units))
        for name, x in table.items()
    }
    return pd.DataFrame(lines.values(), list(lines), ["holds", "gaps", "distinct", "remark"])


def pose(
    table: pd.DataFrame,
    target: str,
    task: str | None = None,
    leave_out: Sequence[str] = (),
    keep: Sequence[str] = (),
    time: str | bool | None = None,
    group: str | bool | None = None,
) -> Problem:
    """Predict `target` from the other columns, less the id-like and constant ones not in `keep`.

    `time` names the column that orders a series. True means the order of the rows, False that they
    are no series, and None that a column of times is looked for. `group` names the column that says
    whose row it is, so that one unit's rows share a fold. False means that the rows have no units,
    and None that such columns are looked for.
    """
    leave_out, keep = ([v] if isinstance(v, str) else list(v) for v in (leave_out, keep))
    check_columns(table, target=[target], leave_out=leave_out, keep=keep)
    notes, labelled = [], table[target].notna().to_numpy()
    if not labelled.all():
        notes.append(
            f"{np.sum(~labelled):,} of {len(table):,} rows have no {target!r} and are left out: "
            f"{name_rows(table.index[~labelled].tolist())} of the table, which counts from 0."
        )
    answers = table[target][labelled]
    if len(answers) < MIN_ROWS:
        raise ValueError(f"Only {len(answers)} rows have a {target!r}. At least {MIN_ROWS} must.")
    classifying = is_classification(answers, task)
    y = as_classes(answers, notes) if classifying else as_amounts(answers, notes)
    X = choose_features(table.drop(columns=[target, *leave_out]), keep, notes)[labelled]
    related = relate(table[labelled], target, list(X), keep, time, group, notes)
    if (X := X.drop(columns=related.ids)).empty:
        raise ValueError(
            " ".join(["No column is left to learn from.", *notes, "Name one in keep."])
        )
    clock = {name: table.loc[labelled, name] for name in related.clock}
    originals = related.add_copies(pd.DataFrame(clock | dict(X.items())), notes)
    alarms = giveaways(X.drop(columns=related.clock, errors="ignore"), y, originals)
    task = f"Classification into {len(set(y))} classes" if classifying else "Regression"
    size = f"{len(y):,} rows and {X.shape[1]:,} column{'s' * (X.shape[1] > 1)}"
    notes[:0] = [f"{task}: {target!r}, from {size}.", *alarms]
    dates = [name for name in X if kind(table[name]) == "dates"]
    groups, times = related.groups, related.times
    return Problem(X, y, target, classifying, notes, groups, times, table[~labelled], dates)


def choose_features(table: pd.DataFrame, keep: Sequence[str], notes: list[str]) -> pd.DataFrame:
    features = {}
    for name, column in table.items():
        why = unfit(column)
        only_hope = table.shape[1] == 1 and why == "id-like: it numbers the rows"
        if why and name not in keep and not only_hope:  # x = 1, 2, 3, ... may be all there is
            notes.append(f"Column {name!r} is left out, as it is {why}.")
        elif kind(column) == "numbers" and column.nunique() == 1 and column.hasnans:
            features[name] = as_feature(column.map(str, "ignore"))  # a tick or a blank
        else:
            features[name] = as_feature(column)
            if kind(column) == "dates":
                notes.append(f"Column {name!r} holds dates, and is used as a number of years.")
    return pd.DataFrame(features, table.index)


def giveaways(X: pd.DataFrame, y: Array, originals: Array) -> list[str]:
    """A warning for each column that settles the target by itself. Copies would always agree."""
    rows = np.unique(originals)
    y = y[rows] if y.dtype == float else np.unique(y[rows], return_inverse=True)[1]
    return [
        f"⚠ CHECK THIS: column {name!r} gives the answer away on its own. If it would not be known "
        "when a prediction is needed, every error below is far too low. Leave it out."
        for name, column in X.iloc[rows].items()
        if gives_away(column, y)
    ]


def is_classification(target: Column, task: str | None) -> bool:
    holds, distinct = kind(target), target.nunique()
    if task is not None:
        check_choice("task", task, ["classification", "regression"])
    if distinct < 2:
        raise ValueError(f"{target.name!r} has one value in every row. Choose another target.")
    if holds == "dates" or (holds == "labels" and task == "regression"):
        raise ValueError(f"{target.name!r} holds {holds}. Make it numbers, or pick another target.")
    if task is None and holds == "labels" and distinct > FEW:
        words = target[pd.to_numeric(target.astype(str), errors="coerce").isna()]
        if 0 < words.nunique() < distinct / 2:
            raise ValueError(
                f"{target.name!r} holds numbers, but also text such as {str(words.iloc[0])!r}. Make "
                "those cells numbers or gaps. For classes, set the task to 'classification'."
            )
    if task is not None or holds == "labels":
        return task != "regression"
    return distinct == 2 or (distinct <= min(FEW, len(target) / 2) and is_whole(target))


def as_classes(target: Column, notes: list[str]) -> Array:
    whole = is_whole(target) and as_feature(target).abs().max() <= 2**53
    labels = target.astype(bool if infer_dtype(target) == "boolean" else str)
    y = as_feature(target).astype(np.int64) if whole else labels
    sizes = y.value_counts().sort_index()
    if len(sizes) > MAX_CLASSES:
        raise ValueError(
            f"{target.name!r} has {len(sizes):,} different values, and the limit is {MAX_CLASSES} "
            "classes. Merge the rare ones, or choose another target."
        )
    if len(longest := max(map(str, sizes.index), key=len)) > LONGEST_CLASS:
        raise ValueError(
            f"A class in {target.name!r}, {longest[:20]!r}…, has {len(longest):,} characters, and "
            f"the limit is {LONGEST_CLASS}. Shorten it."
        )
    if kind(target) == "numbers" and len(sizes) > 2:
        notes.append("Its numbers are taken as labels. For amounts, the task is 'regression'.")
    if rare := [f"{label!r} ({size})" for label, size in sizes.items() if size < 5]:
        notes.append(f"Classes with under 5 rows are kept, but hard to learn: {', '.join(rare)}.")
    return np.array(y.tolist())


def as_amounts(target: Column, notes: list[str]) -> Array:
    if target.nunique() <= MAX_CLASSES and is_whole(target):
        notes.append("Its numbers are taken as amounts. For labels, the task is 'classification'.")
    return as_feature(target).to_numpy()
