"""Turns the rows of a table into players, dealers or names."""

from collections.abc import Callable
from typing import TypeVar

import barlang_shared.game.strategies  # noqa: F401 - registers the den's own strategies
from barlang.roster.amounts import DOLLAR_SIGN, Amounts, exact_share, is_number
from barlang.roster.headings import TERMS, Field
from barlang.roster.notes import Notes, quoted
from barlang.roster.rows import MAX_ROWS, TOO_MANY_ROWS, Kind, Row
from barlang.roster.shape import Shape
from barlang.roster.table import Table
from barlang.roster.tally import Tally
from barlang.roster.words import SPREADSHEET_ERROR, UNCALCULATED, flag_of, is_total
from barlang.roster.writing import unguarded
from barlang_shared.game.money import Money
from barlang_shared.game.names import clean_name
from barlang_shared.game.player import Cheater, Player
from barlang_shared.game.rules import Hire
from barlang_shared.game.strategy import STRATEGIES

_T = TypeVar("_T")

_FLAG_WORDS = {
    Kind.PLAYER: "does not say who cheats: write yes or no (igen, nem)",
    Kind.DEALER: "is not a role: write dealer or referee (osztó, bíró)",
}


class Entries:
    def __init__(self, table: Table, notes: Notes) -> None:
        self._table, self._notes = table, notes
        self._kind, self._columns = table.layout.kind, table.layout.columns
        self._shape, self._amounts, self._tally = Shape(table, notes), Amounts(), Tally(notes)
        self._places = places = self._columns.places
        self._strategy, self._currency = places.get(Field.STRATEGY), places.get(Field.CURRENCY)
        self._inverted = Field.HONEST in places
        header = table.layout.header
        self._name_heading = header and self._columns.name_in(header).lower()
        self._answers: set[bool] = set()
        self._first_blank = 0
        self.lines: list[int] = []
        """The line of each entry."""

    def read(self, entry: Callable[["Entries", Row, str], _T]) -> list[_T]:
        entries = []
        for seen, row in enumerate(self._table.rows):
            name = self._columns.name_in(row)
            if self._is_no_entry(row, name):
                continue
            if self._tally.rows == MAX_ROWS:
                raise self._notes.refusal(TOO_MANY_ROWS, row.line)
            try:
                self._shape.check(row, name)
                made = entry(self, row, _name(name))
            except ValueError as error:
                self._notes.error(row.line, f"{error}{'' if seen else self._first_row_hint(row)}")
                self._tally.add(row.line, 0)
            else:
                entries.append(made)
                self.lines.append(row.line)
                self._tally.add(row.line, made.wallet if isinstance(made, Player) else 0)
        self._review()
        return entries

    def player(self, row: Row, name: str) -> Player:
        wallet = self._money(row, Field.MONEY)
        strategy = row.cell(self._strategy).lower()
        if strategy and strategy not in STRATEGIES:
            raise ValueError(
                f"the strategy {quoted(strategy)} is not one of {', '.join(STRATEGIES)}: "
                "correct it, or name the file that defines it with --strategy-file"
            )
        return (Cheater if self._flag(row) else Player)(name, wallet, strategy)

    def dealer(self, row: Row, name: str) -> Hire:
        referee = self._flag(row)
        terms = (
            None if row.cell(self._places.get(term)) in ("", "-") else self._money(row, term)
            for term in TERMS
        )
        return Hire(name, referee, *terms)

    def _money(self, row: Row, field: Field) -> Money:
        currency = row.cell(self._currency)
        if currency and not DOLLAR_SIGN.fullmatch(currency):
            raise ValueError(f"the currency {quoted(currency)} is not dollars: convert the amount")
        text = _calculated(row.cell(self._places[field]))
        if field is Field.MONEY and (share := exact_share(text)):
            return share
        try:
            return self._amounts.read(text, row.line)
        except ValueError as error:
            raise ValueError(f"the {field} {error}") from None

    def _flag(self, row: Row) -> bool:
        text = _calculated(row.cell(self._columns.flag))
        if not text:
            self._first_blank = self._first_blank or row.line
            return self._inverted
        flag = flag_of(text)
        if not flag or flag.kind not in (None, self._kind):
            raise ValueError(f"{quoted(text)} {_FLAG_WORDS[self._kind]}")
        answer = flag.value if flag.kind else flag.value != self._inverted
        self._answers.add(answer)
        return answer

    def _is_no_entry(self, row: Row, name: str) -> bool:
        """True for a totals row, and for the header again where two files were joined."""
        header = self._table.layout.header
        if header and name.lower() == self._name_heading:
            return row.text.lower() == header.text.lower()
        label = name if name and not name.isdecimal() else row.filled[0]
        labelled = is_total(label) and not label.startswith("'")
        if name and not labelled:
            return False
        flag, money = row.cell(self._columns.flag), row.cell(self._places.get(Field.MONEY))
        is_sum = self._tally.rows > 1 and self._tally.is_sum(money)
        # A totals row may count the cheaters, but it says no yes or no.
        flagged = flag_of(flag) and flag[0] not in "01-–"
        if labelled and not flagged:
            self._tally.total(row.line, label, money if self._kind is Kind.PLAYER else "")
            return True
        if is_sum and (labelled or not flagged):
            self._notes.warn(row.line, "this row is the sum of those above, so it is left out")
            return True
        if labelled:
            self._notes.warn(row.line, f"{quoted(label)} is read as a {self._kind}, not a total")
        return False

    def _first_row_hint(self, row: Row) -> str:
        if self._table.layout.header or any(map(is_number, row.filled)):
            return ""
        return " (if this line is a title or a header, start it with #)"

    def _review(self) -> None:
        layout = self._table.layout
        self._amounts.review(self._notes)
        self._tally.close(layout.count)
        self._notes.raise_errors()
        if self._kind is Kind.NAME:
            return
        if not self.lines:
            raise self._notes.refusal(f"there are no {self._kind}s in it: write one a line")
        if not self._answers and (self._columns.flag is None or not layout.header):
            self._shape.warn_of_no_flags()
        elif self._first_blank and self._inverted in self._answers:
            doubt = (
                "an empty flag is read as no, here and below, though other rows spell theirs out"
            )
            self._notes.warn(self._first_blank, doubt)


def _name(text: str) -> str:
    if "#" in text and SPREADSHEET_ERROR.fullmatch(text):
        raise ValueError(f"the name is the spreadsheet error {text}: correct the cell")
    return clean_name(unguarded(_calculated(text)))


def _calculated(text: str) -> str:
    if text == UNCALCULATED:
        raise ValueError("a formula has no saved value: open the workbook in Excel, and save it")
    return text
