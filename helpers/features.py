"""Turning raw columns into the numbers that a model needs."""

from typing import Any

import numpy as np

from helpers.checks import Array, as_labels, as_matrix, column_names


def standardize(X: Any, like: Any = None) -> Array:
    """(x - mean) / sd in each column, with the mean and sd of `like` (by default, of X itself).

    Pass the training rows as `like` when X holds test rows. A constant column is only centred.
    """
    like = X if like is None else like
    names, like_names = column_names(X), column_names(like)
    X, like = as_matrix(X), as_matrix(like, "like")
    if X.shape[1] != like.shape[1] or (names and like_names and names != like_names):
        raise ValueError("X and like must have the same columns, in the same order.")
    spread = np.where(np.ptp(like, axis=0) > 0, like.std(axis=0), 1.0)
    return (X - like.mean(axis=0)) / spread


def one_hot(values: Any, categories: Any = None) -> Array:
    """One 0/1 column for each category (by default the sorted distinct values)."""
    values = as_labels(values, "values")
    categories = np.unique(values) if categories is None else as_labels(categories, "categories")
    matches = values[:, None] == categories
    if not matches.any(axis=1).all():
        stray = values[~matches.any(axis=1)][0]
        raise ValueError(f"{stray.item()!r} is not among categories {categories.tolist()}. Add it.")
    return matches.astype(float)
