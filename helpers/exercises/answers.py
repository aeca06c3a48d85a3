"""Reading an answer in whatever form it comes, and comparing it with the right one."""

import re
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np

NUMBER = r"[-+]?(\d{1,20}\.?\d{0,20}|\.\d{1,20})(e[-+]?\d{1,2})?"


def items(answer: Any) -> list[Any]:
    """The numbers and words in an answer, in order. Text such as "(3/4, 0.5)" is taken apart."""
    if isinstance(answer, str):
        text = re.sub(r"\s*/\s*", "/", answer.replace("−", "-").lower())
        return [_token(token) for token in re.findall(r"[^\s,;()\[\]'\"]+", text)]
    if hasattr(answer, "ndim"):
        return items(np.asarray(answer).tolist())
    if isinstance(answer, list | tuple | range):
        return [item for part in answer for item in items(part)]
    return [answer]


def _token(token: str) -> Any:
    if re.fullmatch(NUMBER, token):
        return int(token) if token.lstrip("+-").isdigit() else Decimal(token)
    if re.fullmatch(f"{NUMBER}%", token):
        return Decimal(token[:-1]).scaleb(-2)
    if re.fullmatch(f"{NUMBER}/{NUMBER}", token):
        top, bottom = map(Fraction, token.split("/"))
        return top / bottom if bottom else token
    return token


def is_blank(answer: Any) -> bool:
    """Whether nothing has been filled in."""
    return all(item is None or item is ... for item in items(answer))


def same(given: Any, right: Any, rounding: bool = True) -> bool:
    """Whether one number or word is right. With `rounding`, a decimal may be rounded to two
    significant digits, and with three or more its last may be off by one.
    """
    if isinstance(right, str) or not isinstance(given, Real | Decimal):
        return isinstance(given, str) and given == right
    if not np.isfinite([float(given), float(right)]).all():
        return str(float(given)) == str(float(right))
    error = abs(float(given) - float(right))
    if error <= 1e-9 + (2e-4 if rounding else 1e-7) * abs(float(right)):
        return True
    if not rounding or not isinstance(given, float | Decimal) or given == 0:
        return False
    _, digits, exponent = Decimal(str(given)).as_tuple()
    last_place = 10.0 ** (int(exponent) - max(0, 2 - len(digits)))
    # Rounding or cutting off digits moves a number by less than one unit; it leaves 0.75 as it is.
    return error < last_place * (0.5001 if len(digits) < 3 else 0.9999)


def wrong_places(given: Any, right: Any, rounding: bool = True) -> list[int] | None:
    """The positions that are wrong, or None if the answer has the wrong number of parts."""
    given, right = items(given), items(right)
    if any(
        isinstance(item, str) and len(item) == 1 for item in right
    ):  # "ABC" may stand for A, B, C
        given = [part for item in given for part in (item if _is_letters(item) else [item])]
    if len(given) != len(right):
        return None
    return [i for i, pair in enumerate(zip(given, right, strict=True)) if not same(*pair, rounding)]


def _is_letters(item: Any) -> bool:
    return isinstance(item, str) and bool(re.fullmatch("[a-g]+", item))


def matches(given: Any, right: Any, rounding: bool = True) -> bool:
    return wrong_places(given, right, rounding) == []
