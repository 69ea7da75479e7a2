"""The steps of a day. A step may send commands, and the next one sees the answers."""

from msgspec.structs import asdict, replace

from barlang.coordinator.books import Books, Step, Table
from barlang.coordinator.outbox import Outbox
from barlang_shared.game.chance import ROLLS, Chance, derive_chance
from barlang_shared.game.guard import Indecision
from barlang_shared.game.money import CENT, Money
from barlang_shared.game.names import name_key
from barlang_shared.game.player import AnyPlayer
from barlang_shared.game.rules import MIN_PLAYERS, SEATS, TICK_MINUTES, Hire, Rules
from barlang_shared.game.strategy import Seat
from barlang_shared.messages.commands import (
    Admit,
    CloseTable,
    DoorAnswer,
    OpenTable,
    PlayRound,
    ShowOut,
    TableAnswer,
)
from barlang_shared.messages.events import (
    LOG_FORMAT,
    DayClosed,
    DayOpened,
    DealerDismissed,
    DealerHired,
    Ending,
    LeavingReason,
    Obstacle,
    PlayerLeft,
    SeatOffered,
    StrategyFailed,
    TableUnfunded,
)
from barlang_shared.register import Register

TICK: tuple[Step, ...] = ("close_low_tables", "let_in", "play", "show_out", "next_tick")
CLOSING: tuple[Step, ...] = ("close_tables", "send_home", "close_day")


