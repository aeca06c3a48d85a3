"""Answers as students type them. A right one is never called wrong, and a wrong one never passes."""

# ruff: noqa: RUF001

import subprocess
import sys
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

from helpers import exercises
from helpers.exercises import TOPICS, check_text, define, hint_text, new_problem, solution_text
from helpers.exercises.answers import items, same
from helpers.exercises.marking import Calculation

POINTS = {"A": (2, 3), "B": (5, 4), "C": (9, 6), "D": (4, 7)}
MADE = {
    "bits": Calculation({"the gain": 0.10217}, "", []),
    "root": Calculation({"the distance": 5**0.5}, "", []),
    "decision": Calculation({"the best decision": 0}, "", []),
    "vector": Calculation({"α": [3, -0.5]}, "", []),
    "colour": Calculation({"the verdict": "red"}, "", []),
    "search": Calculation(
        {"the points measured, in order": list("DBA"), "the nearest": "A"}, "", [], points=POINTS
    ),
    "vote": Calculation(
        {"the neighbours": list("ABD"), "the verdict": "blue"},
        "",
        [],
        unordered=("the neighbours",),
        points=POINTS,
    ),
    "ridge": Calculation({"(b, w) by least squares": [1, 2], "(b, w) by ridge": [3, 0.5]}, "", []),
    "tree": Calculation({"the columns": ["wind", "sky"]}, "", []),
    "metrics": Calculation(
        {
            "the L1 points": ["A", "B"],
            "the L1 vote": "red",
            "the L2 points": ["A", "C"],
            "the L2 vote": "blue",
        },
        "",
        [],
    ),
    "step": Calculation({"(b, w)": [0.5, 2], "precision": 2 / 3, "recall": 2 / 3}, "", []),
    "risk": Calculation({"the threshold on P(1 | x)": 0.25, "P(1 | x)": 0.4}, "", []),
    "entropy": Calculation({"P(1)": 0.1, "P(5)": 0.4, "exp(w)": 0.25}, "", []),
    "pruning": Calculation(
        {"the errors before": 3, "the errors after": 1, "the leaves": 2}, "", []
    ),
}
# Spellings are parted by " ¦ ".
TYPED = {
    "2.2": {
        "right": "D, E, C, B and A ¦ D-E-C-B-A ¦ D, E, C, B, A. ¦ D，E，C，B，A ¦ D、E、C、B、A ¦ "
        "decba ¦ "
        "ＤＥＣＢＡ ¦ The order is D, E, C, B, A. ¦ D then E then C then B then A ¦ D>E>C>B>A ¦ "
        "['D', 'E', 'C', 'B', 'A'] ¦ (6,1), (8,6), (4,8), (2,2), (1,5) ¦ D(6,1) E C B(2,2) A ¦ "
        "D；E；C；B；A。 ¦ D — E — C — B — A ¦ $D \\to E \\to C \\to B \\to A$ ¦ 答案：D、E、C、B和A",
        "wrong": "D, E, C, A, B ¦ DECB ¦ D E C B A A ¦ (6,1), (8,6), (4,8), (2,2), (5,1)",
        "unreadable": "no idea ¦ 4 5 3 ¦ not DECBA",
    },
    "1.2": {
        "right": "w=(-1,1), b=0 ¦ b=0, w=(-1,1) ¦ b = 0 w = [-1 1] ¦ w1=-1, w2=1, b=0 ¦ -1 1 0 ¦ "
        "w* = \\begin{pmatrix}-1\\\\1\\end{pmatrix}, b* = 0 ¦ "
        "w₂=1, w₁=−1, b=0 ¦ （－１，１），０ ¦ w: $({-1}, 1)$; b: $0$. ¦ (w, b) = ((-1, 1), 0) ¦ "
        "(-1, 1), b=0 ¦ bias 0 and weights -1, 1 ¦ w = (minus 1, 1), b = zero ¦ b=0\nw=-1,1 ¦ "
        "(array([-1., 1.]), 0.0) ¦ w_1 = -1; w_2 = +1; b = 0",
        "right so far": "b=0 ¦ w = (-1, 1) ¦ (-1, 1), ... ¦ w=(-1,1), b=",
        "wrong": "w=(1,-1), b=0 ¦ w2=-1, w1=1, b=0 ¦ b=-1, w=(1,0) ¦ b=1",
        "unreadable": "-1 1 ¦ u=(-1,1), v=0 ¦ w=-1, b=0 ¦ -1 1 0 0",
    },
    "7.2": {
        "right": "w=2, b=½ ¦ (w, b) = (2, 0.5) ¦ slope 2, intercept .5 ¦ (a) 1/2 (b) 2 ¦ "
        "1. 0.5\n2. 2 ¦ b = \\tfrac12, w = 2 ¦ 2 (w), 0.5 (b) ¦ 0,5; 2",
        "wrong": "w=0.5, b=2 ¦ (w, b) = (0.5, 2) ¦ slope 0.5, intercept 2 ¦ b = w = 2",
        "unreadable": "foo 0.5, bar 2 ¦ b=0.5, b=2 ¦ b=0.5 or 1, w=2",
    },
    "4.2": {"right": "b = w = 1 ¦ w = 3/(2+1) = 1, b = 2 - 1 = 1 ¦ 1, 1."},
    "3.2": {
        "right": "1/12 ≈ 0.08, a > 11 ¦ 8.3 percent and 11 ¦ cost 11, posterior 1 in 12 ¦ "
        "0.009/0.108; above 11 ¦ 8.33e-2 11 ¦ 8.33×10⁻², 11 ¦ 1/12 (0.083); 11"
    },
    "6.2": {
        "right": "ratio=0.384, gain=0.311, drop=1/6 ¦ Gini: 0.167; gain ratio: 0.384; IG: 0.311 bits"
        " ¦ 信息增益为0.311，增益率为0.384，基尼 1/6 ¦ gain = 1 - 0.689 = 0.311, .384, 1/6",
        "wrong": "ratio=0.311, gain=0.384, drop=1/6",
        "unreadable": "gain - 0.311, ratio - 0.384, drop - 1/6",
    },
    "bits": {
        "right": "0.102 bits ¦ ≈0.102 ¦ ~0.10 ¦ about 0.1022. ¦ 0.102比特 ¦ $0.1022$ ¦ 0,102 ¦ "
        "Gain(D, a) = 0.102 ¦ 0.102 shannons ¦ **0.102** ¦ \u200b0.102\xa0 ¦ 约0.102 ¦ '0.102",
        "wrong": "0.11 bits ¦ -0.102 ¦ minus 0.102 ¦ 1.02 ¦ 0.102% ¦ 0.102 = 0.3",
        "unreadable": "not 0.102 ¦ 0.102 or 0.2 ¦ <0.102 ¦ ±0.102 ¦ 1/0 ¦ 9^9^9^9 ¦ 0.1.02 ¦ gain ¦ "
        "one tenth ¦ log 0.102 ¦ __import__('os') ¦ 不是0.102 ¦ 2027-03-04 ¦ 4-Mar ¦ "
        "3/4/2027 ¦ 25:42",
    },
    "root": {
        "right": "√5 ¦ sqrt(5) ¦ $\\sqrt{5}$ ¦ 5^0.5 ¦ 2.24 ¦ √20/2 ¦ 根号5 ¦ 5**(1/2) ¦ 2√1.25",
        "wrong": "5 ¦ √6 ¦ 2√5 ¦ 5² ¦ 2½",
        "unreadable": "√-5 ¦ 2 1/4",
    },
    "decision": {"right": "decide 0 ¦ class 0. ¦ y = 0 ¦ zero", "wrong": "decide 1"},
    "vector": {
        "right": "（3，-0.5） ¦ $(3, {-\\frac{1}{2}})$ ¦ alpha = 3 -1/2 ¦ α2=-.5, α1=3 ¦ (3, -0.5)^T ¦ "
        "(3,-1/2)ᵀ ¦ \\left(3, -\\dfrac12\\right)",
        "unreadable": "3 ¦ 3 - 0.5",
    },
    "colour": {
        "right": "class red ¦ Red. ¦ red wins ¦ “red” ¦ 红色 ¦ verdict: RED",
        "wrong": "blue ¦ class blue",
        "unreadable": "not red ¦ red or blue ¦ rde ¦ r ¦ 1",
    },
    "search": {
        "right": "D B A; A ¦ DBA; (2, 3) ¦ nearest: A (2,3), measured: D, B, A ¦ "
        "(4,7) (5,4) (2,3) (2,3) ¦ the points measured, in order: D, B, A; the nearest: A.",
        "unreadable": "A; DBA",
        "wrong": "D B; A ¦ DBA; (5, 4) ¦ nearest B",
    },
    "vote": {"right": "D, A and B, so blue ¦ {B, D, A}: blue", "wrong": "ABC blue ¦ ABD red"},
    "ridge": {
        "right": "(1, 2), (3, 1/2) ¦ ridge: w=.5, b=3; least squares: b=1, w=2 ¦ "
        "w=2, b=1, w=0.5, b=3 ¦ (b, w) by least squares: (1, 2); (b, w) by ridge: (3, 0.5)",
        "wrong": "w=1, b=2; w=3, b=0.5 ¦ ridge (1, 2), least squares (3, 0.5)",
    },
    "step": {"right": "w=2, b=0.5, precision = recall = 2/3 ¦ recall 67%, prec 67%, (0.5, 2)"},
    "tree": {"right": "Wind -> Sky", "wrong": "wind ¦ wind sky air", "unreadable": "wind, skyy"},
    "metrics": {"right": "L2: AC, blue. L1: AB, red", "unreadable": "red AB blue AC"},
    "risk": {"right": "P(1|x) = 0.4, threshold = 1/4", "wrong": "P(1|x) = 1/4, threshold = 0.4"},
    "entropy": {"right": "e^w = 1/4, P(5) = .4, P(1) = .1", "wrong": "P(5)=.1, P(1)=.4, e^w=.25"},
    "pruning": {
        "right": "3 errors, 1 error, 2 leaves ¦ 2 leaves, 3 errors before, 1 after ¦ "
        "three, one, two ¦ 1 after 3 before 2 leaves",
        "wrong": "after 3, before 1, leaves 2",
    },
    "6Q1": {
        "right": "c ¦ (C) ¦ c. ¦ （Ｃ） ¦ option c ¦ The answer is C ¦ 选C",
        "wrong": "a ¦ (b)",
        "unreadable": "ac ¦ a or c ¦ 3 ¦ not c ¦ z",
    },
}


