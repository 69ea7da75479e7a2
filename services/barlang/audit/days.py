"""A den's life: its founding, the orders between ticks, and the steps of each day in turn."""

from typing import NoReturn

from msgspec.structs import replace

from barlang.audit import door, tables
from barlang.audit.books import FEWEST_PLAYERS, MOST_SEATS, TICKS_AN_HOUR, Books, whole_cents
from barlang.audit.reader import Reader
from barlang.audit.rounds import RoundCheck
from barlang_shared.game.money import CENT
from barlang_shared.messages import events as ev

CHECKED = (ev.DenFounded, ev.OpeningRefused, ev.DayOpened, ev.WagesPaid, ev.DayClosed)


def follow_den(log: Reader, books: Books) -> NoReturn:
    """Ends only by raising EndOfLog or Fault."""
    founding = log.look(ev.DenFounded, "a log begins with the founding of its den")
    log.require(whole_cents(founding.reserve), "a reserve is whole cents, and not negative")
    log.take()
    books.seed = founding.seed
    books.reserve = books.account.came_in = founding.reserve
    while True:
        if isinstance(event := log.next, ev.DayOpened):
            DayCheck(log, books, event).follow()
        elif isinstance(event, ev.OpeningRefused):
            _refuse_opening(log, books, event)
        elif not _follow_order(log, books, None):
            log.reject("the den is closed")
        elif isinstance(event, ev.PlayerArrived):
            answered = isinstance(log.next, ev.PlayerArrived | ev.DayOpened | ev.OpeningRefused)
            log.require(answered, "after a feed, a closed den opens or says why it cannot")


def _refuse_opening(log: Reader, books: Books, event: ev.OpeningRefused) -> None:
    if not books.staff:
        log.expect(ev.OpeningRefused("no_dealers"), "there is no staff")
    elif event.reason == "too_few_players":
        log.require(books.street.admissible() < FEWEST_PLAYERS, "enough players could come in")
        log.take()
    else:  # The till that the day would have given out is not in the log.
        log.expect(ev.OpeningRefused("no_funds"), "there are dealers on the staff")


def _follow_order(log: Reader, books: Books, today: ev.DayOpened | None) -> bool:
    """False if the next line does not begin an order, of an operator or a person."""
    match event := log.next:
        case ev.PlayerArrived():
            door.arrive(log, books, event)
        case ev.PlayerBanned():
            door.ban(log, books, event)
        case ev.PlayerUnbanned():
            door.unban(log, books, event)
        case ev.PlayerEjected() | ev.PlayerStood(reason="banned"):
            door.eject_on_order(log, books, event.player)
        case ev.PlayerLeft(reason="choice") | ev.PlayerStood(reason="choice"):
            door.leave_by_choice(log, books, event.player)
        case ev.PlayerLeft(reason="gave_up"):
            door.give_up(log, books, event.player)
        case ev.DealerHired():
            tables.hire(log, books, event, today)
        case ev.DealerDismissed():
            tables.dismiss(log, books, event)
        case _:
            return False
    return True


