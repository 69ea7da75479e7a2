"""Reads player and dealer files as people keep them. docs/files.md lists the forms."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from msgspec.structs import replace

from barlang.roster.entries import Entries
from barlang.roster.notes import Notes, quoted
from barlang.roster.records import record_rows
from barlang.roster.rows import MAX_ROWS, Kind, Row
from barlang.roster.source import STANDARD_INPUT, read_bytes
from barlang.roster.table import Table, open_table, table_of
from barlang.roster.writing import write_players
from barlang_shared.game.names import name_key, namesake
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Hire

__all__ = [
    "MAX_ROWS",
    "Roster",
    "dealers_from_records",
    "parse_players",
    "players_from_records",
    "read_dealers",
    "read_names",
    "read_players",
    "write_players",
]

_T = TypeVar("_T")
_Person = TypeVar("_Person", Player, Hire)


@dataclass(frozen=True)
class Roster(Generic[_T]):
    entries: list[_T]
    warnings: list[str]


def read_players(source: str | Path, encoding: str | None = None) -> Roster[Player]:
    """Read a file, or standard input for "-". Raises BadInput, with every bad row in it."""
    notes = _notes(source)
    table = open_table(read_bytes(source, notes), encoding, Kind.PLAYER, notes)
    return _people(table, notes, Entries.player)


def parse_players(data: bytes, source: str, encoding: str | None = None) -> Roster[Player]:
    """Read the bytes of a whole file. `source` is only what the messages call it."""
    notes = Notes(source)
    return _people(open_table(data, encoding, Kind.PLAYER, notes), notes, Entries.player)


def players_from_records(records: Iterable[Mapping[str, object]]) -> Roster[Player]:
    """Check mappings whose keys are a file's headings. Messages count them from 1."""
    notes = Notes("players")
    table = table_of(iter(record_rows(records, notes)), None, Kind.PLAYER, notes)
    return _people(table, notes, Entries.player)


def dealers_from_records(records: Iterable[Mapping[str, object]]) -> Roster[Hire]:
    notes = Notes("dealers")
    table = table_of(iter(record_rows(records, notes)), None, Kind.DEALER, notes)
    return _people(table, notes, Entries.dealer)


def read_dealers(source: str | Path, encoding: str | None = None) -> Roster[Hire]:
    notes = _notes(source)
    table = open_table(read_bytes(source, notes), encoding, Kind.DEALER, notes)
    return _people(table, notes, Entries.dealer)


def read_names(source: str | Path, encoding: str | None = None) -> Roster[str]:
    """Read one name a line, or the names of a player file. There may be none."""
    notes = _notes(source)
    entries = Entries(open_table(read_bytes(source, notes), encoding, Kind.NAME, notes), notes)
    distinct: dict[str, str] = {}
    for name in entries.read(lambda _entries, _row, name: name):
        distinct.setdefault(name_key(name), name)
    return Roster(list(distinct.values()), notes.warnings)


def _notes(source: str | Path) -> Notes:
    return Notes("<stdin>" if str(source) == STANDARD_INPUT else str(source))


def _people(
    table: Table,
    notes: Notes,
    entry: Callable[[Entries, Row, str], _Person],
) -> Roster[_Person]:
    entries = Entries(table, notes)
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
