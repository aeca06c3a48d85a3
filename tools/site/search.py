"""The search index: the sentences of each section of the built pages. static/search.js reads it.

Sphinx's own search finds only whole pages, and no Chinese.
"""

import json
import posixpath
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

from bs4 import BeautifulSoup, Tag

INDEX = "search-index.js"
PAGE = f"""---
orphan: true
hide-toc: true
---

# Search

<form class="search" role="search">
<input type="search" name="q" aria-label="Words to find" placeholder="In English or 中文">
<button class="button">Search</button>
</form>
<p id="search-status" role="status"></p>
<ol id="search-results"></ol>
<script src="{INDEX}" defer></script>
<script src="_static/search.js" defer></script>
"""
RANKS = ["notebooks/0[1-9]", "notebooks/", "(?!reference/)", "reference/"]  # best first
SENTENCE = re.compile(r"(?:\\\(.*?\\\)|.)+?(?:[.?!](?= )|$)")
UNREAD = (
    ".headerlink, .math.display, .notebook-links, .panel, details.hide, .toctree-wrapper, script"
)


@dataclass
class Section:
    address: str
    page: str
    title: str
    rank: int
    sentences: list[str]
    terms: list[str] = field(default_factory=list)  # the glossary's, which it introduces


def write_index(site: Path) -> None:
    sections, glossary = {}, []
    for path in sorted(site.glob("*.html")) + sorted(site.glob("*/*.html")):
        name = path.relative_to(site).as_posix()
        article = BeautifulSoup(path.read_text("utf-8"), "html.parser").article
        if name not in {"index.html", "search.html"} and article and article.h1:
            _drop_unread(article)
            glossary += _glossary(article, name)
            sections |= {section.address: section for section in _sections(article, name)}
    for address, (english, chinese, meaning) in glossary:
        sections[address].terms += re.split(", |\N{FULLWIDTH COMMA}", f"{english}, {chinese}")
        sections[address].sentences.append(f"{english} ({chinese}): {meaning}")
    index = json.dumps([asdict(section) for section in sections.values()], ensure_ascii=False)
    (site / INDEX).write_text(f"const SECTIONS = {index};\n", "utf-8")


def _drop_unread(article: Tag) -> None:
    """An excerpt should not give an exercise away."""
    answers = article.find_all("summary", string=re.compile(r"^(Hint( \d)?|Solution)$"))
    for part in [*article.select(UNREAD), *(summary.parent for summary in answers)]:
        part.extract()


def _glossary(article: Tag, name: str) -> Iterator[tuple[str, list[str]]]:
    """Takes out each row, with the address of the section that it links to and will count for."""
    for link in article.select("section[id^=glossary] td:first-child a[href*='#']"):
        address = posixpath.normpath(posixpath.join(posixpath.dirname(name), link["href"]))
        yield address, [_text(cell) for cell in link.find_parent("tr").extract().select("td")]


def _sections(article: Tag, name: str) -> list[Section]:
    """Inner sections are taken out first, so that each keeps only its own text."""
    rank = next(rank for rank, start in enumerate(RANKS) if re.match(start, name))
    page, found = _text(article.h1), []
    for part in reversed(article.select("section[id], dl.py:has(> dt[id])")):
        heading = part.extract().find(re.compile(r"^(h\d|dt)$")).extract()
        anchor = part.get("id") or heading["id"]
        title = _text(heading) if part.name == "section" else anchor
        found.append(Section(f"{name}#{anchor}", page, title, rank, _sentences(part)))
    return found[::-1]


def _sentences(part: Tag) -> list[str]:
    """Prose first and code last, which is the order in which an excerpt is sought."""
    code = [line.strip() for pre in part.select("pre") for line in pre.get_text().splitlines()]
    rows = [" · ".join(map(_text, row.extract().select("th, td"))) for row in part.select("tr")]
    prose = [s.strip() for p in part.select("p, summary") for s in SENTENCE.findall(_text(p))]
    return list(filter(None, [*prose, *rows, *code]))


def _text(part: Tag) -> str:
    return " ".join(part.get_text().split())