class DayCheck:
    def __init__(self, log: Reader, books: Books, today: ev.DayOpened) -> None:
        self._log, self._books, self._today = log, books, today

    def follow(self) -> None:
        log, books = self._log, self._books
        self._open()
        while True:
            while _follow_order(log, books, self._today) or self._fail_at_order():
                pass
            for table in list(books.tables.values()):
                if table.till < self._today.min_till:
                    tables.close_table(log, books, table, "low_till")
            if endings := self._let_in():
                break
            self._play()
            log.tick += 1
        self._close(endings)
        log.day, log.tick = log.day + 1, 0

    def _open(self) -> None:
        log, books, today = self._log, self._books, self._today
        amounts = (today.till, today.min_till, today.ante, today.card_price, today.swap_price)
        log.require(whole_cents(*amounts), "tills and prices are whole cents, and not negative")
        log.require(today.capacity >= FEWEST_PLAYERS, "the room is too small for a game")
        extras = (today.match_cap or 0, today.dealer_wage, today.referee_wage or 0)
        log.require(whole_cents(*extras), "wages and a cap are whole cents, and not negative")
        log.require(FEWEST_PLAYERS <= today.seats <= MOST_SEATS, "a table seats two to four")
        log.require(0 <= today.rake <= 1, "a rake is from 0 to 1")
        log.require(0 <= today.cheat_rate <= 1, "a cheat rate is from 0 to 1")
        log.require(
            0 < today.ticks < 2**63 and today.hours == today.ticks / TICKS_AN_HOUR,
            f"a day has {TICKS_AN_HOUR} ticks an hour, and at least one",
        )
        log.require(books.staff, "there is no staff")
        log.require(books.street.admissible() >= FEWEST_PLAYERS, "too few players could come in")
        log.expect(
            replace(today, seed=books.seed, reserve=books.reserve),
            "the seed and the reserve carry over",
        )
        books.account.in_progress = True
        for dealer in books.staff.values():
            tables.open_table(log, books, dealer, today)
        log.require(books.tables, "the day has opened though no table could be funded")

    def _fail_at_order(self) -> bool:
        """True if a table failed while unseating a player, who goes out on the next line."""
        log, books = self._log, self._books
        closed = tables.closing_ahead(log, books)
        if not (closed and closed.reason == "fault" and closed.table in books.tables):
            return False
        table, after = books.tables[closed.table], log.after_next()
        if after and not (
            isinstance(after.event, ev.PlayerEjected | ev.PlayerLeft)
            and getattr(after.event, "reason", "choice") == "choice"
            and after.tick == log.tick
            and any(guest.name == after.event.player for guest in table.seats)
        ):
            return False
        tables.close_table(log, books, table, "fault")
        return True

    def _let_in(self) -> list[ev.Ending]:
        """Fill the room. Returns the reasons for which the day may end here, if it must end."""
        log, books, today = self._log, self._books, self._today
        # An order to close takes effect before anybody is admitted, but shows only in `day_closed`.
        if not books.tables:
            return ["no_dealers", "ordered"]
        if log.tick >= today.ticks:
            return ["time", "ordered"]
        door_is_due = door.next_at_door(books, today.capacity)
        if not door_is_due and len(books.inside) < FEWEST_PLAYERS:
            return ["too_few_players", "ordered"]
        closed = tables.closing_ahead(log, books)
        if closed and closed.reason == "closing":
            return ["ordered"]
        door.fill_room(log, books, today.capacity)
        return ["too_few_players"] if len(books.inside) < FEWEST_PLAYERS else []

    def _play(self) -> None:
        log, books = self._log, self._books
        credit = books.reserve // (len(books.tables) * CENT) * CENT
        seating, cheats = tables.Seating(log, books, self._today.seats), []
        for table in books.tables.values():
            seating.offer(table)
        for table in list(books.tables.values()):
            if tables.closing_ahead(log, books):
                seating.abandon(table)
                tables.close_table(log, books, table, "fault")
            else:
                seating.seat(table)
                cheats += RoundCheck(log, books, table, self._today).follow(credit)
        for cheat in cheats:
            door.eject(log, books, cheat, "a caught cheat is ejected at the end of the tick")
        lowest_ante = min((table.terms.ante for table in books.tables.values()), default=0)
        broke = {name for name, guest in books.standing.items() if guest.wallet < lowest_ante}
        door.send_home(log, books, broke, "bankrupt")

    def _close(self, endings: list[ev.Ending]) -> None:
        log, books = self._log, self._books
        for table in list(books.tables.values()):
            tables.close_table(log, books, table, "closing")
        door.send_home(log, books, set(books.standing), "closing")
        self._pay_wages()
        why = "the day is over, and the reserve has taken in every till"
        reason = log.look(ev.DayClosed, why).reason
        log.require(reason in endings, f"the day ended for the reason {endings[0]}")
        log.expect(ev.DayClosed(books.reserve, reason), why)
        books.account.days += 1
        books.account.in_progress = False

    def _pay_wages(self) -> None:
        books, today = self._books, self._today
        referee_wage = today.dealer_wage if today.referee_wage is None else today.referee_wage
        referees = sum(dealer.referee for dealer in books.staff.values())
        due = referees * referee_wage + (len(books.staff) - referees) * today.dealer_wage
        if due:
            paid = min(due, books.reserve)
            why = "everyone on the staff is paid, as far as the reserve goes"
            self._log.expect(ev.WagesPaid(paid, due - paid), why)
            books.reserve -= paid
            books.account.wages += paid
