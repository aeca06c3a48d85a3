"""Rows that must not be dealt into folds at random: a series, one unit's rows, and copies."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from helpers.core.checks import Array
from helpers.workbench.columns import FEW, MANY, as_feature, check_columns, kind
from helpers.workbench.series import find_clock, is_calendar
from helpers.workbench.units import FEWEST, find_units, first_rows, is_named


@dataclass
class Relations:
    times: Array | None  # for each row, if the rows are a series
    clock: list[Any]  # the columns that give them
    groups: Array  # for each row, the first of its unit
    units: list[Any] = field(default_factory=list)  # the columns that give those
    ids: list[Any] = field(default_factory=list)  # the columns not to learn from

    def add_copies(self, X: pd.DataFrame, notes: list[str]) -> Array:
        """Have each copy join its original, and return the originals."""
        originals = find_originals(X)
        groups = joined(self.groups, originals) if self.units else originals
        most = max(2 * np.bincount(self.groups).max(), len(X) / 20)
        if groups is None or (self.units and np.bincount(groups).max() > most):
            return np.arange(len(X))  # rows that would chain many units together agree by chance
        if copies := len(X) - len(np.unique(originals)):
            notes.append(
                f"Rows that copy an earlier row: {copies:,}. Each stays in the fold of its original, "
                "so that no model is judged on a row that it has seen."
            )
        self.groups = groups
        self.times = None if self.times is None else self.times[originals]
        return originals


def relate(
    table: pd.DataFrame,
    target: Any,
    features: list[Any],
    keep: Sequence[str],
    time: Any,
    group: Any,
    notes: list[str],
) -> Relations:
    """See `pose` for the arguments."""
    found = Relations(*read_times(table.drop(columns=target), time), np.arange(len(table)))
    units = [] if group is False else find_units(table.drop(columns=target))
    answers = first_rows(table[target])  # the target under another name is no unit
    units = [u for u in units if u not in keep and (first_rows(table[u]) != answers).any()]
    # What only looks like a unit stays a category, unless its rows are kept together.
    unnamed = [table[name] for name in units if not is_named(name)]
    doubtful = [x.name for x in unnamed if kind(x) == "labels" or x.nunique() <= MANY]
    if set(features) <= set(doubtful):  # it is all that there is to learn from
        units = [name for name in units if name not in features]
    if group is not None and group is not False:
        check_columns(table.drop(columns=target), group=[group])
    for name in units if group is None or group is False else [group]:
        if (groups := joined(found.groups, first_rows(table[name]))) is not None:
            found.groups, found.units = groups, [*found.units, name]
        elif name == group:
            raise ValueError(
                f"To fill the folds, group={group!r} needs {FEWEST} different values, and none in "
                "over half of the rows."
            )
    if found.units and found.times is not None:
        reconcile(found, table, target, time, group, notes)
    ids = {*found.units, *(name for name in units if name not in doubtful)}
    found.ids = [name for name in features if name in ids and name not in keep]
    notes += [
        f"Column {name!r} is left out, as it is id-like: it says whose row it is."
        for name in found.ids
    ]
    notes += explain(found, table[target], time)
    return found


def read_times(table: pd.DataFrame, time: Any) -> tuple[Array | None, list[Any]]:
    if isinstance(time, bool):
        return np.arange(len(table)) if time else None, []
    if time is not None:
        check_columns(table, time=[time])
        if kind(table[time]) == "labels":
            raise ValueError(f"{time!r} holds labels. time must name dates or numbers.")
    if not (clock := find_clock(table) if time is None else ([time], as_feature(table[time]))):
        return None, []
    # A row with no time is put among the earliest, so it is learned from but never judged.
    return clock[1].fillna(-np.inf).to_numpy(), clock[0]


def reconcile(
    found: Relations, table: pd.DataFrame, target: Any, time: Any, group: Any, notes: list[str]
) -> None:
    """If new units keep coming, the folds can hold out those. If not, time or units must yield."""
    ticks = pd.Series(found.times).rank(method="dense").groupby(found.groups)
    start, end = ticks.transform("min"), ticks.transform("max")
    longest_wait = np.diff([*np.unique(start), end.max() + 1]).max()
    if (end - start).mean() < end.max() / 5 and longest_wait <= max(1, end.max() // 8):
        return
    if time is not None and group is not None:
        raise ValueError(
            f"The units of {group!r} last through the series, so it cannot be judged forward with "
            "each in one fold. Set either time or group."
        )
    if group is not None or (time is None and is_about_units(found, table, target)):
        found.times, found.clock = None, []
    else:
        notes.append(
            f"The same units of {found.units[0]!r} last through the series, so the errors are those "
            f"for their later rows. For the errors on new units, set group to {found.units[0]!r}."
        )
        found.groups, found.units = np.arange(len(table)), []


def is_about_units(found: Relations, table: pd.DataFrame, target: Any) -> bool:
    """Whether each unit has one target, or a stopwatch of its own, as in hours since a dose."""
    shared = table[found.clock[0]].value_counts().median() >= len(np.unique(found.groups)) / 2
    one_clock = shared or is_calendar(table[found.clock[0]])
    return not one_clock or table[target].groupby(found.groups).nunique().max() == 1


def explain(found: Relations, target: Any, time: Any) -> list[str]:
    notes = []
    if found.units:
        notes.append(
            f"Rows with the same {' or '.join(map(repr, found.units))} stay together: there are "
            f"{len(np.unique(found.groups)):,} such units, and no model is judged on one that it has "
            "seen. If that is an ordinary category, set group to False."
        )
    if found.times is not None:
        order = f"by {' and '.join(map(repr, found.clock))}" if found.clock else "as they stand"
        unjudged = "the earliest, and those of units met before," if found.units else "the earliest"
        notes.append(
            f"The rows are a series in time, {order}. So each is predicted from earlier rows only, "
            f"and {unjudged} are not predicted. If they are no series, set time to False."
        )
    elif time is None and not found.units and kind(target) == "numbers" and target.nunique() > FEW:
        y = as_feature(target).to_numpy()
        if np.mean(np.diff(y) ** 2) < 0.4 * y.var():
            notes.append("Neighbouring rows have like targets. For a series, set time to True.")
    return notes


def joined(groups: Array, others: Array) -> Array | None:
    """The groups that split neither of these, or None if they could not fill the folds."""
    n = len(groups)
    links = coo_array((np.ones(2 * n), (np.tile(np.arange(n), 2), np.r_[groups, others])), (n, n))
    count, parts = connected_components(links, directed=False)
    return first_rows(parts) if count >= FEWEST and np.bincount(parts).max() <= n / 2 else None


def find_originals(X: pd.DataFrame) -> Array:
    """Equal rows are copies, unless the columns have so few values that rows agree by chance."""
    originals = first_rows(pd.util.hash_pandas_object(X, index=False))
    agree = [(x.value_counts(normalize=True, dropna=False) ** 2).sum() for _, x in X.items()]
    by_chance = np.prod(agree) * len(np.unique(originals))  # that a new row equals some old one
    return np.arange(len(X)) if by_chance > 0.3 else originals
