"""The best split on each column, for all the nodes of a batch at once.

`stats[:, row]` is the row's weight in its class's place, or its weight times (1, y, y²). Summing
over some rows gives the totals that a criterion needs. NaN marks a gap.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import log2
from typing import NamedTuple

import numpy as np

from helpers.base import blocks
from helpers.checks import Array
from helpers.trees.criteria import VARIANCE, Criterion
from helpers.trees.samples import Batch
from helpers.trees.splits import Split

TRY_ALL_SUBSETS = 10  # with three or more classes, up to this many values
CUTS_AT_ONCE = 2**13  # scored together, so that the working arrays stay in the cache

Found = Iterator[tuple[int, Split]]  # a node's place in the batch, and a split of it


@dataclass
class Scorer:
    """Scores candidate splits. They come node after node, and `owners` gives each one's node."""

    criterion: Criterion
    min_leaf: float
    weights: Array  # of each whole node, gaps included
    ties: Array  # for each node, gains closer than this are equal

    def gains(self, branches: Array, known: Array, owners: Array) -> Array:
        """ρ × the gain on the known rows, or -∞ unless two branches are large enough."""
        rho = (self.criterion.size(known) / self.weights).take(owners, axis=-1)
        before = self.criterion.impurity(known).take(owners, axis=-1)
        gains = rho * (before - self.criterion.after(branches))
        large = self.criterion.size(branches) > np.maximum(rho * self.min_leaf - 1e-9, 1e-12)
        return np.where(large.sum(axis=0) >= 2, np.maximum(gains, 0), -np.inf)

    def first_best(self, gains: Array, owners: Array) -> Array:
        """Where along the last axis each node has its first best gain."""
        starts, end = owners.searchsorted(np.arange(len(self.ties))), len(owners)
        bar = np.maximum.reduceat(gains, starts, axis=-1) - self.ties
        places = np.where(gains >= bar.take(owners, axis=-1), np.arange(end), end)
        return np.minimum.reduceat(places, starts, axis=-1)

    def only(self, nodes: Array) -> "Scorer":
        return replace(self, weights=self.weights[nodes], ties=self.ties[nodes])


