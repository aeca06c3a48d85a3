"""Rosters and answers, as forms and spreadsheets export them. Every cell stays as it was typed."""

import re
import unicodedata
import zipfile
from pathlib import Path
from typing import NamedTuple

from helpers.workbench.tables.reading import read_cells
from tools.papers import Refusal

MOST_STUDENTS, MOST_ROWS = 1000, 10_000
NUMBER = r".*(student.{0,3}(number|no\b|id)|学号|學號|matric|id number|sis user id).*"
PLAIN_NUMBER = r"id|sid|number|no\.?|student"  # second choice: a form's "ID" counts its responses
NAME = r"((student|full|first|last|given|family).?|sur)?name|姓名"
LABEL = r"(?:q|question|problem)? ?(\d+)(?: ?\(([a-z])\)|[. ]?([a-z]))?(?!\w)"
LABEL += r"(?!.*\[(?:score|feedback)\]$)"  # a Google quiz adds these columns
ERROR_CELL = rb'<(?:\w+:)?c (?=[^<>]*\bt="e")[^<>]*?\br="(\w+)"'


class Response(NamedTuple):
    row: int
    number: str
    answers: dict[str, str]  # by label


class Table(NamedTuple):
    headings: list[str]
    rows: dict[int, list[str]]  # by their numbers in a spreadsheet
    column: int  # of the student numbers


def normal(number: str) -> str:
    """A student number without the differences that typing makes."""
    return "".join(unicodedata.normalize("NFKC", number).split()).lstrip("'").casefold()


def read_roster(path: str, column: str) -> dict[str, str]:
    """Each student's name, which may be empty, by number."""
    table = _read(path, column)
    names = [j for j, heading in enumerate(table.headings) if re.fullmatch(NAME, heading)]
    roster: dict[str, str] = {}
    seen: dict[str, int] = {}
    for row, cells in table.rows.items():
        if not normal(number := cells[table.column]):
            raise Refusal(f"Row {row} of {path} has no student number. Give it one, or delete it.")
        if re.fullmatch(r"\d([.,]\d+)?e\+\d+", normal(number)):
            raise Refusal(
                f"A spreadsheet has rounded the number in row {row} of {path} to {number}. "
                "Export the roster again, with that column as text."
            )
        if (first := seen.setdefault(normal(number), row)) != row:
            raise Refusal(f"Rows {first} and {row} of {path} have the same number, {number!r}.")
        roster[number] = " ".join(cells[j] for j in names).strip()
    if not 1 <= len(roster) <= MOST_STUDENTS:
        raise Refusal(f"{path} must list from 1 to {MOST_STUDENTS} students, not {len(roster)}.")
    return roster


def read_answers(path: str, column: str, labels: list[str]) -> list[Response]:
    table = _read(path, column)
    if not column and "start time" in table.headings and table.headings[table.column] == "id":
        raise Refusal(
            f"The ID in {path} only counts responses. Name the student numbers in COLUMN."
        )
    found = [re.match(LABEL, heading) for heading in table.headings]
    named = ["".join(match.groups("")) if match else "" for match in found]
    places = {}
    for label in labels:
        columns = [j for j, name in enumerate(named) if name in (label, f"{label}a")]
        if len(columns) != 1:
            raise Refusal(
                f"{path} must have one column whose heading starts with {label}, as in form.csv. "
                f"It has {len(columns)}."
            )
        places[label] = columns[0]
    return [
        Response(row, cells[table.column], {label: cells[j] for label, j in places.items()})
        for row, cells in table.rows.items()
    ]


def _read(path: str, column: str) -> Table:
    """The header is the first row that names the student numbers. Titles may stand above it."""
    if not path:
        raise Refusal(
            "A file must be named: ROSTER=class.csv for homework, ANSWERS=answers.csv for marks."
        )
    try:
        sheet, _ = read_cells(Path(path).expanduser(), None, None, None, None, notes := [])
    except ValueError as error:
        raise Refusal(f"{path} cannot be read. {error}") from None
    _refuse_error_cells(Path(path).expanduser())
    filled = (sheet.is_filled.nonzero()[0] + 1).tolist()
    if len(filled) > MOST_ROWS:
        raise Refusal(f"{path} must have at most {MOST_ROWS:,} rows.")
    print(*(f"{note}\n" for note in notes if "guess" in note), sep="", end="")
    rows = {n: [str(cell) for cell in sheet.row(n)] for n in filled}
    for top, cells in list(rows.items())[:20]:
        headings = [" ".join(unicodedata.normalize("NFKC", c).casefold().split()) for c in cells]
        for pattern in [re.escape(column.strip().casefold())] if column else [NUMBER, PLAIN_NUMBER]:
            found = [j for j, heading in enumerate(headings) if re.fullmatch(pattern, heading)]
            if len(found) == 1 and (len(cells) == 1 or sum(map(bool, cells)) > 1):
                return Table(headings, _body(path, rows, top), found[0])
            if found:
                break
    raise Refusal(
        f"It is unclear which column of {path} has the student numbers. Head it 'Student number', "
        f"or name it, as in COLUMN='Login'. The first row is {next(iter(rows.values()), [])[:12]}."
    )


def _refuse_error_cells(path: Path) -> None:
    """A workbook's #NAME? is read as an empty cell, which would score 0."""
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as book:
        sheets = (book.read(name) for name in book.namelist() if name.startswith("xl/worksheets/"))
        cells = [cell.decode() for sheet in sheets for cell in re.findall(ERROR_CELL, sheet)]
    if cells:
        raise Refusal(
            f"In {path}, these cells hold an error such as #NAME?: {', '.join(cells[:20])}. "
            "Retype them as text, or save the sheet as CSV."
        )


def _body(path: str, rows: dict[int, list[str]], top: int) -> dict[int, list[str]]:
    width = len(rows[top])
    body = {n: cells + [""] * (width - len(cells)) for n, cells in rows.items() if n > top}
    for n, cells in body.items():
        if any(cells[width:]):
            raise Refusal(
                f"Row {n} of {path} has more cells than the header. Put quotation marks around any "
                "cell with a comma in it."
            )
    return body
