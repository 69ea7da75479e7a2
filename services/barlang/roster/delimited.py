"""The lines of a text, and their rows where a separator stands between the cells."""

import csv
import re
import unicodedata
from collections.abc import Iterator

from barlang.roster.cells import SPREADSHEET_ERROR, holds_cells, unquoted
from barlang.roster.rows import MAX_COLUMNS, MAX_LINE_LENGTH, MAX_LINES, Notes, Row, line_ends

# Excel may save a million empty rows, so a run of them is passed over in one step.
_LINE = re.compile(r"((?:[ \t,;|]*+(?:\r\n?+|\n)){10,}+)|[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+")
_RULE = re.compile(r"(?:[\s,;|+:]*+[-=_~*—\u2500-\u257f]){3,}+[\s,;|+:]*+|\s*```.*\s*")
# "#" alone heads a column of row numbers, and "#1" is such a number.
_COMMENT = re.compile(rf"[\s,;|]*+(?!{SPREADSHEET_ERROR.pattern})#(?!\d|[,;\t|].*[^\W\d])")
_REMARK = re.compile(rf"(?:^|\s)(?!{SPREADSHEET_ERROR.pattern})#(?!\d)")
_DECLARED = re.compile(r'(\s*)"?sep=([^\w\r\n"])"?[,;\t ]*(?=[\r\n]|$)', re.IGNORECASE)
_OPEN_QUOTE = 'a quote (") on this line is not closed: close it, or delete it'


def declared_separator(text: str) -> tuple[str | None, str]:
    """Excel's `sep=;` line, and the text with that line left blank."""
    found = _DECLARED.match(text)
    return (found[2], found[1] + text[found.end() :]) if found else (None, text)


def numbered_lines(text: str, notes: Notes) -> Iterator[tuple[int, str]]:
    if line_ends(text) > MAX_LINES:
        cause = f"more than {MAX_LINES:,} lines: split the file, or delete its empty lines"
        raise notes.refusal(cause)
    number = 0
    for found in _LINE.finditer(text):
        if found[1]:
            number += line_ends(found[1])
            continue
        number += 1
        if found.end() - found.start() > MAX_LINE_LENGTH:
            cause = f"the line is longer than {MAX_LINE_LENGTH:,} characters: write one name a line"
            raise notes.refusal(cause, number)
        # A separate accent is not a letter to `isalpha`, and would cut a word in two.
        yield number, unicodedata.normalize("NFC", found[0])


def skips(number: int, line: str, notes: Notes) -> bool:
    """Leave the line out if it is a comment or a rule, and tell if it was."""
    what = "a comment" if _COMMENT.match(line) else "a rule" if _RULE.fullmatch(line) else ""
    if what:
        notes.leave_out(Row(number, [line.strip()]), what)
    return bool(what)


def without_remark(text: str) -> str:
    """`no # a regular` has a remark, but `Fan #1` has none."""
    found = _REMARK.search(text) if "#" in text else None
    return text[: found.start()].rstrip() if found else text


def delimited_rows(text: str, separator: str, notes: Notes) -> Iterator[Row]:
    first, last, ended = 0, "", False

    def lines() -> Iterator[str]:
        # Comments are dropped here, as a quote in one would swallow the rows below it.
        nonlocal first, last, ended
        for number, last in numbered_lines(text, notes):
            if first or not skips(number, last, notes):
                first = first or number
                yield last
        ended = True

    # Markdown writes \| for a bar inside a cell.
    escape = "\\" if separator == "|" and "\\|" in text else None
    reader = csv.reader(lines(), delimiter=separator, escapechar=escape, skipinitialspace=True)
    try:
        for found in reader:
            cells = [cell.strip() for cell in found[:MAX_COLUMNS]]
            cells = [unquoted(cell) if cell[:1] == "=" else cell for cell in cells]
            if "#" in last and not last.rstrip().endswith('"'):
                cells[-1] = without_remark(cells[-1])
            if ended or ('"' in last and any(map(_swallowed_rows, found))):
                notes.error(first, _OPEN_QUOTE)
            elif any(cells):
                yield Row(first, cells)
            first = 0
    except csv.Error:
        notes.error(first, _OPEN_QUOTE)


def _swallowed_rows(cell: str) -> bool:
    return ("\n" in cell or "\r" in cell) and any(map(holds_cells, cell.splitlines()))
