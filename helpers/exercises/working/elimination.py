"""Linear equations in exact fractions, solved as by hand."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np

from helpers.core.checks import Array


class Solution(NamedTuple):
    x: Array  # with 0 for any unknown that the equations leave free
    determinant: Fraction


def solve(A: Array, B: Array) -> Solution:
    """A solution of Ax = B, where there is one, by Gauss-Jordan elimination."""
    d, determinant = len(A), Fraction(1)
    rows = np.column_stack([A, B]).astype(object) * Fraction(1)
    pivots: list[int] = []
    for j in range(d):
        top = len(pivots)
        i = next((i for i in range(top, d) if rows[i, j]), None)
        if i is None:
            determinant *= 0
            continue
        rows[[top, i]] = rows[[i, top]]
        determinant *= rows[top, j] * (1 if i == top else -1)
        pivot_row = rows[top] / rows[top, j]
        rows -= np.outer(rows[:, j], pivot_row)
        rows[top] = pivot_row
        pivots.append(j)
    x = rows[:, d:] * 0
    x[pivots] = rows[: len(pivots), d:]
    return Solution(x.reshape(np.shape(B)), determinant)


def invert(A: Array) -> Solution:
    return solve(A, identity(len(A)))


def identity(d: int) -> Array:
    return np.eye(d, dtype=int).astype(object)
