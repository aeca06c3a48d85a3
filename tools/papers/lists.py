"""Rosters and answers, as forms and spreadsheets export them. Every cell stays as it was typed."""

import io
import re
import unicodedata
import zipfile
from pathlib import Path
from typing import NamedTuple

from openpyxl import load_workbook

from helpers.workbench.tables.reading import read_cells
from tools.papers import Refusal

MOST_STUDENTS, MOST_ROWS = 1000, 10_000
NUMBER = r".*(student.{0,3}(number|no\b|id)|学号|學號|matric|id number|sis user id).*"
PLAIN_NUMBER = r"id|sid|number|no\.?|student"  # second choice: a form's "ID" counts its responses
NAME = r"((student|full|first|last|given|family).?|sur)?name|student|(学生|學生)?姓名"
LABEL = r"(?:q|question|problem)? ?(\d+)(?: ?\(([a-z])\)|[. ]?([a-z]))?(?!\w)"
QUIZ_COLUMN = r".*\[(score|feedback)\]|(points|feedback) - .*"  # a quiz adds these to each question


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
    names = [j for j in _matching(NAME, table.headings) if j != table.column]
    with_digits = {
        row for row, cells in table.rows.items() if re.search(r"\d", cells[table.column])
    }
    roster: dict[str, str] = {}
    seen: dict[str, int] = {}
    for row, cells in table.rows.items():
        if not normal(number := cells[table.column]):
            raise Refusal(f"Row {row} of {path} has no student number. Give it one, or delete it.")
        lacks_digits = row not in with_digits and len(with_digits) > len(table.rows) / 2
        if (lacks_digits and len(table.rows) > 10) or re.search(r"[:：]|[a-z]{4} ", number):
            raise Refusal(f"Row {row} of {path} has {number!r}, which is no student number.")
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


def read_answers(path: str, column: str, asked: dict[str, str]) -> list[Response]:
    """`asked` is the heading of each label on the assignment's form."""
    table = _read(path, column)
    if not column and "start time" in table.headings and table.headings[table.column] == "id":
        raise Refusal(
            f"The ID in {path} only counts responses. Name the student numbers in COLUMN."
        )
    found = [re.match(LABEL, heading) for heading in table.headings]
    named = ["".join(match.groups("")) if match else "" for match in found]
    for heading, name in zip(table.headings, named, strict=True):
        own = _heading(asked.get(name, ""))
        surplus = re.fullmatch(r"\d\d?[a-z]", name) and not {name, name[:-1]} & asked.keys()
        if surplus or (heading.startswith(f"{name}. give ") and heading.rstrip(".") not in own):
            raise Refusal(f"{path} is for other homework: this one does not ask {heading!r}.")
    places = {}
    for label in asked:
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
    """The header names the student numbers. Titles may stand above it, and it may be repeated."""
    if not path:
        raise Refusal(
            "A file must be named: ROSTER=class.csv for homework, ANSWERS=answers.csv for marks."
        )
    try:
        sheet, _ = read_cells(Path(path).expanduser(), None, None, None, None, notes := [])
    except ValueError as error:
        raise Refusal(f"{path} cannot be read. {error}") from None
    filled = (sheet.is_filled.nonzero()[0] + 1).tolist()
    if len(filled) > MOST_ROWS:
        raise Refusal(f"{path} must have at most {MOST_ROWS:,} rows.")
    print(*(f"{note}\n" for note in notes if "guess" in note), sep="", end="")
    rows = {n: [re.sub(r'^="(.*)"$', r"\1", str(cell)) for cell in sheet.row(n)] for n in filled}
    if zipfile.is_zipfile(file := Path(path).expanduser()):
        _as_excel_shows(file, rows)
    # A title may mention student numbers too, so the header is the last new row that does.
    headers = {tuple(cells): top for top, cells in reversed(list(rows.items())[:20])}
    for cells, top in sorted(headers.items(), key=lambda pair: -pair[1]):
        headings = list(map(_heading, cells))
        patterns = [re.escape(column.strip().casefold())] if column else [NUMBER, PLAIN_NUMBER]
        found = next(filter(None, (_matching(pattern, headings) for pattern in patterns)), [])
        is_header = len(found) == 1 and (len(cells) == 1 or sum(map(bool, cells)) > 1)
        if is_header and not _follows_data(rows, top):
            return Table(headings, _body(path, rows, top), found[0])
    raise Refusal(
        f"It is unclear which column of {path} has the student numbers. Head it 'Student number', "
        f"or name it, as in COLUMN='Login'. The first row is {next(iter(rows.values()), [])[:12]}."
    )


def _follows_data(rows: dict[int, list[str]], row: int) -> bool:
    """Then it is no header, though a student may have typed "student number" in it."""
    above = [cells for n, cells in rows.items() if n <= row]
    return len(above) > 1 and any(
        re.fullmatch(r"\w{0,3}\d{3,}", c) for c in above[-1] + above[-2][:1]
    )


def _heading(text: str) -> str:
    text = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    return "" if re.fullmatch(QUIZ_COLUMN, text) else text


def _matching(pattern: str, headings: list[str]) -> list[int]:
    return [j for j, heading in enumerate(headings) if re.fullmatch(pattern, heading)]


def _as_excel_shows(path: Path, rows: dict[int, list[str]]) -> None:
    """Put back the zeros of a format such as 00000, and refuse cells that only seem blank."""
    typed, shown = (
        load_workbook(io.BytesIO(path.read_bytes()), data_only=d) for d in (False, True)
    )
    lost = []
    for cell in (cell for sheet in shown.worksheets for row in sheet for cell in row):
        formula = typed[cell.parent.title][cell.coordinate].data_type == "f"
        if cell.data_type == "e" or (formula and cell.value is None):
            lost.append(cell.coordinate)
        cells = rows.get(cell.row, [])
        if set(cell.number_format) == {"0"} and cells[cell.column - 1 :][:1] == [str(cell.value)]:
            cells[cell.column - 1] = str(cell.value).zfill(len(cell.number_format))
    if lost:
        raise Refusal(
            f"In {path}, these cells hold an error such as #NAME?, or a formula with no value: "
            f"{', '.join(lost[:20])}. Retype them as text, or save the sheet as CSV."
        )


def _body(path: str, rows: dict[int, list[str]], top: int) -> dict[int, list[str]]:
    width = len(rows[top])
    body = {
        n: cells + [""] * (width - len(cells))
        for n, cells in rows.items()
        if n > top and cells != rows[top]
    }
    for n, cells in body.items():
        if any(cells[width:]):
            raise Refusal(
                f"Row {n} of {path} has more cells than the header. Put quotation marks around any "
                "cell with a comma in it."
            )
    return body
