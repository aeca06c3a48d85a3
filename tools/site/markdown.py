"""From Markdown as Jupyter reads it to Markdown that Sphinx reads in the same way.

Jupyter takes the formulas out before it parses anything else, so they work in a table cell despite
a | and inside raw HTML. Here each becomes a span with its punctuation written as character
references, which no Markdown rule can touch and KaTeX finds in the browser.
"""

import html
import re
from collections.abc import Callable
from urllib.parse import unquote

FENCED = r"^[ >]*(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})(?s:.*?)^[ >]*(?P=fence)"
CODE = rf"{FENCED}|(?P<ticks>`+)(?:.|\n(?!\n))+?(?P=ticks)|<(?P<tag>pre|code)\b(?s:.*?)</(?P=tag)>"
MATH = (
    r"\\[\\$]|\$\$(?P<display>(?s:\\.|[^\\])+?)\$\$"
    r"|(?P<environment>\\begin\{(?P<name>\w+\*?)\}(?s:.*?)\\end\{(?P=name)\})"
    r"|\$(?P<inline>(?:\\.|[^\\$\n]|\n(?!\n))+?)\$"
)
LINK = r"\]\((?!\w+:)(?P<file>[^\s()#]*)(?:#(?P<heading>(?:[^\s()]|\([^\s()]*\))+))?\)"


def for_sphinx(text: str) -> str:
    return _outside_code(LINK, _link, _outside_code(MATH, _formula, text))


def with_math(page: str) -> str:
    """HTML, such as a DataFrame's, with its formulas marked for KaTeX. None spans two elements."""
    return re.sub(r"(?<=>)[^<]+", lambda text: re.sub(MATH, _formula, text[0]), page)


def linked_files(text: str) -> list[str]:
    return [unquote(link["file"]) for link in re.finditer(LINK, text)]


def _outside_code(pattern: str, change: Callable[[re.Match[str]], str], text: str) -> str:
    either = re.compile(f"(?P<code>{CODE})|{pattern}", re.MULTILINE)
    return either.sub(lambda match: match["code"] or change(match), text)


def _formula(match: re.Match[str]) -> str:
    tex = match["inline"] or match["display"] or match["environment"]
    if not tex:  # an escaped dollar or backslash
        return match[0]
    tex = html.unescape(re.sub(r"\n[ >]*", " ", re.sub(r"(?<!\\)%.*", "", tex)))
    marked = rf"\({tex}\)" if match["inline"] else rf"\[{tex}\]"
    inert = re.sub(r"[^a-zA-Z0-9 ]", lambda sign: f"&#{ord(sign[0])};", marked)
    return f'<span class="math {"inline" if match["inline"] else "display"}">{inert}</span>'


def _link(match: re.Match[str]) -> str:
    """Jupyter names a heading `#2.-The-loss`; Sphinx, like GitHub, names it `#2-the-loss`."""
    if not match["heading"]:
        return match[0]
    slug = re.sub(r"[^\w-]", "", unquote(match["heading"]).lower())
    return f"]({match['file']}#{slug})"
