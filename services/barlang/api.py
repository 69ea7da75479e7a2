"""A day and a study from Python. What is here may be added to, but never changed."""

import os
import warnings
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from barlang.analysis.report.day import sum_up_day
from barlang.analysis.study.combinations import combine
from barlang.analysis.study.cores import play_on_cores, usable_cores
from barlang.analysis.study.design import DEFAULT_DAYS, MOST_DAYS, design_study
from barlang.analysis.study.findings import conclude
from barlang.analysis.study.results import Study
from barlang.embedded import direct
from barlang.roster import read_dealers, read_players
from barlang_shared.errors import BadInput
from barlang_shared.game.money import to_dollars
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Hire
from barlang_shared.messages.log import number
from barlang_shared.settings import GAME_SETTINGS, Settings

_File = str | os.PathLike[str]
_Number = int | float | Fraction | Decimal | str
_Setting = _Number | _File | None

_SETTINGS = ("seed", *GAME_SETTINGS, "strategy_file", "encoding")


@dataclass(frozen=True, kw_only=True)
class Day:
    """How a day went. Money is exact dollars."""

    seed: int
    ending: str
    """The `reason` of the log's `day_closed`."""
    house_profit: Fraction
    staked: Fraction
    rounds: int
    hands: int
    lies_told: int
    lies_caught: int
    strategy_failures: int
    table_profits: Mapping[str, Fraction]
    player_profits: Mapping[str, Fraction]
    """Of all who were let in, the biggest winner first."""
    banned: tuple[str, ...]


def play_day(players: _File, dealers: _File, **settings: _Setting) -> Day:
    """Play the day that `barlang run` would, from these files. Nothing is printed or written.

    A setting that is left out comes from the environment or `.env`, as it does for the command.
    Raises BadInput for a bad file or setting.
    """
    loaded = combine(_flags(settings), {})[0].settings
    guests, staff = _read(players, dealers, loaded)
    report = sum_up_day(number(direct.play_day(loaded.charter(staff), loaded.rules(), guests)))
    return Day(
        seed=report.opening.seed,
        ending=str(report.ending),
        house_profit=to_dollars(report.profit),
        staked=to_dollars(report.staked),
        rounds=report.rounds,
        hands=report.hands,
        lies_told=report.lies.told,
        lies_caught=report.lies.caught,
        strategy_failures=report.strategy_failures,
        table_profits={table.name: to_dollars(table.profit) for table in report.tables},
        player_profits={player.name: to_dollars(player.profit) for player in report.ranking()},
        banned=tuple(report.banned),
    )


def run_study(
    players: _File,
    dealers: _File,
    *,
    days: int = DEFAULT_DAYS,
    vary: Mapping[str, Iterable[_Number]] | None = None,
    dealer_wage: _Number | None = None,
    referee_wage: _Number | None = None,
    jobs: int | None = None,
    **settings: _Setting,
) -> Study:
    """Do what `barlang study` does, in `jobs` processes: by default, one for each core.

    `vary` gives the values to compare, such as `{"referees": [0, 2], "ante": [5, 10]}`.
    Raises BadInput for a bad file, setting or argument.
    """
    if not (isinstance(days, int) and 1 <= days <= MOST_DAYS):
        raise BadInput(f"days is {days!r}: give a whole number from 1 to {MOST_DAYS:,}")
    if not (jobs is None or (isinstance(jobs, int) and jobs >= 1)):
        raise BadInput(f"jobs is {jobs!r}: give a whole number of at least 1")
    values = {name: _texts(name, given) for name, given in (vary or {}).items()}
    wages = {"dealer_wage": dealer_wage, "referee_wage": referee_wage}
    combinations = combine(_flags(settings | wages), values)
    guests, staff = _read(players, dealers, combinations[0].settings)
    files = (os.fspath(players), os.fspath(dealers))
    design = design_study(combinations, files, guests, staff, days)
    for warning in design.warnings():
        warnings.warn(warning, stacklevel=2)
    with closing(play_on_cores(design.plan, jobs or usable_cores())) as played:
        return conclude(design, played)


def _read(players: _File, dealers: _File, settings: Settings) -> tuple[list[Player], list[Hire]]:
    guests = read_players(os.fspath(players), settings.encoding)
    staff = read_dealers(os.fspath(dealers), settings.encoding)
    for warning in (*guests.warnings, *staff.warnings):
        warnings.warn(warning, stacklevel=3)
    return guests.entries, staff.entries


def _flags(settings: Mapping[str, object]) -> dict[str, str]:
    for name in settings:
        if name not in _SETTINGS:
            raise BadInput(f"{name!r} is not a setting: choose from {', '.join(_SETTINGS)}")
    return {name: _text(value) for name, value in settings.items() if value is not None}


def _texts(name: str, values: object) -> list[str]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise BadInput(f"vary[{name!r}] is {values!r}: give a list of values")
    return [_text(value) for value in values]


def _text(value: object) -> str:
    """As it would be typed, so that Python and the command line share every check."""
    if isinstance(value, Fraction):
        return str(Decimal(value.numerator) / value.denominator)
    return os.fspath(value) if isinstance(value, os.PathLike) else str(value)
