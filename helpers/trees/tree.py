"""A grown tree. Its nodes sit in a list and refer to each other by number, so depth is no limit."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from helpers.checks import Array
from helpers.trees.splits import Split


@dataclass(eq=False)
class Node:
    value: Array  # the share of each class, or the mean of y
    weight: float  # of the training rows that reach it
    impurity: float
    depth: int
    parent: int | None
    split: Split | None = None
    children: range = range(0)


class Tree:
    """Node 0 is the root. Pruning keeps the numbers of the nodes that remain."""

    def __init__(self, nodes: list[Node]) -> None:
        self.nodes = nodes

    def walk(self, top: int = 0) -> Iterator[int]:
        """The nodes from `top` down, each before its children."""
        waiting = [top]
        while waiting:
            yield (number := waiting.pop())
            waiting += reversed(self.nodes[number].children)

    def leaves(self, top: int = 0) -> list[int]:
        return [number for number in self.walk(top) if not self.nodes[number].children]

    def collapse(self, numbers: Iterable[int]) -> "Tree":
        """A copy in which these nodes are leaves."""
        nodes = list(self.nodes)
        for number in numbers:
            nodes[number] = replace(nodes[number], split=None, children=range(0))
        return Tree(nodes)

    def route(self, X: Array) -> Iterator[tuple[int, Array, Array]]:
        """Each node that rows of X reach, with those rows and their weights there."""
        waiting = [(0, np.arange(len(X)), np.ones(len(X)))]
        while waiting:
            number, rows, weights = waiting.pop()
            yield number, rows, weights
            node = self.nodes[number]
            if node.split:
                parts = node.split.send(X[:, node.split.column][rows], weights)
                for child, (places, part_weights) in zip(node.children, parts, strict=True):
                    if len(places):
                        waiting.append((child, rows[places], part_weights))

    def predict(self, X: Array) -> Array:
        """For each row, the weighted average of the values of the leaves that it reaches."""
        reached = [visit for visit in self.route(X) if not self.nodes[visit[0]].children]
        numbers, rows, weights = zip(*reached, strict=True)
        values = np.array([self.nodes[number].value for number in numbers])
        parts = np.repeat(values.T, [len(some) for some in rows], axis=1) * np.concatenate(weights)
        every_row = np.concatenate(rows)
        return np.array([np.bincount(every_row, part, len(X)) for part in parts]).T
