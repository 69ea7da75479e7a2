"""Operators' orders, carried out between two ticks. Each ends in a receipt."""

from barlang.coordinator.den import CLOSING, Den
from barlang.coordinator.state import Mention, PendingOrder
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


class OrderHandler:
    def __init__(self, den: Den, next_rules: Rules) -> None:
        self._den, self._state, self._outbox = den, den.state, den.outbox
        self._next_rules = next_rules
        # Read only by the step that follows it, in the same commit, so it need not be stored.
        self._door = DoorAnswer(0)

    def take(self, order: Order) -> None:
        state = self._state
        if order.id != state.pending_order.order:  # The parts of a feed share one pending_order.
            state.pending_order = PendingOrder(order.id)
        match order:
            case Feed():
                self._outbox.send(Arrive(order.players))
                state.agenda = ["confirm_feed"] if order.last else []
            case OpenDay() if state.is_open:
                self.reply(f"Day {state.day} is open already.")
            case OpenDay():
                state.agenda = ["count_waiting", "open_day"]
            case CloseDay() if state.is_open:
                state.ending, state.agenda = "ordered", ["close_low_tables", *CLOSING, "reply"]
                state.pending_order.notes.append(f"Day {state.day} is closed.")
            case CloseDay():
                self.reply("The den is closed already.")
            case HireDealers():
                self._hire(order)
            case Dismiss():
                self._dismiss(order.name)
            case Ban():
                self._fetch(order.name)
                state.pending_order.name, state.agenda = order.name, ["ban"]
            case Unban():
                self._outbox.send(LiftBan(order.name))
                state.pending_order.name, state.agenda = order.name, ["confirm_unban"]

    def hear_door(self, answer: DoorAnswer) -> None:
        self._door, pending = answer, self._state.pending_order
        pending.added += answer.added
        for mention, names in (
            (pending.present, answer.present),
            (pending.banned, answer.banned),
        ):
            mention.count += len(names)
            mention.names += names[: NAMES_IN_A_RECEIPT - len(mention.names)]

    def confirm_feed(self) -> None:
        pending = self._state.pending_order
        pending.notes += [
            f"{pending.added} {'player' if pending.added == 1 else 'players'} added to the street.",
            *_list("Already here, so not added", pending.present),
            *_list("Banned, so they will wait outside", pending.banned),
        ]
        self._state.agenda = ["reply"] if self._state.is_open else ["count_waiting", "open_day"]

    def count_waiting(self) -> None:
        self._outbox.send(CountWaiting())

    def open_day(self) -> None:
        if obstacle := self._den.obstacle(self._next_rules, self._door.enough):
            self._outbox.log(OpeningRefused(obstacle))
            # A feed has done its work, whether or not a day follows.
            fed = self._state.pending_order.notes
            self.reply(f"No day can open: {OBSTACLES[obstacle]}.", "done" if fed else "impossible")
        else:
            self._den.open_day(self._next_rules)
            self.reply(f"Day {self._state.day} opens.")

    def ban(self) -> None:
        state = self._state
        self._fetch(state.pending_order.name)  # A table that failed has handed them back standing.
        if state.to_eject:
            state.pending_order.notes.append(f"{state.to_eject[0].name} is ejected and banned.")
            self._den.see_out([], "closing")
            state.agenda = ["reply"]
        else:
            self._outbox.send(AddBan(state.pending_order.name))
            state.agenda = ["confirm_ban"]

    def confirm_ban(self) -> None:
        name = self._state.pending_order.name
        self.reply(f"{name} is banned." if self._door.changed else f"{name} was banned already.")

    def confirm_unban(self) -> None:
        name = self._state.pending_order.name
        if self._door.changed:
            self.reply(f"{name} is no longer banned.")
        else:
            self.reply(f"{name} is not on the ban list: see `barlang status`.", "unknown_name")

    def reply(self, note: str = "", outcome: Outcome = "done") -> None:
        pending, self._state.pending_order = self._state.pending_order, PendingOrder()
        if note:
            pending.notes.append(note)
        self._outbox.reply(Receipt(pending.order, outcome, pending.notes))

    def _hire(self, order: HireDealers) -> None:
        state = self._state
        new = [hire.name for hire in order.staff if self._den.hire(hire)]
        state.pending_order.notes.append(f"{len(new)} hired.")
        if known := len(order.staff) - len(new):
            state.pending_order.notes.append(
                f"{known} on the staff already: updated from the next day."
            )
        minimum = self._next_rules.min_till
        low = [hire.name for hire in order.staff if hire.till is not None and hire.till < minimum]
        shut = [name for name in new if state.is_open and name not in state.tables]
        for heading, names in (
            ("Their till is under the minimum, so their table closes at once", low),
            ("The reserve cannot give them a till today", shut),
        ):
            state.pending_order.notes += _list(
                heading, Mention(len(names), names[:NAMES_IN_A_RECEIPT])
            )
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
                self._state.to_eject.append(self._den.standing.take(player.name))
                return
        for table in self._state.tables.values():
            for seated in table.seated:
                if name_key(seated) == key:
                    self._outbox.send(Unseat(table.name, seated))


def _list(heading: str, mention: Mention) -> list[str]:
    more = mention.count - len(mention.names)
    names = ", ".join(mention.names) + (f" and {more} more" if more else "")
    return [f"{heading}: {names}."] if mention.count else []
