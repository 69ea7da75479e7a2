"""The lines of a text, and which of them are comments."""

import re
from collections.abc import Iterator

from barlang.roster.notes import Notes
from barlang.roster.rows import MAX_LINE_LENGTH, MAX_LINES
from barlang.roster.words import SPREADSHEET_ERROR

# Excel may save a million empty rows, so a run of them is passed over in one step.
_LINE = re.compile(r"((?:[ \t,;|]*+(?:\r\n?+|\n)){10,}+)|[^\r\n]*+(?:\r\n?|\n)|[^\r\n]+")
_RULE = re.compile(r"[\s,;|]*+(?:-{3}|={3}|_{3})[-=_\s,;|]*+")
# "#" alone heads a column of row numbers, and "#1" is such a number. ``` comes with pasted text.
_COMMENT = re.compile(rf"\s*(?:```|(?!{SPREADSHEET_ERROR.pattern})#(?!\d.*[,;\t]))")
_NUMBERING_HEADING = re.compile(r"\s*#[,;\t|]")
_REMARK = re.compile(r"(?:^|\s)#(?!\d)")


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
        yield number, found[0]


def line_ends(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n")


def is_comment(line: str) -> bool:
    """A rule of dashes counts as one."""
    return bool(_RULE.fullmatch(line)) or (
        ("#" in line or "`" in line)
        and bool(_COMMENT.match(line))
        and not (_NUMBERING_HEADING.match(line) and any(map(str.isalpha, line)))
    )


def without_remark(text: str) -> str:
    """Cut a comment from the end of a line.

    >>> without_remark("no # a regular"), without_remark("Fan #1")
    ('no', 'Fan #1')
    """
    found = _REMARK.search(text) if "#" in text and not SPREADSHEET_ERROR.match(text) else None
    return text[: found.start()].rstrip() if found else text
