"""A hand-sized problem, and the means to write one down."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from helpers.display.page import markdown
from helpers.exercises.answers import matches
from helpers.exercises.marking import Calculation


@dataclass
class Problem(Calculation):
    statement: str = ""
    given: dict[str, Any] = field(default_factory=dict)  # the numbers in the statement

    @property
    def question(self) -> str:
        return f"{self.statement}\n\n**Give:** {'; '.join(self.answer)}."

    @property
    def worked(self) -> str:
        parts = (f"{name}: {written(value)}" for name, value in self.answer.items())
        return f"{self.solution}\n\n**Answer.** {'; '.join(parts)}."

    def hides_a_mistake(self) -> bool:
        """Whether a known mistake, rounded to two digits, would pass for the right answer."""
        for slip in self.mistakes.values():
            parts = self.parts(slip) or {}
            wrong = [name for name in parts if not matches(parts[name], self.answer[name], False)]
            if wrong and all(matches(_rounded(parts[name]), self.answer[name]) for name in wrong):
                return True
        return False

    def check(self, answer: Any) -> None:
        """Say whether the answer, with its parts in the order asked for, is right."""
        markdown(self.mark(answer).markdown)

    def hint(self) -> None:
        markdown(f"**Hint.** {' '.join(self.hints)}")

    def show(self) -> None:
        markdown(self.question)

    def show_solution(self) -> None:
        markdown(self.worked)


def _rounded(values: list[Any]) -> list[str]:
    return [value if isinstance(value, str) else f"{value:#.2g}" for value in values]


def is_friendly(value: float) -> bool:
    """Whether a number is a fraction with a denominator of at most 200."""
    return abs(Fraction(float(value)).limit_denominator(200) - value) < 1e-12


def tex(value: Any) -> str:
    """A number as an exact fraction if it is one, and otherwise to four digits. A list, in brackets."""
    if np.ndim(value):
        return f"({', '.join(map(tex, value))})"
    exact = Fraction(float(value)).limit_denominator(10_000)
    if abs(exact - value) > (1e-10 if exact.denominator < 100 else 1e-14):
        return f"{value:#.4g}"
    top, bottom = abs(exact.numerator), exact.denominator
    size = str(top) if bottom == 1 else rf"\frac{{{top}}}{{{bottom}}}"
    return f"{{-{size}}}" if exact < 0 else size  # the braces keep the sign close to its number


def written(value: Any) -> str:
    """Words as they are, and numbers as math."""
    if isinstance(value, str):
        return value
    return ", ".join(value) if np.asarray(value).dtype.kind == "U" else f"${tex(value)}$"


def table(header: list[str], rows: Iterable[Iterable[Any]]) -> str:
    lines = [header, [":-:"] * len(header), *([written(cell) for cell in row] for row in rows)]
    return "\n\n" + "\n".join(f"| {' | '.join(line)} |" for line in lines) + "\n\n"


def sideways(rows: dict[str, Any]) -> str:
    """A table with one column for each data row, which takes less of the page."""
    (name, first), *rest = rows.items()
    return table([name, *map(str, first)], ([name, *values] for name, values in rest))
