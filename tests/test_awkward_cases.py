"""Small ordinary inputs on which similar software fails. Each case says why."""

import json
from pathlib import Path

import numpy as np
import pytest

import helpers

CASES = json.loads((Path(__file__).parent / "cases/awkward.json").read_text("utf-8"))
ERRORS = {"k_over_n": "k = 5 is more than the 4 rows", "non_finite": "column 1, row 1, is missing"}


def answer(case):
    X, query = (np.array(case[key], dtype=case["dtype"]) for key in ("X", "query"))
    if case["model"] == "KDTree":
        return helpers.KDTree(X).query(query, **case["params"])[1]
    return getattr(helpers, case["model"])(**case["params"]).fit(X, case["y"]).predict(query)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case):
    expected = case["expected"]
    if "error" in expected:
        with pytest.raises(ValueError, match=ERRORS[expected["error"]]):
            answer(case)
    else:
        np.testing.assert_allclose(answer(case), expected["value"], 0, expected.get("abs_tol", 0))
