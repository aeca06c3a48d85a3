"""The build-it-yourself labs pass any correct implementation, and name the fault in a wrong one."""

import sys
from collections import Counter

import numpy as np
import pytest
from scipy import optimize, spatial, stats
from sklearn.linear_model import LogisticRegression, Perceptron, Ridge
from sklearn.naive_bayes import CategoricalNB
from sklearn.tree import DecisionTreeClassifier

from helpers.exercises.labs import STAGES
from helpers.logistic.plain import sigmoid


def solutions(chapter, old="", new=""):
    """The chapter's solutions as `solution` shows them, with one edit."""
    shown = [stage.solution for number, stage in STAGES.items() if number[0] == str(chapter)]
    code = "\n".join(text.strip("`").removeprefix("python") for text in shown)
    names = {"np": np, "sigmoid": sigmoid}
    assert old in code
    exec(code.replace(old, new), names)
    return names


def mark(number, names):
    stage = STAGES[number]
    return stage.mark(*(names[name] for name in stage.names))


def shuffled_perceptron(X, y, eta, max_epochs):
    model = Perceptron(eta0=eta, max_iter=max_epochs, tol=None, random_state=1).fit(X, y)
    return model.coef_, model.intercept_


def lower_median(points, rows, axis):
    ordered = sorted(rows[::-1], key=lambda row: points[row, axis])
    middle = (len(rows) - 1) // 2
    return tuple(ordered[:middle]), ordered[middle], np.array(ordered[middle + 1 :])


def bucket_search(tree, query, k, distance):
    """SciPy's tree has buckets, no points in its inner nodes, and its own choice of axis."""
    best, waiting = [], [(0, tree.tree)]
    while waiting:
        gap, node = waiting.pop()
        if len(best) == k and gap >= best[-1][0]:
            continue
        if node.split_dim < 0:
            found = zip(distance(tree.data[node.indices], query), node.indices, strict=True)
            best = sorted([*best, *found])[:k]
        else:
            gap = query[node.split_dim] - node.split
            near, far = (node.lesser, node.greater)[:: 1 if gap < 0 else -1]
            waiting += [(abs(gap), far), (0, near)]
    return {row for _, row in best}


def library_tree(seed):
    def grow(X, y, max_depth):
        stop = {"max_depth": max_depth} if max_depth else {"min_samples_split": len(X) + 1}
        return DecisionTreeClassifier(criterion="entropy", random_state=seed, **stop).fit(X, y)

    return grow, lambda tree, x: tree.predict([x])[0]


def library_logistic(X, y, lam):
    model = LogisticRegression(C=1 / lam if lam else np.inf, tol=1e-9).fit(X[:, 1:], y)
    return [*model.intercept_, *model.coef_[0]]


@pytest.mark.parametrize(
    ("number", "attempts"),
    [
        ("1a", [lambda X, w, b: [1 if x @ w + b >= 0 else -1 for x in X]]),
        ("1c", [shuffled_perceptron]),
        (
            "2a",
            [
                lambda points, query, k: spatial.KDTree(points).query(query, range(1, k + 1))[1][
                    ::-1
                ]
            ],
        ),
        ("2b", [lambda labels: Counter(labels[::-1]).most_common(1)[0][0]]),
        ("2c", [lower_median]),
        ("2d", [lambda points: spatial.cKDTree(points, leafsize=8), bucket_search]),
        (
            "3d",
            [lambda X, y, a: CategoricalNB(alpha=a).fit(X, y), lambda m, x: m.predict_proba([x])],
        ),
        ("4b", [lambda X, y, lam: Ridge(lam).fit(X, y), lambda model, X: model.predict(X)]),
        ("5a", [lambda rate, counts: stats.poisson.logpmf(counts, rate).sum()]),
        ("5b", [lambda f, *ends: optimize.minimize_scalar(lambda t: -f(t), bounds=ends).x]),
        ("5b", [lambda f, low, high: max(np.arange(low, high, 5e-4), key=f)]),
        ("6d", library_tree(0)),
        *(pytest.param("6d", library_tree(seed), marks=pytest.mark.sweep) for seed in range(1, 6)),
        ("7d", [library_logistic]),
    ],
)
def test_other_data_structures_and_other_ties_pass(number, attempts):
    assert STAGES[number].mark(*attempts).state == "right"