class Cuts(NamedTuple):
    """Each node's values in order, in some columns of numbers, with a possible cut after each."""

    values: Array  # (column, cut)
    left: Array  # (stat, column, cut): the totals up to the cut
    known: Array  # (stat, column, node): the totals of all the rows without a gap
    owners: Array  # each cut's node

    @classmethod
    def scan(cls, values: Array, stats: Array, batch: Batch) -> "Cuts":
        """Sort each node's part of values[column], and keep running totals of its stats."""
        spans = list(zip(batch.starts.tolist(), batch.ends.tolist(), strict=True))
        order = np.hstack([values[:, a:b].argsort(axis=1) for a, b in spans])  # gaps sort last
        order += batch.spread(batch.starts)
        values = values.take(order + np.arange(0, values.size, len(batch.rows))[:, None])
        left = stats.take(order, axis=1)
        if (gaps := np.isnan(values)).any():
            left *= ~gaps
        for a, b in spans:  # afresh in each node, so that none inherits another's rounding
            np.add.accumulate(left[..., a:b], axis=2, out=left[..., a:b])
        return cls(values, left, left.take(batch.ends - 1, axis=2), batch.owners)

    def gains(self, scorer: Scorer) -> Array:
        """gains[column, cut], or -∞ for a cut that cannot be made."""
        gains, known = np.empty(self.values.shape), self.known.transpose(1, 2, 0)
        for block in blocks(len(self.owners), CUTS_AT_ONCE // len(gains)):
            left, owners = self.left[..., block], self.owners[block]
            owners = owners[:1] if owners[0] == owners[-1] else owners  # one node's will broadcast
            sides = np.array([left, self.known.take(owners, axis=2) - left])
            gains[:, block] = scorer.gains(sides.transpose(0, 2, 3, 1), known, owners)
        gains[:, :-1][self.values[:, :-1] == self.values[:, 1:]] = -np.inf
        return gains


def threshold_splits(
    columns: list[int], values: Array, stats: Array, batch: Batch, scorer: Scorer
) -> Found:
    """The best cut x ≤ t, for each node and column of numbers that has one."""
    scan = Cuts.scan(values, stats, batch)
    gains, ordered = scan.gains(scorer), scan.values
    choices = np.add.reduceat(gains >= 0, batch.starts, axis=1)
    js, nodes = choices.nonzero()
    cuts = scorer.first_best(gains, batch.owners)[js, nodes]
    left = scan.left[:, js, cuts]
    branches = np.array([left, scan.known[:, js, nodes] - left]).transpose(2, 0, 1)
    splits = map(
        Split,
        [columns[j] for j in js.tolist()],
        gains[js, cuts].tolist(),
        branches,
        scorer.criterion.size(branches),
        map(log2, choices[js, nodes].tolist()),
        zip(ordered[js, cuts].tolist(), ordered[js, cuts + 1].tolist(), strict=True),
    )
    return zip(nodes.tolist(), splits, strict=True)


def totals_by_value(batch: Batch, codes: Array, n_values: int, stats: Array) -> Array:
    """tables[node, value] = the sum of the stats of the node's rows with that value."""
    codes = np.fmin(codes, n_values).astype(np.intp)  # gaps go to a last place, which is dropped
    tables = np.array([batch.totals(codes, n_values + 1, stat)[:, :-1] for stat in stats])
    return tables.transpose(1, 2, 0)


def multiway_splits(column: int, tables: Array, scorer: Scorer) -> Found:
    """One branch for each value."""
    gains = scorer.gains(tables.swapaxes(0, 1), tables.sum(axis=1), np.arange(len(tables)))
    sizes, branch_of = scorer.criterion.size(tables), np.arange(tables.shape[1])
    for node, gain in enumerate(gains.tolist()):
        if gain >= 0:
            yield node, Split(column, gain, tables[node], sizes[node], branch_of=branch_of)


def value_orders(table: Array, sizes: Array, regression: bool) -> Array:
    """Orders of the values whose first parts are the subsets worth trying: by the mean of y, or by
    one class's share. That is exact for regression and two classes, and a heuristic for more.
    """
    keys = table[..., [1]] if regression or table.shape[-1] == 2 else table
    return np.argsort(keys.mT / sizes[..., None, :], axis=-1, kind="stable")


def subset_splits(column: int, tables: Array, scorer: Scorer) -> Found:
    """Two branches, each with some of the values."""
    present = scorer.criterion.size(tables) > 0
    counts = present.sum(axis=1)
    for m in set(counts.tolist()) - {0, 1}:  # nodes with equally many values fit in one array
        (nodes,) = (counts == m).nonzero()
        each, values = np.arange(len(nodes))[:, None], present[nodes].nonzero()[1].reshape(-1, m)
        seen = tables[nodes[:, None], values]
        gains, chosen = best_subsets(seen, scorer.only(nodes))
        goes_right = chosen != chosen[:, :1]  # the first value goes left
        branch_of = np.full((len(nodes), tables.shape[1]), -1)
        branch_of[each, values] = goes_right
        branches = np.stack([~goes_right, goes_right], axis=1) @ seen
        sizes = scorer.criterion.size(branches)
        for i, (node, gain) in enumerate(zip(nodes.tolist(), gains.tolist(), strict=True)):
            if gain >= 0:
                yield node, Split(column, gain, branches[i], sizes[i], m - 1, None, branch_of[i])


def best_subsets(seen: Array, scorer: Scorer) -> tuple[Array, Array]:
    """From seen[node, value], each node's best gain, and which values are in that subset."""
    (n, m, width), each = seen.shape, np.arange(len(seen))
    regression, known = scorer.criterion is VARIANCE, seen.sum(axis=1, keepdims=True)
    if exhaustive := not regression and width > 2 and m <= TRY_ALL_SUBSETS:
        subsets = np.arange(1, 2 ** (m - 1))[:, None] >> np.arange(m)[::-1] & 1  # binary digits
        lefts = subsets @ seen
    else:
        orders = value_orders(seen, scorer.criterion.size(seen), regression)
        lefts = seen[each[:, None, None], orders].cumsum(axis=2).reshape(n, -1, width)
    rights = known - lefts if regression else np.maximum(known - lefts, 0)  # against rounding
    owners = each.repeat(tries := lefts.shape[1])
    gains = scorer.gains(np.array([lefts, rights]).reshape(2, -1, width), known[:, 0], owners)
    best = scorer.first_best(gains, owners)
    own = best % tries  # counted from the node's first candidate
    if exhaustive:
        return gains[best], subsets[own]
    return gains[best], orders[each, own // m].argsort(axis=1) <= own[:, None] % m
