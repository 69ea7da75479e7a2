"""What the audit remembers: who is where, and who holds what money."""

from dataclasses import dataclass, field, replace

from barlang.audit.street import AuditedPlayer, Street
from barlang_shared.game.money import CENT, Money
from barlang_shared.messages.events import TableOpened

# Stated again, like every rule here, so that a slip in the den's own figures is found.
MOST_SEATS = 4
FEWEST_PLAYERS = 2
TICKS_AN_HOUR = 30


@dataclass(slots=True)
class Account:
    """What a sound log holds, and where its money is at the last line."""

    events: int = 0
    days: int = 0
    """Those that have closed."""
    in_progress: bool = False
    players: int = 0
    rounds: int = 0
    hands: int = 0
    lies: int = 0
    caught: int = 0
    came_in: Money = 0
    """The founding reserve and every wallet that arrived."""
    reserve: Money = 0
    on_tables: Money = 0
    in_wallets: Money = 0
    gone_home: Money = 0
    wages: Money = 0


@dataclass(slots=True)
class AuditedDealer:
    name: str
    referee: bool
    terms: dict[str, set[Money | None]] = field(default_factory=dict)
    """What each term may be, going by the openings so far. None is the house's."""


@dataclass(slots=True)
class AuditedTable:
    name: str
    terms: TableOpened
    till: Money
    pot: Money = 0
    seats: list[AuditedPlayer] = field(default_factory=list)
    cleared: bool = False
    """The lines on which its players stand up for its closing have been read."""


@dataclass(slots=True)
class Books:
    """Tables and the standing go by name; staff and the others by the name's key."""

    account: Account = field(default_factory=Account)
    seed: int = 0
    reserve: Money = 0
    staff: dict[str, AuditedDealer] = field(default_factory=dict)
    tables: dict[str, AuditedTable] = field(default_factory=dict)
    street: Street = field(default_factory=Street)
    inside: dict[str, AuditedPlayer] = field(default_factory=dict)
    standing: dict[str, AuditedPlayer] = field(default_factory=dict)

    def draw_up(self, events: int) -> Account:
        guests = [*self.inside.values(), *self.street.waiting.values()]
        return replace(
            self.account,
            events=events,
            reserve=self.reserve,
            on_tables=sum(table.till + table.pot for table in self.tables.values()),
            in_wallets=sum(guest.wallet for guest in guests),
        )


def whole_cents(*amounts: Money) -> bool:
    return all(amount >= 0 and amount % CENT == 0 for amount in amounts)
