"""Makes each row of a table a player, a dealer or a banned name, or notes what is wrong with it."""

import re
from collections.abc import Callable
from functools import cached_property
from typing import TypeVar

from msgspec.structs import replace

import barlang_shared.game.strategies  # noqa: F401 - registers the den's own strategies
from barlang.roster.cells import AMOUNTS, TERMS, Field, Kind, flag_of, quoted
from barlang.roster.table import MAX_ROWS, TOO_MANY_ROWS, Listing, Refusal, Row
from barlang_shared.game.money import DOLLAR, MAX_DOLLARS, Money, exact
from barlang_shared.game.names import clean_name, name_key, namesake
from barlang_shared.game.player import Cheater, Player
from barlang_shared.game.rules import Hire
from barlang_shared.game.strategy import STRATEGIES
from barlang_shared.numbers import DOLLARS, decimal_marks_in, read_amount

Note = tuple[int, str]
_T = TypeVar("_T")
_Person = TypeVar("_Person", Player, Hire)

# A spreadsheet separates with semicolons because its decimal mark is the comma.
_DECIMAL_MARKS = {";": ",", ",": "."}
_FRACTION = re.compile(r"(\d{1,13})/([1-9]\d{0,3})", re.ASCII)
_BAD_FLAG = {
    Kind.PLAYER: "does not say who cheats: write yes or no (igen, nem)",
    Kind.DEALER: "is not a role: write dealer or referee (osztó, bíró)",
}
_NO_FLAGS = {
    Kind.PLAYER: "no cheater column, so everybody is honest",
    Kind.DEALER: "no role column, so nobody is a referee",
}


