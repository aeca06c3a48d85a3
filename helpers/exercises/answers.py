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
        text = re.sub("->|→", ",", answer.replace("−", "-").lower())
        text = re.sub(r"\s*/\s*", "/", text).replace(" %", "%")
        return [_token(token) for token in re.findall(r"[^\s,;(){}\[\]'\"]+", text)]
    if hasattr(answer, "ndim"):
        return items(np.asarray(answer).tolist())
    if isinstance(answer, list | tuple | range):
        return [item for part in answer for item in items(part)]
    if isinstance(answer, set) and all(isinstance(item, str) for item in answer):
        return items(sorted(answer))
    if isinstance(answer, int | Fraction) and not -1e300 < answer < 1e300:  # float() would overflow
        return [np.inf if answer > 0 else -np.inf]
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
    if error <= 1e-7 + (2e-4 if rounding else 1e-5) * abs(float(right)):
        return True
    if not rounding or not isinstance(given, float | Decimal) or given == 0:
        return False
    _, digits, exponent = Decimal(str(given)).as_tuple()
    last_place = 10.0 ** (int(exponent) - max(0, 2 - len(digits)))
    # Rounding or cutting off digits moves a number by less than one unit; it leaves 0.75 as it is.
    return error < last_place * (0.5001 if len(digits) < 3 else 0.9999)


def is_close(given: Any, right: Any) -> bool:
    """Whether careless rounding could explain the difference. A whole number has no such excuse."""
    if not isinstance(given, Real | Decimal) or isinstance(right, str) or same(round(right), right):
        return False
    return bool(abs(float(given) - right) <= 0.05 * abs(right))


def items_like(given: Any, right: Any) -> list[Any]:
    """The items of `given`. Where `right` names points, "ABC" may stand for A, B, C."""
    if not any(isinstance(item, str) and len(item) == 1 for item in items(right)):
        return items(given)
    return [part for item in items(given) for part in (item if _is_letters(item) else [item])]


def _is_letters(item: Any) -> bool:
    return isinstance(item, str) and bool(re.fullmatch("[a-g]+", item))


def matches(given: Any, right: Any, rounding: bool = True) -> bool:
    given, right = items_like(given, right), items(right)
    return len(given) == len(right) and all(
        same(*pair, rounding) for pair in zip(given, right, strict=True)
    )
