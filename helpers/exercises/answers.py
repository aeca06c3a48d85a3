"""An answer as a flat list of numbers and words, and when two such lists agree."""

from decimal import Decimal
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np

from helpers.exercises.spelling import BREAK, COMMA, EQUALS, MOST_CHARACTERS, plain_text, tokens

PUNCTUATION = (EQUALS, COMMA, BREAK)


def flatten(answer: Any) -> list[Any]:
    """The numbers, words and punctuation of text, an array, or lists of them."""
    if isinstance(answer, str):
        return list(tokens(plain_text(answer))) if len(answer) <= MOST_CHARACTERS else ["…"]
    if hasattr(answer, "ndim"):
        return flatten(np.asarray(answer).tolist())
    if isinstance(answer, list | tuple | range):
        return [token for part in answer for token in (*flatten(part), COMMA)]
    if isinstance(answer, set | frozenset) and all(isinstance(item, str) for item in answer):
        return flatten(sorted(answer))
    if isinstance(answer, int | Fraction) and not -1e300 < answer < 1e300:  # float() would overflow
        return [np.inf if answer > 0 else -np.inf]
    return [... if answer is None else answer]


def items(answer: Any) -> list[Any]:
    """The numbers and words in an answer, in order."""
    return [token for token in flatten(answer) if token not in PUNCTUATION]


def is_blank(answer: Any) -> bool:
    """Whether nothing has been filled in."""
    return all(item is ... for item in items(answer))


def is_number(item: Any) -> bool:
    return isinstance(item, Real | Decimal)


def same(given: Any, right: Any, rounding: bool = True) -> bool:
    """Whether one number or word is right. With `rounding`, it may have been worked at four digits,
    and then rounded to two significant digits or more, or cut off at three or more.
    """
    if not is_number(given) or not is_number(right):
        return isinstance(given, str) and given == right
    if not np.isfinite([float(given), float(right)]).all():
        return str(float(given)) == str(float(right))
    error, size = abs(float(given) - float(right)), abs(float(right))
    if not rounding:
        return error <= 1e-7 + 1e-5 * size
    if _is_whole(given) and _is_whole(right):  # a count is exact, however large
        return error < 0.5
    # Four-digit terms of size 1 leave their errors in a difference, however small that is.
    drift = min(5e-4, 0.01 * size) if size > 1e-12 else 5e-4
    if given == 0 or not isinstance(given, int | float | Decimal):  # a fraction is not rounded
        return error <= drift
    if error <= 3e-3 * size:  # a quotient of such terms keeps under three digits
        return True
    _, digits, exponent = Decimal(given if isinstance(given, int) else str(given)).as_tuple()
    last_place = 10.0 ** (int(exponent) - max(0, 2 - len(digits)))
    return error < last_place / 2 + drift or (len(digits) > 2 and error < 0.9999 * last_place)


def _is_whole(number: Any) -> bool:
    return abs(float(number) - round(float(number))) <= 1e-9 * abs(float(number))


def is_close(given: Any, right: Any) -> bool:
    """Whether careless rounding could explain the difference. A whole number has no such excuse."""
    if not is_number(given) or not is_number(right) or _is_whole(right):
        return False
    return abs(float(given) - float(right)) <= 0.05 * abs(float(right))


def matches(given: Any, right: Any, rounding: bool = True) -> bool:
    """Whether two answers have the same numbers and words, in the same order."""
    given, right = items(given), items(right)
    return len(given) == len(right) and all(
        same(*pair, rounding) for pair in zip(given, right, strict=True)
    )
