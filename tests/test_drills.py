"""Every kind of exam problem, against a calculation that uses nothing from `helpers`."""

import re
from fractions import Fraction as F
from itertools import product
from math import dist

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.stats import entropy, norm
from sklearn.metrics import mutual_info_score

from helpers.exercises import TOPICS, new_problem
from helpers.exercises.functions import matches
from helpers.exercises.tutor import Explainer, Tutor
from tests import exact


def items(answer):
    if isinstance(answer, list | tuple | np.ndarray):
        return [item for part in answer for item in items(part)]
    return [answer]


def dual(X, y, eta):
    alpha = np.zeros(3)
    for turn in range(3 * 5):
        i = turn % 3
        alpha[i] += eta * (y[i] * np.sum(alpha * y * (X @ X[i] + 1)) <= 0)
    assert np.all(y * ((X @ X.T + 1) @ (alpha * y)) > 0)
    return [alpha, alpha @ y]


def primal(X, y):
    alpha, b = dual(X, y, 1)
    return [(alpha * y) @ X, b]


def kd_tree(named, axis=0):
    if not named:
        return None
    assert len({point[axis] for _, point in named}) == len(named)
    named, m = sorted(named, key=lambda pair: pair[1][axis]), len(named) // 2
    return *named[m], axis, kd_tree(named[:m], 1 - axis), kd_tree(named[m + 1 :], 1 - axis)


def kd_build(points):
    def listed(node):
        return [node[0], *listed(node[3]), *listed(node[4])] if node else []

    return listed(kd_tree(list(zip("ABCDEFG", points, strict=False))))


def kd_search(points, query):
    measured = {}

    def visit(node):
        if node:
            name, point, axis, left, right = node
            gap = query[axis] - point[axis]
            visit(left if gap < 0 else right)
            measured[name] = dist(point, query)
            if left or right:
                assert gap != 0 and abs(gap) != min(measured.values())
            if abs(gap) < min(measured.values()):
                visit(right if gap < 0 else left)

    visit(kd_tree(list(zip("ABCDEFG", points, strict=True))))
    squares = np.sum((points - query) ** 2, axis=1)
    assert np.sum(squares == squares.min()) == 1
    return [list(measured), "ABCDEFG"[squares.argmin()]]


def vote(points, labels, query):
    parts = []
    for p in (1, 2):
        sums = np.sum(abs(points - query) ** p, axis=1)
        (rows,) = np.nonzero(sums <= sorted(sums)[2])
        assert len(rows) == 3
        parts += [["ABCDEF"[row] for row in rows], sorted(labels[rows])[1]]
    return parts


def risk(prior, likelihoods, loss):
    prior, p0, p1 = (F(str(value)) for value in (prior, *likelihoods))
    q, a, b = prior * p1 / (prior * p1 + (1 - prior) * p0), int(loss[0, 1]), int(loss[1, 0])
    assert a * q != b * (1 - q)
    return [F(b, a + b), q, int(a * q > b * (1 - q)), min(a * q, b * (1 - q))]


def naive_bayes(X, y, query):
    no, yes = (
        len(rows)
        * np.prod([F(int(np.sum(rows[:, j] == query[j])) + 1, len(rows) + 3 - j) for j in (0, 1)])
        for rows in (X[y == "no"], X[y == "yes"])
    )
    return yes / (no + yes)


def ridge(x, y, lam):
    return [exact.ridge(x[:, None] * 1.0, y * 1.0, penalty) for penalty in (0, lam)]


def mle_map(heads, tails, a, b):
    n = heads + tails
    return [F(heads, n), F(heads + a - 1, n + a + b - 2), F(heads + a, n + a + b)]


def gain(counts):
    rows, columns, n = counts.sum(axis=1), counts.sum(axis=0), counts.sum()
    mutual = entropy(counts.ravel(), np.outer(rows, columns).ravel(), base=2)
    return [
        mutual,
        mutual / entropy(rows, base=2),
        np.sum(counts**2 / rows[:, None]) / n - columns @ columns / n**2,
    ]


def missing(sizes, y):
    counts = np.array(
        [[np.sum((sizes == s) & (y == c)) for c in ("no", "yes")] for s in ("large", "medium")]
    )
    return [gain(counts)[0] * counts.sum() / len(y), counts[0].sum() / counts.sum()]


def pruning(nodes, X, y):
    def errors(leaves):
        total = 0
        for path, _, verdict in leaves:
            here = np.all(
                [X[:, int(j)] == v for j, v in re.findall(r"x(\d) = (\w)", path)] or [y == y],
                axis=0,
            )
            total += np.sum(y[here] != verdict)
        return total

    sides = product(*([nodes[i : i + 1], nodes[i + 1 : i + 3]] for i in (1, 4, 7)))
    options = [nodes[:1], *(a + b + c for a, b, c in sides)]
    return [errors(options[-1]), *min((errors(leaves), len(leaves)) for leaves in options)]


