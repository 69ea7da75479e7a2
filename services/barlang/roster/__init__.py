"""Reads player and dealer files as people keep them. docs/files.md lists the forms."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from msgspec.structs import replace

from barlang.roster.entries import Entries
from barlang.roster.notes import Notes, quoted
from barlang.roster.rows import MAX_ROWS, Kind, Row
from barlang.roster.source import STANDARD_INPUT
from barlang.roster.table import open_table
from barlang_shared.game.names import name_key, namesake
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Hire

__all__ = ["MAX_ROWS", "Roster", "read_dealers", "read_names", "read_players"]

_T = TypeVar("_T")
_Person = TypeVar("_Person", Player, Hire)


@dataclass(frozen=True)
class Roster(Generic[_T]):
    entries: list[_T]
    warnings: list[str]


def read_players(source: str | Path, encoding: str | None = None) -> Roster[Player]:
    """Read a file, or standard input for "-". Raises BadInput, with every bad row in it."""
    return _read_people(source, encoding, Kind.PLAYER, Entries.player)


def read_dealers(source: str | Path, encoding: str | None = None) -> Roster[Hire]:
    return _read_people(source, encoding, Kind.DEALER, Entries.dealer)


def read_names(source: str | Path, encoding: str | None = None) -> Roster[str]:
    """Read one name a line, or the names of a player file. There may be none."""
    notes = _notes(source)
    entries = Entries(open_table(source, encoding, Kind.NAME, notes), notes)
    distinct: dict[str, str] = {}
    for name in entries.read(lambda _entries, _row, name: name):
        distinct.setdefault(name_key(name), name)
    return Roster(list(distinct.values()), notes.warnings)


def _notes(source: str | Path) -> Notes:
    return Notes("<stdin>" if str(source) == STANDARD_INPUT else str(source))


def _read_people(
    source: str | Path,
    encoding: str | None,
    kind: Kind,
    entry: Callable[[Entries, Row, str], _Person],
) -> Roster[_Person]:
    notes = _notes(source)
    entries = Entries(open_table(source, encoding, kind, notes), notes)
    people, lines = entries.read(entry), entries.lines
    for place, first, name in _namesakes([person.name for person in people]):
        doubt = f"the name is on line {lines[first]} too, so this one becomes {quoted(name)}"
        notes.warn(lines[place], doubt)
        people[place] = replace(people[place], name=name)
    return Roster(people, notes.warnings)


def _namesakes(names: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """Each repeated name's place, the place of its first bearer, and a name that nobody has."""
    keys = [name_key(name) for name in names]
    taken = set(keys)
    firsts: dict[str, int] = {}
    numbers: dict[str, int] = {}
    for place, key in enumerate(keys):
        if (first := firsts.setdefault(key, place)) != place:
            number = numbers.get(key, 1) + 1
            while namesake(key, number) in taken:
                number += 1
            numbers[key] = number
            yield place, first, namesake(names[place], number)
