"""Plays runs, and keeps only their figures. These are whole numbers, so it makes no difference
which process played which run."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import msgspec
from msgspec.structs import replace

from barlang.coordinator.state import Outcome
from barlang.coordinator.town import ONE_DAY
from barlang.experiment import Experiment, Part
from barlang.local import LocalDen
from barlang.scenario import Scenario
from barlang_shared.game.money import CENT, DOLLAR, Money
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Charter
from barlang_shared.log import handlers_of
from barlang_shared.messages import events as ev
from barlang_shared.wording.figures import ratio

# More than the highest wages of the largest staff could use up in the longest run.
BOTTOMLESS: Money = 10**20 * DOLLAR


class Takings(msgspec.Struct, array_like=True, gc=False):
    """What some of the guests won, less their stakes, and what they played for it."""

    profit: Money = 0
    staked: Money = 0
    hands: int = 0

    @classmethod
    def total(cls, several: Iterable["Takings"]) -> "Takings":
        total = cls()
        for each in several:
            total.profit += each.profit
            total.staked += each.staked
            total.hands += each.hands
        return total

    @property
    def stake_return(self) -> float | None:
        return ratio(self.profit, self.staked)


class Run(msgspec.Struct, array_like=True):
    outcome: Outcome = "lasted"
    wages: Money = 0
    """All that fell due, whether or not they could be paid."""
    honest: Takings = msgspec.field(default_factory=Takings)
    cheaters: Takings = msgspec.field(default_factory=Takings)
    strategies: dict[str, Takings] = {}
    brought: Money = 0
    """What the guests came in with."""
    carried_out: Money = 0
    """What the cheats who were caught left with."""
    rounds: int = 0
    lies: int = 0
    caught: int = 0
    bankrupt: int = 0
    """How many times a guest left unable to pay an ante."""
    tables: int = 0
    busts: int = 0
    """How many of those tables were closed for a low till."""
    reserves: list[Money] = []
    """The reserve at the close of each day."""
    guests: list[int] = []
    """How many were let in on each day."""
    # The last two hold only where the experiment has `find_reserve`.
    reserve_needed: Money = 0
    """The least founding reserve that opens every table, and pays every prize and wage."""
    lasts_if_funded: bool = False
    """Whether with that reserve the run would reach its last day."""

    @property
    def before_wages(self) -> Money:
        """Money only moves, so the house gains what the guests lose."""
        return -self.honest.profit - self.cheaters.profit

    @property
    def profit(self) -> Money:
        return self.before_wages - self.wages

    @property
    def hands(self) -> int:
        return self.honest.hands + self.cheaters.hands


def honest_return(runs: Sequence[Run]) -> float | None:
    return Takings.total(run.honest for run in runs).stake_return


def share_taken(runs: Sequence[Run]) -> float | None:
    """The house's profit before wages, over the money that the guests brought in."""
    return ratio(sum(run.before_wages for run in runs), sum(run.brought for run in runs))


def play_part(experiment: Experiment, part: Part) -> list[Run]:
    scenario = experiment.scenarios[part.scenario]
    staff, runs = tuple(experiment.staff_of(scenario)), []
    play = _play_finding_reserve if experiment.find_reserve else _play
    for number in range(part.first_run, part.first_run + part.runs):
        charter = Charter(experiment.run_seed(number), scenario.reserve, staff)
        runs.append(play(charter, scenario, experiment.players_of(scenario, number)))
    return runs


def _play(charter: Charter, scenario: Scenario, players: list[Player]) -> Run:
    counter = _Counter(charter.reserve)
    calendar = scenario.calendar or ONE_DAY
    den = LocalDen(charter, scenario.rules, players, calendar=calendar, logs_details=False)
    return counter.finish(den.play(counter.count))


def _play_finding_reserve(charter: Charter, scenario: Scenario, players: list[Player]) -> Run:
    """A run that stops at ruin cannot tell what it needed, so it is played with a reserve that
    never ends. It is played again only if the real reserve would have fallen short."""
    funded = _play(replace(charter, reserve=BOTTOMLESS), scenario, players)
    needed = max(funded.reserve_needed, scenario.rules.till)  # No den is founded with less.
    if needed > charter.reserve:
        run = _play(charter, scenario, players)
    else:
        reserves = [left - BOTTOMLESS + charter.reserve for left in funded.reserves]
        run = replace(funded, reserves=reserves)
    return replace(run, reserve_needed=needed, lasts_if_funded=funded.outcome == "lasted")


