"""The free seats of one tick. All the offers are logged first, and who took them only later."""

from barlang.audit.books import AuditedTable, Books
from barlang.audit.reader import Reader
from barlang_shared.messages.events import PlayerSat, SeatOffered, StrategyFailed

_WHY = "each table's free seats are offered, as long as anyone is standing"


class Seating:
    def __init__(self, log: Reader, books: Books, seats: int) -> None:
        self._log, self._books, self._seats = log, books, seats
        self._strolling = dict(books.standing)
        self._offers: dict[str, set[str]] = {}
        """By table: those whose strategy failed at the offer."""
        self._takers_unknown = False

    def offer(self, table: AuditedTable) -> None:
        log, event = self._log, self._log.next
        if len(table.seats) == self._seats or not self._strolling:
            return
        if self._offers and not (isinstance(event, SeatOffered) and event.table == table.name):
            return  # Right only if everyone has sat down by now, which `seat` will see.
        log.expect(SeatOffered(table.name, self._seats - len(table.seats)), _WHY)
        failed = self._offers[table.name] = set()
        while isinstance(event := log.next, StrategyFailed) and event.decision == "sits":
            self._check_asked(table, event.player)
            log.expect(StrategyFailed(table.name, event.player, "sits", event.error), _WHY)
            failed.add(event.player)

    def seat(self, table: AuditedTable) -> None:
        log = self._log
        self._check_offer(table)
        while isinstance(event := log.next, PlayerSat):
            log.require(event.table == table.name, f"it is the turn of {table.name}'s table")
            log.require(len(table.seats) < self._seats, "the table is full")
            log.require(table.name in self._offers, "no seat was offered here")
            self._check_asked(table, event.player)
            log.take()
            table.seats.append(self._strolling.pop(event.player))
            del self._books.standing[event.player]

    def abandon(self, table: AuditedTable) -> None:
        """A table fails, and the log does not tell who was about to sit there."""
        self._check_offer(table)
        self._takers_unknown |= table.name in self._offers

    def _check_asked(self, table: AuditedTable, name: str) -> None:
        log = self._log
        guest = self._strolling.get(name) or log.reject("this player was not standing")
        log.require(guest.wallet >= table.terms.ante, "this player cannot pay the ante")
        log.require(name not in self._offers[table.name], "this player has answered already")

    def _check_offer(self, table: AuditedTable) -> None:
        if table.name in self._offers:
            if not self._strolling or not self._offers[table.name] <= self._strolling.keys():
                self._log.fail(f"{table.name}'s seats were offered to players who had sat down")
        elif self._strolling and len(table.seats) < self._seats and not self._takers_unknown:
            self._log.fail(f"this tick has no seat_offered for {table.name}: {_WHY}")
