"""The books' worked examples, with answers recomputed in fractions or by scipy."""

import json
from pathlib import Path

import numpy as np

VALUES = json.loads((Path(__file__).parent / "cases/textbook.json").read_text("utf-8"))


def assert_example(example, found, rtol=1e-9, atol=1e-12):
    """`found` must hold every value recorded for the example, and nothing else."""
    assert found.keys() == VALUES[example].keys()
    for name, expected in VALUES[example].items():
        _assert_same(found[name], expected, name, rtol, atol)


def _assert_same(found, expected, name, rtol, atol):
    if isinstance(expected, dict):
        assert found.keys() == expected.keys(), name
        for key in expected:
            _assert_same(found[key], expected[key], f"{name}/{key}", rtol, atol)
    elif isinstance(expected, list):
        for one, other in zip(found, expected, strict=True):
            _assert_same(one, other, name, rtol, atol)
    elif isinstance(expected, int | float):
        np.testing.assert_allclose(found, expected, rtol, atol, err_msg=name)
    else:
        assert found == expected, name
