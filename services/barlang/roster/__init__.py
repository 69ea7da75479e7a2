"""Reads player and dealer files."""

import csv
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, TypeVar

from barlang_shared.errors import BadInput
from barlang_shared.game.money import from_dollars
from barlang_shared.game.names import clean_name
from barlang_shared.game.player import Cheater, Player
from barlang_shared.game.rules import Hire

_T = TypeVar("_T")


@dataclass
class Roster(Generic[_T]):
    entries: list[_T]
    warnings: list[str] = field(default_factory=list)


def read_players(source: str | Path, encoding: str | None = None) -> Roster[Player]:
    return Roster(
        [
            (Cheater if row[2] == "yes" else Player)(clean_name(row[0]), from_dollars(row[1]))
            for row in _rows(source, encoding)
        ]
    )


def read_dealers(source: str | Path, encoding: str | None = None) -> Roster[Hire]:
    rows = _rows(source, encoding)
    return Roster([Hire(clean_name(row[0]), row[1] == "referee") for row in rows])


def read_names(source: str | Path, encoding: str | None = None) -> Roster[str]:
    return Roster([clean_name(row[0]) for row in _rows(source, encoding)])


def _rows(source: str | Path, encoding: str | None) -> list[list[str]]:
    try:
        text = Path("/dev/stdin" if source == "-" else source).read_text(encoding or "utf-8")
    except OSError as error:
        raise BadInput(f"{source}: {error.strerror}") from None
    return [row for row in csv.reader(text.splitlines()) if row and row[0] != "name"]
