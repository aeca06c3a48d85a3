"""Exercises for chapter 6."""

from typing import Any

import numpy as np

import helpers as h
from helpers import trees
from helpers.core.checks import Array
from helpers.exercises.marking import Calculation, Function
from helpers.trees import ENTROPY, GINI, entropy

_TABLES = [
    [[1, 0], [0, 1]],
    [[1, 1], [2, 0]],
    [[1, 0], [1, 2]],
    [[2, 1], [0, 3], [1, 1]],
    [[4, 0, 1], [1, 2, 6]],
]


def by_hand() -> Calculation:
    counts = np.array([[2, 0], [2, 4]])
    gain, drop = ENTROPY.gain(counts), GINI.gain(counts)
    ratio = gain / entropy(counts.sum(axis=1))
    plain = 1 - entropy(counts).mean()
    return Calculation(
        {"the gain": gain, "the gain ratio": ratio, "the drop in Gini impurity": drop},
        r"The parent has entropy 1. The branches have 0 and 0.918, with weights $1/4$ and $3/4$, so "
        r"the gain is $1 - 0.689 = 0.311$. The sizes 2 and 6 have entropy 0.811, so the ratio is "
        r"0.384. Gini falls from $1/2$ to $\frac34\cdot\frac49 = \frac13$, a drop of $1/6$.",
        [
            "Weight each branch by its share of the rows.",
            "The intrinsic value is the entropy of (2, 6).",
        ],
        {
            "The ratio divides by the entropy of the branch sizes, not of the labels.": [
                gain,
                gain,
                ...,
            ],
            "Use logarithms to base 2.": [gain * np.log(2), ..., ...],
            "The last is the impurity that remains. Give the drop.": [..., ..., 1 / 3],
            "Weight the branches by their sizes.": [plain, ..., ...],
        },
        aliases={"the gain": ["information gain", "IG"], "the gain ratio": ["GR"]},
    )


def write() -> Function:
    def bits(counts: Array) -> Any:
        p = counts[counts > 0] / counts.sum()
        return -np.sum(p * np.log2(p))

    return Function(
        bits,
        entropy,
        [(np.array(counts),) for counts in ([1, 1], [1, 3], [2, 0], [1, 1, 2], [5, 0, 2, 9])],
        "Leave out the classes with no rows, since $0\\log0$ counts as 0.",
        ["Turn the counts into shares first.", "Keep only `counts[counts > 0]`."],
        {
            "Use logarithms to base 2.": lambda counts: entropy(counts) * np.log(2),
            "The minus sign is missing.": lambda counts: -entropy(counts),
            "A class with no rows gives $0\\cdot\\log0$. Leave it out.": (
                lambda counts: entropy(counts) if counts.all() else np.nan
            ),
        },
    )


def experiment() -> Calculation:
    birds = h.datasets.load("penguins")
    X = birds.drop(columns=["species", "year"])
    numbers = X.select_dtypes("number")

    def leaves(table: Any) -> list[int]:
        full = h.CARTClassifier().fit(table, birds.species)
        return [full.n_leaves_, full.prune_mdl().n_leaves_]

    full, pruned = leaves(X)
    return Calculation(
        {"the leaves before": full, "the leaves after": pruned},
        f"`CARTClassifier().fit(birds, penguins.species)` has {full} leaves, and `prune_mdl()` keeps "
        f"{pruned}. The others each set right a bird or two, which saves fewer bits than they cost.",
        ["A fitted tree has `n_leaves_`.", "`prune_mdl()` returns a new tree."],
        {
            "`prune_mdl()` returns a pruned copy, and leaves the model as it was.": [full, full],
            "Keep the text columns too: a tree takes them as they are.": leaves(numbers),
        },
    )


def find_the_error() -> Function:
    def ratio(counts: Array) -> Any:
        return trees.ENTROPY.gain(counts) / trees.entropy(counts.sum(axis=1))

    return Function(
        ratio,
        ratio,
        [(np.array(counts),) for counts in _TABLES],
        "Summing along `axis=1` gives the branch sizes. Along `axis=0` it gave the class totals.",
        [
            "What does `counts.sum(axis=0)` count?",
            "The intrinsic value knows nothing of the labels.",
        ],
        {"That is the plain gain. Divide it by the intrinsic value.": ENTROPY.gain},
        given=lambda counts: ENTROPY.gain(counts) / entropy(counts.sum(axis=0)),
    )
