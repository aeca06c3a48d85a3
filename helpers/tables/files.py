"""From a file to rows of cells."""

import csv
import io
import re
from pathlib import Path

from helpers.tables.limits import MAX_BYTES, Row, too_large
from helpers.tables.workbooks import workbook_rows

ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]  # with more, short GBK files read as Korean
DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
CHINESE_WORD = re.compile(rb"[\x80-\xff]{4}|(?<![A-Za-z])[\x80-\xff]{2}(?![A-Za-z])")  # in GBK
SAMPLE = 10_000  # characters from which the delimiter is found


def read_sheet(
    path: Path, sheet: str | None, encoding: str | None, delimiter: str | None, notes: list[str]
) -> tuple[list[Row], str | None]:
    """The rows of a file, and the delimiter that split them if it is text."""
    if not path.is_file():
        raise FileNotFoundError(
            f"There is no file {str(path)!r}. Check the path from {Path.cwd()}."
        )
    if (size := path.stat().st_size) > MAX_BYTES:
        raise too_large(f"{path.name} is {size / 1e6:,.0f} MB")
    data = path.read_bytes()
    if data.startswith(b"PK\x03\x04"):
        return workbook_rows(data, sheet, notes), None
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise ValueError("This is an old (.xls) or locked workbook. Save it as plain xlsx or CSV.")
    if sheet is not None:
        raise ValueError(f"{path.name} is not a workbook, so it has no sheets. Leave out `sheet`.")
    text = decode(data, encoding, notes)
    if delimiter is None:
        rows = split(text, delimiter := find_delimiter(text))
        refuse_rival_delimiter(rows, delimiter)
    elif isinstance(delimiter, str) and len(delimiter) == 1 and delimiter not in '"\r\n':
        rows = split(text, delimiter)
    else:
        raise ValueError(f"delimiter must be one character, such as ';', not {delimiter!r}.")
    notes.append(f"Cells are separated by {DELIMITERS.get(delimiter, repr(delimiter))}.")
    return rows, delimiter


def decode(data: bytes, encoding: str | None, notes: list[str]) -> str:
    from charset_normalizer import from_bytes

    if encoding is None:
        matches = from_bytes(data, cp_isolation=ENCODINGS, threshold=9, preemptive_behaviour=False)
        # They come best first, but UTF-8 does not fit by chance, however odd "°C" may look.
        best = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
        if best is None:
            raise ValueError(
                "This is not text in UTF-8, UTF-16, GBK or Windows-1252. Save it as CSV UTF-8 or "
                "xlsx, or name its encoding, as in encoding='big5'."
            )
        refuse_rival_encoding(data, encoding := best.encoding, {m.encoding for m in matches})
    try:
        text = data.decode(encoding)
    except (UnicodeError, LookupError, TypeError) as error:
        raise ValueError(f"encoding={encoding!r} does not fit ({error}). Try another.") from None
    if "\0" in text:
        raise ValueError(
            "The file holds zero bytes, so it is not plain text. Save it as CSV UTF-8 or xlsx, or "
            "pass encoding='utf-16-le' if that is what it is."
        )
    notes.append(f"The encoding is {encoding.replace('_', '-')}.")
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def refuse_rival_encoding(data: bytes, best: str, fitting: set[str]) -> None:
    """The same bytes spell Köln in Windows-1252 and K鰈n in GBK."""
    rivals = {"gb18030", "cp1252"}
    if (
        best in rivals
        and rivals <= fitting
        and (best == "gb18030") != bool(CHINESE_WORD.search(data))
    ):
        raise ValueError(
            "The file's letters have two readings. Pass encoding='cp1252' if it is in a western "
            "European language, or encoding='gb18030' if it is in Chinese."
        )


def find_delimiter(text: str) -> str:
    from clevercsv import Detector

    sample = text[:SAMPLE].rpartition("\n")[0] if "\n" in text[:SAMPLE] else text[:SAMPLE]
    if not sample.strip():
        return ","
    dialect = Detector().detect(sample, delimiters=list(DELIMITERS))
    if dialect is None:
        raise ValueError("It is unclear what separates the cells. Say so, as in delimiter=';'.")
    return dialect.delimiter or ","  # a single column has none


def refuse_rival_delimiter(rows: list[Row], delimiter: str) -> None:
    """A file with `weight, kg;height, cm` over `70,5;180,2` splits evenly in two ways."""
    lines = ["".join(row) for row in rows[:100] if any(row[1:])]
    for rival in ";\t".replace(delimiter, ""):
        if lines and all(rival in line for line in lines):
            raise ValueError(
                f"Both {DELIMITERS[delimiter]} and {DELIMITERS[rival]} could separate the cells. "
                f"Pass delimiter={rival!r} or delimiter={delimiter!r}."
            )


def split(text: str, delimiter: str) -> list[Row]:
    if '" ' in text and delimiter != " ":  # the csv module allows no spaces after a closing quote
        text = re.sub(rf'(?<![^{re.escape(delimiter)}\n]) *+("(?:[^"]++|"")*+") *', r"\1", text)
    rows: list[Row] = []
    try:
        for row in csv.reader(
            io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True
        ):
            rows.append(tuple(map(str.strip, row)))
    except csv.Error as error:
        raise ValueError(
            f"Row {len(rows) + 1} cannot be split into cells ({error}). Close or remove its "
            f"quotation mark, or pass another delimiter than {delimiter!r}."
        ) from None
    return rows
