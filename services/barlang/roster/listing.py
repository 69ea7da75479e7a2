"""A file's rows as a list of people: its header, its columns, and what stands above it."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from barlang.roster.cells import OTHER_CURRENCY, dollars_in, flag_of, holds_cells, is_number, plain
from barlang.roster.guess.labels import Total, total_label
from barlang.roster.guess.layout import find_start, guess_columns, guess_unheaded_parts
from barlang.roster.headings import AMOUNTS, CLEAN_HEADERS, field_of, headed_columns
from barlang.roster.rows import HEAD_ROWS, Kind, Notes, Row, quoted

_SCALE = re.compile(r"\b(?:cents?|k|m|thousands?|millions?|1?000s?|ezer|millio|e ?ft)\b")


class Listing:
    """The layout is settled on the first rows, the `head`. `rows` can be gone through once."""

    def __init__(
        self,
        rows: Iterator[Row],
        kind: Kind,
        notes: Notes,
        separator: str = "",
        keys: Row | None = None,
    ) -> None:
        self.kind, self.notes, self.separator = kind, notes, separator
        head = list(islice(rows, HEAD_ROWS))
        self.above, header, head = ([], keys, head) if keys else find_start(head, kind)
        self.header, self.head, self.rows = header, head, chain(head, rows)
        self.known = sum(map(bool, map(field_of, header.cells))) if header else 0
        # Where to point for a fault of the list as a whole.
        self.line = header.line if header else head[0].line if head else 1
        people = [row for row in head if Total.SURE not in map(total_label, row.cells)]
        self._sample = people or head
        self.columns = headed_columns(header, kind) if header else guess_columns(self._sample, kind)
        if header:
            guess_unheaded_parts(self.columns, header, self._sample, kind)
        headed = (place for place, cell in enumerate(header.cells if header else ()) if cell)
        self.width = max([0, *headed, *self.columns.read]) + 1
        # Where rows differ in length, a stray comma can fill a cell unnoticed.
        self.ragged = any(len(row.cells) != self.width for row in head)
        self.has_values = 2 * sum(map(self.fits, head)) >= len(head)

    def fits(self, row: Row) -> bool:
        """True if the row has a name, and values where the columns are."""
        columns, name = self.columns, self.columns.name_in(row)
        if not name or "$" in name or name[-1] == "," or holds_cells(name):
            return False
        if columns.money is not None:
            return is_number(row.cell(columns.money))
        return bool(flag_of(row.cell(columns.flag)) or row.cell(columns.serial))

    def check_columns(self) -> None:
        """Refuse a list of another kind, and one whose columns are missing or unclear."""
        kind, notes, columns = self.kind, self.notes, self.columns
        if kind is not Kind.NAME and (other := columns.looks_like) not in (kind, None):
            wanted = f"a {kind} file ({CLEAN_HEADERS[kind]}) is needed here"
            raise notes.refusal(f"this looks like a {other} file, but {wanted}", self.line)
        if self.header:
            self._check_headings(self.header)
        elif self.separator == "," and (columns.flag or 0) + 1 == columns.money:
            joined = [f"{row.cell(columns.flag)},{row.cell(columns.money)}" for row in self.head]
            if joined and None not in map(dollars_in, joined):
                cause = f"{quoted(joined[0])} is either one amount, or a flag and an amount"
                raise notes.refusal(f"{cause}: add a header", self.line)
        # A column is called by its heading, or else by its first cell.
        rows = [*self._sample[::-1], self.header or Row(0, [])]
        labels = {at: quoted(cell) for row in rows for at, cell in enumerate(row.cells) if cell}
        if unread := [labels[at] for at in sorted(labels) if at not in columns.read]:
            which = "column {} is" if len(unread) == 1 else "columns {} are"
            notes.warn(self.line, f"the {which.format(', '.join(unread))} not read")

    def _check_headings(self, header: Row) -> None:
        columns, notes = self.columns, self.notes
        if not columns.name or (self.kind is Kind.PLAYER and columns.money is None):
            lacking = "money (pénz, in dollars)" if columns.name else "name (név)"
            cause = f"no column of {quoted(', '.join(header.filled))} is {lacking}"
            raise notes.refusal(f"{cause}: rename one of these headings", header.line)
        if any(not header.cell(place) and place not in header.merged for place in columns.name):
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
