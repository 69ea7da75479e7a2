"""Takes row numbers, bullets and quotes off names, and guards the names that only look so."""

import re
from collections.abc import Sequence

from barlang.roster.cells import SPREADSHEET_ERROR
from barlang.roster.guess.labels import Total, total_label
from barlang.roster.guess.layout import counts_up
from barlang.roster.headings import Columns
from barlang.roster.rows import Notes, Row, quoted

_MARK = re.compile(r"(?:[-–*•]\s+|[#(]?\d+[.):]\s*|(#?\d+)\s+(?:[-–]\s+)?)(?=[^\W\d]|[\"'„“=])")
# A spreadsheet marks text with an apostrophe, but 't Hooft is a name.
_QUOTED = re.compile(r"""=?"([^"]+)"|'([^\W\d_].*)'|[„“]([^„“”]+)[”“]|'(?![st][ -])(.+)""")
# A Hungarian Excel starts a cell, and so perhaps a formula, after each semicolon.
_FORMULA = r"""(?='*[\s"]*[-=+@－＝＋＠])"""


def bare_names(rows: Sequence[Row], columns: Columns, notes: Notes) -> list[str]:
    """A mark comes off every name that has one, or off none."""
    texts = [columns.name_in(row) for row in rows]
    if marks := {at: mark for at, text in enumerate(texts) if (mark := _MARK.match(text))}:
        numbers = [mark[1] for mark in marks.values() if mark[1]]
        counted = numbers in ([], ["0"], ["1"]) or counts_up(numbers)
        whole_names = all(" " in texts[at][mark.end() :] for at, mark in marks.items())
        strip, first = 2 * len(marks) >= len(texts) and (counted or whole_names), min(marks)
        if not (strip and counted):
            doubt = f"{quoted(marks[first][0].strip())} in {quoted(texts[first])} is read as"
            notes.warn(rows[first].line, f"{doubt} {'a row number' if strip else 'part of a name'}")
        for at, mark in marks.items() if strip else ():
            texts[at] = texts[at][mark.end() :]
    for at, text in enumerate(texts):
        if SPREADSHEET_ERROR.fullmatch(text):
            notes.error(rows[at].line, f"the name is the spreadsheet error {text}: correct it")
        if found := _QUOTED.fullmatch(text):
            text = "".join(found.groups(""))
        texts[at] = re.sub(f";'{_FORMULA}", ";", text) if ";" in text else text
    return texts


def guarded(name: str) -> str:
    """With an apostrophe wherever a spreadsheet or this reader could take it for something else.

    >>> print(*map(guarded, ["=x", "Total", "O'Neil"]))
    '=x 'Total O'Neil
    """
    is_plain = name[0].isalpha() and (total_label(name) < Total.SURE or name.endswith("'"))
    return ("" if is_plain else "'") + re.sub(f";{_FORMULA}", ";'", name)
