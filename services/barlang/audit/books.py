"""What the audit remembers: who is where, and who holds what money."""

from dataclasses import dataclass, field, replace
from heapq import heappop, heappush

from barlang_shared.game.money import CENT, Money
from barlang_shared.game.names import ban_key, name_key
from barlang_shared.messages.events import TableOpened

# Stated again, like every rule here, so that a slip in the den's own figures is found.
MOST_SEATS = 4
FEWEST_PLAYERS = 2
TICKS_AN_HOUR = 30
# The strategy of somebody who decides by hand, and who may lie without being listed as a cheater.
PERSON = "person"


@dataclass(slots=True)
class Account:
    """What a sound log holds, and where its money is at the last line."""

    events: int = 0
    days: int = 0
    """The number of days that have closed."""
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


@dataclass(slots=True, eq=False)
class AuditedPlayer:
    name: str
    wallet: Money
    cheater: bool
    strategy: str | None = None
    """None until the log admits the player."""
    refused: bool = False


@dataclass(slots=True)
class AuditedDealer:
    name: str
    referee: bool
    terms: dict[str, set[Money | None]] = field(default_factory=dict)
    """The values of each term that fit the openings so far. None means the day's own value."""


@dataclass(slots=True)
class AuditedTable:
    name: str
    terms: TableOpened
    till: Money
    pot: Money = 0
    seats: list[AuditedPlayer] = field(default_factory=list)
    cleared: bool = False
    """True once the log has stood its players up for closing."""


class Street:
    """The queue and the ban list.

    Each player has a numbered ticket, and the lowest is next at the door. A banned player is set
    aside with their ticket, so that they regain their place if the ban is lifted.
    """

    def __init__(self) -> None:
        self.waiting: dict[str, AuditedPlayer] = {}
        self.bans: dict[str, str] = {}
        self._tickets = 0
        self._line: list[tuple[int, AuditedPlayer]] = []
        self._passed_over: dict[str, list[tuple[int, AuditedPlayer]]] = {}

    def is_banned(self, name: str) -> bool:
        return ban_key(name) in self.bans

    def ban(self, name: str) -> None:
        self.bans[ban_key(name)] = name

    def unban(self, name: str) -> None:
        del self.bans[ban_key(name)]
        for place in self._passed_over.pop(ban_key(name), ()):
            heappush(self._line, place)

    def join(self, guest: AuditedPlayer) -> None:
        self._tickets += 1
        self.waiting[name_key(guest.name)] = guest
        guest.refused = False
        heappush(self._line, (self._tickets, guest))

    def leave(self, guest: AuditedPlayer) -> None:
        del self.waiting[name_key(guest.name)]
        for line in self._line, self._passed_over.get(ban_key(guest.name), []):
            line[:] = sorted(place for place in line if place[1] is not guest)

    def admissible(self) -> int:
        return sum(not self.is_banned(guest.name) for _, guest in self._line)

    def first(self) -> AuditedPlayer | None:
        """Whom the door must admit or refuse next. Nobody is refused twice in one wait."""
        while self._line:
            guest = self._line[0][1]
            if not (guest.refused and self.is_banned(guest.name)):
                return guest
            self._passed_over.setdefault(ban_key(guest.name), []).append(heappop(self._line))
        return None

    def admit_first(self) -> None:
        del self.waiting[name_key(heappop(self._line)[1].name)]


@dataclass(slots=True)
class Books:
    """`tables` and `standing` are keyed by name, and `staff` and `inside` by `name_key`."""

    account: Account = field(default_factory=Account)
    seed: int = 0
    reserve: Money = 0
    staff: dict[str, AuditedDealer] = field(default_factory=dict)
    tables: dict[str, AuditedTable] = field(default_factory=dict)
    street: Street = field(default_factory=Street)
    inside: dict[str, AuditedPlayer] = field(default_factory=dict)
    standing: dict[str, AuditedPlayer] = field(default_factory=dict)

    def account_after(self, events: int) -> Account:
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
