import ast
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest

from helpers import datasets, exercises, logistic, trees
from helpers.exercises.answers import items, matches
from helpers.exercises.catalog import EXERCISES
from helpers.exercises.marking import Calculation
from tests.course import NOTEBOOKS, read

every_exercise = pytest.mark.parametrize("number", EXERCISES)
WORKED_ON_PAPER = {
    "1.2": "(-1, 1), 0",
    "2.2": "DECBA",
    "3.2": "1/12, 11",
    "4.2": [1, 1],
    "5.2": "2/5, 5/12",
    "6.2": [0.311, 0.384, "1/6"],
    "7.2": [0.5, 2],
}


@every_exercise
def test_the_solution_passes_and_each_mistake_gets_its_own_message(number):
    exercise = EXERCISES[number]()
    if isinstance(exercise, Calculation):
        right = WORKED_ON_PAPER.get(number) or list(exercise.answer.values())
    else:  # run the very text that solution() shows
        names = {"np": np, "trees": trees, "sigmoid": logistic.sigmoid}
        exec(exercise.solution.split("```")[1].removeprefix("python"), names)
        right = names[exercise.model_answer.__name__]
    assert exercise.mark(right).state == "right"
    assert len(exercise.hints) >= 2 and exercise.mistakes
    for message, mistake in exercise.mistakes.items():
        feedback = exercise.mark(mistake)
        assert feedback.state == "wrong" and feedback.message.startswith(message)


@pytest.mark.parametrize("path", [p for p in NOTEBOOKS if p.name[:2].strip("0").isdigit()], ids=str)
def test_untouched_cells_are_not_attempted(path):
    cells = [cell for cell in read(path).cells if "exercise" in cell.metadata.get("tags", [])]
    marked = {}

    def check(number, answer):
        marked[number] = EXERCISES[number]().mark(answer).state

    for cell in cells:
        names = {"np": np, "trees": trees, "sigmoid": logistic.sigmoid, "datasets": datasets}
        exec(compile(ast.parse(cell.source), cell.id, "exec"), names | {"check": check})
    assert marked == {f"{path.name[1]}.{n}": "not attempted" for n in (2, 3, 4, 5)}
    assert any(f"**{path.name[1]}.1 Derive.**" in cell.source for cell in read(path).cells)


@pytest.mark.parametrize(
    ("right", "accepted", "refused"),
    [
        (
            0.75,
            [
                3 / 4,
                "3/4",
                " 3 / 4 ",
                "75%",
                Fraction(3, 4),
                Decimal("0.750"),
                [0.75],
                np.float32(0.75),
            ],
            [0.8, 0.7, 0.751, 1, "4/3", "3/0", "x", np.nan, [0.75, 1]],
        ),
        (2 / 3, [0.67, 0.667, 0.666, "0.6667", "67%", "66.7%"], [0.7, 0.66, 0.668, 0.6, "3/5"]),
        (0.1034, [0.1, "0.10", 0.103], [0.11, 0, "1/10"]),
        (117, [117, 117.0, "117"], [116, 120, 117.5]),
        (0, [0, -0.0, 1e-12, "0"], [0.01]),
        (
            [-1, 0.5],
            [(-1, 0.5), np.array([[-1, 0.5]]), "(−1, 1/2)", pd.Series([-1, 0.5]), "-1 .5"],
            [[0.5, -1], -1, {-1, 0.5}],
        ),
        (["A", "C", "red"], ["a, c, RED", ["AC", "red"]], ["C, A, red", "A C blue"]),
    ],
)
def test_any_right_form_passes_and_no_wrong_one(right, accepted, refused):
    assert [form for form in accepted if not matches(form, right)] == []
    assert [form for form in refused if matches(form, right)] == []


def test_feedback_points_to_the_part_or_the_smallest_case():
    assert "Look again at b. The rest is right" in EXERCISES["4.2"]().mark([7, 1]).message
    assert "too few or too many" in EXERCISES["4.2"]().mark(1).message
    feedback = EXERCISES["6.3"]().mark(lambda counts: 1)
    assert "bits([1, 3])\n    gave      1\n    should be 0.811278" in feedback.message


def test_an_exception_is_reported_plainly_and_as_text():
    def bits(counts):
        counts[:] = 0  # must not spoil the cases
        raise KeyError("<b>\n\n# $x$")

    exercise = EXERCISES["6.3"]()
    headline, _, *lines = exercise.mark(bits).message.strip().splitlines()
    assert headline == "It raised an error." and lines[0] == "    bits([1, 1])"
    assert "raise KeyError" in lines[1] and all(line.startswith("    ") for line in lines)
    assert "without calling it" in exercise.mark(0.5).message


def test_hints_are_graded_and_unknown_exercises_named(capsys):
    for level in (1, 2, 9):
        exercises.hint("1.2", level)
    first, second, beyond = capsys.readouterr().out.splitlines()
    assert 'hint("1.2", 2)' in first and 'solution("1.2")' in second and beyond == second
    with pytest.raises(ValueError, match=r"must be one of '1\.2'"):
        exercises.check("9.9", 0)
    assert items("1e999999999") == ["1e999999999"]
