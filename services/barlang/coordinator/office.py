"""Operators' orders, carried out between two ticks. Each ends in a receipt."""

from barlang.coordinator.books import Errand, Mention
from barlang.coordinator.den import CLOSING, Den
from barlang_shared.game.names import name_key
from barlang_shared.game.rules import Rules
from barlang_shared.messages.commands import (
    AddBan,
    Arrive,
    CountWaiting,
    DoorAnswer,
    LiftBan,
    Unseat,
)
from barlang_shared.messages.events import OpeningRefused
from barlang_shared.messages.orders import (
    Ban,
    CloseDay,
    Dismiss,
    Feed,
    HireDealers,
    OpenDay,
    Order,
    Outcome,
    Receipt,
    Unban,
)
from barlang_shared.wording.remedies import OBSTACLES

NAMES_IN_A_RECEIPT = 20


class Office:
    def __init__(self, den: Den, next_rules: Rules) -> None:
        self._den, self._books, self._outbox = den, den.books, den.outbox
        self._next_rules = next_rules
        # Read only by the step that follows it, in the same commit, so it need not be stored.
        self._door = DoorAnswer(0)

    def take(self, order: Order) -> None:
        books = self._books
        if order.id != books.errand.order:  # The parts of a feed share one errand.
            books.errand = Errand(order.id)
        match order:
            case Feed():
                self._outbox.send(Arrive(order.players))
                books.agenda = ["confirm_feed"] if order.last else []
            case OpenDay() if books.is_open:
                self.reply(f"Day {books.day} is open already.")
            case OpenDay():
                books.agenda = ["count_waiting", "open_day"]
            case CloseDay() if books.is_open:
                books.ending, books.agenda = "ordered", ["close_low_tables", *CLOSING, "reply"]
                books.errand.notes.append(f"Day {books.day} is closed.")
            case CloseDay():
                self.reply("The den is closed already.")
            case HireDealers():
                self._hire(order)
            case Dismiss():
                self._dismiss(order.name)
            case Ban():
                self._fetch(order.name)
                books.errand.name, books.agenda = order.name, ["ban"]
            case Unban():
                self._outbox.send(LiftBan(order.name))
                books.errand.name, books.agenda = order.name, ["confirm_unban"]

    def hear_door(self, answer: DoorAnswer) -> None:
        self._door, errand = answer, self._books.errand
        errand.added += answer.added
        for mention, names in ((errand.present, answer.present), (errand.banned, answer.banned)):
            mention.count += len(names)
            mention.names += names[: NAMES_IN_A_RECEIPT - len(mention.names)]

    def confirm_feed(self) -> None:
        errand = self._books.errand
        errand.notes += [
            f"{errand.added} {'player' if errand.added == 1 else 'players'} added to the street.",
            *_list("Already here, so not added", errand.present),
            *_list("Banned, so they will wait outside", errand.banned),
        ]
        self._books.agenda = ["reply"] if self._books.is_open else ["count_waiting", "open_day"]

    def count_waiting(self) -> None:
        self._outbox.send(CountWaiting())

    def open_day(self) -> None:
        if obstacle := self._den.obstacle(self._next_rules, self._door.enough):
            self._outbox.log(OpeningRefused(obstacle))
            # A feed has done its work, whether or not a day follows.
            fed = self._books.errand.notes
            self.reply(f"No day can open: {OBSTACLES[obstacle]}.", "done" if fed else "impossible")
        else:
            self._den.open_day(self._next_rules)
            self.reply(f"Day {self._books.day} opens.")

    def ban(self) -> None:
        books = self._books
        self._fetch(books.errand.name)  # A table that failed has handed them back standing.
        if books.to_eject:
            books.errand.notes.append(f"{books.to_eject[0].name} is ejected and banned.")
            self._den.see_out([], "closing")
            books.agenda = ["reply"]
        else:
            self._outbox.send(AddBan(books.errand.name))
            books.agenda = ["confirm_ban"]

    def confirm_ban(self) -> None:
        name = self._books.errand.name
        self.reply(f"{name} is banned." if self._door.changed else f"{name} was banned already.")

    def confirm_unban(self) -> None:
        name = self._books.errand.name
        if self._door.changed:
            self.reply(f"{name} is no longer banned.")
        else:
            self.reply(f"{name} is not on the ban list: see `barlang status`.", "unknown_name")

    def reply(self, note: str = "", outcome: Outcome = "done") -> None:
        errand, self._books.errand = self._books.errand, Errand()
        if note:
            errand.notes.append(note)
        self._outbox.reply(Receipt(errand.order, outcome, errand.notes))

    def _hire(self, order: HireDealers) -> None:
        books = self._books
        new = [hire.name for hire in order.staff if self._den.hire(hire)]
        books.errand.notes.append(f"{len(new)} hired.")
        if known := len(order.staff) - len(new):
            books.errand.notes.append(f"{known} on the staff already: updated from the next day.")
        minimum = self._next_rules.min_till
        low = [hire.name for hire in order.staff if hire.till is not None and hire.till < minimum]
        shut = [name for name in new if books.is_open and name not in books.tables]
        for heading, names in (
            ("Their till is under the minimum, so their table closes at once", low),
            ("The reserve cannot give them a till today", shut),
        ):
            books.errand.notes += _list(heading, Mention(len(names), names[:NAMES_IN_A_RECEIPT]))
        self.reply()

    def _dismiss(self, name: str) -> None:
        if hire := self._den.staff.get(name_key(name)):
            self._den.dismiss(hire)
            self.reply(f"{hire.name} is dismissed.")
        else:
            self.reply(f"{name} is not on the staff: see `barlang status`.", "unknown_name")

    def _fetch(self, name: str) -> None:
        """If this player is inside, bring them to `to_eject`."""
        key = name_key(name)
        for player in self._den.standing:
            if name_key(player.name) == key:
                self._books.to_eject.append(self._den.standing.take(player.name))
                return
        for table in self._books.tables.values():
            for seated in table.seated:
                if name_key(seated) == key:
                    self._outbox.send(Unseat(table.name, seated))


def _list(heading: str, mention: Mention) -> list[str]:
    more = mention.count - len(mention.names)
    names = ", ".join(mention.names) + (f" and {more} more" if more else "")
    return [f"{heading}: {names}."] if mention.count else []
