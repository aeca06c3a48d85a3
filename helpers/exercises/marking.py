"""The two kinds of exercise that mark themselves: a calculation, and a function."""

import inspect
import textwrap
import traceback
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np

from helpers.core.listing import source
from helpers.exercises.answers import is_blank, is_close, is_number, matches, same
from helpers.exercises.reading import Part, Reader, Reading, Unreadable
from helpers.exercises.working.writing import listed

Code = Any  # a function of a case's arguments
Parts = dict[str, list[Any]]  # the numbers or words given for each named part of an answer
State = Literal["right", "right so far", "wrong", "unreadable", "not attempted"]
HEADLINES: dict[State, str] = {
    "right": "✓ Right.",
    "right so far": "Right so far.",
    "wrong": "✗ Not yet.",
    "unreadable": "Could not read this.",
    "not attempted": "Not attempted.",
}


@dataclass(frozen=True)
class Feedback:
    """A calculation's also has each part's state, and the known mistake that fits, if one does."""

    state: State
    message: str = ""
    parts: dict[str, State] = field(default_factory=dict)
    slip: str = ""

    @property
    def markdown(self) -> str:
        return f"**{HEADLINES[self.state]}** {self.message}".strip()


def verbatim(text: str) -> str:
    """A Markdown block in which the reader's text stays text."""
    return (
        "\n\n"
        + textwrap.indent("\n".join(text[:600].splitlines()), "    ", lambda _: True)
        + "\n\n"
    )


@dataclass
class Calculation:
    """`answer` names each part; `mistakes` maps a message to the parts that the mistake gives.

    In a mistake, `...` stands for a part that may be anything. The letters of a part named in
    `unordered` may come in any order. A part may be called by any telling words of its name or of
    its `aliases`, and a lettered point may be given by its coordinates in `points`.
    """

    answer: dict[str, Any]
    solution: str
    hints: list[str]
    mistakes: dict[str, Any] = field(default_factory=dict)
    unordered: tuple[str, ...] = ()
    aliases: dict[str, list[str]] = field(default_factory=dict)
    points: dict[str, Any] = field(default_factory=dict)
    words: list[str] = field(default_factory=list)  # all that a part in words may choose from

    @cached_property
    def _reader(self) -> Reader:
        return Reader(self.answer, self.aliases, self.points, self.words)

    def mark(self, given: Any) -> Feedback:
        try:
            readings = self._read(given)
        except Unreadable:
            return Feedback("unreadable", self._form(), dict.fromkeys(self.answer, "unreadable"))
        states = {p.name: self._state(p, readings.get(p.name)) for p in self._reader.parts}
        wrong, unread, blank, right = (
            [name for name in states if states[name] == state]
            for state in ("wrong", "unreadable", "not attempted", "right")
        )
        forms = [f"For {p.name}, give {_form(p)}." for p in self._reader.parts if p.name in unread]
        rest = ["The rest is right."] if right and not blank else []
        if wrong:
            parts = {name: readings[name].values for name in right + wrong}
            slip = self._slip(parts, wrong)
            said = [slip] if slip else [f"Look again at {listed(wrong)}.", *self._advice(parts)]
            return Feedback("wrong", " ".join(said + (forms or rest * (not slip))), states, slip)
        if unread:
            return Feedback("unreadable", " ".join(forms + rest), states)
        if not right:
            return Feedback("not attempted", f"Give {listed(blank)}.", states)
        if blank:
            return Feedback("right so far", f"Now give {listed(blank)}.", states)
        return Feedback("right", "", states)

    def parts(self, given: Any) -> Parts | None:
        """The parts that are filled in, or None if there is no telling which is which."""
        try:
            return {name: reading.values for name, reading in self._read(given).items()}
        except Unreadable:
            return None

    def _read(self, given: Any) -> dict[str, Reading]:
        readings = {} if is_blank(given) else self._reader.read(given)
        for name in readings.keys() & self.unordered:
            readings[name].values.sort(key=str)
        return readings

    def _state(self, part: Part, reading: Reading | None) -> State:
        if reading is None:
            return "not attempted"
        right = sorted(part.right, key=str) if part.name in self.unordered else part.right
        if _agree(reading.values, right):
            return "right"
        return "wrong" if reading.sure else "unreadable"

    def _slip(self, given: Parts, wrong: list[str]) -> str:
        """The first mistake that gives a wrong part, and agrees with every other that both have."""
        for message, mistake in self.mistakes.items():
            slip = self.parts(mistake) or {}
            shared = slip.keys() & given.keys()
            if shared & set(wrong) and all(_agree(given[name], slip[name]) for name in shared):
                return message
        return ""

    def _advice(self, given: Parts) -> list[str]:
        for part in self._reader.parts:
            pairs = zip(given.get(part.name, []), part.right, strict=False)
            if (off := [pair for pair in pairs if not same(*pair)]) and all(
                is_close(*pair) for pair in off
            ):
                return ["If you rounded, carry four digits while you work, and give at least two."]
        return []

    def _form(self) -> str:
        examples = "; ".join(_example(part, i) for i, part in enumerate(self._reader.parts))
        return f"Give {listed(list(self.answer))}, in this form: `{examples}`."


