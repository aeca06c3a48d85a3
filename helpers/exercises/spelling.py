"""From typed text to numbers, words and punctuation. Text is only ever parsed, never run."""

# ruff: noqa: RUF001

import ast
import math
import operator
import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from typing import Any

MOST_CHARACTERS = 1000
EQUALS, COMMA, BREAK = "=", ",", ";"  # all punctuation becomes one of these, or a space
DASH = "dash"  # the stray word left by "gain - 0.3", whose dash may not be a minus sign

MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
DATE = rf"(?i:\b\d+([-/])\d+\1\d+\b|\b\d+[- ]{MONTH}\b|\b{MONTH}[- ]\d+|\d+[年月]\d+[月日])"

CHINESE = {"红色": "red", "红": "red", "蓝色": "blue", "蓝": "blue", "信息增益率": "gain ratio"}
CHINESE |= {"信息增益比": "gain ratio", "增益率": "gain ratio", "信息增益": "gain", "增益": "gain"}
CHINESE |= {"基尼": "gini", "查准率": "precision", "精确率": "precision", "查全率": "recall"}
CHINESE |= {"召回率": "recall", "后验": "posterior", "阈值": "threshold", "风险": "risk"}

# Applied in order, to lower-case text in Unicode's compatibility form.
REWRITES: list[tuple[str, Any]] = [
    (r"\\(?:begin|end)\{\w+\}|(?<=[a-zα-ω])\*(?=\s*[=:])|(?<=\d)\.\.\.", " "),
    (r"\\\\", COMMA),
    (r"(?<=\d)(?<![a-zα-ω]\d):(?=\d)", "#"),  # 25:42 is odds, or a time
    (r"\\(?:left|right|text\w*|math\w+|operatorname|displaystyle|hat|bar|boxed|q?quad)\b", " "),
    (r"\\[,;:! ()\[\]]|\$|^\*\*|\*\*(?!\s*[-\d(])|`|\b(?:np\.)?(?:array|float64|int64)(?=\()", " "),
    (r"\\[dt]?frac\s*(\d|\{(?:[^{}]|\{[^{}]*\})*\})\s*(\d|\{(?:[^{}]|\{[^{}]*\})*\})", r"(\1/\2)"),
    (r"\\?sqrt\s*|\broot\s*(?=\d)|根号", "√"),
    (r"(?<![\d./])(0(?=·\d)|\d+(?=·\d\d+(?![\d./])))·", r"\1."),  # a raised decimal point
    (r"\\(?:cdot|times)|[×·⋅]|(?<=\d) ?x ?(?=10\^)", "*"),
    (r"\\div|[÷⁄∕]|(?<=\d) (?:out of|over|in) (?=\d)", "/"),
    (r"\\(?:to|rightarrow)\b|[-=]+>|[→⇒⟶、]", COMMA),
    (">=", "≥"),
    (r"[−–—‐‑]|\b(?:minus|negative) ?(?=[\d.])|负(?=[\d.])", "-"),
    (r"\\approx|[≈≃≅~:=]+|约?等于|约?[为是](?=\s*[-+\d(a-z])", EQUALS),
    (r"\s*(?:\\?%|per ?cent\b)", "%"),
    (r"\*\*", "^"),
    (r"\\mid\b", "|"),
    (r"\\?\balphas?", "α"),
    (r"(?<=[^\W\d])(?:_\{?(\d+)\}?)", r"\1"),
    (r"\b(?:e\^|exp ?(?=[({]))(?=[({]?[-+]?[\d.])", f"{math.e!r}^"),
    (r"\be\^[({]?([a-z])[)}]?", r"exp(\1)"),
    (r"(?<=\d)。(?=\d)", "."),
    (r"[\n;。]", BREAK),
    (r"\band\b|\bthen\b|[&和与及]|然后", COMMA),
    (r"[{\[【]", "("),
    (r"[}\]】]", ")"),
    (r"(?<=\))\s*\^?\(?\\?(?:top|t)\b|_", " "),  # a transposed vector is the same numbers
    (r"\b(gain|ratio|gini|entropy|h)\([^()\d]*\)", r"\1 "),
    (DATE, "#"),  # what a spreadsheet makes of 3/4 is no sum
    ("|".join(sorted(CHINESE, key=len, reverse=True)), lambda found: f" {CHINESE[found[0]]} "),
]

