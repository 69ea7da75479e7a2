"""Catches a table, or a row, whose cells are not where they would be read from."""

import difflib
import re

from barlang.roster.amounts import is_amount, is_number
from barlang.roster.delimited import holds_cells, is_value
from barlang.roster.headings import FLAGS, HEADINGS, TERMS, Field, field_of
from barlang.roster.notes import Notes, quoted
from barlang.roster.rows import Kind, Row
from barlang.roster.table import SPACES, Table
from barlang.roster.words import flag_of, plain

_HEADERS = {Kind.PLAYER: "name,money,cheater", Kind.DEALER: "name,role", Kind.NAME: "name"}
_OPTIONAL = {Kind.PLAYER: (Field.STRATEGY,), Kind.DEALER: TERMS, Kind.NAME: ()}
_NO_FLAGS = {
    Kind.PLAYER: "no cheater column, so everybody is honest",
    Kind.DEALER: "no role column, so nobody is a referee",
}
_CUT_AMOUNT = re.compile(r"\D{0,4}\d+,\d{1,3}(?:\.\d+)?\D{0,8}")
_ANY_SEPARATOR = re.compile("[,;|]")


class Shape:
    def __init__(self, table: Table, notes: Notes) -> None:
        self._layout, self._notes, self._separator = table.layout, notes, table.separator
        self._kind, self._header = table.layout.kind, table.layout.header
        self._columns = columns = table.layout.columns
        self._add_header = f"add a header such as {_HEADERS[self._kind]}"
        self._warned = False
        if self._header:
            self._width = max(n for n, cell in enumerate(self._header.cells) if cell) + 1
            # Where a typist leaves last cells out, the cents of 85,50 can fill one unnoticed.
            self._ragged = any(len(row.cells) < self._width for row in table.layout.body)
        else:
            self._fill_in_columns()
        self._amounts = [at for field, at in columns.places.items() if field not in FLAGS]
        self._read = {*columns.name, *columns.places.values(), columns.flag, columns.serial}
        self._check_table()

    def check(self, row: Row, name: str) -> None:
        """Raises ValueError, with the cause."""
        alone = not self._header or row.cells.count("") == len(row.cells) - 1
        if alone and holds_cells(name):
            raise ValueError(f"{quoted(name)} holds several columns: use one separator throughout")
        if alone and self._kind is not Kind.PLAYER and not row.cell(self._columns.flag):
            self._check_lone_name(row, name)
        if self._header:
            self._check_headed(row, self._header)
        elif self._kind is not Kind.NAME or not self._columns.looks_like:
            self._check_unheaded(row)

    def _fill_in_columns(self) -> None:
        """A column that the first rows leave empty or spoil is where the clean order has it."""
        columns = self._columns
        taken = {*columns.name, *columns.places.values(), columns.flag}
        free = (
            place for place in range(columns.name[0], max(columns.name) + 5) if place not in taken
        )
        if self._kind is Kind.PLAYER and Field.MONEY not in columns.places:
            columns.places[Field.MONEY] = next(free)
        if self._kind is Kind.DEALER:
            columns.places.clear()
        if self._kind is not Kind.NAME and columns.flag is None:
            columns.flag = next(free)

    def _check_table(self) -> None:
        layout, columns, kind = self._layout, self._columns, self._kind
        if kind is not Kind.NAME and columns.looks_like not in (kind, None):
            raise self._notes.refusal(
                f"this looks like a {columns.looks_like} file, but a {kind} file "
                f"({_HEADERS[kind]}) is needed here",
                layout.line,
            )
        if self._header:
            self._check_headings(self._header)
        elif self._separator == "," and kind is Kind.PLAYER:
            money, flag = columns.places[Field.MONEY], columns.flag
            joined = [f"{row.cell(flag)},{row.cell(money)}" for row in layout.body]
            if flag == money - 1 and joined and all(map(is_amount, joined)):
                cause = f"{quoted(joined[0])} is either one amount, or a flag and an amount"
                raise self._notes.refusal(f"{cause}: {self._add_header}", layout.line)

    def _check_headings(self, header: Row) -> None:
        columns = self._columns
        lacks_money = self._kind is Kind.PLAYER and Field.MONEY not in columns.places
        if lacks_money or not columns.name:
            lacking = "name (név)" if not columns.name else "money (pénz, in dollars)"
            cause = f"no column of {quoted(', '.join(header.filled))} is {lacking}: rename one"
            raise self._notes.refusal(cause, header.line)
        absent = [field for field in _OPTIONAL[self._kind] if field not in columns.places]
        wanted = {heading: field for heading, field in HEADINGS.items() if field in absent}
        if Field.TILL in absent:
            wanted |= dict.fromkeys(("money", "penz"), Field.TILL)
        for place, heading in enumerate(header.cells):
            near = difflib.get_close_matches(plain(heading), wanted, 1, 0.8)
            if near and place not in self._read:
                doubt = f"the column {quoted(heading)} is not read"
                self._notes.warn(header.line, f"{doubt}: name it {wanted[near[0]]} if it is that")

    def warn_of_no_flags(self) -> None:
        unread = (
            [cell for cell in self._header.filled if not field_of(cell)] if self._header else []
        )
        others = f" (not read: {quoted(', '.join(unread))})" if unread else ""
        self._notes.warn(self._layout.line, _NO_FLAGS[self._kind] + others)

    def _check_lone_name(self, row: Row, name: str) -> None:
        if name.endswith(":"):
            raise ValueError(f"{quoted(name)} heads a part of the list: start its line with #")
        first, _, last = name.rpartition(" ")
        flag = flag_of(last) if first and last.islower() else None
        if flag and flag.kind and self._separator != SPACES:
            raise ValueError(f"{quoted(name)} ends in {quoted(last)}: put a separator before it")
        if self._separator == SPACES and _ANY_SEPARATOR.search(name):
            self._notes.warn(row.line, f"{quoted(name)} is read as one name")
        elif self._kind is Kind.DEALER and last.islower() and first[:1].isupper():
            self._notes.warn(
                row.line, f"{quoted(last)} is no role, so it is read as part of a name"
            )

    def _check_headed(self, row: Row, header: Row) -> None:
        cells, width = row.cells, self._width
        if self._separator != ",":
            if len(cells) > width and is_value(cells[width]):
                raise ValueError(f"{quoted(cells[width])} has no heading: move it, or add one")
            return
        if self._ragged or len(cells) != len(header.cells) or any(cells[width:]):
            for place in self._amounts:
                if len(cells) > len(header.cells) or place + 1 not in self._read:
                    self._check_cut_amount(row, place)
            if any(cells[width:]):
                raise ValueError(
                    f"{len(cells)} cells stand under {width} headings: "
                    'put quotes (") around a cell that holds a comma'
                )

    def _check_unheaded(self, row: Row) -> None:
        last = max(place for place in self._read if place is not None)
        if self._separator == "," and Field.MONEY in self._columns.places:
            self._check_cut_amount(row, self._columns.places[Field.MONEY])
        for place, cell in enumerate(row.cells):
            if not cell or place in self._read:
                continue
            if place < last or is_value(cell) or self._columns.flag not in (last, None):
                raise ValueError(f"it is not clear what {quoted(cell)} is: {self._add_header}")
            if not self._warned:
                self._warned = True
                doubt = f"{quoted(cell)} and its column are not read"
                self._notes.warn(row.line, f"{doubt}; to have them read, add a header")

    def _check_cut_amount(self, row: Row, place: int) -> None:
        after = row.cell(place + 1)
        if not is_number(after) or (place + 1 == self._columns.flag and flag_of(after)):
            return
        if _CUT_AMOUNT.fullmatch(joined := f"{row.cell(place)},{after}"):
            raise ValueError(
                f"the comma in {quoted(joined)} separates columns in this file: "
                'if it is one amount, put it in quotes (") or write it without a comma'
            )
