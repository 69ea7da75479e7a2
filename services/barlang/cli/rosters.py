"""Player and dealer files for the commands: warnings are printed, and all errors come at once."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from barlang.roster import Roster, read_dealers, read_players
from barlang_shared.errors import BadInput
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Hire
from barlang_shared.settings import Settings

_T = TypeVar("_T")


def players_from(sources: Sequence[str | Path], settings: Settings) -> list[Player]:
    with _Files(settings) as files:
        return [player for source in sources for player in files.read(read_players, source)]


def dealers_from(source: str | Path, settings: Settings) -> list[Hire]:
    with _Files(settings) as files:
        return files.read(read_dealers, source)


def players_and_dealers(
    players: str | Path, dealers: str | Path, settings: Settings
) -> tuple[list[Player], list[Hire]]:
    with _Files(settings) as files:
        return files.read(read_players, players), files.read(read_dealers, dealers)


def warn(warnings: Sequence[str]) -> None:
    for warning in warnings:
        print(f"barlang: warning: {warning}", file=sys.stderr)


class _Files:
    """Keeps the errors of the files that it reads, and raises them together as it is left."""

    def __init__(self, settings: Settings) -> None:
        self._encoding = settings.encoding
        self._errors: list[str] = []

    def __enter__(self) -> "_Files":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if self._errors and kind is None:
            raise BadInput("\n".join(self._errors))

    def read(
        self, reader: Callable[[str | Path, str | None], Roster[_T]], source: str | Path
    ) -> list[_T]:
        try:
            roster = reader(source, self._encoding)
        except BadInput as error:
            self._errors.append(str(error))
            return []
        warn(roster.warnings)
        return roster.entries
