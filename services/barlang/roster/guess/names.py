"""Takes row numbers, bullets and quotes off names, and guards the names that only look so."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from barlang.roster.cells import SPREADSHEET_ERROR
from barlang.roster.guess.labels import Total, total_label
from barlang.roster.guess.layout import counts_up
from barlang.roster.listing import Listing
from barlang.roster.rows import HEAD_ROWS, Kind, Row, quoted

_MARK = re.compile(r"(?:[-–*•]\s+|[#(]?\d+[.):]\s*|(#?\d+)\s+(?:[-–]\s+)?)(?=[^\W\d]|[\"'„“=])")
_QUOTED = re.compile(r"""=?"([^"]+)"|'([^\W\d_].*)'|[„“]([^„“”]+)[”“]""")
_DASHED = re.compile(r"(\S+ .+?|\S+(?= . [a-záéíóöőúüű])) [-–—]")
# A Hungarian Excel starts a cell, and so perhaps a formula, after each semicolon.
_FORMULA = r"""(?='*[\s"]*[-=+@－＝＋＠])"""


def bare_names(named: Iterator[tuple[Row, str]], listing: Listing) -> Iterator[tuple[Row, str]]:
    """A mark comes off every name that has one, or off none."""
    head, notes = list(islice(named, HEAD_ROWS)), listing.notes
    marks = [mark for _, name in head if (mark := _MARK.match(name))]
    numbers = [mark[1] for mark in marks if mark[1]]
    counted = numbers in ([], ["0"], ["1"]) or counts_up(numbers)
    whole_names = all(" " in mark.string[mark.end() :] for mark in marks)
    strip = 2 * len(marks) >= len(head) and (counted or whole_names)
    told = strip and counted
    for row, name in chain(head, named):
        if not name[:1].isalpha():
            if (mark := _MARK.match(name)) and not told:
                told, doubt = True, f"{quoted(mark[0].strip())} in {quoted(name)} is read as"
                notes.warn(row.line, f"{doubt} {'a row number' if strip else 'part of a name'}")
            if SPREADSHEET_ERROR.fullmatch(name):
                notes.error(row.line, f"the name is the spreadsheet error {name}: correct it")
            name = _unwrapped(name[mark.end() :] if mark and strip else name)
        if listing.kind is Kind.NAME and (found := _DASHED.match(name)):
            notes.warn(row.line, f"{quoted(name)} is read as {quoted(found[1])} and a note")
            name = found[1]
        yield row, re.sub(f";'{_FORMULA}", ";", name) if ";" in name else name


def _unwrapped(name: str) -> str:
    if name[:1] == "'" and _needs_guard(name[1:]):
        return name[1:]
    return "".join(found.groups("")) if (found := _QUOTED.fullmatch(name)) else name


def guarded(name: str) -> str:
    """With an apostrophe wherever a spreadsheet or this reader could take it for something else.

    >>> print(*map(guarded, ["=x", "Total", "'t Hart"]))
    '=x 'Total 't Hart
    """
    return "'" * _needs_guard(name) + re.sub(f";{_FORMULA}", ";'", name)


def _needs_guard(name: str) -> bool:
    is_word = name.lstrip("'")[:1].isalpha() and not name[0] == name[-1] == "'"
    return not is_word or total_label(name) is Total.SURE
