"""The concept questions on the page, against their replies."""

import re

import pytest

from helpers.exercises import check, hint, solution
from helpers.exercises.concepts import QUESTIONS
from helpers.exercises.marking import Feedback
from tools.course import NOTEBOOKS, read


@pytest.mark.parametrize("path", NOTEBOOKS[1:8], ids=lambda path: path.stem)
def test_every_choice_on_the_page_has_its_own_reply(path):
    cells, asked = read(path).cells, []
    for text, cell in zip(cells, cells[1:], strict=False):  # noqa: RUF007
        if "concept" in cell.metadata.get("tags", []):
            (number,) = re.findall(r'^check\("(\w+)", \.\.\.\)', cell.source)
            question = QUESTIONS[number]
            assert f"**{number}" in text.source
            assert re.findall(r"^- \((\w)\) ", text.source, re.M) == list(question.replies)
            assert len(set(question.replies.values())) == len(question.replies) >= 3
            for letter, reply in question.replies.items():
                state = "right" if letter == question.right else "wrong"
                for given in (letter, f"({letter.upper()})"):
                    assert question.mark(given) == Feedback(state, reply)
            asked.append(number)
    assert asked == [number for number in QUESTIONS if number[0] == path.name[1]]
    assert len(asked) >= 5 and len({QUESTIONS[number].right for number in asked}) >= 3


def test_questions_are_marked_like_exercises(capsys):
    question = QUESTIONS["1Q1"]
    for answer, said in [(..., "Not attempted"), ("ab", "one letter"), (question.right, "Right.")]:
        check("1Q1", answer)
        assert said in capsys.readouterr().out
    hint("1Q1")
    solution("1Q1")
    assert re.search(rf"Hint 1 of 1.*Solution.*\({question.right}\)", capsys.readouterr().out, re.S)
