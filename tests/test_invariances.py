"""The table of invariances in docs/conventions.md, as one property test over every estimator."""

import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import helpers as h
from helpers.core.base import Classifier
from tests.test_estimators import ESTIMATORS

COLUMNS = {
    "offset": lambda X: X + 1e9,
    "one scale": lambda X: X * 1e8,
    "scales": lambda X: X * [1e-8, 1e8, 1][: X.shape[1]],
    "constant": lambda X: np.column_stack([X, np.full(len(X), 7)]),
    "repeated": lambda X: np.column_stack([X, X[:, 0]]),
}
ROWS = {"twice": lambda a: np.concatenate([a, a]), "reversed": lambda a: a[::-1]}
EVERYTHING = {*COLUMNS, *ROWS}
SENSITIVE = {
    h.C45: {"repeated"},
    h.GaussianNB: {"repeated"},
    h.NaiveBayes: {"repeated"},
    h.CategoricalNB: {"repeated", "twice"},
    h.PoissonNB: {"offset", "one scale", "repeated"},
    h.KNNClassifier: {"scales", "repeated", "twice", "reversed"},
    h.Perceptron: EVERYTHING,
    h.DualPerceptron: EVERYTHING,
}
REFUSED = {
    (h.PolynomialRegression, "constant"): "takes one",
    (h.PolynomialRegression, "repeated"): "takes one",
    (h.CategoricalNB, "scales"): "holds fractions",
    (h.MaxEnt, "scales"): "holds fractions",
    (h.PoissonNB, "scales"): "not a count",
}


def answers(kind, X, y, queries):
    model = kind(max_epochs=3) if issubclass(kind, h.Perceptron) else kind()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The perceptron did not converge")
        model.fit(X, y)
    return getattr(model, "predict_proba", model.predict)(queries)


@pytest.mark.parametrize("change", sorted(EVERYTHING))
@pytest.mark.parametrize("kind", ESTIMATORS)
@settings(max_examples=3)
@given(seed=st.integers(0, 10**6))
def test_a_change_leaves_the_answer_alone_or_sound_or_is_refused(kind, change, seed):
    rng = np.random.default_rng(seed)
    X = rng.integers(0, 4, (200, 1 if kind is h.PolynomialRegression else 3)).astype(float)
    y = (rng.random(200) < 0.3 + X[:, 0] / 10) * (1 if issubclass(kind, Classifier) else 2.5)
    columns, rows = COLUMNS.get(change, np.array), ROWS.get(change, np.array)
    changed = rows(columns(X)), rows(y), columns(X)
    if (kind, change) in REFUSED:
        with pytest.raises(ValueError, match=REFUSED[kind, change]):
            answers(kind, *changed)
    elif change in SENSITIVE.get(kind, ()):
        found = answers(kind, *changed)
        assert np.all((found >= 0) & (found <= 1))
    else:
        np.testing.assert_allclose(answers(kind, *changed), answers(kind, X, y, X), atol=1e-6)
