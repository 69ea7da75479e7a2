"""A file's rows as a list of people: its header, its columns, and what stands above it."""

import re

from barlang.roster.cells import OTHER_CURRENCY, dollars_in, flag_of, holds_cells, is_number, plain
from barlang.roster.guess.labels import Total, total_label
from barlang.roster.guess.layout import find_start, guess_columns, guess_unheaded_parts
from barlang.roster.headings import AMOUNTS, CLEAN_HEADERS, Field, headed_columns
from barlang.roster.rows import HEAD_ROWS, Kind, Notes, Row, quoted

_SCALE = re.compile(r"\b(?:cents?|k|m|thousands?|millions?|1?000s?|ezer|millio|e ?ft)\b")


class Listing:
    def __init__(
        self, kind: Kind, above: list[Row], header: Row | None, rows: list[Row], separator: str = ""
    ) -> None:
        self.kind, self.separator = kind, separator
        self.above, self.header, self.rows = above, header, rows
        # Where to point for a fault of the list as a whole.
        self.line = header.line if header else rows[0].line if rows else 1
        head = rows[:HEAD_ROWS]
        sample = [row for row in head if Total.SURE not in map(total_label, row.cells)] or head
        self.columns = headed_columns(header, kind) if header else guess_columns(sample, kind)
        if header:
            guess_unheaded_parts(self.columns, header, sample, kind)
        headed = (place for place, cell in enumerate(header.cells if header else ()) if cell)
        self.width = max([0, *headed, *self.columns.read]) + 1
        # Where rows differ in length, a stray comma can fill a cell unnoticed.
        self.ragged = any(len(row.cells) != self.width for row in rows)
        self.has_values = 2 * sum(map(self.fits, head)) >= len(head)

    @classmethod
    def found_in(cls, rows: list[Row], kind: Kind, separator: str = "") -> "Listing":
        above, header, start = find_start(rows[:HEAD_ROWS], kind)
        return cls(kind, above, header, rows[start:], separator)

    def fits(self, row: Row) -> bool:
        """True if the row has a name, and values where the columns are."""
        name, flag = self.columns.name_in(row), row.cell(self.columns.flag)
        money = self.columns.places.get(Field.MONEY)
        values = is_number(row.cell(money)) or (
            money is None and (flag or row.cell(self.columns.serial))
        )
        named = name and "$" not in name and name[-1] != "," and not holds_cells(name)
        return bool(values and named and (not flag or flag_of(flag)))

    def check_columns(self, notes: Notes) -> None:
        """Refuse a list of another kind, and one whose columns are missing or unclear."""
        kind, other = self.kind, self.columns.looks_like
        if kind is not Kind.NAME and other not in (kind, None):
            wanted = f"a {kind} file ({CLEAN_HEADERS[kind]}) is needed here"
            raise notes.refusal(f"this looks like a {other} file, but {wanted}", self.line)
        if self.header:
            self._check_headings(self.header, notes)
        elif self.separator == "," and kind is Kind.PLAYER:
            money, flag = self.columns.places[Field.MONEY], self.columns.flag
            joined = [f"{row.cell(flag)},{row.cell(money)}" for row in self.rows[:HEAD_ROWS]]
            if flag == money - 1 and joined and None not in map(dollars_in, joined):
                cause = f"{quoted(joined[0])} is either one amount, or a flag and an amount"
                raise notes.refusal(f"{cause}: add a header", self.line)

    def _check_headings(self, header: Row, notes: Notes) -> None:
        columns = self.columns
        if not columns.name or (self.kind is Kind.PLAYER and Field.MONEY not in columns.places):
            lacking = "money (pénz, in dollars)" if columns.name else "name (név)"
            cause = f"no column of {quoted(', '.join(header.filled))} is {lacking}"
            raise notes.refusal(f"{cause}: rename one of these headings", header.line)
        if any(not header.cells[place] and place not in header.merged for place in columns.name):
            notes.warn(header.line, "a column with no heading is read as the rest of the name")
        for field, places in columns.rivals.items():
            both = " and ".join(quoted(header.cells[place]) for place in places[:2])
            cause = f"{both} could both be the {field.name.lower()} column: rename one"
            notes.error(header.line, cause)
        for field in AMOUNTS if self.kind is not Kind.NAME else ():
            heading = header.cell(columns.places.get(field))
            if OTHER_CURRENCY.search(heading) or _SCALE.search(plain(heading)):
                cause = f"the column {quoted(heading)} is not in dollars: convert it"
                notes.error(header.line, cause)
