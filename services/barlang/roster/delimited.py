"""Rows of a text with a separator between the cells."""

import csv
import re
from collections.abc import Iterator

from barlang.roster.amounts import is_number
from barlang.roster.lines import is_comment, numbered_lines, without_remark
from barlang.roster.notes import Notes
from barlang.roster.rows import MAX_COLUMNS, Row
from barlang.roster.words import flag_of

# In the order of preference: a comma is the likeliest to be part of a cell.
SEPARATORS = "\t;|,"

_DECLARED = re.compile(r'\s*"?sep=([^\w\r\n"])"?[,;\t ]*(?=[\r\n]|$)', re.IGNORECASE)
_BREAK = re.compile(f"[{SEPARATORS}]")
_OPEN_QUOTE = 'a quote (") on this line is not closed: close it, or delete it'


def declared_separator(text: str) -> tuple[str | None, str]:
    """Excel's `sep=;` line, and the text with that line left blank."""
    found = _DECLARED.match(text)
    if not found:
        return None, text
    return found[1], re.sub(r"[^\r\n]", "", found[0]) + text[found.end() :]


def is_value(text: str) -> bool:
    return is_number(text) or flag_of(text) is not None


def holds_cells(text: str) -> bool:
    """True for what is several cells rather than one, such as `Kiss Pál;70`."""
    return bool(_BREAK.search(text)) and any(
        is_value(part.strip(' "')) for part in _BREAK.split(text, MAX_COLUMNS)[1:]
    )


def delimited_rows(text: str, separator: str, notes: Notes) -> Iterator[Row]:
    first, last, ended = 0, "", False

    def lines() -> Iterator[str]:
        # Comments are dropped here, as a quote in one would swallow the rows below it.
        nonlocal first, last, ended
        for number, last in numbered_lines(text, notes):
            if first or not is_comment(last):
                first = first or number
                yield last
        ended = True

    try:
        for cells in csv.reader(lines(), delimiter=separator, skipinitialspace=True):
            if ended or ('"' in last and any(map(_swallowed_rows, cells))):
                notes.error(first, _OPEN_QUOTE)
            elif cells:
                cells = [cell.strip() for cell in cells[:MAX_COLUMNS]]
                if "#" in last and not last.rstrip().endswith('"'):
                    cells[-1] = without_remark(cells[-1])
                if any(cells):
                    yield Row(first, cells)
            first = 0
    except csv.Error:
        notes.error(first, _OPEN_QUOTE)


def _swallowed_rows(cell: str) -> bool:
    return ("\n" in cell or "\r" in cell) and any(map(holds_cells, cell.splitlines()))
