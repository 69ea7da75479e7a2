"""Dealers come and go, and tables open and close: all that moves the reserve."""

from barlang.audit.books import AuditedDealer, AuditedTable, Books, whole_cents
from barlang.audit.reader import Reader
from barlang_shared.game.money import Money, exact
from barlang_shared.game.names import name_key
from barlang_shared.messages import events as ev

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
    # What overdrawn tables owe is as good as spent, or the reserve could go negative.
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
    """If a table closes next, read on to the line that says why, and leave that one untaken."""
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
    """The log does not say which terms are a dealer's own, but they hold until the next hiring."""
    log.require(whole_cents(*terms.values()), "tills and prices are whole cents, and not negative")
    for term, amount in terms.items():
        readings: set[Money | None] = {amount, None} if amount == getattr(today, term) else {amount}
        dealer.terms[term] = readings & dealer.terms.get(term, readings)
        log.require(dealer.terms[term], f"its {term} is not as it was, though no hiring changed it")
