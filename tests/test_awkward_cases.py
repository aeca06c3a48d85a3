"""Small ordinary inputs on which similar software fails. Each case says why."""

import json
from pathlib import Path

import numpy as np
import pytest

import helpers

CASES = json.loads((Path(__file__).parent / "cases/awkward.json").read_text("utf-8"))
ERRORS = {"k_over_n": "k = 5 is more than the 4 rows", "non_finite": "column 1, row 1, is missing"}
WARNINGS = {
    "not_converged": "not linearly separable",
    "separable_no_mle": "separable, so no maximum",
}
FUNCTIONS = {
    "KDTree": lambda X, y, query, k: helpers.KDTree(X).query(query, k)[1],
    "min_risk_decision": lambda X, y, query, loss: helpers.min_risk_decision(query, loss),
    "gaussian_mle": lambda X, y, query: helpers.gaussian_mle(X),
    "bernoulli_map": lambda X, y, query, a, b: [helpers.bernoulli_map(y, a, b)],
}


def answer(case):
    X, query = (
        case[key] and np.tile(np.array(case[key], case["dtype"]), case.get("tile_columns", 1))
        for key in ("X", "query")
    )
    y = case["y"]
    if "alternating_rows" in case:
        X = np.arange(case["alternating_rows"])[:, None]
        y = X[:, 0] % 2
    if case["model"] in FUNCTIONS:
        return FUNCTIONS[case["model"]](X, y, query, **case["params"])
    model = getattr(helpers, case["model"])(**case["params"]).fit(X, y)
    if "probability_of_class" in case:
        return model.predict_proba(query)[:, case["probability_of_class"]]
    return model.predict(query)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    expected = case["expected"]
    if expected.get("error") in WARNINGS:
        with pytest.warns(helpers.ConvergenceWarning, match=WARNINGS[expected["error"]]):
            answer(case)
    elif "error" in expected:
        with pytest.raises(ValueError, match=ERRORS[expected["error"]]):
            answer(case)
    elif "abs_tol" in expected:
        np.testing.assert_allclose(answer(case), expected["value"], 0, expected["abs_tol"])
    else:
        np.testing.assert_array_equal(answer(case), expected["value"])
