"""Chapter 3: Bayes decisions, and classifiers that estimate what those need."""

from helpers.bayes.decision import TwoGaussians, min_risk_decision
from helpers.bayes.gaussian import LDA, QDA, gaussian_log_density, linear_discriminants, shrink
from helpers.bayes.naive import (
    CategoricalFactor,
    CategoricalNB,
    GaussianFactor,
    GaussianNB,
    NaiveBayes,
    PoissonFactor,
    PoissonNB,
)

__all__ = [
    "LDA",
    "QDA",
    "CategoricalFactor",
    "CategoricalNB",
    "GaussianFactor",
    "GaussianNB",
    "NaiveBayes",
    "PoissonFactor",
    "PoissonNB",
    "TwoGaussians",
    "gaussian_log_density",
    "linear_discriminants",
    "min_risk_decision",
    "shrink",
]
