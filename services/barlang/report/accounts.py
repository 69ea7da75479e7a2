"""What a day's report holds."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from barlang_shared.game.money import Money
from barlang_shared.messages.events import ClosingReason, DayOpened, Ending, LeavingReason
from barlang_shared.wording.figures import ratio

# Where money lies. At closing, none may be left `unreturned` in a wallet, a pot or a till.
Holding = Literal["pot", "till", "wallet", "reserve", "unreturned"]


@dataclass(slots=True)
class Lies:
    told: int = 0
    caught: int = 0
    paid: int = 0
    """How many of the unnoticed ones took a prize."""
    winnings: Money = 0
    """Those prizes, gross: no stake is taken off."""

    @property
    def unnoticed(self) -> int:
        return self.told - self.caught


@dataclass(slots=True)
class TableAccount:
    name: str
    referee: bool
    opening_till: Money
    till: Money
    rounds: int = 0
    staked: Money = 0
    unpaid: Money = 0
    rake: Money = 0
    lies: Lies = field(default_factory=Lies)
    closed: ClosingReason | None = None
    closed_at: int | None = None

    @property
    def profit(self) -> Money:
        return self.till - self.opening_till


@dataclass(slots=True)
class PlayerAccount:
    """All of one name's visits in the day."""

    name: str
    cheater: bool
    strategy: str
    brought: Money = 0
    hands: int = 0
    staked: Money = 0
    won: Money = 0
    lies: Lies = field(default_factory=Lies)
    left: LeavingReason | Literal["ejected"] | None = None

    @property
    def profit(self) -> Money:
        return self.won - self.staked


class Moment(NamedTuple):
    """The den as a tick begins. A report's last is the den where the day or its log ends."""

    tick: int
    inside: int
    street: int
    profit: Money
    tills: tuple[Money | None, ...]
    """In the order of the report's tables, as far as they had opened. None for a closed one."""


class Discrepancy(NamedTuple):
    """An amount that the log states at line `seq`, and the one that its payments add up to."""

    seq: int
    what: Holding
    owner: str
    stated: Money
    counted: Money


@dataclass(slots=True)
class DayReport:
    """Only finished rounds count, so the report of a day in progress balances too."""

    day: int
    opening: DayOpened
    tick: int = 0
    ending: Ending | None = None
    tables: list[TableAccount] = field(default_factory=list)
    players: list[PlayerAccount] = field(default_factory=list)
    banned: list[str] = field(default_factory=list)
    refused: list[str] = field(default_factory=list)
    """Those who were passed over at the door, for a ban."""
    unfunded: dict[str, Money] = field(default_factory=dict)
    """The tables that stayed shut, with the till that the reserve could not give."""
    strategy_failures: int = 0
    wages: Money = 0
    """As paid."""
    unpaid_wages: Money = 0
    moments: list[Moment] = field(default_factory=list)
    discrepancies: list[Discrepancy] = field(default_factory=list)

    @property
    def balanced(self) -> bool:
        return not self.discrepancies

    @property
    def profit(self) -> Money:
        """Before wages."""
        return sum(table.profit for table in self.tables)

    @property
    def wages_due(self) -> Money:
        return self.wages + self.unpaid_wages

    @property
    def profit_after_wages(self) -> Money:
        """Wages that could not be paid are a cost too, or a ruined den would seem to do better."""
        return self.profit - self.wages_due

    @property
    def cheater_profit(self) -> Money:
        return sum(player.profit for player in self.players if player.cheater)

    @property
    def staked(self) -> Money:
        return sum(table.staked for table in self.tables)

    @property
    def rake(self) -> Money:
        return sum(table.rake for table in self.tables)

    @property
    def edge(self) -> float | None:
        return ratio(self.profit, self.staked)

    @property
    def rounds(self) -> int:
        return sum(table.rounds for table in self.tables)

    @property
    def hands(self) -> int:
        return sum(player.hands for player in self.players)

    @property
    def lies(self) -> Lies:
        each = [table.lies for table in self.tables]
        return Lies(
            told=sum(lies.told for lies in each),
            caught=sum(lies.caught for lies in each),
            paid=sum(lies.paid for lies in each),
            winnings=sum(lies.winnings for lies in each),
        )

    def ranking(self) -> list[PlayerAccount]:
        """From the biggest winner to the biggest loser."""
        return sorted(self.players, key=lambda player: -player.profit)
