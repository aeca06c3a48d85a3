"""Every kind of exam problem, against a calculation that uses nothing from `helpers`."""

import re
from fractions import Fraction as F
from itertools import product
from math import dist

import numpy as np
import pytest
from scipy.stats import entropy

from helpers.exercises import TOPICS, new_problem
from helpers.exercises.answers import items, matches
from helpers.exercises.tutor import Tutor
from tests import exact
from tools import sheet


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

    sides = product([nodes[1:2], nodes[2:4]], [nodes[4:5], nodes[5:7]])
    options = [nodes[:1], *(left + right for left, right in sides)]
    return [errors(options[-1]), *min((errors(leaves), len(leaves)) for leaves in options)]


def logistic(x, y, eta):
    b, w = eta * np.sum(y - 0.5), eta * np.sum((y - 0.5) * x)
    assert np.all(b + w * x != 0)
    said = b + w * x > 0
    return [b, w, y[said].mean(), said[y == 1].mean()]


def max_ent(K, m, share):
    return [share / m, (1 - share) / (K - m), share * (K - m) / m / (1 - share)]


@pytest.mark.parametrize("topic", TOPICS)
def test_200_problems_are_well_posed_and_rightly_answered(topic):
    statements, diagnosed = set(), set()
    for seed in range(200):
        problem = new_problem(topic, seed)
        expected = globals()[topic.replace("-", "_")](**problem.given)
        assert matches(list(problem.answer.values()), expected, rounding=False), seed
        rounded = [
            item if isinstance(item, str) else f"{float(item):.3g}" for item in items(expected)
        ]
        assert problem.mark(rounded).state == "right", seed
        assert not re.search(r"np\.|nan|-0\b(?!\.)|\d{6}", problem.question + problem.worked), seed
        assert all(
            int(d) <= 200 for d in re.findall(r"\}\{(\d+)\}", problem.worked.split("**Answer")[1])
        ), seed
        statements.add(problem.statement)
        diagnosed |= {problem.mark(slip).message for slip in problem.mistakes.values()}
        assert all(
            problem.mark(slip).state != "not attempted" for slip in problem.mistakes.values()
        )
    assert len(statements) > 60
    assert diagnosed >= set(new_problem(topic).mistakes)


def test_a_mistake_cannot_pass_by_rounding():
    for seed in range(200):
        problem = new_problem("naive-bayes", seed)
        (right,) = problem.answer.values()
        for slip in problem.mistakes.values():
            assert np.isclose(slip, right) or problem.mark(f"{slip:#.2g}").state == "wrong", seed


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


def test_the_panel_marks_each_field_alone():
    tutor = Tutor("primal", seed=0)
    (w1, w2), b = tutor.problem.answer.values()
    for values, reply in [
        ([f"{w1}, {w2}", ""], "Right so far. Now give b."),
        ([f"{w1}", f"{w2}, {b}"], "For w, give 2 numbers."),
    ]:
        for field, value in zip(tutor.fields.children, values, strict=True):
            field.value = value
        tutor.check()
        assert reply in tutor.reply.outputs[0]["data"]["text/markdown"]


def test_a_short_sheet_can_draw_on_any_chapter():
    chapters = {topic.title: topic.chapter for topic in TOPICS.values()}
    drawn = [
        {chapters[title] for title, _ in sheet.choose(seed, list(range(1, 8)), 3)}
        for seed in range(12)
    ]
    assert set().union(*drawn) == set(range(1, 8)) and all(len(found) == 3 for found in drawn)


@pytest.mark.parametrize(
    "options", ["--seed -1", f"--seed {'9' * 300}", "--seed 1 --count 0", "--seed 1 --chapters 1-3"]
)
def test_bad_options_are_refused_in_words(options, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit):
        sheet.main(options.split())
    assert "must be" in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_the_panel():
    tutor = Tutor("primal", seed=0)
    tutor.topic.value = "mle-map"
    replies = []
    for values in (["", "", ""], ["9", "9", "9"], mle_map(**tutor.problem.given)):
        for field, value in zip(tutor.fields.children, values, strict=True):
            field.value = str(value)
        tutor.check()
        replies.append(tutor.reply.outputs[0]["data"]["text/markdown"].split("**")[1])
    assert replies == ["Not attempted.", "✗ Not yet.", "✓ Right."]


def test_sheets_repeat_and_keep_the_answers_in_the_key(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def made(seed, *options):
        sheet.main(["--seed", str(seed), *options])
        return [
            (tmp_path / f"build/sheets/{seed}/{name}.html").read_text("utf-8")
            for name in ("sheet", "key")
        ]

    questions, key = made(7)
    assert [questions, key] == made(7) != made(8)
    assert questions.count("<section>") == key.count("Answer.") == len(TOPICS)
    assert "Answer." not in questions and "<math" in questions
    assert not re.search(r"\$|\\[a-z]|src=|href=", questions + key)
    titles = re.findall(r"<h2>\d+\. (.*?)</h2>", made(7, "--chapters", "4,5", "--count", "3")[0])
    assert len(titles) == 3 and set(titles) == {TOPICS[name].title for name in ("ridge", "mle-map")}
    with pytest.raises(SystemExit):
        made(7, "--chapters", "9")
