"""How long `explain` takes on a table of a book's size, and on the largest that it accepts."""

from functools import partial

import numpy as np
import pandas as pd

import helpers as h
from benchmarks.timing import heading, race, row

MODELS = [h.Perceptron(), h.KNNClassifier(), h.NaiveBayes(), h.QDA(0.1), h.LinearRegression()]
MODELS += [h.C45(), h.LogisticRegression(1)]


def job(model, rows, columns):
    """Random classes, so that the perceptron never stops and the tree is as large as can be."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(0, 100, (rows, columns)) / 10).add_prefix("c")
    text = table.assign(y=rng.integers(0, 2, rows)).to_csv(index=False)
    return partial(h.explain, model, text, query=[1] * columns)


def main():
    heading("`explain`, ms", "15 × 3", "100 × 14")
    for model in MODELS:
        row(f"`{model}`", *race(job(model, 15, 3), job(model, 100, 14), rounds=3))