class _Counter:
    """Follows one run's log."""

    def __init__(self, reserve: Money) -> None:
        self._run = Run()
        self._groups: dict[tuple[str, bool], Takings] = defaultdict(Takings)
        """By strategy, and by whether they cheat."""
        self._group_of: dict[str, Takings] = {}
        self._founded_with = self._reserve = reserve
        self._open_tables = self._admitted_today = 0

    def count(self, batch: ev.Batch) -> None:
        """This is the inner loop, so the commonest event is counted without a further call."""
        for event in batch.events:
            if type(event) is ev.PlayerStopped:
                takings = self._group_of[event.player]
                takings.hands += 1
                takings.staked += event.stake
            elif handler := _HANDLERS.get(type(event)):
                handler(self, event)

    def finish(self, outcome: Outcome) -> Run:
        run, groups = self._run, self._groups.items()
        run.outcome = outcome
        run.honest = Takings.total(each for (_, cheats), each in groups if not cheats)
        run.cheaters = Takings.total(each for (_, cheats), each in groups if cheats)
        for name in {strategy for strategy, _ in self._groups}:
            run.strategies[name] = Takings.total(each for (own, _), each in groups if own == name)
        return run

    def _on_round_ended(self, event: ev.RoundEnded) -> None:
        self._run.rounds += 1

    def _on_lie_told(self, event: ev.LieTold) -> None:
        self._run.lies += 1

    def _on_cheat_caught(self, event: ev.CheatCaught) -> None:
        self._run.caught += 1

    def _on_player_admitted(self, event: ev.PlayerAdmitted) -> None:
        self._group_of[event.player] = self._groups[event.strategy, event.cheater]
        self._group_of[event.player].profit -= event.wallet
        self._admitted_today += 1
        self._run.brought += event.wallet

    def _on_player_left(self, event: ev.PlayerLeft) -> None:
        self._group_of[event.player].profit += event.wallet
        self._run.bankrupt += event.reason == "bankrupt"

    def _on_player_ejected(self, event: ev.PlayerEjected) -> None:
        self._group_of[event.player].profit += event.wallet
        self._run.carried_out += event.wallet

    def _on_table_opened(self, event: ev.TableOpened) -> None:
        self._open_tables += 1
        self._take_from_reserve(event.till)

    def _on_table_closed(self, event: ev.TableClosed) -> None:
        self._open_tables -= 1
        self._take_from_reserve(-event.till)
        self._run.tables += 1
        self._run.busts += event.reason == "low_till"

    def _on_loss_reported(self, event: ev.LossReported) -> None:
        # A table may overdraw by its equal share of the reserve, in whole cents.
        self._take_from_reserve(0, set_aside=_up_to_a_cent(event.amount) * self._open_tables)

    def _on_wages_paid(self, event: ev.WagesPaid) -> None:
        self._take_from_reserve(event.amount)
        self._run.wages += event.amount + event.unpaid

    def _on_day_closed(self, event: ev.DayClosed) -> None:
        self._run.reserves.append(self._reserve)
        self._run.guests.append(self._admitted_today)
        self._admitted_today = 0

    def _take_from_reserve(self, amount: Money, set_aside: Money = 0) -> None:
        self._reserve -= amount
        used = _up_to_a_cent(self._founded_with - self._reserve + set_aside)
        self._run.reserve_needed = max(self._run.reserve_needed, used)


_IGNORED = (
    ev.DenFounded, ev.DealerHired, ev.DealerDismissed, ev.OpeningRefused, ev.DayOpened,
    ev.TableUnfunded, ev.PlayerArrived, ev.PlayerRefused, ev.PlayerBanned, ev.PlayerUnbanned,
    ev.SeatOffered, ev.PlayerSat, ev.PlayerStood, ev.PlayerSatOut, ev.JokeTold, ev.PlayerBored,
    ev.StrategyFailed, ev.RoundStarted, ev.AntePaid, ev.CardDealt, ev.CardSwapped, ev.DeckEmpty,
    ev.HandDeclared, ev.RakeTaken, ev.PrizePaid, ev.HouseWon,
)  # fmt: skip
_HANDLERS = handlers_of(_Counter, ignored=(*_IGNORED, ev.PlayerStopped))


def _up_to_a_cent(amount: Money) -> Money:
    return amount + -amount % CENT
