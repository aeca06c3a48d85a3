r"""A formula as HTML that may break only between equations, or before a relation.

KaTeX by itself also breaks after a + or inside brackets, and so turns a - b = 0 into "a -" and
"b = 0". Here the TeX is cut where a break is harmless, and braces hold each piece together.
KaTeX finds the pieces in the browser, and static/formulas.js picks a layout that fits.
"""

import re
from collections.abc import Iterator

TOKEN = re.compile(r"\\(?:left|right)(?![a-zA-Z])\s*(?:\\[a-zA-Z]+|\\?.)|\\[a-zA-Z]+|\\.|.", re.S)
OPENING = re.compile(r"[{(\[]|\\(\{|begin|l[vV]ert|langle|lfloor|lceil|left[^a-zA-Z].*)")
CLOSING = re.compile(r"[})\]]|\\(\}|end|r[vV]ert|rangle|rfloor|rceil|right[^a-zA-Z].*)")
RELATION = re.compile(r"[=<>]|\\([lg]eq?|[lg]t|neq?|approx|propto|doteq|equiv|leftarrow)")
GAP = re.compile(r"\\q?quad")
ALIGNED = re.compile(r"\\begin\{aligned\}((?:(?!\\end\{aligned\}).)*)\\end\{aligned\}", re.S)
INDIVISIBLE = {r"\\", "&", r"\tag", r"\over", r"\choose"}


def inline(tex: str, punctuation: str = "") -> str:
    """The `punctuation` that follows the formula stays on its line."""
    return _span("math inline", _inert(rf"\({breakable(tex)}\)") + punctuation)


def display(tex: str) -> str:
    tex = tex.strip()
    if rows := _rows(tex):
        inside = _span("steps", "".join(_step(*row) for row in rows))
    elif _is_divisible(tex) and not tex.startswith(r"\begin{align"):
        inside = _equations(tex)
    else:
        inside = _inert(rf"\[{tex}\]")
    return _span("math display", inside)


def breakable(tex: str) -> str:
    """The same formula, with a break allowed before each relation of a chain and nowhere else."""
    cuts = [0]
    for token in _outermost(tex) if _is_divisible(tex) else ():
        if token[0] in {",", r"\text"} and len(cuts) > 1:
            break  # in "a = 1, b = 2" the second = belongs to another equation
        if RELATION.fullmatch(token[0]) and tex[: token.start()].endswith(" "):
            cuts.append(token.start())
    pieces = [tex[start:end] for start, end in zip(cuts, [*cuts[1:], None], strict=True)]
    return r"\allowbreak{{}".join(f"{piece}}}" for piece in ["{" + pieces[0], *pieces[1:]])


def _outermost(tex: str) -> Iterator[re.Match[str]]:
    """The tokens that are inside no bracket, brace or environment."""
    depth = 0
    for token in TOKEN.finditer(tex):
        if OPENING.fullmatch(token[0]):
            depth += 1
        elif CLOSING.fullmatch(token[0]):
            depth -= 1
        elif depth == 0:
            yield token


def _is_divisible(tex: str) -> bool:
    return not any(token[0] in INDIVISIBLE for token in _outermost(tex))


def _split(tex: str, separator: str) -> list[str]:
    cuts = [token.span() for token in _outermost(tex) if token[0] == separator]
    starts, ends = [0, *(end for _, end in cuts)], [*(start for start, _ in cuts), None]
    return [tex[start:end].strip() for start, end in zip(starts, ends, strict=True)]


def _rows(tex: str) -> list[tuple[str, str, str]]:
    """Each line of `left &= right && reason`; none if the formula has any other form."""
    if not (aligned := ALIGNED.fullmatch(tex)):
        return []
    rows = []
    for line in filter(None, _split(aligned[1], r"\\")):
        left, right, between, reason, *more = [*_split(line, "&"), "", "", ""]
        if between or any(more) or left.startswith("[") or not _is_divisible(right):
            return []
        rows.append((left, right, reason))
    return rows


def _step(left: str, right: str, reason: str) -> str:
    cells = {"left": left, "right": right and "{}" + right, "reason": reason}
    inside = "".join(_span(name, _equations(tex)) for name, tex in cells.items() if tex)
    return _span("step", inside)


def _equations(tex: str) -> str:
    """Equations that stand side by side. A line breaks between them sooner than within one."""
    parts, start = [], 0
    for gap in (token for token in _outermost(tex) if GAP.fullmatch(token[0])):
        if tex[start : gap.start()].strip("{} ") and tex[gap.end() :].strip():
            parts += [_equation(tex[start : gap.start()]), _span(gap[0][1:], " ")]
            start = gap.end()
    return "".join([*parts, _equation(tex[start:])])


def _equation(tex: str) -> str:
    return _span("equation", _inert(rf"\(\displaystyle{breakable(tex)}\)"))


def _span(classes: str, inside: str) -> str:
    return f'<span class="{classes}">{inside}</span>'


def _inert(tex: str) -> str:
    """With its punctuation as character references, which no rule of Markdown can touch."""
    return re.sub(r"[^a-zA-Z0-9 ]", lambda sign: f"&#{ord(sign[0])};", tex)
