"""Where a file's table starts, what stands above it, and how well its first rows fit."""

import re
from collections.abc import Sequence
from itertools import pairwise

from barlang.roster.amounts import DOLLAR_SIGN, is_number
from barlang.roster.columns import guessed_columns, headed_columns, is_marked_list
from barlang.roster.delimited import holds_cells, is_value
from barlang.roster.headings import Field, field_of, find_header
from barlang.roster.notes import Notes, quoted
from barlang.roster.rows import Kind, Row
from barlang.roster.words import count_in, flag_of, is_date, is_title

_YEAR = re.compile(r"20\d\d")


class Layout:
    def __init__(self, head: Sequence[Row], kind: Kind, notes: Notes) -> None:
        self.kind = kind
        self.header = find_header(head)
        if self.header:
            start = head.index(self.header)
            self.body = [row for row in head[start + 1 :] if not _holds_units(row, self.header)]
            self.columns = headed_columns(self.header, self.body, kind, notes)
        else:
            start = self._captions(head)
            self.body = list(head[start:])
            self.columns = guessed_columns(self.body)
            if kind is Kind.PLAYER and self._first_stands_out():
                doubt = f"{quoted(self.body[0].text)} is read as a player"
                notes.warn(self.line, f"{doubt}: if it is a title, start its line with #")
        self.columns.marked = is_marked_list([self.columns.name_in(row) for row in self.body])
        self.count: tuple[int, int] | None = None
        """The line that announces the number of rows, and that number."""
        for place, row in enumerate(head[:start]):
            self._pass_over(row, head[start].line - row.line > start - place, notes)

    @property
    def line(self) -> int:
        """Where to point for a fault of the table as a whole."""
        return self.header.line if self.header else self.body[0].line if self.body else 1

    @property
    def fit(self) -> tuple[int, int]:
        """Greater for the likelier of two ways to split the same text."""
        known = sum(map(bool, map(field_of, self.header.cells))) if self.header else 0
        return known if known > 1 else 0, sum(map(self._fits, self.body))

    def _fits(self, row: Row) -> bool:
        name = self.columns.name_in(row)
        money, flag = row.cell(self.columns.places.get(Field.MONEY)), row.cell(self.columns.flag)
        values = is_number(money) if Field.MONEY in self.columns.places else bool(flag)
        named = name and "$" not in name and not holds_cells(name)
        return bool(values and named and (not flag or flag_of(flag)))

    def _captions(self, head: Sequence[Row]) -> int:
        """How many of the first rows of a file with no header are a title or a count."""
        for place, (row, below) in enumerate(pairwise(head)):
            if count_in(row.text) is None and not self._is_title(row, below.line > row.line + 1):
                return place
        return max(0, len(head) - 1)

    def _is_title(self, row: Row, set_apart: bool) -> bool:
        words = row.text.split()
        if is_date(row.text) and (len(row.filled) == 1 or len(words) > 2):
            return True
        if flag_of(words[-1]) or any(map(is_value, row.filled[1:])) or holds_cells(row.text):
            return False
        if is_title(row.text):
            return True
        if len(row.filled) > 1:
            return False
        if not any(map(str.isalpha, row.text)):  # A date, or a rule of dashes.
            return row.text.isascii()
        # A first row that lost its money is an error, so only prose passes for a title.
        prose = len(words) > 1 and words[-1].islower() and not any(map(str.isdigit, row.text))
        if self.kind is not Kind.PLAYER:
            return prose and set_apart and not words[0].islower()
        return not is_number(words[-1]) and (set_apart or (prose and not words[0].islower()))

    def _first_stands_out(self) -> bool:
        """`Table 3` and `Poker night 2031` read as players, but unlike any of those below."""
        body, columns = self.body, self.columns
        if len(body) < 3 or body[0].cell(columns.flag):
            return False
        traits = (
            [" " not in columns.name_in(row) for row in body],
            [bool(_YEAR.fullmatch(row.cell(columns.places.get(Field.MONEY)))) for row in body],
            [below.line > row.line + 1 for row, below in pairwise(body)],
        )
        return any(first and not any(others) for first, *others in traits)

    def _pass_over(self, row: Row, set_apart: bool, notes: Notes) -> None:
        """Take note of a row above the table, and never drop one in silence that may be a name."""
        text, count = quoted(row.text), count_in(row.text)
        if count is not None:
            self.count = row.line, count
        elif not self.header:
            notes.warn(row.line, f"{text} is taken for a title, and left out")
        elif self._fits(row) and (row.cell(self.columns.flag) or not set_apart):
            cause = f"{text} stands above the header on line {self.header.line}"
            notes.error(row.line, f"{cause}: move it below, or start its line with #")
        elif (len(self.header.filled) == 1 and not is_title(row.text)) or _ends_in_value(row):
            notes.warn(row.line, f"{text} stands above the header, and is left out")


def _ends_in_value(row: Row) -> bool:
    return not is_title(row.text) and any(map(is_value, row.text.split()[1:][-2:]))


def _holds_units(row: Row, header: Row) -> bool:
    """True for a line of units or dashes right under the header."""
    units = not DOLLAR_SIGN.sub("", row.text).strip("()[]-=: ")
    return units and row.line == header.line + 1
