"""From Markdown as Jupyter reads it to Markdown for Sphinx, or to HTML.

Jupyter takes the formulas out before it parses anything else, so they work in a table cell despite
a | and inside raw HTML. Here too, each first becomes HTML that Markdown leaves alone.
"""

import html
import re
from collections.abc import Callable
from urllib.parse import unquote

from markdown_it import MarkdownIt

from tools.site import formulas

FENCED = r"^[ >]*(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})(?s:.*?)^[ >]*(?P=fence)"
CODE = rf"{FENCED}|(?P<ticks>`+)(?:.|\n(?!\n))+?(?P=ticks)|<(?P<tag>pre|code)\b(?s:.*?)</(?P=tag)>"
MATH = (
    r"\\[\\$]|\$\$(?P<display>(?s:\\.|[^\\])+?)\$\$"
    r"|(?P<environment>\\begin\{(?P<name>\w+\*?)\}(?s:.*?)\\end\{(?P=name)\})"
    r"|\$(?P<inline>(?:\\.|[^\\$\n]|\n(?!\n))+?)\$(?P<punctuation>[.,;:?]*)"
)
LINK = r"\]\((?!\w+:)(?P<file>[^\s()#]*)(?:#(?P<heading>(?:[^\s()]|\([^\s()]*\))+))?\)"
PLACE = r'<span class="notebook-only">(?s:.*?)</span> ?|<!-- web: (?P<web>(?s:.*?)) ?-->'


def for_sphinx(text: str) -> str:
    return _outside_code(LINK, _link, _outside_code(MATH, _formula, for_the_web(text)))


def to_html(text: str) -> str:
    """For a page of one's own, which needs KaTeX, formulas.js and formulas.css."""
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(for_sphinx(text))


def for_the_web(text: str) -> str:
    """Without the words that hold only in a notebook, and with those that hold only on the web."""
    return _outside_code(PLACE, lambda match: match["web"] or "", text)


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
    return formulas.inline(tex, match["punctuation"]) if match["inline"] else formulas.display(tex)


def _link(match: re.Match[str]) -> str:
    """Jupyter names a heading `#2.-The-loss`; Sphinx, like GitHub, names it `#2-the-loss`."""
    if not match["heading"]:
        return match[0]
    slug = re.sub(r"[^\w-]", "", unquote(match["heading"]).lower())
    return f"]({match['file']}#{slug})"
