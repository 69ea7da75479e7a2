"""Plays a part of a plan, and keeps only the counts. They are whole numbers, so any split of the
days among processes adds up to the same."""

from collections.abc import Iterable

import msgspec
from msgspec.structs import astuple

from barlang.analysis.study.plan import Part, Plan
from barlang.embedded.direct import play_day
from barlang_shared.game.money import Money
from barlang_shared.game.rules import Charter
from barlang_shared.messages import events as ev

_COUNTED = frozenset(
    (
        ev.PlayerStopped,
        ev.PrizePaid,
        ev.RoundEnded,
        ev.LieTold,
        ev.CheatCaught,
        ev.StrategyFailed,
        ev.TableClosed,
        ev.WagesPaid,
        ev.DayClosed,
    )
)


class Tally(msgspec.Struct):
    profits: list[Money] = []
    """The house's before wages, day by day. The rest are sums over those days."""
    rounds: int = 0
    hands: int = 0
    staked: Money = 0
    cheaters_staked: Money = 0
    cheaters_won: Money = 0
    lies: int = 0
    caught: int = 0
    tables: int = 0
    busts: int = 0
    days_with_a_bust: int = 0
    strategy_failures: int = 0

    def add(self, later: "Tally") -> None:
        for field, mine, more in zip(
            self.__struct_fields__, astuple(self), astuple(later), strict=True
        ):
            mine += more  # Extends the list in place.
            setattr(self, field, mine)


def play_part(plan: Plan, part: Part) -> Tally:
    setup = plan.setups[part.setup]
    players, staff = plan.players_of(setup), tuple(plan.staff_of(setup))
    cheaters = {player.name for player in players if player.cheater}
    tally = Tally()
    for day in range(part.first_day, part.first_day + part.days):
        charter = Charter(plan.day_seed(day), setup.reserve, staff)
        _count_day(play_day(charter, setup.rules, players), cheaters, setup.reserve, tally)
    return tally


def gather(plan: Plan, played: Iterable[tuple[Part, Tally]]) -> list[Tally]:
    """One tally for each setup, with its days in order however the parts came."""
    tallies = [Tally() for _ in plan.setups]
    for part, tally in sorted(played, key=lambda pair: pair[0]):
        tallies[part.setup].add(tally)
    return tallies


def _count_day(
    batches: Iterable[ev.Batch], cheaters: set[str], reserve: Money, tally: Tally
) -> None:
    """The study's inner loop: most events leave it at the first test, and the rest by frequency."""
    busts_before = tally.busts
    for batch in batches:
        for event in batch.events:
            if type(event) not in _COUNTED:
                continue
            if type(event) is ev.PlayerStopped:
                tally.hands += 1
                if event.player in cheaters:
                    tally.cheaters_staked += event.stake
            elif type(event) is ev.PrizePaid:
                if event.player in cheaters:
                    tally.cheaters_won += event.amount
            elif type(event) is ev.RoundEnded:
                tally.rounds += 1
                tally.staked += event.pot
            elif type(event) is ev.LieTold:
                tally.lies += 1
            elif type(event) is ev.CheatCaught:
                tally.caught += 1
            elif type(event) is ev.StrategyFailed:
                tally.strategy_failures += 1
            elif type(event) is ev.TableClosed:
                tally.tables += 1
                tally.busts += event.reason == "low_till"
            elif type(event) is ev.WagesPaid:
                reserve -= event.amount
            elif type(event) is ev.DayClosed:
                tally.profits.append(event.reserve - reserve)
    tally.days_with_a_bust += tally.busts > busts_before
