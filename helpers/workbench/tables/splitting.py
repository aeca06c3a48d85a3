"""From text to rows: the delimiter, and quotation marks."""

import io
import re

import numpy as np

from helpers.workbench.tables.sheets import CELL_END, ROW_END, TextSheet

DELIMITERS = {",": "commas", ";": "semicolons", "\t": "tabs", "|": "bars"}
SAMPLE = 10_000  # characters from which the delimiter is found
QUOTES_ADVICE = "Remove the mark, or pass quotes=False if quotation marks are part of the text"


def find_delimiter(text: str) -> str:
    from clevercsv import Detector

    if re.match(r'("[^"\n]*" )+"[^"\n]*"\n', text):  # names as R's write.table gives them
        return " "
    sample = text[:SAMPLE].rpartition("\n")[0] or text[:SAMPLE]  # whole lines
    dialect = Detector().detect(sample if sample.strip() else ",", delimiters=list(DELIMITERS))
    if dialect is None:
        raise ValueError("It is unclear what separates the cells. Say so, as in delimiter=';'.")
    return dialect.delimiter or ","  # a single column has none


def split(text: str, delimiter: str, quotes: bool | None, notes: list[str]) -> TextSheet:
    """pandas cannot do this part: it pads short rows and drops stray quotation marks, unseen."""
    marks = DELIMITERS.get(delimiter, repr(delimiter))
    notes.append(f"Cells are separated by {marks} (delimiter={delimiter!r}).")
    has_quotes = quotes is not False and '"' in text
    pieces = cut_at_quotes(text, delimiter) if has_quotes else [text]
    if delimiter == " ":  # those that line up the columns do not count
        pieces[::2] = [re.sub(" +", " ", bare).replace("\n ", "\n") for bare in pieces[::2]]
        pieces[0] = pieces[0].lstrip(" ")
    mark = delimiter if delimiter.isascii() else CELL_END  # one byte, as that is translated fastest
    ends = bytes.maketrans(f"{mark}\n".encode(), f"{CELL_END}{ROW_END}".encode())
    data = io.BytesIO()  # `join` would take 80 bytes more for every piece
    data.writelines(
        piece.encode() if n % 2 else piece.replace(delimiter, mark).encode().translate(ends)
        for n, piece in enumerate(pieces)
    )
    sheet = TextSheet(data.getvalue())
    if has_quotes and quotes is None:
        refuse_swallowed_rows(sheet, delimiter)
    return sheet


def cut_at_quotes(text: str, delimiter: str) -> list[str]:
    """The text outside quotation marks and the cells inside them, in turns."""
    edge = re.escape(delimiter) + "\n"
    pieces = re.split(rf'(?<![^{edge}]) *+"((?:[^"]++|"")*+)" *?(?=[{edge}])', text)
    outside = CELL_END.join(pieces[::2])
    if '"' in outside and (stray := re.search(rf'(?<![^{edge}]) *+"', outside)):
        number = outside.count("\n", 0, stray.start()) + 1
        raise ValueError(
            f"Row {number} cannot be split into cells: one begins with a quotation mark and does "
            f"not end with it. {QUOTES_ADVICE}, or another delimiter than {delimiter!r}."
        )
    pieces[1::2] = [cell.replace('""', '"') for cell in pieces[1::2]]
    return pieces


def refuse_swallowed_rows(sheet: TextSheet, delimiter: str) -> None:
    """Two stray marks make one cell of all between them. Its lines then look like whole rows."""
    width = np.median(sheet.widths[sheet.is_filled]) if sheet.is_filled.any() else 0
    inner_ends = np.flatnonzero(np.frombuffer(sheet.data, np.uint8) == ord("\n"))
    for number in np.unique(np.searchsorted(sheet.starts, inner_ends, "right")):
        lines = sheet.line(number).replace(CELL_END, delimiter).split("\n")
        is_whole = [line.count(delimiter) + 1 >= width for line in lines if line]
        if 2 * sum(is_whole) > len(is_whole):
            raise ValueError(
                f"In row {number}, a quotation mark joins {len(lines)} lines that look like "
                f"rows. {QUOTES_ADVICE}, or quotes=True if the cell does hold several lines."
            )