def logistic(x, y, eta):
    b, w = eta * np.sum(y - 0.5), eta * np.sum((y - 0.5) * x)
    assert np.all(b + w * x != 0)
    said = b + w * x > 0
    return [b, w, y[said].mean(), said[y == 1].mean()]


def max_ent(K, m, share):
    return [share / m, (1 - share) / (K - m), share * (K - m) / m / (1 - share)]


def tree(days):
    def grow(rows):
        """The gains and names of the columns asked about, and the number of leaves."""
        if len(set(days["go"][rows])) == 1:
            return [], 1
        gains = {
            name: mutual_info_score(days[name][rows], days["go"][rows]) / np.log(2)
            for name in ("sky", "wind", "air")
        }
        second, best = sorted(gains, key=gains.get)[1:]
        assert gains[best] > gains[second] + 0.01
        below = [grow(rows & (days[best] == value)) for value in sorted(set(days[best]))]
        asked = [(gains[best], best), *(pair for pairs, _ in below for pair in pairs)]
        return asked, sum(leaves for _, leaves in below)

    asked, leaves = grow(np.ones(8, dtype=bool))
    return [asked[0][0], [name for _, name in asked], leaves]


def boundary(priors, means, variance, query):
    def joint(x):
        return np.array(priors) * norm.pdf(x, means, variance**0.5)

    point = brentq(lambda x: np.diff(np.log(joint(x)))[0], -15, 30, xtol=1e-14)
    return [point, joint(query)[0] / joint(query).sum()]


def leave_one_out(x, y):
    lines = [np.polyfit(np.delete(x, i), np.delete(y, i), 1) for i in range(3)]
    predictions = np.round([np.polyval(line, at) for line, at in zip(lines, x, strict=True)], 9) + 0
    return [predictions, np.mean((predictions - y) ** 2)]


def roc(y, scores, threshold):
    said = scores > threshold
    return [y[said].mean(), said[y == 1].mean(), np.mean(scores[y == 1, None] > scores[y == 0])]


@pytest.mark.parametrize("topic", ["boundary", "leave-one-out", "roc"])
def test_a_class_of_60_gets_many_different_answers(topic):
    answers = [tuple(items(list(new_problem(topic, seed).answer.values()))) for seed in range(60)]
    assert len(set(answers)) >= 50


def at_four_digits(topic, given, expected, r):
    """The answer of a student who rounds every result on the way, with r."""

    def bits(counts):
        return r(sum(r(-r(n / sum(counts)) * r(np.log2(r(n / sum(counts))))) for n in counts if n))

    def gini(counts):
        return r(1 - sum(r(r(n / sum(counts)) ** 2) for n in counts))

    def drop(impurity, table):
        after = r(sum(r(r(row.sum() / table.sum()) * impurity(row)) for row in table))
        return r(impurity(table.sum(axis=0)) - after)

    def counts(x, y):
        return np.array([[np.sum((x == v) & (y == c)) for c in set(y)] for v in set(x) - {"?"}])

    if topic == "gain":
        table = given["counts"]
        return [drop(bits, table), r(drop(bits, table) / bits(table.sum(1))), drop(gini, table)]
    if topic == "missing":
        table = counts(given["sizes"], given["y"])
        return [r(r(table.sum() / len(given["y"])) * drop(bits, table)), r(expected[1])]
    if topic == "tree":
        return [
            drop(bits, counts(given["days"][expected[1][0]], given["days"]["go"])),
            *expected[1:],
        ]
    if topic == "risk":
        q = r(expected[1])
        return [r(expected[0]), q, expected[2], r(given["loss"][expected[2]] @ [r(1 - q), q])]
    if topic == "naive-bayes":
        X, y, query = given.values()
        no, yes = (
            r(
                r(len(rows) / len(y))
                * np.prod(
                    [r((sum(rows[:, j] == query[j]) + 1) / (len(rows) + 3 - j)) for j in (0, 1)]
                )
            )
            for rows in (X[y == "no"], X[y == "yes"])
        )
        return r(yes / r(no + yes))
    if topic == "ridge":
        return [[r(given["y"].mean() - r(r(w) * given["x"].mean())), r(w)] for _, w in expected]
    if topic == "boundary":
        (p1, p2), (m1, m2), variance, query = given.values()
        odds = r(np.log(r(p1 / p2)))
        z = r(odds + r(((query - m2) ** 2 - (query - m1) ** 2) / (2 * variance)))
        return [r((m1 + m2) / 2 + r(variance * odds / (m2 - m1))), r(1 / (1 + r(np.exp(-z))))]
    if topic == "max-ent":
        return [r(expected[0]), r(expected[1]), r(r(expected[0]) / r(expected[1]))]
    return [item if isinstance(item, str) else r(item) for item in items(expected)]


