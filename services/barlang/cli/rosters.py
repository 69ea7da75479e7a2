"""Player and dealer files for the commands: warnings are printed, and all errors come at once."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from barlang.roster import Roster, read_dealers, read_players
from barlang_shared.errors import BadInput
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Hire
from barlang_shared.settings import Settings

_Read = Callable[[str | Path, str | None], Roster[Any]]


def players_from(sources: Sequence[str | Path], settings: Settings) -> list[Player]:
    lists = _read_all([(read_players, source) for source in sources], settings)
    return [player for players in lists for player in players]


def dealers_from(source: str | Path, settings: Settings) -> list[Hire]:
    return _read_all([(read_dealers, source)], settings)[0]


def players_and_dealers(
    players: str | Path, dealers: str | Path, settings: Settings
) -> tuple[list[Player], list[Hire]]:
    guests, staff = _read_all([(read_players, players), (read_dealers, dealers)], settings)
    return guests, staff


def warn(warnings: Sequence[str]) -> None:
    for warning in warnings:
        print(f"barlang: warning: {warning}", file=sys.stderr)


def _read_all(files: list[tuple[_Read, str | Path]], settings: Settings) -> list[list[Any]]:
    lists, errors = [], []
    for read, source in files:
        try:
            roster = read(source, settings.encoding)
        except BadInput as error:
            errors.append(str(error))
        else:
            warn(roster.warnings)
            lists.append(roster.entries)
    if errors:
        raise BadInput("\n".join(errors))
    return lists
