"""Cutting a grown tree back."""

from collections.abc import Callable, Iterator
from math import lgamma, log
from typing import NamedTuple

import numpy as np

from helpers.trees.tree import Node, Tree


class Verdict(NamedTuple):
    number: int
    as_leaf: float
    as_subtree: float  # with everything below it already pruned
    pruned: bool


def prune_upward(
    tree: Tree,
    leaf_cost: Callable[[int], float],
    split_cost: Callable[[int], float],
    prune_ties: bool = True,
) -> Iterator[Verdict]:
    """Children before parents, make a node a leaf wherever that costs less than its subtree."""
    cost = {}
    for number in reversed(list(tree.walk())):
        cost[number] = as_leaf = leaf_cost(number)
        if children := tree.nodes[number].children:
            as_subtree = split_cost(number) + sum(cost[child] for child in children)
            tied = abs(as_leaf - as_subtree) <= 1e-12 * as_leaf
            yield Verdict(number, as_leaf, as_subtree, prune_ties if tied else as_leaf < as_subtree)
            cost[number] = min(as_leaf, as_subtree)


def leaf_bits(node: Node) -> float:
    """One bit to say "leaf", then log₂ (n + K - 1)! / ((K - 1)! Π n_c!) for its rows' labels."""
    n, K = node.weight, len(node.value)
    return 1 + (lgamma(n + K) - lgamma(K) - sum(lgamma(n * p + 1) for p in node.value)) / log(2)


class Link(NamedTuple):
    """From this α on, the node is a leaf, and the tree has these leaves and this impurity."""

    alpha: float
    number: int | None  # None for the unpruned tree
    leaves: int
    impurity: float


def weakest_links(tree: Tree) -> Iterator[Link]:
    """Collapse, one by one, the node that saves the least impurity for each extra leaf."""
    nodes, order = tree.nodes, list(tree.walk())
    turn = {number: i for i, number in enumerate(order)}  # of equal prices, the first goes first
    as_leaf = [node.weight * node.impurity / nodes[0].weight for node in nodes]
    as_subtree, leaves, price = list(as_leaf), [1] * len(nodes), np.full(len(nodes), np.inf)

    def update(number: int) -> None:
        if children := nodes[number].children:
            as_subtree[number] = sum(as_subtree[child] for child in children)
            leaves[number] = sum(leaves[child] for child in children)
            price[turn[number]] = (as_leaf[number] - as_subtree[number]) / (leaves[number] - 1)

    for number in reversed(order):
        update(number)
    yield (link := Link(0.0, None, leaves[0], as_subtree[0]))
    while leaves[0] > 1:
        weakest = order[price.argmin()]
        alpha = max(link.alpha, float(price[turn[weakest]]))
        price[[turn[number] for number in tree.walk(weakest)]] = np.inf
        as_subtree[weakest], leaves[weakest] = as_leaf[weakest], 1
        above = nodes[weakest].parent
        while above is not None:
            update(above)
            above = nodes[above].parent
        yield (link := Link(alpha, weakest, leaves[0], as_subtree[0]))
