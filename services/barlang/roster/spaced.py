"""Rows of a text with only spaces between the cells."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from barlang.roster.delimited import is_value
from barlang.roster.headings import NAMES, field_of, find_header
from barlang.roster.lines import is_comment, numbered_lines, without_remark
from barlang.roster.notes import Notes
from barlang.roster.rows import HEAD_ROWS, MAX_COLUMNS, MAX_ROWS, TOO_MANY_ROWS, Kind, Row
from barlang.roster.splitter import WIDE_GAP, WORD, Splitter, unquote
from barlang.roster.words import count_in, flag_of, is_date, is_title, is_total

_DASH = re.compile(r"(?<=\S) +[-–—] +")
_REMEDY = "put the name in quotes, or separate the columns with ;"


def spaced_rows(text: str, kind: Kind, notes: Notes) -> Iterator[Row]:
    lines = _lines(text, notes)
    head = list(islice(lines, HEAD_ROWS))
    if _dashes_separate([line for _, line in head]):
        lines = ((number, _DASH.sub("\t", line)) for number, line in chain(head, lines))
        head = list(islice(lines, HEAD_ROWS))
    header = find_header([Row(number, _headings(line)) for number, line in head])
    while head and (head[0][0] <= header.line if header else _is_caption(head[0][1])):
        number, line = head.pop(0)
        yield header if header and number == header.line else Row(number, [line])
    splitter = Splitter([WORD.findall(line) for _, line in head], header, kind, notes)
    unsplit = 0
    for number, line in chain(head, lines):
        try:
            if any(cells := splitter.split(number, line)):
                yield Row(number, cells)
        except ValueError as error:
            notes.error(number, f"{error}: {_REMEDY}")
            if (unsplit := unsplit + 1) > MAX_ROWS:  # The caller never sees these to count them.
                raise notes.refusal(TOO_MANY_ROWS, number) from None


def _lines(text: str, notes: Notes) -> Iterator[tuple[int, str]]:
    for number, line in numbered_lines(text, notes):
        if is_comment(line := line.strip()):
            continue
        line = (line if line.endswith('"') else without_remark(line)).rstrip(",; \t")
        if len(line) > MAX_COLUMNS and len(line.split(None, MAX_COLUMNS)) > MAX_COLUMNS:
            notes.error(number, f"the line has over {MAX_COLUMNS} words: write one name a line")
        elif line:
            yield number, line


def _dashes_separate(head: Sequence[str]) -> bool:
    """True if all rows are like `Kiss Pál - 70 - nem`. In only some, a dash may be a minus."""
    rows = [
        line
        for line in head
        if any(map(is_value, line.split()[1:][-2:]))
        and not (_is_caption(line) or is_total(line.split()[0]) or '"' in line)
    ]
    tails = [_DASH.split(line)[1:] for line in rows]
    return bool(rows) and all(tail and is_value(tail[-1].strip()) for tail in tails)


def _headings(line: str) -> list[str]:
    if WIDE_GAP.search(line) and all(map(field_of, cells := WIDE_GAP.split(line))):
        return cells
    headings: list[str] = []
    for word in map(unquote, WORD.findall(line)):
        if headings and _one_heading(headings[-1], word):
            headings[-1] += f" {word}"
        else:
            headings.append(word)
    return headings


def _one_heading(first: str, second: str) -> bool:
    """True for `Pénz ($)` and `Player name`, but not for `Player money`."""
    together, apart = field_of(f"{first} {second}"), {field_of(first), field_of(second)}
    same = apart <= {None, together} or together in NAMES
    return second.startswith(("(", "[")) or (together is not None and same)


def _is_caption(line: str) -> bool:
    titled = is_title(line) and not flag_of(line.split()[-1])
    return titled or is_date(line) or count_in(line) is not None
