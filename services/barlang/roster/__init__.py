"""Reads player, dealer and ban lists as people keep them. docs/files.md gives the forms.

Bytes become rows (`text`, `spaces`, `workbook`), the rows get columns (`table`), titles and totals
are left out (`file_rows`), and each other row becomes a person (`people`). What can be read in two
ways is refused, with both readings.
"""

import os
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from barlang.roster.cells import Kind, typed
from barlang.roster.file_rows import FileReader
from barlang.roster.names import guarded
from barlang.roster.people import Note, RowReader
from barlang.roster.table import MAX_BYTES, MAX_ROWS, TOO_LARGE, Listing, Refusal, Row
from barlang.roster.text import decode, text_rows
from barlang_shared.console import printable
from barlang_shared.errors import BadInput, try_all
from barlang_shared.game.money import exact
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Hire

_T = TypeVar("_T")
_Records = Iterable[Mapping[str, object]]
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MOST_NOTES = 20


@dataclass(frozen=True)
class Roster(Generic[_T]):
    entries: list[_T]
    warnings: list[str]
    left_out: list[str] = field(default_factory=list)
    """Each line that is neither blank, the header nor an entry, with the reason."""


class People(NamedTuple):
    players: list[Player]
    staff: list[Hire]
    warnings: list[str]


def read_people(players: object, dealers: object, encoding: str | None = None) -> People:
    """Each is a file, records or a DataFrame. Raises BadInput with the faults of both."""

    def read(kind: Kind, source: Any, entries: Callable[[RowReader], list[Any]]) -> Roster[Any]:
        if isinstance(source, str | os.PathLike):
            return _read_file(source, encoding, kind, entries)
        if hasattr(source, "columns") and hasattr(source, "to_dict"):  # A pandas DataFrame.
            source = source.to_dict("records")
        if not isinstance(source, Iterable):
            raise BadInput(f"{kind}s is {source!r}: give a file, or a list of records")
        return _roster(f"{kind}s", lambda: _records(source, kind), entries)

    lists = ((Kind.PLAYER, players, RowReader.players), (Kind.DEALER, dealers, RowReader.dealers))
    guests, staff = try_all(partial(read, *each) for each in lists)
    return People(guests.entries, staff.entries, [*guests.warnings, *staff.warnings])


def read_players(source: str | Path, encoding: str | None = None) -> Roster[Player]:
    """Read a file, or standard input for "-". Raises BadInput, with every bad row in it."""
    return _read_file(source, encoding, Kind.PLAYER, RowReader.players)


def read_dealers(source: str | Path, encoding: str | None = None) -> Roster[Hire]:
    return _read_file(source, encoding, Kind.DEALER, RowReader.dealers)


def read_names(source: str | Path, encoding: str | None = None) -> Roster[str]:
    """Read one name a line, or the names of a player file. There may be none."""
    return _read_file(source, encoding, Kind.BAN, RowReader.names)


def parse_players(data: bytes, source: str, encoding: str | None = None) -> Roster[Player]:
    """Read the bytes of a whole file. `source` is only what the messages call it."""
    return _roster(source, lambda: _file(data, encoding, Kind.PLAYER), RowReader.players)


def players_from_records(records: _Records) -> Roster[Player]:
    """Check mappings whose keys are a file's headings. Messages count them from 1."""
    return _roster("players", lambda: _records(records, Kind.PLAYER), RowReader.players)


def write_players(players: Iterable[Player], lang: str = "en") -> str:
    """A player file that reads back as it was, and is safe to open in a spreadsheet."""
    separator, mark = (";", ",") if lang == "hu" else (",", ".")
    rows = [["name", "money", "cheater", "strategy"]]
    for player in players:
        name, money = guarded(player.name).replace('"', '""'), exact(player.wallet)
        cheater = "yes" if player.cheater else "no"
        rows.append([f'"{name}"', money.replace(".", mark), cheater, player.strategy])
    return "".join(separator.join(row) + "\n" for row in rows)


def _roster(
    source: str, open_reader: Callable[[], RowReader], read: Callable[[RowReader], list[_T]]
) -> Roster[_T]:
    def messages(notes: list[Note], most: int = _MOST_NOTES) -> list[str]:
        more = [(0, f"and {len(notes) - most:,} more")] if notes[most:] else []
        return [
            printable(f"{source}:{line}: {text}" if line else f"{source}: {text}")
            for line, text in sorted(notes)[:most] + more
        ]

    try:
        entries = read(reader := open_reader())
    except Refusal as refusal:
        raise BadInput(*messages([(refusal.line, refusal.cause)])) from None
    if reader.errors:
        raise BadInput(*messages(reader.errors))
    return Roster(entries, messages(reader.warnings), messages(reader.left_out, MAX_ROWS))


def _read_file(
    source: str | os.PathLike[str],
    encoding: str | None,
    kind: Kind,
    read: Callable[[RowReader], list[_T]],
) -> Roster[_T]:
    name = os.fspath(source)
    try:
        if name == "-":
            name, data = "<stdin>", sys.stdin.buffer.read(MAX_BYTES + 1) if sys.stdin else b""
        else:
            with Path(name).open("rb") as file:
                data = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise BadInput(f"{name}: no such file: check the name and the folder") from None
    except IsADirectoryError:
        raise BadInput(f"{name}: this is a folder: name a file in it") from None
    except OSError as error:
        raise BadInput(f"{name}: cannot be read: {error.strerror or error}") from None
    return _roster(name, lambda: _file(data, encoding, kind), read)


def _file(data: bytes, encoding: str | None, kind: Kind) -> FileReader:
    if len(data) > MAX_BYTES:
        raise Refusal(TOO_LARGE)
    if data.startswith(_WORKBOOKS):
        from barlang.roster.workbook import best_sheet  # Slow to import, and text needs none of it.

        return best_sheet(data, kind)
    rows, separator = text_rows(decode(data, encoding), kind)
    return FileReader(Listing(rows, kind), separator)


def _records(records: _Records, kind: Kind) -> RowReader:
    listed = list(enumerate(islice(records, MAX_ROWS + 1), 1))
    if not listed:
        raise Refusal(f"there are no {kind}s")
    for line, record in listed:
        if not isinstance(record, Mapping):
            raise Refusal(f"a record must be a mapping, not {type(record).__name__}", line)
    keys = list(dict.fromkeys(key for _, record in listed for key in record))
    rows = [Row(line, [_cell(record.get(key)) for key in keys]) for line, record in listed]
    return RowReader(Listing(rows, kind, keys=Row(0, [*map(str, keys)])))


def _cell(value: object) -> str:
    if isinstance(value, Fraction) and 100 % value.denominator == 0:
        value = Decimal(value.numerator) / value.denominator
    return typed(value)