NUMBER = r"(?:\d{1,20}(?:\.\d{1,20})?|\.\d{1,20})(?:e[-+]?\d{1,2})?(?!\d|\.\d)"
# "1 - 2" and "1-2" are differences, but "1 -2" is two numbers.
OPERATOR = r"(?:\s*[*/^]\s*|[-+]\s*|\s+[-+]\s+|(?=√))"


def _sum(depth: int) -> str:
    """The pattern of arithmetic with brackets up to this depth."""
    inner = rf"|\(\s*{_sum(depth - 1)}\s*\)" if depth else ""
    term = rf"(?:[-+]\s*)?√?(?:{NUMBER}%?{inner})"
    return rf"(?>{term}(?:{OPERATOR}{term})*)"


TOKEN = re.compile(
    r"(?P<word>\b(?:p\s?\([^()]*\)|exp\([a-z]\)))"  # P(1 | x) and exp(w) are names
    rf"|(?P<sum>(?<!\d)(?<!\d\.){_sum(3)})"
    r"|(?P<blank>\.\.\.)"
    r"|(?P<plain>[a-zà-ÿα-ω]+(?:'[a-z]+|\d*)|[^\W\da-z]+|\d+|[>≥](?=\s*[-+.\d])|[^\s()'\"‘’“”.!?>≥|\\-])"
)
OPERATIONS: dict[type, Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


def plain_text(text: str) -> str:
    """One spelling for full-width characters, LaTeX, and the many dashes, arrows and equal signs."""
    text = re.sub("[⁻⁰¹²³⁴-⁹]+", r"^\g<0>", text)  # or 10² would become 102, and 1½ 11/2
    text = re.sub(r"(\d+) ?([¼-¾⅐-⅞])", r"(\1+\2)", text)
    text = unicodedata.normalize("NFKC", text).lower()
    text = "".join(c for c in text if unicodedata.category(c) != "Cf")  # invisible, from pasting
    for pattern, replacement in REWRITES:
        text = re.sub(pattern, replacement, text)
    return text


def tokens(text: str) -> Iterator[Any]:
    """The numbers, words and punctuation of plain text. A typed decimal keeps its digits."""
    for found in TOKEN.finditer(text):
        if found["sum"]:
            if re.match(r"-\s", found[0]) and text[: found.start()].rstrip()[-1:].isalpha():
                yield DASH
            yield _number(found[0])
        else:
            yield ... if found["blank"] else re.sub(r"\s", "", found[0])


def _number(text: str) -> Any:
    """The value of a number or a sum. What has none, such as 1/0, stays text."""
    if alone := re.fullmatch(rf"[(\s]*([-+]?)\s*({NUMBER})(%?)[)\s]*", text):
        sign, digits, percent = alone.groups()
        if digits.isdigit() and not percent:
            return int(sign + digits)
        return Decimal(sign + digits).scaleb(-2 if percent else 0)
    code = re.sub(NUMBER, lambda found: repr(float(found[0])), text)
    code = re.sub(r"([\d.]+)%", r"(\1/100)", re.sub(r"(?<=[\d)])√", "*√", code))
    code = re.sub(r"√([\d.]+)", r"√(\1)", code).replace("√", "root").replace("^", "**")
    try:
        value = _value(ast.parse(code, mode="eval").body)
        return Decimal(f"{value:.12g}") if "." in text else Fraction(value)  # 1/10 is not rounded
    except (ArithmeticError, ValueError, SyntaxError, RecursionError):
        return text


def _value(node: ast.expr) -> float:
    match node:
        case ast.Constant(value=float() | int() as value):
            return value
        case ast.UnaryOp(op, operand) if type(op) in OPERATIONS:
            return OPERATIONS[type(op)](_value(operand))
        case ast.BinOp(left, op, right) if type(op) in OPERATIONS:
            return OPERATIONS[type(op)](_value(left), _value(right))
        case ast.Call(ast.Name("root"), [inside]):
            return math.sqrt(_value(inside))
    raise ValueError("not arithmetic")
