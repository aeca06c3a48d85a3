"""How time and memory grow with the data, and what the ways in cost: frames, text, the import."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import helpers as h
from benchmarks.estimators import PAIRS, classes, counts
from benchmarks.timing import heading, race, row


def job(model, X, y):
    return lambda: model.fit(X, y).predict(X)


def peak_megabytes(action):
    tracemalloc.start()
    action()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def tenfold():
    heading("10,000 → 100,000 rows × 3", "Time ×", "Memory ×", "Peak MB")
    others = [(h.C45(6), classes), (h.PoissonNB(), counts), (h.MaxEnt(1), counts)]
    for model, make in [*((ours, make) for ours, _, make in PAIRS), *others]:
        small, large = (job(model, *make(np.random.default_rng(1), n, 3)) for n in (10**4, 10**5))
        (before, after), peak = race(small, large, rounds=3), peak_megabytes(large)
        row(f"`{model}`", after / before, peak / peak_megabytes(small), peak)


def many_queries():
    heading("kNN, 100,000 rows and 100,000 queries", "Peak MB")
    for k, d in [(5, 3), (50, 3), (5, 12)]:
        action = job(h.KNNClassifier(k), *classes(np.random.default_rng(1), 100_000, d))
        row(f"k = {k}, {d} columns", peak_megabytes(action))


def ways_in():
    heading(
        "50,000 × 8 categories", "Array of codes, ms", "DataFrame of codes", "DataFrame of text"
    )
    X, y = counts(np.random.default_rng(1), 50_000, 8)
    words = np.array(["none", "few", "some", "many", "most"])
    tables = X, pd.DataFrame(X).astype("category"), pd.DataFrame(words[X])
    for model in (h.CategoricalNB(), h.CARTClassifier(6), h.MaxEnt(1)):
        row(f"`{model}`", *race(*(job(model, table, y) for table in tables), rounds=3))


def importing():
    modules = ["numpy", "helpers", "sklearn.linear_model"]
    heading("A new process", *(f"`import {module}`" for module in modules))
    commands = ([sys.executable, "-c", f"import {module}"] for module in modules)
    row("ms", *race(*(lambda c=command: subprocess.run(c, check=True) for command in commands)))


@threadpool_limits.wrap(limits=1)
def main():
    tenfold()
    many_queries()
    ways_in()
    importing()
