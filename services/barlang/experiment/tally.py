"""Plays a part of a plan, and keeps only the counts. They are whole numbers, so any split of the
days among processes adds up to the same."""

from collections import defaultdict
from collections.abc import Callable, Iterable

import msgspec
from msgspec.structs import replace

from barlang.embedded.direct import play_day
from barlang.embedded.town import Calendar, Town, play_days
from barlang.experiment.faults import Failure, failure_of, unsteady
from barlang.experiment.ledger import BOTTOMLESS, ReserveLedger, Run
from barlang.experiment.plan import Part, Plan
from barlang_shared.game.money import Money
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Charter, Rules
from barlang_shared.messages import events as ev

_COUNTED = frozenset(
    (
        *(ev.PlayerStopped, ev.RoundEnded, ev.LieTold, ev.CheatCaught, ev.StrategyFailed),
        *(ev.PlayerAdmitted, ev.PlayerLeft, ev.PlayerEjected),
        *(ev.TableOpened, ev.TableClosed, ev.LossReported, ev.WagesPaid, ev.DayClosed),
    )
)


class Takings(msgspec.Struct):
    """Of some of the players."""

    profits: list[Money] = []
    staked: Money = 0

    def add(self, later: "Takings") -> None:
        self.profits += later.profits
        self.staked += later.staked


class Tally(msgspec.Struct):
    profits: list[Money] = []
    """The house's before wages, for each day or each run. The numbers are sums over those."""
    rounds: int = 0
    hands: int = 0
    staked: Money = 0
    brought: Money = 0
    cheaters: Takings = msgspec.field(default_factory=Takings)
    strategies: dict[str, Takings] = {}
    lies: int = 0
    caught: int = 0
    tables: int = 0
    busts: int = 0
    days_with_a_bust: int = 0
    days_with_unpaid_wages: int = 0
    strategy_failures: int = 0
    first_failure: Failure | None = None
    unsteady: set[str] = set()
    runs: list[Run] = []

    def add(self, later: "Tally") -> None:
        for field in self.__struct_fields__:
            mine, more = getattr(self, field), getattr(later, field)
            if isinstance(mine, int | list):
                mine += more  # Extends a list in place.
                setattr(self, field, mine)
        self.cheaters.add(later.cheaters)
        for name, takings in later.strategies.items():
            self.strategies.setdefault(name, Takings()).add(takings)
        self.first_failure = self.first_failure or later.first_failure
        self.unsteady |= later.unsteady


def play_part(plan: Plan, part: Part) -> Tally:
    setup = plan.setups[part.setup]
    rules, players, staff = setup.rules, plan.players_of(setup), tuple(plan.staff_of(setup))
    strategies = {player.strategy or rules.strategy for player in players}
    tally = Tally()
    for day in range(part.first_day, part.first_day + part.days):
        charter = Charter(plan.day_seed(day), setup.reserve, staff)
        if setup.calendar:
            tally.add(_play_run(charter, rules, setup.calendar, players, strategies))
        else:
            tally.add(_count(play_day(charter, rules, players), strategies))
    tally.unsteady = unsteady(strategies)
    return tally


def gather(plan: Plan, played: Iterable[tuple[Part, Tally]]) -> list[Tally]:
    """One tally for each setup, with its days in order however the parts came."""
    tallies = [Tally() for _ in plan.setups]
    for part, tally in sorted(played, key=lambda pair: pair[0]):
        tallies[part.setup].add(tally)
    return tallies


def _play_run(
    charter: Charter, rules: Rules, calendar: Calendar, players: list[Player], names: set[str]
) -> Tally:
    """A run that stops at ruin cannot tell what reserve it needed, so it is played with one that
    never ends. Only if the real one would have fallen short does that change the run."""

    def play(founded: Charter) -> tuple[Tally, ReserveLedger, Town]:
        ledger, town = ReserveLedger(), Town(founded, rules, calendar, players)
        return _count(play_days(founded, rules, town), names, ledger.note), ledger, town

    tally, ledger, town = play(replace(charter, reserve=BOTTOMLESS))
    needed = max(ledger.needed, rules.till)  # No den may be founded with less than the till.
    if needed > charter.reserve:
        tally, ledger, town = play(charter)
    reserves = [charter.reserve + change for change in ledger.closings]
    tally.runs = [Run(town.outcome, reserves, ledger.guests, needed)]
    return tally


def _count(
    batches: Iterable[ev.Batch],
    strategies: set[str],
    note: Callable[[ev.Event], None] | None = None,
) -> Tally:
    """One den's tally. This is the inner loop: most events leave it at the first test."""
    tally = Tally()
    guests: dict[str, ev.PlayerAdmitted] = {}
    stakes: dict[str, Money] = defaultdict(int)
    gains: dict[str, Money] = defaultdict(int)
    for batch in batches:
        for event in batch.events:
            if type(event) not in _COUNTED:
                continue
            if type(event) is ev.PlayerStopped:
                tally.hands += 1
                stakes[event.player] += event.stake
            elif type(event) is ev.RoundEnded:
                tally.rounds += 1
            else:
                _count_rare(event, tally, guests, gains)
                if note:
                    note(event)

    def takings(names: list[str]) -> Takings:
        return Takings([sum(gains[name] for name in names)], sum(stakes[name] for name in names))

    # Money only moves, so the house gains what the guests lose.
    tally.profits, tally.staked = [-sum(gains.values())], sum(stakes.values())
    tally.days_with_a_bust = min(tally.busts, 1)
    tally.cheaters = takings([name for name, guest in guests.items() if guest.cheater])
    for strategy in sorted(strategies):
        followers = [name for name, guest in guests.items() if guest.strategy == strategy]
        tally.strategies[strategy] = takings(followers)
    return tally


def _count_rare(
    event: ev.Event, tally: Tally, guests: dict[str, ev.PlayerAdmitted], gains: dict[str, Money]
) -> None:
    match event:
        case ev.LieTold():
            tally.lies += 1
        case ev.PlayerAdmitted():
            guests[event.player] = event
            gains[event.player] -= event.wallet
            tally.brought += event.wallet
        case ev.PlayerLeft() | ev.PlayerEjected():
            gains[event.player] += event.wallet
        case ev.CheatCaught():
            tally.caught += 1
        case ev.TableClosed():
            tally.tables += 1
            tally.busts += event.reason == "low_till"
        case ev.WagesPaid():
            tally.days_with_unpaid_wages += event.unpaid > 0
        case ev.StrategyFailed():
            tally.strategy_failures += 1
            if not tally.first_failure:
                tally.first_failure = failure_of(event, guests[event.player].strategy)
