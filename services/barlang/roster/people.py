"""Checks each row of a list, and turns it into a player, a dealer or a name."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from msgspec.structs import replace

import barlang_shared.game.strategies  # noqa: F401 - registers the den's own strategies
from barlang.roster import cells
from barlang.roster.guess.misplaced import check_places
from barlang.roster.headings import TERMS, Field
from barlang.roster.listing import Listing
from barlang.roster.rows import MAX_ROWS, TOO_MANY_ROWS, Kind, Row, quoted
from barlang_shared.game.money import Money
from barlang_shared.game.names import clean_name, name_key, namesake
from barlang_shared.game.player import Cheater, Player
from barlang_shared.game.rules import Hire
from barlang_shared.game.strategy import STRATEGIES

_T = TypeVar("_T")
_Person = TypeVar("_Person", Player, Hire)

_TITLE_HINT = " (if this line is a title or a header, start it with #)"
_BAD_FLAG = {
    Kind.PLAYER: "does not say who cheats: write yes or no (igen, nem)",
    Kind.DEALER: "is not a role: write dealer or referee (osztó, bíró)",
}
_NO_FLAGS = {
    Kind.PLAYER: "no cheater column, so everybody is honest",
    Kind.DEALER: "no role column, so nobody is a referee",
}


@dataclass(frozen=True)
class Roster(Generic[_T]):
    entries: list[_T]
    warnings: list[str]
    left_out: list[str] = field(default_factory=list)
    """Each line that is neither blank, the header nor an entry, with the reason."""


class RowReader:
    def __init__(self, listing: Listing, named: Iterable[tuple[Row, str]]) -> None:
        listing.check_columns()
        self._listing, self._named, self._notes = listing, named, listing.notes
        self._kind, self._columns = listing.kind, listing.columns
        self._lines: list[int] = []
        # The first line with each flag (None for an empty one), and with each amount.
        self._flags: dict[bool | None, int] = {}
        self._amounts: dict[str, int] = {}

    def players(self) -> Roster[Player]:
        return self._roster(self._each(self._player))

    def dealers(self) -> Roster[Hire]:
        return self._roster(self._each(self._dealer))

    def names(self) -> Roster[str]:
        distinct: dict[str, str] = {}
        for name in self._each(lambda _row, name: name):
            distinct.setdefault(name_key(name), name)
        return Roster(list(distinct.values()), self._notes.warnings, self._notes.left_out)

    def _each(self, entry: Callable[[Row, str], _T]) -> list[_T]:
        """An entry for every row, or BadInput."""
        entries, unsaved = [], cells.UNCALCULATED
        for row, name in self._named:
            if len(self._lines) == MAX_ROWS:
                raise self._notes.refusal(TOO_MANY_ROWS, row.line)
            self._lines.append(row.line)
            try:
                if unsaved in row.cells and unsaved in map(row.cell, self._columns.read):
                    raise ValueError("a formula has no saved value: open it in Excel, and save it")
                check_places(row, name, self._listing)
                entries.append(entry(row, clean_name(name)))
            except ValueError as error:
                first = row.line == self._listing.line and not any(map(cells.is_number, row.cells))
                hint = _TITLE_HINT if first and "#" not in str(error) else ""
                self._notes.error(row.line, f"{error}{hint}")
        cells.check_thousands(self._amounts, self._notes)
        self._notes.raise_errors()
        return entries

    def _player(self, row: Row, name: str) -> Player:
        wallet, strategy = self._money(row, Field.MONEY), self._cell(row, Field.STRATEGY).lower()
        if strategy and strategy not in STRATEGIES:
            raise ValueError(
                f"the strategy {quoted(strategy)} is not one of {', '.join(STRATEGIES)}: "
                "correct it, or name the file that defines it with --strategy-file"
            )
        if self._columns.money in row.merged:
            self._notes.warn(row.line, "the money is in a merged cell: each row gets all of it")
        return (Cheater if self._flag(row) else Player)(name, wallet, strategy)

    def _dealer(self, row: Row, name: str) -> Hire:
        terms = (None if self._cell(row, t) in ("", "-") else self._money(row, t) for t in TERMS)
        return Hire(name, self._flag(row), *terms)

    def _cell(self, row: Row, column: Field) -> str:
        return row.cell(self._columns.places.get(column))

    def _money(self, row: Row, column: Field) -> Money:
        text, currency = self._cell(row, column), self._cell(row, Field.CURRENCY)
        if currency and not cells.DOLLAR_SIGN.fullmatch(currency):
            raise ValueError(f"the currency {quoted(currency)} is not dollars: convert the amount")
        self._amounts.setdefault(text, row.line)
        try:
            return cells.read_amount(text, column is Field.MONEY)
        except ValueError as error:
            raise ValueError(f"the {column.name.lower()} {error}") from None

    def _flag(self, row: Row) -> bool:
        text = row.cell(self._columns.flag)
        flag = cells.flag_of(text or "no")
        if not flag or flag.kind not in (None, self._kind):
            raise ValueError(f"{quoted(text)} {_BAD_FLAG[self._kind]}")
        value = flag.value if flag.kind else flag.value != self._columns.inverted
        self._flags.setdefault(value if text else None, row.line)
        return value

    def _roster(self, people: list[_Person]) -> Roster[_Person]:
        notes, blank = self._notes, self._flags.pop(None, None)
        if not people:
            raise notes.refusal(f"there are no {self._kind}s in it: write one a line")
        if self._columns.flag is None or not (self._flags or self._listing.header):
            notes.warn(self._listing.line, _NO_FLAGS[self._kind])
        elif blank and self._columns.inverted in self._flags:
            doubt = "an empty flag is read as no, here and below, though other rows spell it out"
            notes.warn(blank, doubt)
        self._number_namesakes(people)
        return Roster(people, notes.warnings, notes.left_out)

    def _number_namesakes(self, people: list[_Person]) -> None:
        """A repeated name gets the next number that nobody has."""
        keys = [name_key(person.name) for person in people]
        taken, firsts, numbers = set(keys), dict[str, int](), dict[str, int]()
        for place, (key, line) in enumerate(zip(keys, self._lines, strict=True)):
            if (first := firsts.setdefault(key, line)) != line:
                numbers[key] = numbers.get(key, 1) + 1
                while namesake(key, numbers[key]) in taken:
                    numbers[key] += 1
                name = namesake(people[place].name, numbers[key])
                doubt = f"the name is on line {first} too, so this one becomes {quoted(name)}"
                self._notes.warn(line, doubt)
                people[place] = _renamed(people[place], name)


def _renamed(person: _Person, name: str) -> _Person:
    return replace(person, name=name) if isinstance(person, Hire) else person.arriving(name=name)
