"""One number, as a student types it. The marker and `explain` both read numbers here.

The text is rewritten as a Python expression, which `ast` parses. It is never run.
"""

# ruff: noqa: RUF001

import ast
import math
import operator
import re
import unicodedata
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any

MOST_CHARACTERS = 200
DECIMAL = r"(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:e[-+]?[0-9]{1,3}(?![0-9]))?"
DECIMAL_COMMA = r"-?(0,\d+|\d+,(\d\d?|\d{4,})) ?%?"  # 0,125 and 2,5, but not 1,000

# Unicode's compatibility form would turn 10² into 102, and 1½ into 11/2, so these come before it.
POWER = "(?<![⁺⁻⁰¹²³⁴-⁹])[⁺⁻⁰¹²³⁴-⁹]++"
FRACTION = f"[¼-¾⅐-⅞]|{POWER}⁄[₀-₉]+"
SMALL_DIGITS = [
    (rf"(?<![\d.])(\d+) ?({FRACTION})", r"(\1+\2)"),
    (FRACTION, r"(\g<0>)"),
    (f"{POWER}(?!⁄)", r"^(\g<0>)"),
    ("log([₀-₉]+)", r"log\1 "),
]
SYMBOLS = [
    ("[−–—‐‑]", "-"),
    (r"[×·⋅]|\\cdot|\\times", "*"),
    (r"[÷⁄∕]|\\div", "/"),
    (r"\\%", "%"),
    (r"\\?log_\{?(2|10)\}?", r"log\1 "),
    (r"\$|\\[,;:! ]|\\(?:left|right|displaystyle)(?![a-z])", " "),  # LaTeX's layout
]

OPERATIONS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
FUNCTIONS: dict[str, Callable[[Any], float]] = {
    "sqrt": math.sqrt,
    "exp": math.exp,
    "ln": math.log,
    "log2": math.log2,
    "log10": math.log10,
}
FUNCTION = "sqrt|exp|ln|log2(?![0-9.])|log10(?![0-9.])"

# From plain text to Python's syntax, in this order.
TO_PYTHON = [
    (r"[{\[]", "("),
    (r"[}\]]", ")"),
    (r"√|\\sqrt", "sqrt"),
    (r"\\(ln|exp)", r"\1"),
    (r"\\[dt]?frac *([0-9])([0-9])", r"frac(\1)(\2)"),
    (r"\\[dt]?frac", "frac"),
    (r"\^", "**"),
    (rf"(?<=[0-9)]) *({FUNCTION})", r"*\1"),  # 2√5
]
TOKEN = re.compile(rf"(?P<decimal>{DECIMAL})(?P<percent> *%)?|{FUNCTION}|frac|e|[-+*/() ]")
IN_DOUBT = [
    r"^\d+([-/])\d+\1\d+$",  # a date
    rf"/ *{DECIMAL} *\\?(√|{FUNCTION})",  # 1/2√5 may be 1/(2√5) or (1/2)√5
    rf"(exp|ln|log2 |log10 ) *{DECIMAL} *[/^]",  # ln 3/2 may be ln(3/2) or ln(3)/2
]


class Unreadable(ValueError):
    """The text does not follow the grammar, so the reader is asked to type it again."""


def rewrite(text: str, rules: list[tuple[str, str]]) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text


@lru_cache(maxsize=1024)  # marking reads the same few numbers many times
def plain_text(text: str) -> str:
    """The text with one spelling for full-width characters, dashes and the signs of arithmetic."""
    text = unicodedata.normalize("NFKC", rewrite(text, SMALL_DIGITS))
    visible = "".join(character for character in text if unicodedata.category(character) != "Cf")
    return rewrite(visible, SYMBOLS).strip()


def read_number(text: str, sums: bool = True) -> Fraction | float:
    """The value of 0.25, 25%, 1/4, 2^-2, √5 or 1 - ln(2). A rational value is an exact fraction.

    Without `sums`, 30-40 is not a number, because in a table it may be a range.
    """
    try:
        expression = ast.parse(_as_python(text), mode="eval").body
        if not sums and _is_sum(expression) and not re.search(FRACTION, text):
            raise ValueError
        value = _evaluate(expression)
        if not math.isfinite(value):
            raise OverflowError
    except (ArithmeticError, SyntaxError, ValueError):
        raise Unreadable(f"{text[:40]!r} is not a number.") from None
    return value


def _as_python(text: str) -> str:
    """Each decimal is put in quotes, so that it is not rounded to a float."""
    if len(text) > MOST_CHARACTERS:
        raise ValueError
    text = plain_text(text).lower()
    if any(re.search(pattern, text) for pattern in IN_DOUBT):
        raise ValueError
    text = rewrite(text, TO_PYTHON)
    if TOKEN.sub("", text):  # some character belongs to no token
        raise ValueError
    return TOKEN.sub(_quoted, text)


def _quoted(token: re.Match[str]) -> str:
    if not token["decimal"]:
        return token[0]
    # The brackets make a call of √5 or ln 2, and keep Python from joining "1" "2" into "12".
    return f"('{token['decimal']}'/'100')" if token["percent"] else f"('{token['decimal']}')"


def _is_sum(node: ast.expr) -> bool:
    return isinstance(node, ast.BinOp) and isinstance(node.op, ast.Add | ast.Sub)


def _evaluate(node: ast.expr) -> Fraction | float:
    match node:
        case ast.Constant(str(decimal)):
            return Fraction(decimal)
        case ast.Name("e"):
            return math.e
        case ast.UnaryOp(sign, operand):
            return OPERATIONS[type(sign)](_evaluate(operand))
        case ast.BinOp(base, ast.Pow(), exponent):
            return _power(_evaluate(base), _evaluate(exponent))
        case ast.BinOp(left, sign, right) if type(sign) in OPERATIONS:
            return OPERATIONS[type(sign)](_evaluate(left), _evaluate(right))
        case ast.Call(ast.Call(ast.Name("frac"), [top], []), [bottom], []):
            return _evaluate(top) / _evaluate(bottom)
        case ast.Call(ast.Name(name), [argument], []) if name in FUNCTIONS:
            return FUNCTIONS[name](_evaluate(argument))
    raise ValueError


def _power(base: Fraction | float, exponent: Fraction | float) -> Fraction | float:
    """An exact power while it stays short. Otherwise a float, so that 9^9^9 fails at once."""
    whole = int(exponent)
    if isinstance(base, Fraction) and exponent == whole and abs(whole) * len(str(base)) < 400:
        return base**whole
    return math.pow(base, exponent)