def marked(name, given):
    return MADE[name].mark(given) if name in MADE else exercises.mark(name, given)


@pytest.mark.parametrize("name", TYPED)
def test_typed_answers(name):
    expected = {text: state for state, texts in TYPED[name].items() for text in texts.split(" ¦ ")}
    found = {text: marked(name, text).state for text in expected}
    assert {text: state for text, state in found.items() if state != expected[text]} == {}


@pytest.mark.parametrize(
    ("name", "given", "state"),
    [
        ("6.2", {"ratio": 0.311, "gain": 0.384, "drop": 1 / 6}, "wrong"),
        ("6.2", {"ratio": 0.384, "Gain": 0.311, "gini_drop": 1 / 6}, "right"),
        ("6.2", {"x": 0.311, "y": 0.384, "z": 1 / 6}, "unreadable"),
        ("6.2", {1: 0.311, 2: 0.384, 3: 1 / 6}, "unreadable"),
        ("6.2", {"gain": ..., "ratio": None}, "not attempted"),
        ("7.2", pd.Series({"w": 2, "b": 0.5}), "right"),
        ("7.2", pd.Series([0.5, 2]), "right"),
        ("7.2", ["w=2", "b=0.5"], "right"),
        ("7.2", {"b": "w=0.5", "w": 2}, "unreadable"),
        ("7.2", [[0.5], [2, [3]]], "unreadable"),
        ("7.2", np.ones((20_000, 2)), "unreadable"),
        ("7.2", print, "unreadable"),
        ("7.2", {0.5, 2}, "unreadable"),
        ("1.2", {"b": 0, "w2": 1, "w1": -1}, "right"),
        ("search", [[(4, 7), (5, 4), (2, 3)], np.array([2, 3])], "right"),
        ("bits", "(" * 900 + "x", "unreadable"),
        ("bits", "1+" * 490 + "1", "wrong"),
        ("bits", "0.102" + " " * 10**6, "unreadable"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_answers_as_python_values(name, given, state):
    assert marked(name, given).state == state


def test_no_text_raises_an_error():
    rng = np.random.default_rng(0)
    bits = [*"0123-+*/^√().,;=%{}\\ e½²ABw", "b", "frac", "...", "1e99", "٣", "gain", "(a)", "P("]
    for name in [*MADE, "1.2", "6Q1"]:
        for _ in range(150):
            assert marked(name, "".join(rng.choice(bits, rng.integers(1, 12)))).markdown


def test_each_part_has_its_own_verdict():
    feedback = marked("6.2", {"gain": "0.2157", "ratio": "dunno"})
    assert list(feedback.parts.values()) == ["wrong", "unreadable", "not attempted"]
    assert feedback.slip == "Use logarithms to base 2."
    assert marked("1.2", "b=0").markdown == "**Right so far.** Now give w."


def test_the_example_is_never_the_answer():
    for right in (7 / 9, [7 / 9, -2.6], "X", list("XYZ")):
        exercise = Calculation({"it": right}, "", [])
        example = exercise.mark("no idea").markdown.split("`")[1]
        assert exercise.mark(example).state == "wrong"


def test_working_at_four_digits_passes_but_a_count_is_exact():
    def four(value):
        return float(f"{value:.4g}")

    def entropy(counts, keep):
        shares = [keep(count / sum(counts)) for count in counts if count]
        return keep(sum(keep(-p * keep(np.log2(p))) for p in shares))

    def worked(counts, keep):
        sizes = counts.sum(axis=1)
        after = sum(keep(keep(row.sum() / sizes.sum()) * entropy(row, keep)) for row in counts)
        gain = keep(entropy(counts.sum(axis=0), keep) - keep(after))
        return gain, keep(gain / entropy(sizes, keep))

    rng = np.random.default_rng(0)
    for counts in rng.integers(1, 6, (600, 3, 2)):
        if (exact := worked(counts, float))[0] >= 0.05:
            for digits in (4, 3, 2):
                given = [Decimal(f"{value:#.{digits}g}") for value in worked(counts, four)]
                assert all(map(same, given, exact)), counts
    assert not same(10_001, 10_000) and not same(0.00002, 0.00001) and not same(0, 1e-9)


@pytest.mark.parametrize("topic", TOPICS)
def test_no_known_mistake_passes_at_any_number_of_digits(topic):
    for seed in range(15):
        problem = new_problem(topic, seed)
        for slip in problem.mistakes.values():
            parts = problem.parts(slip)
            states = {
                problem.mark(
                    {
                        name: [v if isinstance(v, str) else f"{v:#.{digits}g}" for v in values]
                        for name, values in parts.items()
                    }
                ).state
                for digits in (3, 4, 12)
            }
            assert len(states) == 1 and states != {"unreadable"}, seed


def test_derivations_and_unknown_numbers_get_a_plain_message():
    for text in (hint_text("1.1"), solution_text("1.1"), check_text("1.1", 3)):
        assert "folded just below it" in text
    assert "no exercise with this number:\n\n    <b>9" in hint_text("<b>9")
    assert hint_text(1.2)[:40] == hint_text("1.2")[:40] and "Right." in check_text("6q1", "c")


def test_an_exercise_of_ones_own():
    answer = {"the error at k = 3": 0.25, "the species": "Adelie"}
    define("Quiz 1", answer, hints="Count.", mistakes={"That is the accuracy.": [0.75, ...]})
    assert "Right." in check_text("quiz 1", "species: adelie, error 25%")
    assert "Right." in check_text("Quiz 1", "the error at k = 3: 1/4; the species: Adelie")
    assert "the accuracy" in check_text("Quiz 1", [0.75, "Adelie"])
    assert "Count." in hint_text("Quiz 1") and "0.25" in solution_text("Quiz 1")
    for name, right, mistakes in [("1.2", 1, {}), ("x", None, {}), ("x", 1, {"Same.": 1.0})]:
        with pytest.raises(ValueError, match=r"already has|must be numbers|marked as right"):
            define(name, right, mistakes=mistakes)
    assert items("1e999999999") != [float("inf")]


def test_marking_needs_only_numpy():
    code = """
import sys
class OnlyNumpy:
    def find_spec(name, *_):
        if name.partition(".")[0] not in {*sys.stdlib_module_names, "numpy", "helpers"}:
            raise ModuleNotFoundError(name)
sys.meta_path.insert(0, OnlyNumpy)
from helpers.exercises import EXERCISES, QUESTIONS, check_text, hint_text, solution_text
for number in [*QUESTIONS, *(f"{chapter}.2" for chapter in range(1, 8))]:
    right = QUESTIONS[number].right if "Q" in number else EXERCISES[number]().answer
    assert "Right." in check_text(number, right) and "Hint 1" in hint_text(number)
    assert len(solution_text(number)) > 20
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_other_ways_to_be_right_are_never_wrong():
    def state(problem, part, text):
        return problem.mark({list(problem.answer)[part]: text}).state

    for seed in range(10):
        tree, pruning, gain = (new_problem(topic, seed) for topic in ("tree", "pruning", "gain"))
        asked, errors = tree.answer["the list of columns"], next(iter(pruning.answer.values()))
        assert state(tree, 1, f"{', '.join(asked)} (cloud)") == "unreadable"
        assert (
            state(tree, 1, "{} first, {} second, ".format(*asked) + "".join(asked[2:]))
            == "right so far"
        )
        assert state(tree, 1, ", ".join([*asked, "air"])) == "wrong"
        assert state(pruning, 0, f"{errors} out of 8") in ("unreadable", "right so far")
        assert (
            state(gain, 0, f"{gain.answer['the information gain']:.4f}".replace(".", "·"))
            == "right so far"
        )


def test_an_inequality_is_not_its_bound():
    assert Calculation({"b": 1}, "", []).mark("b>1").state == "unreadable"
    range_of_x = Calculation({"the range": "x > 3"}, "", [])
    assert [range_of_x.mark(t).state == "right" for t in ("x>3", "x = 3", "x>=3")] == [
        True,
        False,
        False,
    ]


def test_a_power_of_e_is_worked_out_and_a_stands_for_alpha():
    ratio = Calculation({"exp(w)": 26 / 7}, "", [])
    typed = ["exp(1.312)", "e^1.312", "e^{1.312}", "exp(w) = 3.714", "exp(3.714)"]
    assert [ratio.mark(text).state for text in typed] == ["right"] * 4 + ["wrong"]
    dual = new_problem("dual", 42)
    assert dual.mark({"α": "a1={}, a2={}, a3={}".format(*dual.answer["α"])}).state == "right so far"
