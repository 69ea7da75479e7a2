"""Reads player and dealer files as people keep them. docs/files.md lists the forms.

Bytes (`source`) become rows (`delimited`, `workbook`), the rows get columns (`listing`), and
each row becomes a person (`people`). What a file leaves unsaid is settled in `guess`.
Every line ends as the header, a person, an error or an entry of `Roster.left_out`.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path

from barlang.roster.guess.extras import without_extras
from barlang.roster.guess.names import bare_names
from barlang.roster.guess.trials import sheet_listing, text_listing
from barlang.roster.people import Roster, RowReader
from barlang.roster.records import record_listing, write_players
from barlang.roster.rows import MAX_ROWS, Kind, Notes
from barlang.roster.source import decode, is_workbook, read_source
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


def read_players(source: str | Path, encoding: str | None = None) -> Roster[Player]:
    """Read a file, or standard input for "-". Raises BadInput, with every bad row in it."""
    return parse_players(*read_source(source), encoding)


def read_dealers(source: str | Path, encoding: str | None = None) -> Roster[Hire]:
    return _file(*read_source(source), encoding, Kind.DEALER).dealers()


def read_names(source: str | Path, encoding: str | None = None) -> Roster[str]:
    """Read one name a line, or the names of a player file. There may be none."""
    return _file(*read_source(source), encoding, Kind.NAME).names()


def parse_players(data: bytes, source: str, encoding: str | None = None) -> Roster[Player]:
    """Read the bytes of a whole file. `source` is only what the messages call it."""
    return _file(data, source, encoding, Kind.PLAYER).players()


def players_from_records(records: Iterable[Mapping[str, object]]) -> Roster[Player]:
    """Check mappings whose keys are a file's headings. Messages count them from 1."""
    return _records(records, Kind.PLAYER).players()


def dealers_from_records(records: Iterable[Mapping[str, object]]) -> Roster[Hire]:
    return _records(records, Kind.DEALER).dealers()


def _file(data: bytes, source: str, encoding: str | None, kind: Kind) -> RowReader:
    notes = Notes(source)
    if is_workbook(data, notes):
        listing = sheet_listing(data, kind, notes)
    else:
        listing = text_listing(decode(data, encoding, notes), kind, notes)
    return RowReader(listing, bare_names(without_extras(listing), listing))


def _records(records: Iterable[Mapping[str, object]], kind: Kind) -> RowReader:
    listing = record_listing(records, kind)
    return RowReader(listing, ((row, listing.columns.name_in(row)) for row in listing.rows))
