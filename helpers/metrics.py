"""How close predictions are to the truth. The truth always comes first."""

from typing import Any

import numpy as np

from helpers.checks import Array, as_labels, as_vector


def _label_pair(y: Any, predicted: Any) -> tuple[Array, Array]:
    predicted = as_labels(predicted, "predicted")
    y = as_labels(y, rows=len(predicted))
    if (y.dtype.kind == "U") != (predicted.dtype.kind == "U"):
        raise ValueError("One of y and predicted is text, the other numbers. Spell both alike.")
    return y, predicted


def _number_pair(y: Any, predicted: Any) -> tuple[Array, Array]:
    predicted = as_vector(predicted, "predicted")
    return as_vector(y, rows=len(predicted)), predicted


def error_rate(y: Any, predicted: Any) -> float:
    """The share of labels that are predicted wrongly."""
    y, predicted = _label_pair(y, predicted)
    return float(np.mean(y != predicted))


def accuracy(y: Any, predicted: Any) -> float:
    """The share of labels that are predicted rightly."""
    y, predicted = _label_pair(y, predicted)
    return float(np.mean(y == predicted))


def confusion_matrix(y: Any, predicted: Any) -> Array:
    """counts[true class, predicted class], over the sorted labels that occur in either."""
    classes, codes = np.unique(np.concatenate(_label_pair(y, predicted)), return_inverse=True)
    counts = np.zeros((len(classes), len(classes)), dtype=int)
    np.add.at(counts, tuple(np.split(codes, 2)), 1)
    return counts


def rms_error(y: Any, predicted: Any) -> float:
    """The root of the mean squared residual, in the units of y."""
    y, predicted = _number_pair(y, predicted)
    return float(np.sqrt(np.mean((y - predicted) ** 2)))


def r_squared(y: Any, predicted: Any) -> float:
    """1 - (squared error) / (squared error of always predicting the mean)."""
    y, predicted = _number_pair(y, predicted)
    if np.ptp(y) == 0:
        raise ValueError("y is constant, so R² is undefined. Use rms_error.")
    return float(1 - np.mean((y - predicted) ** 2) / y.var())
