"""Columns that say whose row it is, where one person, animal or site has several rows."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from helpers.core.checks import Array
from helpers.workbench.columns import (
    AMOUNT_NAME,
    FEW,
    ID_NAME,
    MANY,
    SERIAL_NAME,
    Column,
    as_feature,
    is_whole,
    kind,
    words,
)

FEWEST = 6  # groups: one for the test part, and one for each of five folds
UNIT_NAME = re.compile(
    r"(subj(ect)?|participant|resp(ondent)?|person|individual|patient|child|infant|student|pupil"
    r"|teacher|prof|doctor|judge|rater|panelist|worker|employee|customer|client|user|player|speaker"
    r"|mother|mom|family|household|animal|cow|pig|rat|mouse|rabbit|dog|horse|sheep|bird|chick|litter"
    r"|herd|brood|nest|plant|tree|plot|site|farm|batch|lot|lab|school|class|clinic|hospital|cent(er|re)"
    r"|facility|firm|company|village|district|cluster)( ?(name|no|nr|num|number|code))?"
    r"|(full )?name|姓名|患者|被试"
)
KIND_NAME = re.compile(
    r"\b(type|kind|category|status|level|grade|group|treatment|trt|dose|variety|species|dates"
    r"|mon?|quarter|qtr|period|wave)\b"
)
CODE = re.compile(r"[^\W\d]*[ _-]?\d+[^\W\d]?|[^\W\d]+\d*([_/-]\d+)+")  # B07, plot 3, S1-04


def find_units(table: pd.DataFrame) -> list[Any]:
    """The columns that look like units, the likeliest first: named, then in runs, then finest."""
    columns = [as_feature(x) if kind(x) == "labels" else x for _, x in table.items()]
    codes = np.array([pd.factorize(x)[0] for x in columns], np.int32, ndmin=2).T
    found = [x for j, x in enumerate(columns) if _names_units(x, partial(_count_traits, codes, j))]
    found.sort(key=lambda x: (not is_named(x.name), not _in_runs(x), -x.nunique()))
    return [x.name for x in found]


def is_named(name: Any) -> bool:
    return bool(ID_NAME.search(words(name)) or UNIT_NAME.fullmatch(words(name)))


def _names_units(column: Column, count_traits: Callable[[], int]) -> bool:
    """An id's name settles it. Otherwise it takes three points, as a category may well earn two."""
    known, name, labels = column.dropna(), words(column.name), kind(column) == "labels"
    distinct = known.nunique()
    if not FEWEST <= distinct < len(known):
        return False
    if ID_NAME.search(name):
        return distinct > MANY or not KIND_NAME.search(name)
    if AMOUNT_NAME.search(name) or KIND_NAME.search(name) or not (labels or is_whole(known)):
        return False
    sizes = np.bincount(pd.factorize(known)[0])
    named, many, in_runs = is_named(name), distinct > MANY, _in_runs(known)
    if sizes.max() > len(known) / 3 or (distinct <= FEW and not named):
        return False
    usual, traits = np.median(sizes), min(2, count_traits())
    missed = usual / 10 if named else 0  # a person misses a few visits
    even = bool(usual > 1 and np.mean(np.abs(sizes - usual) <= missed) >= 0.75)
    coded = _are_codes(known) if labels else _are_serials(known, even or traits == 2)
    if labels:
        possible = named or coded or in_runs or even
    elif named:  # numbers are amounts, such as the size of a family, unless there is more to go by
        possible = in_runs or even or traits > 0 or distinct > 30
    else:
        possible = coded and (in_runs or even or (traits == 2 and distinct > 30))
    listed = coded and in_runs and (labels or usual / 2 <= sizes.min() <= sizes.max() <= 2 * usual)
    points = 2 * named + many + coded + in_runs + listed + even * (1 + many) + traits
    return bool(possible and points >= 3 and (coded or distinct > FEW))


def _in_runs(column: Column) -> bool:
    """Whether equal values stand one under another."""
    repeats = column.count() - column.nunique()
    return bool(np.sum(np.diff(first_rows(column)) == 0) >= max(5, 0.9 * repeats))


def _are_codes(labels: Column) -> bool:
    return all(CODE.fullmatch(str(label)) for label in labels.unique())


def _are_serials(numbers: Column, may_be_list: bool) -> bool:
    """By their name, or as they count from 0 or 1, share their first digits, or form a sorted list
    with holes. The levels of an experiment are sorted too, but their steps never shrink.
    """
    steps = np.diff(values := np.unique(numbers.to_numpy(float)))
    counting = values[0] in (0, 1) and np.mean(steps == 1) > 0.8
    one_prefix = values[0] > 9999 and np.ptp(values) < values[0] / 100
    listed = may_be_list and numbers.is_monotonic_increasing and np.mean(np.diff(steps) < 0) > 0.1
    return bool(SERIAL_NAME.search(words(numbers.name)) or counting or one_prefix or listed)


def _count_traits(codes: Array, j: int) -> int:
    """How many other columns are the same in all rows of a unit, as chance would not have it."""
    firsts = first_rows(pd.Series(codes[:, j]).where(codes[:, j] >= 0))
    later = np.flatnonzero(firsts != np.arange(len(firsts)))
    later = later[:: 1 + len(later) // 500]
    steady = (codes[later] == codes[firsts[later]]).all(axis=0)
    steady[j] = False
    sizes = (np.bincount(x + 1) for x in codes[later][:, steady].T)
    differ_by_chance = np.array([len(later) - n @ n / len(later) for n in sizes])
    return int(np.sum(differ_by_chance >= 10))


def first_rows(values: Any) -> Array:
    """For each row, the first that has the same value. A gap is like no other."""
    codes = pd.factorize(values)[0]
    _, first, group = np.unique(codes, return_index=True, return_inverse=True)
    return np.where(codes < 0, np.arange(len(codes)), first[group])
