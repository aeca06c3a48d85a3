"""The one engine that grows ID3, C4.5 and CART trees."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from helpers.base import first_largest
from helpers.checks import Array
from helpers.trees import splits
from helpers.trees.criteria import VARIANCE, Criterion, chi_squared
from helpers.trees.splits import Scorer, Split
from helpers.trees.tree import Node, Tree

VALUES_AT_ONCE = 2**15  # columns × rows scanned together, so that they stay in the cache


class Method(NamedTuple):
    """All that differs between the algorithms."""

    criterion: Criterion
    multiway: bool
    choose: Callable[[list[Split], float], Split]


@dataclass
class Limits:
    """Pre-pruning. The defaults stop nothing."""

    max_depth: int | None = None
    min_split: float = 0
    min_leaf: float = 1
    min_gain: float = 0
    min_importance: float = 0
    purity: float = 1
    significance: float = 1

    def stop_before(self, node: Node) -> str | None:
        if self.max_depth is not None and node.depth >= self.max_depth:
            return "max_depth"
        if node.weight < self.min_split - 1e-9:
            return "min_split"
        if self.purity < 1 and node.value.max() >= self.purity:
            return "purity"
        return None

    def stop_after(self, split: Split, share_of_rows: float) -> str | None:
        if split.gain < self.min_gain:
            return "min_gain"
        if share_of_rows * split.gain < self.min_importance:
            return "min_importance"
        if self.significance < 1 and chi_squared(split.branches)[1] > self.significance:
            return "significance"
        return None


class Sample(NamedTuple):
    """Some rows of a table, with their weights."""

    X: Array
    y: Array
    rows: Array
    weights: Array

    @classmethod
    def whole(cls, X: Array, y: Array) -> "Sample":
        return cls(X, y, np.arange(len(X)), np.ones(len(X)))

    def divide(self, split: Split) -> list["Sample"]:
        parts = split.send(self.X[:, split.column][self.rows], self.weights)
        return [Sample(self.X, self.y, self.rows[places], weights) for places, weights in parts]

    def loss(self, node: Node) -> float:
        """The weight of the rows that this node would get wrong as a leaf, or their squared error."""
        y = self.y[self.rows]
        if y.dtype.kind == "f":
            return self.weights @ (y - node.value[0]) ** 2
        return self.weights @ (y != first_largest(node.value[None])[0])


class Step(NamedTuple):
    """What became of one node. `outcome` is "split", or the reason for stopping."""

    number: int
    rows: Array
    outcome: str
    split: Split | None = None  # the best one, made or not
    losses: tuple[float, float] | None = None  # on the validation rows, without and with it


@dataclass
class Grower:
    method: Method
    limits: Limits
    n_values: list[int | None]  # for each column, the number of categories; None for numbers
    n_classes: int

    def grow(self, tree: Tree, train: Sample, validation: Sample | None = None) -> Iterator[Step]:
        """Fill an empty tree, depth first."""
        tree.nodes.append(self.node(train, None, None))
        waiting = [(0, train, validation)]
        while waiting:
            number, sample, held_out = waiting.pop()
            node = tree.nodes[number]
            outcome, split = self.decide(node, sample)
            losses = None
            if split and outcome == "split":
                parts = sample.divide(split)
                children = [self.node(part, node, number) for part in parts]
                held_parts = held_out.divide(split) if held_out else []
                if held_out:
                    losses = held_out.loss(node), sum(map(Sample.loss, held_parts, children))
                if losses and losses[1] >= losses[0] * (1 - 1e-12):
                    outcome = "validation"
                else:
                    first = len(tree.nodes)
                    node.split, node.children = split, range(first, first + len(children))
                    tree.nodes += children
                    waiting += reversed(list(zip_longest(node.children, parts, held_parts)))
            yield Step(number, sample.rows, outcome, split, losses)

    def decide(self, node: Node, sample: Sample) -> tuple[str, Split | None]:
        """Whether to split this node, and how."""
        if node.weight == 0:
            return "empty", None
        if node.impurity == 0 or self.is_nearly_pure(node):
            return "pure", None
        if reason := self.limits.stop_before(node):
            return reason, None
        candidates = self.candidates(node, sample)
        if not candidates:
            return "nothing to split on", None
        split = self.method.choose(candidates, 1e-12 * node.impurity)
        return self.limits.stop_after(split, node.weight / len(sample.X)) or "split", split

    def is_nearly_pure(self, node: Node) -> bool:
        """Rows with gaps leave fractions of themselves everywhere. Less than one row is no matter."""
        return self.n_classes > 0 and node.weight * (1 - node.value.max()) < 1 - 1e-6

    def node(self, sample: Sample, parent: Node | None, parent_number: int | None) -> Node:
        """A leaf for these rows. With no rows, it takes its parent's answer."""
        y, weights, depth = sample.y[sample.rows], sample.weights, parent.depth + 1 if parent else 0
        if parent and len(y) == 0:
            return Node(parent.value, 0.0, 0.0, depth, parent_number)
        weight = weights.sum()
        if self.method.criterion is VARIANCE:
            mean = y[0] + weights @ (y - y[0]) / weight  # exactly y[0] if all are equal
            return Node(
                np.array([mean]), weight, weights @ (y - mean) ** 2 / weight, depth, parent_number
            )
        counts = np.bincount(y, weights, self.n_classes)
        impurity = self.method.criterion.impurity(counts) if np.count_nonzero(counts) > 1 else 0.0
        return Node(counts / weight, weight, impurity, depth, parent_number)

    def prepare(self, node: Node, sample: Sample) -> tuple[Array, Scorer]:
        """The rows' stats (see `splits`), and a scorer for this node."""
        y = sample.y[sample.rows]
        if self.method.criterion is VARIANCE:
            y = y - node.value[0]  # centred, or the mean of y² would swamp the variance
            stats = np.array([np.ones(len(y)), y, y * y])
        else:
            stats = y == np.arange(self.n_classes)[:, None]
        scorer = Scorer(
            self.method.criterion, node.weight, self.limits.min_leaf, 1e-12 * node.impurity
        )
        return (stats * sample.weights).T, scorer

    def candidates(self, node: Node, sample: Sample) -> list[Split]:
        """The best split on each column that has one, in column order."""
        if len(sample.rows) < 2:
            return []
        (stats, scorer), found = self.prepare(node, sample), []
        values = sample.X.T.take(sample.rows, axis=1)
        numeric = [j for j, n_values in enumerate(self.n_values) if n_values is None]
        group = max(1, VALUES_AT_ONCE // len(sample.rows))
        for columns in (numeric[i : i + group] for i in range(0, len(numeric), group)):
            found += splits.threshold_splits(columns, values[columns], stats, scorer)
        for j, n_values in enumerate(self.n_values):
            if n_values:
                table = splits.totals_by_value(values[j], n_values, stats)
                if self.method.multiway:
                    found += splits.multiway_split(j, table, scorer)
                else:
                    found += splits.subset_split(
                        j, table, scorer, self.method.criterion is VARIANCE
                    )
        return sorted(found, key=lambda split: split.column)