def _agree(given: list[Any], right: list[Any]) -> bool:
    return len(given) == len(right) and all(map(same, given, right))


def _example(part: Part, start: int = 0) -> str:
    """Values of the right form, none of which is right."""
    choices = ["X", "Y", "Z", "W"] if part.is_letters else ["7/9", "-2.6", "14", "0.35"]
    unused = [c for c in choices if not any(matches(c, right) for right in part.right)] or ["99"]
    if part.is_letters:  # how many there are may be part of the question
        return ", ".join(unused[: 1 if len(part.right) == 1 else 3])
    shown = [
        unused[i % len(unused)] if is_number(r) else "word" for i, r in enumerate(part.right, start)
    ]
    return f"({', '.join(shown)})" if len(shown) > 1 else shown[0]


def _form(part: Part) -> str:
    n = len(part.right)
    if part.is_letters:
        return f"{'letters' if n > 1 else 'one letter'}, like `{_example(part)}`"
    if part.is_numeric and "number of" in part.name:
        return "a count, like `14`"
    if part.is_numeric:
        return f"{f'{n} numbers' if n > 1 else 'one number'}, like `{_example(part)}`"
    return "only the name, spelt as in the question"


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
        return f"```python\n{source(self.model_answer)}\n```\n\n{self.remark}"

    def mark(self, attempt: Any) -> Feedback:
        if is_blank(attempt):
            return Feedback("not attempted", "Write the function, and run the cell again.")
        if not callable(attempt):
            return Feedback("unreadable", "Pass the function itself, without calling it.")
        results: list[Any] = []
        for case in self.cases:
            try:
                results.append(_run(attempt, case))
            except Exception as error:  # the reader's own code may raise anything
                if self._disagreements(results, self.truth):  # a smaller case has already failed
                    return self._first_failure(results)
                report = crash_report(
                    written_call(self.model_answer.__name__, case), error, attempt
                )
                return Feedback("wrong", f"It raised an error.{verbatim(report)}")
        if all(result is None or result is ... for result in results):
            return Feedback("not attempted", "The function does not return anything yet.")
        if not self._disagreements(results, self.truth):
            return Feedback("right", f"It passes all {len(self.cases)} cases.")
        if self.given and not self._disagreements(results, self.given):
            return Feedback("not attempted", "The function still behaves as it did. Mend it.")
        return self._first_failure(results)

    def _first_failure(self, results: list[Any]) -> Feedback:
        failing = self._disagreements(results, self.truth)
        causes = [
            why for why, slip in self.mistakes.items() if not self._disagreements(results, slip)
        ]
        case, result = self.cases[failing[0]], results[failing[0]]
        expected = _run(self.truth, case)
        call = written_call(self.model_answer.__name__, case)
        lines = f"{call}\ngave      {plain(result)}\nshould be {plain(expected)}"
        return Feedback(
            "wrong", " ".join([*causes[:1], "The smallest case that fails:"]) + verbatim(lines)
        )

    def _disagreements(self, results: list[Any], other: Code) -> list[int]:
        pairs = enumerate(zip(results, self.cases, strict=False))
        return [
            i for i, (mine, case) in pairs if not matches(mine, _run(other, case), rounding=False)
        ]


def written_call(name: str, arguments: tuple[Any, ...]) -> str:
    """The call, written so that the reader can paste it into a cell."""
    written = (
        f"np.array({plain(a)})" if isinstance(a, np.ndarray) else plain(a) for a in arguments
    )
    return f"{name}({', '.join(textwrap.shorten(text, 220, placeholder=' …') for text in written)})"


def crash_report(call: str, error: Exception, attempt: Code) -> str:
    """The call, the last line of the reader's that ran, and the error."""
    name, calls = getattr(attempt, "__name__", ""), traceback.extract_tb(error.__traceback__)
    own = [f"{at.line}\n" for at in calls if at.name == name or at.name.startswith("my_")]
    return "".join([f"{call}\n", *own[-1:], *traceback.format_exception_only(error)])


def _run(function: Code, case: tuple[Any, ...]) -> Any:
    with np.errstate(all="ignore"):  # a NaN is reported as the result, which says more
        return function(*deepcopy(case))


def plain(value: Any, depth: int = 6) -> str:
    """A value without numpy's wrappings, and with no more of a long or deep one than can be read."""
    value = value.tolist() if isinstance(value, np.ndarray | np.generic) else value
    if isinstance(value, list | tuple):
        parts = [plain(part, depth - 1) for part in value[:50]] if depth else []
        inside = ", ".join(parts + ["…"] * (len(parts) < len(value)))
        return f"[{inside}]" if isinstance(value, list) else f"({inside})"
    if inspect.isfunction(value):
        return value.__name__
    return f"{value:z.6g}" if isinstance(value, float) else textwrap.shorten(repr(value), 80)
