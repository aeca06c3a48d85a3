"""The two kinds of exercise that mark themselves: a calculation, and a function."""

import textwrap
import traceback
from copy import deepcopy
from dataclasses import dataclass, field
from inspect import signature
from typing import Any, Literal, NamedTuple

import numpy as np

from helpers.display.page import source
from helpers.exercises.answers import is_blank, items, matches, wrong_places

Code = Any  # a function of a case's arguments


class Feedback(NamedTuple):
    state: Literal["right", "wrong", "not attempted"]
    message: str = ""

    @property
    def markdown(self) -> str:
        headline = {"right": "✓ Right.", "wrong": "✗ Not yet.", "not attempted": "Not attempted."}
        return f"**{headline[self.state]}** {self.message}".strip()


def verbatim(text: str) -> str:
    """A Markdown block in which the reader's text stays text."""
    return (
        "\n\n"
        + textwrap.indent("\n".join(text[:600].splitlines()), "    ", lambda _: True)
        + "\n\n"
    )


@dataclass
class Calculation:
    """`answer` names each part; `mistakes` maps a message to the parts that the mistake gives."""

    answer: dict[str, Any]
    solution: str
    hints: list[str]
    mistakes: dict[str, Any] = field(default_factory=dict)

    def mark(self, given: Any) -> Feedback:
        right, names = list(self.answer.values()), list(self.answer)
        if isinstance(given, dict):
            given = list(given.values())
        if is_blank(given):
            return Feedback("not attempted", f"Give {_listed(names)}.")
        if (wrong := wrong_places(given, right)) == []:
            return Feedback("right")
        for message, slip in self.mistakes.items():
            if matches(given, slip):
                return Feedback("wrong", message)
        if wrong is None:
            return Feedback("wrong", f"That has too few or too many parts. Give {_listed(names)}.")
        owners = [name for name, part in self.answer.items() for _ in items(part)]
        faulty = list(dict.fromkeys(owners[place] for place in wrong))
        praise = "The rest is right. " if len(faulty) < len(names) else ""
        form = "Write numbers like 3/4 or 0.75, to at least two significant digits."
        return Feedback("wrong", f"Look again at {_listed(faulty)}. {praise}{form}")


@dataclass
class Function:
    """The reader's function must agree with `truth` on `cases`, which run from small to large.

    `given` is the faulty version that a find-the-error exercise starts from.
    """

    model_answer: Code
    truth: Code
    cases: list[tuple[Any, ...]]
    remark: str
    hints: list[str]
    mistakes: dict[str, Code]
    given: Code | None = None

    @property
    def solution(self) -> str:
        """The model answer as the reader would write it, without type annotations."""
        arguments = ", ".join(signature(self.model_answer).parameters)
        header = f"def {self.model_answer.__name__}({arguments}):"
        body = source(self.model_answer).split(":\n", 1)[1]
        return f"```python\n{header}\n{body}\n```\n\n{self.remark}"

    def mark(self, attempt: Any) -> Feedback:
        if is_blank(attempt):
            return Feedback("not attempted", "Write the function, and run the cell again.")
        if not callable(attempt):
            return Feedback("wrong", "Pass the function itself, without calling it.")
        results = []
        for case in self.cases:
            try:
                results.append(_run(attempt, case))
            except Exception as error:  # the reader's own code may raise anything
                return Feedback("wrong", f"It raised an error.{self._crash(case, error, attempt)}")
        if all(result is None or result is ... for result in results):
            return Feedback("not attempted", "The function does not return anything yet.")
        failing = self._disagreements(results, self.truth)
        if not failing:
            return Feedback("right", f"It passes all {len(self.cases)} cases.")
        if self.given and not self._disagreements(results, self.given):
            return Feedback("not attempted", "The function still behaves as it did. Mend it.")
        causes = [
            why for why, slip in self.mistakes.items() if not self._disagreements(results, slip)
        ]
        case, result = self.cases[failing[0]], results[failing[0]]
        expected = _run(self.truth, case)
        lines = f"{self._call(case)}\ngave      {_plain(result)}\nshould be {_plain(expected)}"
        return Feedback(
            "wrong", " ".join([*causes[:1], "The smallest case that fails:"]) + verbatim(lines)
        )

    def _disagreements(self, results: list[Any], other: Code) -> list[int]:
        pairs = enumerate(zip(results, self.cases, strict=True))
        return [
            i for i, (mine, case) in pairs if not matches(mine, _run(other, case), rounding=False)
        ]

    def _call(self, case: tuple[Any, ...]) -> str:
        return f"{self.model_answer.__name__}({', '.join(map(_plain, case))})"

    def _crash(self, case: tuple[Any, ...], error: Exception, attempt: Code) -> str:
        calls = traceback.extract_tb(error.__traceback__)
        own = [f"{at.line}\n" for at in calls if at.name == getattr(attempt, "__name__", None)]
        return verbatim(
            "".join([f"{self._call(case)}\n", *own[-1:], *traceback.format_exception_only(error)])
        )


def _run(function: Code, case: tuple[Any, ...]) -> Any:
    with np.errstate(all="ignore"):  # a NaN is reported as the result, which says more
        return function(*deepcopy(case))


def _plain(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(_plain, value))})"
    value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    return f"{value:.6g}" if isinstance(value, float) else repr(value)


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
