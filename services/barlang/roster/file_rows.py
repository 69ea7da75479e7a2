"""Tells a file's people from its titles, totals and unused rows, and refuses a row in doubt."""

import math
import re
from contextlib import suppress

from barlang.roster import cells
from barlang.roster.cells import SUMMARIES, Field, Kind, Word, flag_of, is_full_name, quoted
from barlang.roster.names import are_numbered, bare_name
from barlang.roster.people import RowReader
from barlang.roster.table import HEAD_ROWS, Listing, Row
from barlang_shared.game.money import DOLLAR, MAX_DOLLARS, Money, exact
from barlang_shared.game.player import Player

_NO_NAME = re.compile(r"|0|\d+[.)]|[-–*•.…]+")
_BRACKETED_NOTE = re.compile(r"[(\[][a-z]")
_COMMENT_IT = "start its line with #"
_FLAG_IT = "give it a yes or no in a cheater column"
_GUARD_IT = "put an apostrophe before the name"


class FileReader(RowReader):
    def __init__(self, table: Listing, separator: str = "") -> None:
        super().__init__(table, separator)
        head = [row for row in table.rows[:HEAD_ROWS] if not row.is_comment]
        names = [*filter(None, map(table.name_in, head))]
        self._numbered = are_numbered(names)
        self._ragged = len({len(row.cells) for row in head}) > 1
        headings = (table.name_in(table.header), table.header.text) if table.header else ()
        self._headings = {heading.lower().lstrip("# ") for heading in headings}
        # A ban list may have notes after its names, unless it is a player file.
        is_player_file = table.looks_like is Kind.PLAYER and self._has_flags
        self._noted = self._kind is Kind.BAN and not is_player_file
        # Among full names, a first or last row without one may be a title or a total.
        self._has_full_names = 2 * sum(map(is_full_name, names)) > len(names)
        people = (row.line for row in reversed(table.rows) if _is_person(table.name_in(row)))
        self._last_person = next(people, 0) if self._has_full_names else math.inf
        # Of the wallets so far: their sum, each sum on the way, the least and the greatest.
        self._sum, self._sums, self._least, self._most = 0, {0}, MAX_DOLLARS * DOLLAR, 0

    def _name(self, row: Row, name: str) -> str | None:
        if not self._lines and not row.is_comment and cells.count_in(row.text) is not None:
            self._table.above.append(row)
        elif what := self._instead_of_a_person(row, name):
            self.left_out.append((row.line, f"{quoted(row.text)} is left out as {what}"))
        else:
            self._check_cells(row, name)
            noted = self._noted or (self._kind is Kind.BAN and bool(_BRACKETED_NOTE.search(name)))
            return bare_name(name, numbered=self._numbered, noted=noted)
        return None

    def _player(self, row: Row, name: str) -> Player:
        player = super()._player(row, name)
        self._sum += player.wallet
        self._sums.add(self._sum)
        self._least, self._most = min(self._least, player.wallet), max(self._most, player.wallet)
        return player

    def _finish(self) -> None:
        """What stands above the list is a title, unless it is a person or a wrong count."""
        people = len(self._lines) + len(self.errors)
        for row in self._table.above:
            count = None if row.is_comment else cells.count_in(row.text)
            if count not in (None, people):
                cause = f"this line announces {count:,} rows, but there are {people:,}: correct it"
                self.errors.append((row.line, f"{cause}, or {_COMMENT_IT}"))
            elif count is None and not row.is_comment and self._looks_like_a_person(row):
                cause = f"{quoted(row.text)} stands above the header: move it below"
                self.errors.append((row.line, f"{cause}, or {_COMMENT_IT}"))
            else:
                self.left_out.append((row.line, f"{quoted(row.text)} is left out as a title"))
        super()._finish()

    def _looks_like_a_person(self, row: Row) -> bool:
        if cells.is_title(first := row.filled[0]):
            return False
        if self._noted:
            return not (cells.is_prose(first) or re.search(r"\s\d|^\d|:", row.text))
        has_money = cells.is_number(self._table.cell(row, Field.MONEY)) and ":" not in first
        return bool(flag_of(row.cell(self._table.flag))) or (has_money and is_full_name(first))

    def _instead_of_a_person(self, row: Row, name: str) -> str:
        """What the row is, if it is nobody. Raises ValueError if it may be either."""
        table = self._table
        if row.is_comment:
            return "a comment or a rule"
        if name[:1] == "'":
            return ""
        is_lone_heading = row.is_lone and cells.field_of(name) is Field.NAME
        is_heading = is_lone_heading or name.lower() in self._headings
        if is_heading and not cells.is_number(table.cell(row, Field.MONEY)):
            return "the header again"
        flag = flag_of(row.cell(table.flag))
        has_own_flag = bool(flag) and table.flag not in row.merged
        is_amid_list = self._lines and not self._says_no and row.line <= self._last_person
        if (has_own_flag or is_amid_list) and cells.is_only_a_name(name):
            return ""  # Most rows end here.
        is_word = any(map(str.isalpha, name))
        label = name if is_word else " ".join(c for c in row.filled if not cells.is_value(c))
        label = label or ("" if _NO_NAME.fullmatch(name) else name)  # 007 is a name.
        if cells.is_summary(label):
            return "a total" if self._is_labelled_total(row, label, has_own_flag) else ""
        if self._kind is Kind.PLAYER and self._is_total_by_figure(row, label, bool(flag)):
            return "a total"
        if not has_own_flag and cells.is_title(row.text):
            if is_word and cells.is_number(table.cell(row, Field.MONEY)) and not self._says_no:
                raise _doubt(row, "a title", _FLAG_IT)
            return "a title"
        is_row_number = self._kind is Kind.PLAYER and row.is_lone and row.text.isdecimal()
        if (is_row_number or _NO_NAME.fullmatch(name)) and self._figure(row) == 0:
            is_used = (has_own_flag and flag and flag.value) or any(map(is_full_name, row.cells))
            is_used = is_used or (self._noted and any(map(str.isalpha, label)))
            return "" if is_used else "an unused row"
        is_first = not (self._lines or self.errors or table.header)
        return "a title" if is_first and row.is_lone and self._is_caption(row) else ""

    def _is_caption(self, row: Row) -> bool:
        """For a lone cell that opens a list with no header, and has words that are not known."""
        text, is_full = row.text, is_full_name(row.text)
        if cells.field_of(text) is Field.PERSON or re.fullmatch(r"\S+:", text):
            return True
        # In `Lista Péter` only the last word could name a list.
        words = cells.words_in(text.split()[-1] if is_full else text)
        names_a_list = bool(words & {Word.LIST, Word.CALENDAR})
        if cells.is_prose(text) and not is_full and (self._kind is Kind.PLAYER or names_a_list):
            return not cells.is_number(text.split()[-1])
        # Only a dealer file is at risk: a title has no money to play with, and bans nobody.
        if self._kind is Kind.DEALER:
            is_set_apart = [each.line - row.line for each in self._table.rows[:3]] == [0, 2, 3]
            is_unlike_rest = self._says_no or (self._has_full_names and not is_full)
            if is_set_apart or is_unlike_rest or names_a_list:
                raise _doubt(row, "a title", "write the heading name above it")
        return False

    def _is_labelled_total(self, row: Row, label: str, has_flag: bool) -> bool:
        """For a row with a label such as `Total`, `Átlag` or `Maximum`. Only a sum is checked."""
        if self._kind is Kind.BAN:  # Without a figure, it may be somebody who must stay out.
            has_figure = any(map(cells.is_number, row.text.split()[1:]))
            return has_figure and None not in cells.words_in(label)
        if re.fullmatch("cheaters|referees|csalok|birok", cells.plain(row.text)):
            raise ValueError(f"{quoted(label)} heads a part of the list: give each row a flag")
        figure, is_sum = self._figure(row), cells.is_sum(label)
        # A totals row may have the number of cheaters in the flag column, but never a yes or no.
        if has_flag and row.cell(self._table.flag)[0] not in "01-–":
            if self._lines and (not is_sum or figure == self._sum):
                raise _doubt(row, "a total", _GUARD_IT)
            return False
        if is_sum and figure and self._lines and not (self.errors or self._adds_up(figure)):
            says = f"{quoted(label)} says {exact(figure)}, but the rows above make"
            remedy = "correct or delete it, or give it a yes or no if it is a player"
            raise ValueError(f"{says} {exact(self._sum)}: {remedy}")
        return True

    def _is_total_by_figure(self, row: Row, label: str, has_flag: bool) -> bool:
        """For a row whose label is missing, is not known, or is a name too, as `Max` is."""
        if not (self._lines and (figure := self._figure(row))):
            return False
        if not label:
            return figure == self._sum and not has_flag
        may_be_label, is_sum = cells.may_be_summary(label), cells.is_sum(label)
        fits = may_be_label and (figure in (self._least, self._most) or self._adds_up(figure))
        is_below = row.line > self._last_person
        if has_flag:  # The greatest of a column of 0 and 1 looks like a flag.
            if is_below and fits and not is_sum and row.cell(self._table.flag).isdecimal():
                raise _doubt(row, "a total", _GUARD_IT)
            return False
        if fits and (self._says_no or (is_sum and self._adds_up(figure))):
            return True
        lacks_flag = self._says_no and (may_be_label or not is_full_name(label))
        if is_below or lacks_flag or fits or cells.words_in(label) & SUMMARIES:
            raise _doubt(row, "a total", _FLAG_IT)
        return False

    def _adds_up(self, figure: Money) -> bool:
        """True for the sum of the last so many rows, and for the number of rows."""
        return self._sum - figure in self._sums or figure == len(self._lines) * DOLLAR

    def _figure(self, row: Row) -> Money | None:
        with suppress(ValueError):
            return self._money(row, Field.MONEY) if self._table.cell(row, Field.MONEY) else 0
        return None

    def _check_for_errors(self, row: Row) -> None:
        for cell in map(row.cell, self._table.read) if "#" in "".join(row.cells) else ():
            if cell == cells.UNCALCULATED:
                raise ValueError("a formula has no saved value: save the file from a spreadsheet")
            if re.fullmatch(cells.SPREADSHEET_ERROR, cell):
                raise ValueError(f"a cell has the spreadsheet error {cell}: correct it")

    def _check_cells(self, row: Row, name: str) -> None:
        """Catch a row whose cells are not where they would be read from."""
        table, header = self._table, self._table.header
        self._check_for_errors(row)
        if row.fault:
            raise ValueError(row.fault)
        if row.merged and {*row.merged} & {*table.name, table.places.get(Field.MONEY)}:
            raise ValueError("a name or a wallet is merged over several rows: unmerge it")
        width = len(header.cells) if header else (table.flag or 0) + (not self._noted)
        for place in self._places if self._separator == "," and not self._noted else ():
            money, after = row.cell(place), row.cell(place + 1)
            if after[:1].isdecimal() and not flag_of(after) and money[-1:].isdecimal():
                is_headed = header and header.cell(place + 1) and len(row.cells) <= width
                if not is_headed or (self._ragged and place + 1 not in table.read):
                    cause = f"the comma in '{money},{after}' separates columns here"
                    raise ValueError(f'{cause}: put quotes (") around the amount')
        for cell in filter(None, row.cells[width:]):
            is_name = cell.istitle() and (" " in cell or " " not in name) and not flag_of(cell)
            if self._noted and is_name:
                remedy = "write one whole name a line, and put # before a note"
                raise ValueError(f"{quoted(cell)} may be a name, part of one, or a note: {remedy}")
            if not self._noted and (header or cells.is_value(cell)):
                remedy = "add one, or put quotes around a cell with a separator in it"
                raise ValueError(f"{quoted(cell)} has no heading: {remedy}")
        if "\n" in name or (not self._noted and (not header or row.is_lone)):
            _check_for_values(name, self._kind)


def _is_person(name: str) -> bool:
    return is_full_name(name) and not cells.is_summary(name)


def _check_for_values(name: str, kind: Kind) -> None:
    """Catch a value or a note that has ended up in the name."""
    if cells.holds_cells(name):
        raise ValueError(f"{quoted(name)} holds several columns: use one separator throughout")
    if kind is Kind.DEALER and name[:1] != "'":
        first = name.partition(" ")[0]
        role = flag_of(first) if cells.plain(first) != "biro" or first.islower() else None
        if role and (first == name or (role.kind is kind and role.value)) and name[1:]:
            raise ValueError(f"{quoted(first)} is a role, where a name should stand")
        if cells.is_number(name):
            raise ValueError(f"{quoted(name)} is a number, where a name should stand")
        if cells.is_prose(name) or re.search(r"(:|\D\))$", name):
            remedy = "put # before a note or a title, or a separator before a role"
            raise ValueError(f"{quoted(name)} may be a name, or more than that: {remedy}")


def _doubt(row: Row, what: str, to_keep: str) -> ValueError:
    remedy = f"{_COMMENT_IT} to leave it out, or {to_keep} to keep it"
    return ValueError(f"{quoted(row.text)} may be {what} or a person: {remedy}")
