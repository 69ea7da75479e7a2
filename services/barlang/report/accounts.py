"""What a day's report holds."""

from dataclasses import dataclass, field, fields
from typing import Literal, NamedTuple

from barlang_shared.game.money import Money
from barlang_shared.log.rounds import RoundRecord
from barlang_shared.messages import events as ev
from barlang_shared.wording.figures import ratio

# Where money lies. At closing, none may be left `unreturned` in a wallet, a pot or a till.
Holding = Literal["pot", "till", "wallet", "reserve", "unreturned"]


@dataclass(slots=True, kw_only=True)
class PlayAccount:
    """What the house, a table and a player all have."""

    hands: int = 0
    staked: Money = 0
    profit: Money = 0
    """Before wages."""
    lies_told: int = 0
    lies_caught: int = 0
    lies_paid: int = 0
    """How many of the unnoticed ones took a prize."""
    lies_winnings: Money = 0
    """Those prizes, gross: no stake is taken off."""

    @property
    def lies_unnoticed(self) -> int:
        return self.lies_told - self.lies_caught


@dataclass(slots=True, kw_only=True)
class BankAccount(PlayAccount):
    """Of one table, or of them all."""

    rounds: int = 0
    rake: Money = 0
    unpaid: Money = 0
    """The part of the prizes that the till could not pay."""

    @property
    def edge(self) -> float | None:
        return ratio(self.profit, self.staked)


@dataclass(slots=True, kw_only=True)
class HouseAccount(BankAccount):
    wages: Money = 0
    """Only those that were paid."""
    unpaid_wages: Money = 0
    cheater_profit: Money = 0
    outsider_profit: Money = 0
    strategy_failures: int = 0

    @property
    def honest_profit(self) -> Money:
        return -self.profit - self.cheater_profit - self.outsider_profit

    @property
    def wages_due(self) -> Money:
        return self.wages + self.unpaid_wages

    @property
    def profit_after_wages(self) -> Money:
        """Wages that could not be paid are a cost too, or a ruined den would seem to do better."""
        return self.profit - self.wages_due


def add_figures(total: PlayAccount, part: PlayAccount, kind: type[PlayAccount]) -> None:
    """Adds the fields that `kind` has."""
    for figure in fields(kind):
        setattr(total, figure.name, getattr(total, figure.name) + getattr(part, figure.name))


@dataclass(slots=True)
class TableAccount(BankAccount):
    name: str
    referee: bool
    opening_till: Money
    closed: ev.ClosingReason | None = None
    closed_at_tick: int | None = None

    @property
    def till(self) -> Money:
        return self.opening_till + self.profit


@dataclass(slots=True)
class PlayerAccount(PlayAccount):
    """All of one name's visits."""

    name: str
    strategy: str
    cheater: bool = False
    outsider: bool = False
    """A person or a bot with a seat of their own. They may lie, but are not marked as cheaters."""
    brought: Money = 0
    left: ev.LeavingReason | Literal["ejected"] | None = None

    @property
    def won(self) -> Money:
        return self.staked + self.profit

    @property
    def kind(self) -> Literal["cheater", "outsider", "honest"]:
        return "cheater" if self.cheater else "outsider" if self.outsider else "honest"


class Moment(NamedTuple):
    """The den after `tick` ticks."""

    tick: int
    inside: int
    """The most who were in the room during the latest tick."""
    street: int
    profit: Money
    tills: tuple[Money | None, ...]
    """Of the report's tables that had opened by then, in their order. None for a closed one."""


class Discrepancy(NamedTuple):
    """An amount that the log states at line `seq`, and the one that its payments add up to."""

    seq: int
    what: Holding
    owner: str
    stated: Money
    counted: Money


class PlayedRound(NamedTuple):
    tick: int
    referee: bool
    round: RoundRecord
    admissions: list[ev.PlayerAdmitted]
    """Of its players, in seat order."""


@dataclass(slots=True)
class DayReport(HouseAccount):
    """Only finished rounds count, so the report of a day in progress balances too."""

    day: int
    opening: ev.DayOpened
    tick: int = 0
    ending: ev.Ending | None = None
    tables: list[TableAccount] = field(default_factory=list)
    players: list[PlayerAccount] = field(default_factory=list)
    at_home: dict[str, tuple[ev.PlayerAdmitted, Money]] = field(default_factory=dict)
    """Those who went home and have not come back, each with the wallet that they took."""
    banned: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    """Those who were passed over at the door, for a ban."""
    unfunded: dict[str, Money] = field(default_factory=dict)
    """The tables that stayed shut, with the till that the reserve could not give."""
    moments: list[Moment] = field(default_factory=list)
    discrepancies: list[Discrepancy] = field(default_factory=list)
    played: list[PlayedRound] = field(default_factory=list)
    """Empty, unless the hands were asked for."""

    @property
    def in_progress(self) -> bool:
        return self.ending is None

    @property
    def has_wages_to_pay(self) -> bool:
        has_wages = bool(self.opening.dealer_wage or self.opening.referee_wage)
        return has_wages and self.in_progress and not self.wages_due

    @property
    def balanced(self) -> bool:
        return not self.discrepancies

    @property
    def reserve(self) -> Money:
        """With the tills of any tables that are still open."""
        return self.opening.reserve + self.profit - self.wages

    def ranking(self) -> list[PlayerAccount]:
        """From the biggest winner to the biggest loser."""
        return sorted(self.players, key=lambda player: -player.profit)