@pytest.mark.parametrize(
    ("number", "old", "new", "reply"),
    [
        ("1a", "np.where(X @ w + b > 0, 1, -1)", "np.sign(X @ w + b)", "even on the hyperplane"),
        ("1b", "b) <= 0", "b) < 0", "a margin of 0 or less is a mistake"),
        ("1c", "range(max_epochs)", "range(1)", "No order of the examples"),
        ("1c", "range(max_epochs)", "range(max_epochs + 1)", "No order of the examples"),
        ("1c", "b) <= 0", "b) <= 1", "No order of the examples"),
        ("1c", "b) <= 0", "b) < 0", "Nothing moved"),
        ("1d", "G[i] @ (alpha * y)", "G[i] @ alpha", "No order of the examples"),
        ("1c", "label, w, b, eta)\n", "label, w, b, 1)\n", "`eta` times a sum"),
        ("1c", "np.all(y * (X @ w + b)", "np.all(y * (X @ w - b)", "when to stop"),
        ("1c", "np.all(y * (X @ w + b)", "np.all(y * (X @ w)", "when to stop"),
        ("1d", "+ b) > 0):", "- b) > 0):", "when to stop"),
        ("1d", "G @ (alpha * y)", "G @ alpha", "when to stop"),
        ("1d", "y) + b) <= 0", "y) + eta * b) <= 0", "No order of the examples"),
        ("1b", "b) <= 0", "b) <= 0.2", "is not a mistake"),
        ("1d", "b + eta * y[i]", "b + y[i]", "sum of α times y"),
        ("2a", "np.argsort", "np.sort", "row numbers, and no points"),
        ("2a", "axis=1)", "1, axis=1)", "one right answer is"),
        ("2a", "axis=1)", "3, axis=1)", "one right answer is"),
        ("2c", "len(ordered) // 2", "len(ordered) // 3", "differ by one row at most"),
        ("2b", "max(labels, key=list(labels).count)", "labels[0]", "more votes"),
        ("2c", "ordered[middle + 1 :]", "ordered[middle:]", "should appear once"),
        ("2d", "<= best[-1][0]", "<= best[0][0]", "one right answer is"),
        ("2d", "abs(offset) <= best[-1][0]", "True", "a query measures 1000 of 1000"),
        ("2d", "depth % points.shape[1]", "0", "on each axis in turn"),
        ("3b", "counts += alpha", "pass", "Add `alpha`"),
        ("3b", "counts += alpha", "counts += 1", "not always 1"),
        ("3b", "counts.sum(axis=1", "counts.sum(axis=0", "The table should be"),
        ("3c", "scores.max(axis=-1, keepdims=True)", "0", "subtract the largest"),
        ("3c", "scores.max(axis=-1, keepdims=True)", "scores[-1]", "subtract the largest"),
        ("3d", "np.log(priors)", "0 * priors", "The prior is left out"),
        ("3d", "return my_normalise(scores)", "return (p := np.exp(scores)) / sum(p)", "NaN"),
        ("4a", "lam * np.eye(X.shape[1])", "lam", "diagonal only"),
        ("4b", "y_mean - x_mean @ w", "y_mean", "not ȳ"),
        ("4b", "b + X @ w", "b + abs(X) @ w", "predictions should be"),
        ("4c", "range(1, degree", "range(0, degree", "but it has shape (2, 2)"),
        ("5a", "len(counts) * rate", "rate", "Its changes from the rate 1"),
        ("5b", "return (low + high) / 2", "return function(low)", "The peak is at 0.3000"),
        ("5d", "+ log_prior(rate)", "", "The peak is at 0.6667"),
        ("6a", "np.log2", "np.log", "base 2"),
        ("6b", "max(midpoints", "min(midpoints", "Another threshold gains more"),
        ("6b", "values = np.unique(x)", "values = np.array(list(dict.fromkeys(x)))", "gains more"),
        ("6b", "values[1:]) / 2", "values[1:]) // 2", "the midpoint is 1.5"),
        ("6b", "gain(y, x <= t, impurity), 12))", "gain(y, x <= t, np.var), 12))", "gains more"),
        ("6c", "if x.min() < x.max():", "if True:", "It raised an error"),
        ("6c", "gains[split])", "gains[split]) + (0.5,)", "exactly two values"),
        ("6c", "gains[j, t] =", "gains[t, j] =", "the column's number first"),
        ("6c", "impurity), 12)\n", "impurity))\n", "gains more"),
        ("6d", '] <= node["threshold"]', '] < node["threshold"]', "Use `<=`"),
        ("6d", '] <= node["threshold"]', '] > node["threshold"]', "branches are exchanged"),
        ("6d", 'return node["prediction"]', 'node["prediction"]', "returned nothing"),
        ("6d", "max_depth - 1", "max_depth", "too deep"),
        ("6d", "max_depth == 0", "max_depth < 0", "too deep"),
        ("6d", "max_depth == 0", "max_depth <= 1", "one level too early"),
        ("6d", "average(y)}", "y[0]}", "the majority class"),
        ("6d", "counts.argmax()", "counts.argmin()", "the majority class"),
        ("6d", '"threshold": t', '"threshold": X[left, j].max()', "Use the midpoint"),
        (
            "6d",
            "    left = X[:, j] <= t\n",
            "    left = X[:, j] <= t\n    if my_gain(y, left) <= 0: return node\n",
            "gain of zero",
        ),
        (
            "6d",
            "my_question(X, y, impurity)",
            "my_question(X, y, lambda y: 1 - sum((np.bincount(y) / len(y)) ** 2))",
            "by the Gini impurity",
        ),
        ("6d", "my_question(X, y, impurity)", "my_question(X, y[::-1])", "largest gain"),
        ("6d", " or (X == X[0]).all()", "", "It raised an error"),
        ("7a", "w[1:] ** 2", "w**2", "is not penalised"),
        ("7b", "(p - y)", "(y - p)", "The sign is reversed"),
        ("7d", "max_steps=100", "max_steps=1", "The minimum is at"),
    ],
)
def test_a_slip_fails_with_its_cause(number, old, new, reply):
    feedback = mark(number, solutions(number[0], old, new))
    assert feedback.state == "wrong" and reply in feedback.message
    assert len(feedback.message) < 2000


def test_a_loop_that_never_ends_is_stopped(monkeypatch):
    monkeypatch.setattr("helpers.exercises.functions.SECONDS", 0.2)
    feedback = mark(
        "1c",
        solutions(
            1,
            "for _ in range(max_epochs):\n        if np.all(y * (X",
            "while True:\n        if False and np.all(y * (X",
        ),
    )
    assert "Does every loop end?" in feedback.message and sys.gettrace() is None


def test_a_failing_case_can_be_pasted_and_a_wrong_call_is_explained():
    feedback = mark("2c", solutions(2, "ordered[middle + 1 :]", "ordered[middle:]"))
    call = feedback.message.splitlines()[2]
    assert eval(call.strip(), solutions(2)) == ([0], 1, [2])
    assert "Pass `my_build, my_search`" in STAGES["2d"].mark(len).message
    assert "does not have the form" in STAGES["1b"].mark(lambda *_: 3).message
