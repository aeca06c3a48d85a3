"""A hand-sized problem, and the means to write one down."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np

from helpers.display.page import markdown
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

    def check(self, answer: Any) -> None:
        """Say whether the answer, with its parts in the order asked for, is right."""
        markdown(self.mark(answer).markdown)

    def hint(self) -> None:
        markdown(f"**Hint.** {' '.join(self.hints)}")

    def show(self) -> None:
        markdown(self.question)

    def show_solution(self) -> None:
        markdown(self.worked)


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
