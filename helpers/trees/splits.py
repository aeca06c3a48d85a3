"""The best way to split a node's rows on each column.

`stats` has a row for each data row: its weight in its class's place, or its weight times (1, y, y²).
Summing some of them gives the totals that a criterion needs. NaN marks a gap.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product
from math import log2

import numpy as np

from helpers.checks import Array
from helpers.trees.criteria import Criterion, gain_ratio

TRY_ALL_SUBSETS = 10  # with three or more classes, up to this many values


@dataclass(eq=False)
class Split:
    column: int
    gain: float  # already multiplied by the known fraction ρ
    branches: Array  # each branch's totals, over the rows whose value is known
    sizes: Array  # their weights
    bits: float = 0.0  # what it takes to say which of this column's splits it is
    between: tuple[float, float] | None = None  # numbers: the values on either side of the cut
    branch_of: Array | None = None  # categories: each one's branch, or -1 if it was not seen here

    @property
    def threshold(self) -> float:
        low, high = self.between or (np.nan, np.nan)
        middle = (low + high) / 2
        return middle if middle < high else low

    @property
    def ratio(self) -> float:
        return gain_ratio(self.gain, self.sizes)

    def send(self, values: Array, weights: Array) -> Iterator[tuple[Array, Array]]:
        """For each branch, which rows go down it and with what weights. A gap goes down all.

        `weights` may be empty, which stands for 1 for every row and saves carrying them.
        """
        going: Iterable[Array]
        if self.branch_of is None:
            going, gaps = [values <= (t := self.threshold), values > t], np.isnan(values)
        else:
            branch = np.append(self.branch_of, -1)[np.fmin(values, len(self.branch_of)).astype(int)]
            going, gaps = (branch == b for b in range(len(self.sizes))), branch < 0
        any_gaps = np.count_nonzero(gaps)
        for goes, size in zip(going, self.sizes, strict=True):
            if any_gaps and size > 0:
                (places,) = (goes | gaps).nonzero()
                parts = np.where(gaps[places], size / self.sizes.sum(), 1)
                yield places, parts * weights[places] if len(weights) else parts
            else:
                (places,) = goes.nonzero()
                yield places, weights[places] if len(weights) else weights


@dataclass
class Scorer:
    """Scores candidate splits of one node."""

    criterion: Criterion
    weight: float  # of the whole node, gaps included
    min_leaf: float
    tie: float  # gains closer than this are equal

    def gains(self, branches: Array, known: Array) -> Array:
        """ρ × the gain on the known rows, or -∞ unless two branches are large enough."""
        rho = self.criterion.size(known) / self.weight
        gains = rho * (self.criterion.impurity(known) - self.criterion.after(branches))
        large = self.criterion.size(branches) > np.maximum(rho * self.min_leaf - 1e-9, 1e-12)
        return np.where(large.sum(axis=0) >= 2, np.maximum(gains, 0), -np.inf)

    def first_best(self, gains: Array) -> Array:
        return (gains >= gains.max(axis=-1, keepdims=True) - self.tie).argmax(axis=-1)


def scan_cuts(values: Array, stats: Array, scorer: Scorer) -> tuple[Array, Array, Array]:
    """For columns of numbers (one to a row of `values`): the sorted values, then for the cut after
    each, the totals on both sides and the gain.
    """
    order = values.argsort(axis=1)  # gaps sort last
    ordered = values[np.arange(len(values))[:, None], order]
    sides = np.empty((2, stats.shape[1], *values.shape))
    in_order = stats.T.take(order, axis=1)
    if np.count_nonzero(np.isnan(ordered[:, -1])):
        in_order *= ~np.isnan(ordered)
    left = in_order.cumsum(axis=2, out=sides[0])
    np.subtract(left[..., -1:], left, out=sides[1])
    sides = sides.transpose(0, 2, 3, 1)  # (side, column, cut, class)
    gains = scorer.gains(sides[:, :, :-1], known=sides[0, :, -1:])
    return ordered, sides, np.where(ordered[:, :-1] < ordered[:, 1:], gains, -np.inf)


def threshold_splits(
    columns: list[int], values: Array, stats: Array, scorer: Scorer
) -> list[Split]:
    """The best cut x ≤ t for each column of numbers that has one."""
    ordered, sides, gains = scan_cuts(values, stats, scorer)
    best, each = scorer.first_best(gains), np.arange(len(columns))
    branches, choices = sides[:, each, best], np.isfinite(gains).sum(axis=1).tolist()
    sizes = scorer.criterion.size(branches)
    return [
        Split(
            columns[j],
            gains[j, i],
            branches[:, j],
            sizes[:, j],
            log2(choices[j]),
            (ordered[j, i], ordered[j, i + 1]),
        )
        for j, i in enumerate(best.tolist())
        if choices[j]
    ]


def totals_by_value(codes: Array, n_values: int, stats: Array) -> Array:
    """table[value] = the sum of the stats of the rows with that value."""
    codes = np.fmin(codes, n_values).astype(np.intp)  # gaps go to a last row, which is dropped
    return np.array([np.bincount(codes, stat, n_values + 1)[:-1] for stat in stats.T]).T


def multiway_split(column: int, table: Array, scorer: Scorer) -> list[Split]:
    """One branch for each value."""
    gain, sizes = float(scorer.gains(table, table.sum(axis=0))), scorer.criterion.size(table)
    return [Split(column, gain, table, sizes, branch_of=np.arange(len(table)))] if gain >= 0 else []


def value_orders(table: Array, sizes: Array, regression: bool) -> Array:
    """Orders of the values whose first parts are the subsets worth trying: by the mean of y, or by
    one class's share. That is exact for regression and two classes, and a heuristic for more.
    """
    keys = table[:, [1]] if regression or table.shape[1] == 2 else table
    return np.argsort(keys.T / sizes, axis=1, kind="stable")


def subset_split(column: int, table: Array, scorer: Scorer, regression: bool) -> list[Split]:
    """Two branches, each with some of the values."""
    sizes = scorer.criterion.size(table)
    present = np.flatnonzero(sizes > 0)
    if (m := len(present)) < 2:
        return []
    seen, known = table[present], table.sum(axis=0)
    if exhaustive := not regression and table.shape[1] > 2 and m <= TRY_ALL_SUBSETS:
        subsets = np.array(list(product([False, True], repeat=m))[1 : 2 ** (m - 1)])
        lefts = subsets @ seen
    else:
        orders = value_orders(seen, sizes[present], regression)
        lefts = np.cumsum(seen[orders], axis=1).reshape(-1, table.shape[1])
    rights = known - lefts if regression else np.maximum(known - lefts, 0)  # against rounding
    gains = scorer.gains(np.array([lefts, rights]), known)
    if gains[best := int(scorer.first_best(gains))] < 0:
        return []
    chosen = subsets[best] if exhaustive else np.isin(range(m), orders[best // m, : best % m + 1])
    branch_of = np.full(len(table), -1)
    branch_of[present] = chosen != chosen[0]  # the first value goes left
    branches = np.array([table[branch_of == b].sum(axis=0) for b in (0, 1)])
    return [
        Split(
            column, gains[best], branches, scorer.criterion.size(branches), m - 1, None, branch_of
        )
    ]


def largest_gain(candidates: list[Split], tie: float) -> Split:
    """The choice of ID3 and CART. A tie goes to the earlier column."""
    best = max(split.gain for split in candidates)
    return next(split for split in candidates if split.gain >= best - tie)


def largest_ratio(candidates: list[Split], tie: float) -> Split:
    """The choice of C4.5: the best gain ratio among the gains that are at least average."""
    average = sum(split.gain for split in candidates) / len(candidates)
    ratios = {split: split.ratio for split in candidates if split.gain >= average - tie}
    best = max(ratios.values())
    return next(split for split, ratio in ratios.items() if ratio >= best - tie)
