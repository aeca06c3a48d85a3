"""The lectures, as the table in docs/teaching.md lists them."""

import re
from dataclasses import dataclass
from pathlib import Path

PLAN = "docs/teaching.md"
ROW = re.compile(r"^\| *(\d+) *\|([^|]*)\|", re.M)
CONTENT = re.compile(r"(\d+), (?:sections? (\d+)(?:[–-](\d+))?: )?(?!sections? \d)(.+)")


@dataclass
class Lecture:
    number: int
    title: str
    notebook: Path
    sections: range | None  # None for the whole chapter
    opens: bool = True  # whether it is the first on its chapter
    closes: bool = True


def lectures(root: Path) -> list[Lecture]:
    text = (root / PLAN).read_text("utf-8")
    table = re.search(r"^\|.*\| Chapter and sections \|.*\n(?:\|.*\n?)+", text, re.M)
    if not table:
        raise ValueError(f'{PLAN} has no table with the column "Chapter and sections".')
    plan = [_lecture(int(number), cell.strip(), root) for number, cell in ROW.findall(table[0])]
    if len({lecture.number for lecture in plan}) < len(plan):
        raise ValueError(f"{PLAN} gives two lectures the same number.")
    for lecture in plan:
        alike = [other for other in plan if other.notebook == lecture.notebook]
        lecture.opens, lecture.closes = lecture is alike[0], lecture is alike[-1]
    return plan


def _lecture(number: int, content: str, root: Path) -> Lecture:
    if not (match := CONTENT.fullmatch(content)):
        raise ValueError(
            f'{PLAN}, lecture {number}: write "{content}" like "2, sections 1–4: the vote".'
        )
    chapter, first, last, title = match.groups()
    if not (found := sorted(root.glob(f"notebooks/{int(chapter):02}_*.ipynb"))):
        raise ValueError(f"{PLAN}, lecture {number}: there is no chapter {chapter}.")
    sections = range(int(first), int(last or first) + 1) if first else None
    return Lecture(number, title[0].upper() + title[1:], found[0], sections)