class Den:
    def __init__(self, books: Books, staff: Register[Hire], standing: Register[AnyPlayer]) -> None:
        self.books, self.staff, self.standing = books, staff, standing
        self.outbox = Outbox(books)

    def hire(self, hire: Hire) -> bool:
        """True for a new dealer, who opens at once. A known one's terms hold from the next day."""
        known = self.staff.get(name_key(hire.name))
        if known:
            hire = replace(hire, name=known.name)
        self.staff.add(name_key(hire.name), hire)
        self.outbox.log(DealerHired(hire.name, hire.referee))
        if self.books.is_open and not known:
            self._open_table(hire, self._free_reserve())
        return not known

    def dismiss(self, hire: Hire) -> None:
        self.staff.take(name_key(hire.name))
        self.outbox.log(DealerDismissed(hire.name))
        if hire.name in self.books.tables:
            self.outbox.send(CloseTable(hire.name, "dismissed"))

    def obstacle(self, rules: Rules, enough_players: bool) -> Obstacle | None:
        """What keeps a day from opening."""
        if not self.staff:
            return "no_dealers"
        if all(_term(hire.till, rules.till) > self.books.reserve for hire in self.staff):
            return "no_funds"
        return None if enough_players else "too_few_players"

    def open_day(self, rules: Rules) -> None:
        books = self.books
        books.is_open, books.rules = True, rules
        hours = rules.ticks * TICK_MINUTES / 60
        self.outbox.log(
            DayOpened(
                format=LOG_FORMAT,
                seed=books.seed,
                reserve=books.reserve,
                hours=int(hours) if hours.is_integer() else hours,
                **asdict(rules),
            )
        )
        for hire in self.staff:
            self._open_table(hire, books.reserve)

    def begin_tick(self) -> None:
        self.books.agenda = list(TICK)

    def close_low_tables(self) -> None:
        min_till = self.books.rules.min_till
        for table in self.books.tables.values():
            if table.till < min_till:
                self.outbox.send(CloseTable(table.name, "low_till"))

    def let_in(self) -> None:
        books = self.books
        places = books.rules.capacity - books.inside
        if places > 0 and books.queued and books.tables and books.tick < books.rules.ticks:
            self.outbox.send(Admit(places, books.rules.strategy))

    def play(self) -> None:
        """Offer the free seats and have every table play, unless the day is over."""
        books = self.books
        if ending := self._ending():
            books.ending, books.agenda = ending, list(CLOSING)
            return
        chance = derive_chance(books.seed, books.day, books.tick, "den")
        credit = books.reserve // len(books.tables) // CENT * CENT
        rounds = [
            PlayRound(table.name, self.offer_seats(table, chance), credit)
            for table in books.tables.values()
        ]
        for command in rounds:
            self.outbox.send(command)

    def offer_seats(self, table: Table, chance: Chance) -> list[AnyPlayer]:
        """Those standing stroll past a table, longest standing first, until it is full."""
        newcomers: list[AnyPlayer] = []
        seated = table.seated
        if len(seated) == SEATS or not self.standing:
            return newcomers
        self.outbox.log(SeatOffered(table.name, SEATS - len(seated)))
        for player in self.standing:
            seat = Seat(
                player.wallet, player.brought, table.ante, table.card_price,
                len(seated), table.referee, chance() / ROLLS,
            )  # fmt: skip
            try:
                if player.wants_to_sit(seat):
                    newcomers.append(player)
                    seated.append(player.name)
                    if len(seated) == SEATS:
                        break
            except Indecision as failure:
                self.outbox.log(
                    StrategyFailed(table.name, player.name, failure.decision, failure.error)
                )
        for player in newcomers:
            self.standing.take(player.name)
        return newcomers

    def show_out(self) -> None:
        """Eject the cheats, and send home whoever can pay no open table's ante."""
        bankrupt = []
        if self.standing and self.books.tables:
            ante = min([table.ante for table in self.books.tables.values()])
            bankrupt = [player for player in self.standing if player.wallet < ante]
        self.see_out(bankrupt, "bankrupt")

    def next_tick(self) -> None:
        self.outbox.seal()
        self.books.tick += 1

    def close_tables(self) -> None:
        for name in self.books.tables:
            self.outbox.send(CloseTable(name, "closing"))

    def send_home(self) -> None:
        self.see_out(list(self.standing), "closing")

    def close_day(self) -> None:
        books = self.books
        self.outbox.log(DayClosed(books.reserve, books.ending))
        self.outbox.seal()
        books.is_open, books.day, books.tick = False, books.day + 1, 0

    def see_out(self, going_home: list[AnyPlayer], reason: LeavingReason) -> None:
        """Hand security those to be ejected, and tell it who goes home."""
        books = self.books
        if not (going_home or books.to_eject):
            return
        self.outbox.send(ShowOut(books.to_eject, [player.name for player in going_home]))
        books.inside -= len(books.to_eject) + len(going_home)
        books.to_eject = []
        for player in going_home:
            self.standing.take(player.name)
            self.outbox.log(PlayerLeft(player.name, player.send_home(), reason))

    def hear_door(self, answer: DoorAnswer) -> None:
        self.books.queued = answer.queued
        self.books.inside += len(answer.admitted)
        for player in answer.admitted:
            self.standing.add(player.name, player)

    def hear_table(self, answer: TableAnswer) -> None:
        books = self.books
        table = books.tables[answer.table]
        table.till = answer.till
        for player in answer.stood:
            table.seated.remove(player.name)
            self.standing.add(player.name, player)
        for player in answer.to_eject:
            table.seated.remove(player.name)
            books.to_eject.append(player)
        if answer.closed:
            books.reserve += books.tables.pop(table.name).till

    def _ending(self) -> Ending | None:
        books = self.books
        if not books.tables:
            return "no_dealers"
        if books.tick >= books.rules.ticks:
            return "time"
        return "too_few_players" if books.inside < MIN_PLAYERS else None

    def _free_reserve(self) -> Money:
        """Overdrawn tills are made good at the next tick, so that much is spoken for."""
        return self.books.reserve + sum(min(0, table.till) for table in self.books.tables.values())

    def _open_table(self, hire: Hire, funds: Money) -> None:
        books, rules = self.books, self.books.rules
        till = _term(hire.till, rules.till)
        if till > funds:
            self.outbox.log(TableUnfunded(hire.name, till))
            return
        ante, card_price = _term(hire.ante, rules.ante), _term(hire.card_price, rules.card_price)
        books.reserve -= till
        terms = (hire.name, hire.referee, till, ante, card_price)
        books.tables[hire.name] = Table(*terms)
        self.outbox.send(OpenTable(*terms, rules.swap_price, rules.cheat_rate, books.seed))


def _term(own: Money | None, house: Money) -> Money:
    return house if own is None else own
