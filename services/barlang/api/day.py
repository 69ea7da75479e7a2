"""One day."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from barlang.api.arguments import File, Number, People, Setting, warn
from barlang.local import LocalDen
from barlang.report.reading import sum_up_day
from barlang.report.records import hand_rows
from barlang.scenario_request import DayRequest
from barlang_shared.game.money import to_dollars
from barlang_shared.messages.log import number


@dataclass(frozen=True, kw_only=True)
class Day:
    """How a day went. Money is exact dollars."""

    seed: int
    ending: str
    """The `reason` of the log's `day_closed`."""
    house_profit: Fraction
    """Before wages."""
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
    wages: Fraction = Fraction(0)
    """Paid or not."""
    hand_rows: tuple[dict[str, Any], ...] = field(default=(), repr=False)
    """The rows of `barlang report --hands`, if they were asked for."""


def play_day(
    players: People,
    dealers: People,
    *,
    banned: File | Iterable[str] = (),
    referees: Number | None = None,
    cheaters: Number | None = None,
    hands: bool = False,
    **settings: Setting,
) -> Day:
    """Play the day that `barlang run` would, from files or records. Nothing is printed or written.

    A setting that is left out comes from the environment or `.env`, as it does for the command.
    Raises BadInput for a bad file or setting, and another BarlangError for a broken strategy.
    """
    people = {"player_file": players, "dealer_file": dealers, "banned": banned}
    request = DayRequest.of({**people, "referees": referees, "cheaters": cheaters, **settings})
    scenario = request.scenario()
    guests, staff, doubts = request.read_people()
    warn(doubts)
    charter, guests = (
        request.settings.charter(scenario.staff_from(staff)),
        scenario.players_from(guests),
    )
    entries = number(LocalDen(charter, scenario.rules, guests, request.read_banned()).batches())
    report = sum_up_day(entries, keep_hands=hands)
    return Day(
        seed=report.opening.seed,
        ending=str(report.ending),
        house_profit=to_dollars(report.profit),
        staked=to_dollars(report.staked),
        rounds=report.rounds,
        hands=report.hands,
        lies_told=report.lies_told,
        lies_caught=report.lies_caught,
        strategy_failures=report.strategy_failures,
        table_profits={table.name: to_dollars(table.profit) for table in report.tables},
        player_profits={player.name: to_dollars(player.profit) for player in report.ranking()},
        banned=tuple(report.banned),
        wages=to_dollars(report.wages_due),
        hand_rows=tuple(hand_rows(report)),
    )
