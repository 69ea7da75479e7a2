"""Dealers are hired and dismissed, tables open and close, and players take the free seats."""

from barlang.audit.books import AuditedDealer, AuditedTable, Books, whole_cents
from barlang.audit.reader import Reader
from barlang_shared.game.money import Money, exact
from barlang_shared.game.names import name_key
from barlang_shared.messages import events as ev

CHECKED = (
    ev.DealerHired,
    ev.DealerDismissed,
    ev.TableOpened,
    ev.TableUnfunded,
    ev.TableClosed,
    ev.SeatOffered,
    ev.PlayerSat,
)
_WHY_OFFER = "each table's free seats are offered, as long as anyone is standing"
_WHY_CLOSE = {
    "low_till": "a table under the minimum closes, with the till that its rounds left",
    "closing": "at the end of the day every table closes, with the till that its rounds left",
    "dismissed": "a dismissed dealer's table closes, with the till that its rounds left",
    "fault": "only a fault closes a table at this point, with the till that its rounds left",
}


def hire(log: Reader, books: Books, event: ev.DealerHired, today: ev.DayOpened | None) -> None:
    known = books.staff.get(name_key(event.table))
    log.require(not known or known.name == event.table, "a dealer's name keeps its spelling")
    log.take()
    dealer = books.staff[name_key(event.table)] = AuditedDealer(event.table, event.referee)
    if today and not known:
        open_table(log, books, dealer, today)


def dismiss(log: Reader, books: Books, event: ev.DealerDismissed) -> None:
    known = books.staff.pop(name_key(event.table), None)
    log.require(known and known.name == event.table, "this dealer is not on the staff")
    log.take()
    if table := books.tables.get(event.table):
        close_table(log, books, table, "dismissed")


def open_table(log: Reader, books: Books, dealer: AuditedDealer, today: ev.DayOpened) -> None:
    # The reserve must still cover the overdrawn tills, so that money cannot be given out.
    funds = books.reserve + sum(min(0, table.till) for table in books.tables.values())
    why = f"{dealer.name} is next to get a till, and the reserve has {exact(funds)} to give"
    if isinstance(unfunded := log.next, ev.TableUnfunded):
        _check_terms(log, dealer, today, till=unfunded.till)
        log.require(unfunded.till > funds, why)
        log.expect(ev.TableUnfunded(dealer.name, unfunded.till), why)
        return
    terms = log.look(ev.TableOpened, why)
    till, ante, card_price = terms.till, terms.ante, terms.card_price
    log.require(terms.table == dealer.name and till <= funds, why)
    _check_terms(log, dealer, today, till=till, ante=ante, card_price=card_price)
    log.expect(
        ev.TableOpened(dealer.name, dealer.referee, till, ante, card_price, today.swap_price),
        "a dealer has the role that they were hired for, and the day's swap price",
    )
    books.reserve -= till
    books.tables[dealer.name] = AuditedTable(dealer.name, terms, till)


def closing_ahead(log: Reader, books: Books) -> ev.TableClosed | None:
    """If a table closes next, read past its players standing up, and peek at its `table_closed`."""
    event = log.next
    if isinstance(event, ev.PlayerStood) and event.reason == "closing":
        table = books.tables.get(event.table) or log.reject("this table is not open")
        log.require(table.seats and not table.cleared, "nobody sits at this table")
        _clear(log, table, "everyone stands up from a table that closes")
        event = log.look(ev.TableClosed, "its players have stood up")
        log.require(event.table == table.name, f"it was {table.name}'s players who stood up")
    return event if isinstance(event, ev.TableClosed) else None


def close_table(log: Reader, books: Books, table: AuditedTable, reason: ev.ClosingReason) -> None:
    _clear(log, table, _WHY_CLOSE[reason])
    log.expect(ev.TableClosed(table.name, table.till, reason), _WHY_CLOSE[reason])
    books.standing.update((guest.name, guest) for guest in table.seats)
    books.reserve += books.tables.pop(table.name).till


def _clear(log: Reader, table: AuditedTable, why: str) -> None:
    if table.seats and not table.cleared:
        for guest in table.seats:
            log.expect(ev.PlayerStood(table.name, guest.name, "closing"), why)
        table.cleared = True


def _check_terms(log: Reader, dealer: AuditedDealer, today: ev.DayOpened, **terms: Money) -> None:
    """The log does not say which terms are a dealer's own, but only a hiring may change them."""
    log.require(whole_cents(*terms.values()), "tills and prices are whole cents, and not negative")
    for term, amount in terms.items():
        readings: set[Money | None] = {amount, None} if amount == getattr(today, term) else {amount}
        dealer.terms[term] = readings & dealer.terms.get(term, readings)
        log.require(dealer.terms[term], f"its {term} is not as it was, though no hiring changed it")


class Seating:
    """The free seats of one tick. The log has all the offers first, and the takers later."""

    def __init__(self, log: Reader, books: Books, seats: int) -> None:
        self._log, self._books, self._seats = log, books, seats
        self._unseated = dict(books.standing)
        self._offers: dict[str, set[str]] = {}
        """For each table that made an offer, the players whose strategy failed to answer."""
        self._takers_unknown = False

    def offer(self, table: AuditedTable) -> None:
        log, event = self._log, self._log.next
        if len(table.seats) == self._seats or not self._unseated:
            return
        if self._offers and not (isinstance(event, ev.SeatOffered) and event.table == table.name):
            return  # Allowed only if nobody is left standing, which `seat` checks.
        log.expect(ev.SeatOffered(table.name, self._seats - len(table.seats)), _WHY_OFFER)
        failed = self._offers[table.name] = set()
        while isinstance(event := log.next, ev.StrategyFailed) and event.decision == "sits":
            self._check_asked(table, event.player)
            log.expect(ev.StrategyFailed(table.name, event.player, "sits", event.error), _WHY_OFFER)
            failed.add(event.player)

    def seat(self, table: AuditedTable) -> None:
        log = self._log
        self._check_offer(table)
        while isinstance(event := log.next, ev.PlayerSat):
            log.require(event.table == table.name, f"it is the turn of {table.name}'s table")
            log.require(len(table.seats) < self._seats, "the table is full")
            log.require(table.name in self._offers, "no seat was offered here")
            self._check_asked(table, event.player)
            log.take()
            table.seats.append(self._unseated.pop(event.player))
            del self._books.standing[event.player]

    def abandon(self, table: AuditedTable) -> None:
        """A table fails, and the log does not tell who was about to sit there."""
        self._check_offer(table)
        self._takers_unknown |= table.name in self._offers

    def _check_asked(self, table: AuditedTable, name: str) -> None:
        log = self._log
        guest = self._unseated.get(name) or log.reject("this player was not standing")
        log.require(guest.wallet >= table.terms.ante, "this player cannot pay the ante")
        log.require(name not in self._offers[table.name], "this player has answered already")

    def _check_offer(self, table: AuditedTable) -> None:
        if table.name in self._offers:
            if not self._unseated or not self._offers[table.name] <= self._unseated.keys():
                self._log.fail(f"{table.name}'s seats were offered to players who had sat down")
        elif self._unseated and len(table.seats) < self._seats and not self._takers_unknown:
            self._log.fail(f"this tick has no seat_offered for {table.name}: {_WHY_OFFER}")
