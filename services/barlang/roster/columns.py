"""Which column holds what: by the header if there is one, else by what is in the columns."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from barlang.roster.amounts import OTHER_CURRENCY, is_number
from barlang.roster.delimited import is_value
from barlang.roster.headings import FLAGS, TERMS, Field, field_of
from barlang.roster.notes import Notes, quoted
from barlang.roster.rows import Kind, Row
from barlang.roster.words import Flag, flag_of, is_total, plain

_SCALE = re.compile(r"\b(?:cents?|k|m|thousands?|millions?|1?000s?|ezer|millio|e ?ft)\b")
_LIST_MARK = re.compile(r"(?:[-–*•]|\d+[.)])\s+(?=\S)")
_READ = {
    Kind.PLAYER: (Field.MONEY, Field.CURRENCY, Field.CHEATER, Field.HONEST, Field.STRATEGY),
    Kind.DEALER: (Field.ROLE, Field.CURRENCY, *TERMS),
    Kind.NAME: (),
}


@dataclass
class Columns:
    name: list[int]
    """More than one where first and last names stand apart."""
    places: dict[Field, int] = field(default_factory=dict)
    flag: int | None = None
    serial: int | None = None
    """The row numbers of a table with no header."""
    looks_like: Kind | None = None
    marked: bool = False
    """A bullet or a number stands before each name."""

    def name_in(self, row: Row) -> str:
        if len(self.name) == 1:
            name = row.cell(self.name[0])
        else:
            name = " ".join(map(row.cell, self.name)).strip()
        return name[mark.end() :] if self.marked and (mark := _LIST_MARK.match(name)) else name


def is_marked_list(names: Sequence[str]) -> bool:
    names = [name for name in names if name and not is_total(name)]
    return len(names) > 1 and all(map(_LIST_MARK.match, names))


def headed_columns(header: Row, body: Sequence[Row], kind: Kind, notes: Notes) -> Columns:
    found: dict[Field | None, list[int]] = {}
    for place, heading in enumerate(header.cells):
        found.setdefault(field_of(heading), []).append(place)
    # A vague heading counts only where no exact one stands beside it.
    if Field.AMOUNT in found:
        found.setdefault(Field.MONEY, found[Field.AMOUNT])
    parts = found.get(Field.NAME_PART, [])
    if len(parts) < 2 or Field.NAME in found:
        found.setdefault(Field.NAME, found.get(Field.PERSON, []))
    whole = found.get(Field.NAME, [])
    columns = Columns(whole if whole and len(parts) != 1 else sorted(whole + parts))
    for each in (Field.NAME, *_READ[kind]):
        if len(places := found.get(each, [])) > 1:
            both = " and ".join(quoted(header.cells[place]) for place in places[:2])
            notes.error(header.line, f"{both} could both be the {each} column: rename one")
        if places and each is not Field.NAME:
            columns.places[each] = places[0]
            if each is Field.MONEY or each in TERMS:
                _check_unit(header, places[0], notes)
    if Field.CHEATER in columns.places:
        columns.places.pop(Field.HONEST, None)

    headed = [columns.places[each] for each in FLAGS if each in columns.places]
    # Under "Type" or "Status", the words themselves show what the column is.
    vague = [*found.get(Field.ROLE, []), *found.get(None, [])]
    worded = [place for place in vague if any(flag.kind is kind for flag in _flags(body, place))]
    columns.flag = next(iter(headed + worded), None)
    columns.looks_like = _looks_like(found, {_whose_words(body, place) for place in vague}, body)
    return columns


def _looks_like(
    found: dict[Field | None, list[int]], words: set[Kind | None], body: Sequence[Row]
) -> Kind | None:
    if Field.CHEATER in found or Field.HONEST in found or Kind.PLAYER in words:
        return Kind.PLAYER
    roles = any(_flags(body, place) for place in found.get(Field.ROLE, []))
    if roles or Kind.DEALER in words or any(term in found for term in TERMS):
        return Kind.DEALER
    return Kind.PLAYER if Field.MONEY in found else Kind.DEALER if Field.ROLE in found else None


def guessed_columns(body: Sequence[Row]) -> Columns:
    used = sorted({place for row in body for place, cell in enumerate(row.cells) if cell}) or [0]
    serial = None
    if len(used) > 1 and len(body) > 1 and _counts_up(row.cell(used[0]) for row in body):
        serial = used.pop(0)

    def most(test: Callable[[str], object]) -> int | None:
        counts = [sum(bool(cell and test(cell)) for cell in _cells(body, at)) for at in used]
        return used.pop(counts.index(max(counts))) if any(counts) else None

    name = most(lambda cell: not is_value(cell) and not is_number(cell[0]))
    if name is None:
        name = used.pop(0)
    columns = Columns([name], serial=serial)
    money = most(lambda cell: is_number(cell) and not flag_of(cell))
    if money is None and len(used) > 1:
        money = most(is_number)
    if money is not None:
        columns.places[Field.MONEY] = money
    columns.flag = most(flag_of)
    columns.looks_like = _whose_words(body, columns.flag)
    if not columns.looks_like and (money is not None or columns.flag is not None):
        columns.looks_like = Kind.DEALER if money is None else Kind.PLAYER
    return columns


def _cells(body: Sequence[Row], place: int | None) -> list[str]:
    return [row.cell(place) for row in body]


def _flags(body: Sequence[Row], place: int | None) -> list[Flag]:
    return [flag for cell in _cells(body, place) if (flag := flag_of(cell))]


def _counts_up(cells: Iterable[str]) -> bool:
    numbers = [cell.strip("#.)") for cell in cells if cell]
    return len(numbers) > 1 and numbers == [str(place + 1) for place in range(len(numbers))]


def _whose_words(body: Sequence[Row], place: int | None) -> Kind | None:
    """Whose words fill most of a column: a player's (csaló) or a dealer's (bíró)."""
    flags = _flags(body, place)
    kinds = Counter(flag.kind for flag in flags if flag.kind)
    mostly_flags = 2 * len(flags) >= sum(map(bool, _cells(body, place)))
    return kinds.most_common(1)[0][0] if kinds and mostly_flags else None


def _check_unit(header: Row, place: int, notes: Notes) -> None:
    heading = header.cells[place]
    if OTHER_CURRENCY.search(heading) or _SCALE.search(plain(heading)):
        notes.error(header.line, f"the column {quoted(heading)} is not in dollars: convert it")
