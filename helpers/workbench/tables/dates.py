"""Dates as people write them: 2024-02-01, 01/02/2024, 1 Feb 2024 and 2024年2月1日."""

import re
from typing import Any

import pandas as pd

FIRST_YEAR = 1940  # of the hundred that a two-digit year can mean
MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
MONTH = f"(?:{'|'.join(MONTHS)})[a-z]*"
YEAR_AND_TIME = r"(?P<year>\d{4}|\d\d)(?:,?(?P<time> \d.*))?"
FORMS = [
    re.compile(form, re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4})[-/.年](?P<month>\d\d?)[-/.月](?P<day>\d\d?)日?(?P<time>[ T]\d.*)?",
        rf"(?P<first>\d\d?)[-/.](?P<second>\d\d?)[-/.]{YEAR_AND_TIME}",
        rf"(?P<day>\d\d?)[ -](?P<month>{MONTH})[ -]{YEAR_AND_TIME}",
        rf"(?P<month>{MONTH}) (?P<day>\d\d?),? {YEAR_AND_TIME}",
    )
]
PERIOD = re.compile(
    rf"\d{{4}}([-/年](0?[1-9]|1[0-2])月?|[- ]?Q[1-4])|{MONTH}[ -]\d{{4}}", re.IGNORECASE
)

Parts = dict[str, str]  # by the names in FORMS


def date_parts(cell: Any) -> Parts:
    """Empty for a cell that does not look like a date."""
    for form in FORMS:
        if found := form.fullmatch(str(cell)):
            return found.groupdict("")
    return {}


def read_periods(cells: list[Any]) -> "pd.DatetimeIndex | None":
    """The first day of each cell, if all are months or quarters: 2016-01, Jan 2016 or 2016Q1."""
    if not (len(cells) and all(PERIOD.fullmatch(str(cell)) for cell in cells)):
        return None
    if all(re.fullmatch(r"\d{4}.\d\d", c) and int(c[5:]) == int(c[2:4]) + 1 for c in cells):
        return None  # seasons, such as 2010-11
    months = [re.sub("[- ]?Q(.)", lambda q: f"-{3 * int(q[1]) - 2}", c.upper()) for c in cells]
    written = [month.replace("年", "-").removesuffix("月") for month in months]
    days = pd.to_datetime(written, format="mixed", errors="coerce")
    return None if days.hasnans else days.as_unit("us")


def read_dates(cells: list[Parts], dayfirst: bool, first_year: int) -> "pd.DatetimeIndex":
    """Each cell as a date, or NaT. Times with a zone are moved to UTC."""
    dates = [unambiguous(parts, dayfirst, first_year) if parts else "" for parts in cells]
    parsed = pd.to_datetime(dates, format="mixed", errors="coerce", utc=True)
    return parsed.tz_localize(None).as_unit("us")


def unambiguous(parts: Parts, dayfirst: bool, first_year: int) -> str:
    """pandas takes `dayfirst` only as a hint and guesses centuries, so leave it no choice."""
    day, month = ("first", "second") if dayfirst else ("second", "first")
    day, month = parts.get("day") or parts[day], parts.get("month") or parts[month]
    year = parts["year"]
    if len(year) == 2:
        year = str(first_year + (int(year) - first_year) % 100)
    if month.isdigit() and int(month) > 12:
        return ""
    return f"{year}-{month:0>2}-{day:0>2}{parts['time']}"