@pytest.mark.sweep
@pytest.mark.parametrize("topic", TOPICS)
def test_40_problems_are_well_posed_and_rightly_answered(topic):
    statements, diagnosed = set(), set()
    for seed in range(40):
        problem = new_problem(topic, seed)
        expected = globals()[topic.replace("-", "_")](**problem.given)
        assert matches(list(problem.answer.values()), expected), seed
        printed = problem.worked.split("**Answer.** ")[1]
        for answer in (
            printed,
            [item if isinstance(item, str) else f"{float(item):.3g}" for item in items(expected)],
            at_four_digits(topic, problem.given, expected, lambda v: float(f"{float(v):.4g}")),
            at_four_digits(topic, problem.given, expected, lambda v: round(float(v), 4)),
        ):
            assert problem.mark(answer).state == "right", (seed, answer)
        text = " ".join([problem.question, problem.worked, problem.hints_up_to(3)])
        assert not re.search(r"np\.|\bnan|-0\b(?!\.)|\d{9}|10\^", text), seed
        assert all(int(d) <= 200 for d in re.findall(r"\}\{(\d+)\}", printed)), seed
        assert len(set(problem.hints)) == 3
        statements.add(problem.statement)
        diagnosed |= {
            why for m in problem.mistakes.values() for why in problem.mark(m).slips.values()
        }
    assert len(statements) > 30
    assert diagnosed >= set(new_problem(topic).mistakes)


def test_neighbours_may_come_in_any_order_but_a_search_may_not():
    problem = new_problem("vote", 1)
    for answer in ("FBC blue FBE red", [{"F", "B", "C"}, "blue", "E, F, B", "red"]):
        assert problem.mark(answer).state == "right"
    problem = new_problem("kd-search", 1)
    assert problem.mark(["AEGDFB", "G"]).state == "right"
    assert "on the way back up" in problem.mark(["GEAFDB", "G"]).message
    assert "far side" in problem.mark(["AEG", "G"]).message
    assert problem.mark(["AEGDF", "G"]).message.startswith("Look again at the points measured")
    assert "level by level" in new_problem("kd-build", 1).mark("BAFDCE").message


@pytest.mark.parametrize(
    ("topic", "seed", "answer"),
    [("gain", 9, [0.1710, 0.2369, 0.08]), ("gain", 9, "0.171 bits, ≈0.237, 2/25")],
)
def test_answers_as_students_give_them(topic, seed, answer):
    assert new_problem(topic, seed).mark(answer).state == "right"


def test_a_point_may_be_given_by_its_coordinates():
    for seed in range(20):
        problem = new_problem("kd-search", seed)
        order, nearest = (
            " ".join("({}, {})".format(*problem.points[name]) for name in part)
            for part in map("".join, problem.answer.values())
        )
        assert problem.mark([order, nearest]).state == "right"


def reply(panel):
    return panel.reply.outputs[0]["data"]["text/markdown"]


def test_the_practice_panel_marks_each_box_and_hints_by_degrees():
    tutor = Tutor("mle-map", seed=0)
    tutor.topic.value = "primal"
    (w1, w2), b = tutor.problem.answer.values()
    for values, headline in [
        (["", ""], "Not attempted."),
        (["9, 9", "9"], "✗ Not yet."),
        ([f"{w1}, {w2}", ""], "Right so far."),
        ([f"{w1}", f"{w2}, {b}"], "Could not read this."),
        ([f"w=({w1}, {w2})", f"{b}."], "✓ Right."),
    ]:
        for field, value in zip(tutor.fields.children, values, strict=True):
            field.value = value
        tutor.check()
        assert reply(tutor).startswith(f"**{headline}**")
    for shown in (1, 2, 3, 3):
        tutor.hint()
        assert reply(tutor).count("**Hint") == shown
    tutor.check()
    assert reply(tutor).startswith("**✓ Right.**") and reply(tutor).count("**Hint") == 3


def test_a_pasted_table_outlasts_a_change_of_method():
    panel = Explainer()
    panel.explain()
    assert "Fill in the box" in reply(panel)
    panel.shown["table"].value = "x\ty\n1\ta\n3\tb"
    panel.method.value = "3. Naive Bayes"
    panel.shown["alpha"].value = "5"
    panel.method.value = "6. CART tree"
    panel.explain()
    assert "Split on x ≤ 2" in reply(panel) and "cost-complexity" not in reply(panel)


def test_an_option_that_is_set_stays_in_view():
    panel = Explainer()
    panel.method.value = "6. ID3 tree"
    assert panel.in_use.value == ""
    panel.shown["count"].value, panel.shown["criterion"].value = "<n>", "classification error"
    assert "&lt;n&gt;" in panel.in_use.value and "classification error" in panel.in_use.value
    panel.method.value = "3. Naive Bayes"
    assert "&lt;n&gt;" in panel.in_use.value and "classification error" not in panel.in_use.value
    panel.shown["count"].value = ""
    assert panel.in_use.value == ""
