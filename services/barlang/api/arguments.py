"""Python's arguments as they would be typed, so that Python and the commands share every check."""

import math
import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real
from typing import Any, SupportsFloat, SupportsIndex, TypeVar

from barlang import roster
from barlang_shared.errors import BadInput
from barlang_shared.game.names import clean_name
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Hire
from barlang_shared.settings import GAME_SETTINGS, Settings

File = str | os.PathLike[str]
People = File | Iterable[Mapping[Any, object]]
Number = SupportsFloat | str
Setting = Number | File | None
Vary = Mapping[str, Iterable[Number | None]]

_SETTINGS = ("seed", *GAME_SETTINGS, "strategy_file", "encoding", "referees", "cheaters")

_T = TypeVar("_T")


def flags(settings: Mapping[str, object], *more: str) -> dict[str, str]:
    """`more` are the names that are known beside the game's settings."""
    for name in settings:
        if name not in (known := (*_SETTINGS, *more)):
            raise BadInput(f"{name!r} is not a setting: choose from {', '.join(known)}")
    return {name: _text(value) for name, value in settings.items() if value is not None}


def varied(vary: Vary | None) -> dict[str, list[str]]:
    if vary and not hasattr(vary, "items"):
        raise BadInput(f"vary is {vary!r}: give a dictionary, like {{'ante': [5, 10]}}")
    for name, values in (vary or {}).items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise BadInput(f"vary[{name!r}] is {values!r}: give a list of values")
    return {name: [_text(value) for value in values] for name, values in (vary or {}).items()}


def whole(name: str, value: SupportsIndex, most: int | None = None, least: int = 1) -> int:
    if isinstance(value, Integral) and least <= int(value) <= (most or math.inf):
        return int(value)
    bounds = f"from {least:,} to {most:,}" if most else f"of at least {least}"
    raise BadInput(f"{name} is {value!r}: give a whole number {bounds}")


def people(
    players: People, dealers: People, settings: Settings
) -> tuple[list[Player], list[Hire], list[str]]:
    """The players, the staff, and the warnings about them."""
    guests = _read("players", players, roster.read_players, roster.players_from_records, settings)
    staff = _read("dealers", dealers, roster.read_dealers, roster.dealers_from_records, settings)
    return guests.entries, staff.entries, [*guests.warnings, *staff.warnings]


def names(banned: File | Iterable[str], settings: Settings) -> list[str]:
    if isinstance(banned, str | os.PathLike):
        return roster.read_names(os.fspath(banned), settings.encoding).entries
    try:
        return [clean_name(name) for name in banned]
    except (TypeError, ValueError) as error:
        raise BadInput(f"banned must be a file or a list of names: {error}") from None


def file_names(players: People, dealers: People) -> tuple[str, str]:
    """For a command that plays a day again. Records have no file, so it has a blank to fill in."""
    return (
        os.fspath(players) if isinstance(players, str | os.PathLike) else "PLAYERS",
        os.fspath(dealers) if isinstance(dealers, str | os.PathLike) else "DEALERS",
    )


def warn(doubts: Iterable[str], depth: int = 1) -> None:
    """At the line of the user's program, which is `depth` calls above the one to this."""
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=depth + 2)


def _read(
    name: str,
    source: Any,
    from_file: Callable[[str, str | None], roster.Roster[_T]],
    from_records: Callable[[Any], roster.Roster[_T]],
    settings: Settings,
) -> roster.Roster[_T]:
    if isinstance(source, str | os.PathLike):
        return from_file(os.fspath(source), settings.encoding)
    if hasattr(source, "columns") and hasattr(source, "to_dict"):  # A pandas DataFrame.
        return from_records(source.to_dict("records"))
    if not isinstance(source, Iterable):
        raise BadInput(f"{name} is {source!r}: give a file, or a list of records")
    return from_records(source)


def _text(value: object) -> str:
    """
    >>> [_text(value) for value in (0.1 + 0.2, 1 / 3, Fraction(15, 2), None)]
    ['0.3', '0.3333333333333333', '7.5', 'none']
    """
    if isinstance(value, Fraction):
        return str(Decimal(value.numerator) / value.denominator)
    if isinstance(value, Real) and not isinstance(value, Integral):
        number = float(str(value))  # A short float of NumPy's prints without its error.
        tidy = round(number, 9)
        return str(tidy if math.isclose(number, tidy, rel_tol=1e-13) else number)
    if value is None:
        return "none"
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)
