"""Iterative minimisers. Each yields its starting point and then every iterate."""

import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from helpers.base import ConvergenceWarning
from helpers.checks import LARGEST, Array, as_vector, check_integer, check_positive


def gradient_descent(
    gradient: Callable[[Array], Array], start: Any, eta: float, steps: int
) -> Iterator[Array]:
    """w ← w - η ∇E(w), `steps` times."""
    w, eta = as_vector(start, "start"), check_positive("eta", eta)
    yield w
    for _ in range(check_integer("steps", steps, 0)):
        w = w - eta * gradient(w)
        if not np.abs(w).max() < LARGEST:
            message = f"Gradient descent diverged. Make eta smaller than {eta:g}."
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
            return
        yield w


def conjugate_gradient(A: Array, c: Array, start: Any, steps: int) -> Iterator[Array]:
    """Minimise ½ wᵀAw - cᵀw for a symmetric positive definite A, in at most `steps` steps."""
    w = as_vector(start, "start")
    direction = residual = c - A @ w
    negligible = 1e-14 * (np.linalg.norm(c) + np.linalg.norm(residual))
    yield w
    for _ in range(check_integer("steps", steps, 0)):
        if np.linalg.norm(residual) <= negligible:
            return
        pushed = A @ direction
        if direction @ pushed <= 0:
            raise ValueError("A is not positive definite. Add a ridge penalty to its diagonal.")
        alpha = (residual @ residual) / (direction @ pushed)
        w = w + alpha * direction
        previous, residual = residual, residual - alpha * pushed
        beta = (residual @ residual) / (previous @ previous)
        direction = residual + beta * direction
        yield w
