"""The order of the street, and the ban list."""

from dataclasses import dataclass
from heapq import heappop, heappush

from barlang_shared.game.money import Money
from barlang_shared.game.names import ban_key, name_key


@dataclass(slots=True, eq=False)
class AuditedPlayer:
    name: str
    wallet: Money
    cheater: bool
    strategy: str | None = None
    """Not known before the door."""
    refused: bool = False


class Street:
    """Each has a ticket, and keeps it when passed over: the lowest is next at the door."""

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
