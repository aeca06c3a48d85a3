"""Chapter 7: logistic regression and maximum entropy."""

from helpers.logistic.losses import BinaryLoss, SoftmaxLoss, sigmoid, softplus
from helpers.logistic.maxent import MaxEnt, MaxEntDual, iterative_scaling, max_entropy
from helpers.logistic.regression import LogisticRegression

__all__ = [
    "BinaryLoss",
    "LogisticRegression",
    "MaxEnt",
    "MaxEntDual",
    "SoftmaxLoss",
    "iterative_scaling",
    "max_entropy",
    "sigmoid",
    "softplus",
]