class RowReader:
    """For a table in which every row is a person, as a program's records are."""

    def __init__(self, table: Listing, separator: str = "") -> None:
        table.check()
        self.errors: list[Note] = []
        self.warnings: list[Note] = []
        self.left_out: list[Note] = []
        self._table, self._separator, self._kind = table, separator, table.kind
        self._places = [at for column, at in table.places.items() if column in AMOUNTS]
        self._amounts: dict[str, Money] = {}
        self._lines: list[int] = []
        """The line of each entry so far."""
        flags = {row.cell(table.flag) for row in table.rows if not row.is_comment} - {""}
        self._has_flags = bool(flags or (table.header and table.flag is not None))
        self._says_no = any(flag and not flag.value for flag in map(flag_of, flags))
        """True if the list writes its no out, and does not just leave the cell empty."""
        self._inverted = table.flag is not None and table.flag == table.places.get(Field.HONEST)

    def players(self) -> list[Player]:
        return self._number_namesakes(self._each(self._player))

    def dealers(self) -> list[Hire]:
        return self._number_namesakes(self._each(self._dealer))

    def names(self) -> list[str]:
        names = self._each(lambda _row, name: name)
        firsts = {name_key(name): name for name in reversed(names)}
        return [*dict.fromkeys(firsts[name_key(name)] for name in names)]

    def _each(self, entry: Callable[[Row, str], _T]) -> list[_T]:
        entries, table = [], self._table
        for row in table.rows:
            try:
                if (name := self._name(row, table.name_in(row))) is not None:
                    entries.append(entry(row, clean_name(name)))
                    self._lines.append(row.line)
            except ValueError as error:
                self.errors.append((row.line, str(error)))
            if len(entries) + len(self.errors) > MAX_ROWS or len(self.left_out) > MAX_ROWS:
                raise Refusal(TOO_MANY_ROWS, row.line)
        self._finish()
        return entries

    def _name(self, row: Row, name: str) -> str | None:
        """None for a row that is nobody."""
        return name

    def _finish(self) -> None:
        header, kind = self._table.header or Row(0, []), self._kind
        if kind is not Kind.BAN and not (self._lines or self.errors):
            raise Refusal(f"there are no {kind}s in it: write one a line")
        if kind is not Kind.BAN and not (self._has_flags or self.errors):
            self.warnings.append((header.line or self._lines[0], _NO_FLAGS[kind]))
        for place, heading in enumerate(header.cells):
            if heading and place not in self._table.read:
                self.warnings.append((header.line, f"the column {quoted(heading)} is not read"))

    def _player(self, row: Row, name: str) -> Player:
        strategy = self._table.cell(row, Field.STRATEGY).lower()
        if strategy and strategy not in STRATEGIES:
            raise ValueError(
                f"the strategy {quoted(strategy)} is not one of {', '.join(STRATEGIES)}: "
                "correct it, or name the file that defines it with --strategy-file"
            )
        wallet = self._money(row, Field.MONEY)
        return (Cheater if self._flag(row) else Player)(name, wallet, strategy)

    def _dealer(self, row: Row, name: str) -> Hire:
        cell = self._table.cell
        terms = (None if cell(row, term) in ("", "-") else self._money(row, term) for term in TERMS)
        return Hire(name, self._flag(row), *terms)

    def _money(self, row: Row, column: Field) -> Money:
        text, currency = self._table.cell(row, column), self._table.cell(row, Field.CURRENCY)
        if currency and not re.fullmatch(DOLLARS, currency.lower()):
            raise ValueError(f"the currency {quoted(currency)} is not dollars: convert the amount")
        if not text:
            raise ValueError("the money is missing")
        if text not in self._amounts:
            try:
                self._amounts[text] = self._amount(text, is_wallet=column is Field.MONEY)
            except ValueError as error:
                raise ValueError(f"the {column.name.lower()} is {quoted(text)}: {error}") from None
        return self._amounts[text]

    def _amount(self, text: str, *, is_wallet: bool) -> Money:
        # A share of a pot, as the log writes it. Any other fraction may be a date.
        share = _FRACTION.fullmatch(text) if is_wallet else None
        if not share or exact(money := int(share[1]) * DOLLAR // int(share[2])) != text:
            unpadded = text.lstrip("0") if re.match("0+[1-9]", text) else text
            money = int(read_amount(unpadded, decimal_marks=self._decimal_marks) * DOLLAR)
        if not 0 <= money <= MAX_DOLLARS * DOLLAR:
            raise ValueError("this is negative" if money < 0 else f"this is over ${MAX_DOLLARS:,}")
        return money

    @cached_property
    def _decimal_marks(self) -> set[str]:
        amounts = {row.cell(place) for place in self._places for row in self._table.rows}
        if not any(re.search(r"[.,]\d{3}", amount) for amount in amounts):
            return set()  # No amount needs them.
        return decimal_marks_in(amounts) or {*_DECIMAL_MARKS.get(self._separator, "")}

    def _flag(self, row: Row) -> bool:
        text = row.cell(self._table.flag)
        if not text and self._inverted and self._says_no:
            raise ValueError("an empty cell may mean honest or not here: write yes or no")
        flag = flag_of(text or "no")
        if not flag or flag.kind not in (None, self._kind):
            raise ValueError(f"{quoted(text)} {_BAD_FLAG[self._kind]}")
        return flag.value if flag.kind else flag.value != self._inverted

    def _number_namesakes(self, people: list[_Person]) -> list[_Person]:
        """A repeated name gets the next number that nobody has."""
        keys = [name_key(person.name) for person in people]
        taken, firsts, numbers = set(keys), dict[str, int](), dict[str, int]()
        for place, (key, line) in enumerate(zip(keys, self._lines, strict=True)):
            if (first := firsts.setdefault(key, line)) != line:
                numbers[key] = numbers.get(key, 1) + 1
                while namesake(key, numbers[key]) in taken:
                    numbers[key] += 1
                name = namesake(people[place].name, numbers[key])
                note = f"the name is on line {first} too, so this one becomes {quoted(name)}"
                self.warnings.append((line, note))
                people[place] = _renamed(people[place], name)
        return people


def _renamed(person: _Person, name: str) -> _Person:
    return replace(person, name=name) if isinstance(person, Hire) else person.arriving(name=name)
