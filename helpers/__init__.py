"""The code behind the statistical learning notebooks. Importing it loads only numpy."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from helpers import datasets
from helpers.bayes import (
    LDA,
    QDA,
    CategoricalNB,
    GaussianNB,
    NaiveBayes,
    PoissonNB,
    min_risk_decision,
)
from helpers.core.base import ConvergenceWarning, NotFittedError
from helpers.core.evaluation import cross_validate, k_folds, train_test_split
from helpers.core.features import one_hot, standardize
from helpers.core.metrics import (
    accuracy,
    auc,
    confusion_matrix,
    error_rate,
    precision_recall_f1,
    r_squared,
    rms_error,
    roc_curve,
)
from helpers.estimation import bernoulli_map, gaussian_mle
from helpers.logistic import LogisticRegression, MaxEnt
from helpers.neighbors import KDTree, KNNClassifier
from helpers.perceptron import DualPerceptron, Perceptron
from helpers.regression import LinearRegression, PolynomialRegression
from helpers.trees import C45, ID3, CARTClassifier, CARTRegressor

if TYPE_CHECKING:
    from helpers.display import explore, log_range, picture, show, steps
    from helpers.exercises.working import explain
    from helpers.workbench.tables import read_table

__all__ = [
    "C45",
    "ID3",
    "LDA",
    "QDA",
    "CARTClassifier",
    "CARTRegressor",
    "CategoricalNB",
    "ConvergenceWarning",
    "DualPerceptron",
    "GaussianNB",
    "KDTree",
    "KNNClassifier",
    "LinearRegression",
    "LogisticRegression",
    "MaxEnt",
    "NaiveBayes",
    "NotFittedError",
    "Perceptron",
    "PoissonNB",
    "PolynomialRegression",
    "accuracy",
    "auc",
    "bernoulli_map",
    "confusion_matrix",
    "cross_validate",
    "datasets",
    "error_rate",
    "explain",
    "explore",
    "gaussian_mle",
    "k_folds",
    "log_range",
    "min_risk_decision",
    "one_hot",
    "picture",
    "precision_recall_f1",
    "r_squared",
    "read_table",
    "rms_error",
    "roc_curve",
    "show",
    "standardize",
    "steps",
    "train_test_split",
]


def __getattr__(name: str) -> Any:
    """These names are slow to load, so they wait until they are asked for."""
    if name not in __all__:
        raise AttributeError(f"module 'helpers' has no attribute {name!r}")
    home = {"read_table": "workbench.tables", "explain": "exercises.working"}.get(name, "display")
    return getattr(import_module(f"helpers.{home}"), name)
