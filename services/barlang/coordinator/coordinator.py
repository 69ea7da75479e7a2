"""Works through the steps of a tick or an order, and waits wherever a step has sent commands."""

from collections.abc import Callable, Iterable
from typing import Self

from barlang.coordinator.den import Den
from barlang.coordinator.invitees import Invitees
from barlang.coordinator.order_handler import OrderHandler
from barlang.coordinator.outbox import Outgoing
from barlang.coordinator.state import DenState, Step
from barlang.coordinator.town import ONE_DAY, Calendar, Town
from barlang_shared.game.rules import Charter, Rules
from barlang_shared.messages.commands import Answer, TableAnswer
from barlang_shared.messages.events import LOG_FORMAT, DenFounded
from barlang_shared.messages.orders import Order, Receipt
from barlang_shared.messages.seats import Invitee
from barlang_shared.tracked_dict import TrackedDict


class Coordinator:
    """Each method returns what to send. While `state.awaited` holds a slot, call only `hear`."""

    def __init__(
        self, den: Den, seen_orders: TrackedDict[Receipt], invitees: TrackedDict[Invitee]
    ) -> None:
        self.den, self.state, self.seen_orders = den, den.state, seen_orders
        self.invitees = Invitees(den, invitees)
        self._orders = orders = OrderHandler(den, self.invitees, seen_orders)
        self._steps: dict[Step, Callable[[], list[Step] | None]] = {
            "close_low_tables": den.close_low_tables,
            "let_in": den.let_in,
            "play": den.play,
            "show_out": den.show_out,
            "next_tick": den.next_tick,
            "close_tables": den.close_tables,
            "send_home": den.send_home,
            "pay_wages": den.pay_wages,
            "close_day": den.close_day,
            "count_waiting": den.count_waiting,
            "open_next_day": den.open_next_day,
            "open_day": orders.open_day,
            "confirm_feed": orders.confirm_feed,
            "ban": orders.ban,
            "confirm_ban": orders.confirm_ban,
            "confirm_unban": orders.confirm_unban,
            "confirm_invite": orders.confirm_invite,
            "see_off": self.invitees.see_off,
            "reply": orders.reply,
        }

    @classmethod
    def found(
        cls, charter: Charter, rules: Rules, calendar: Calendar = ONE_DAY
    ) -> tuple[Self, list[Outgoing]]:
        state = DenState(charter.seed, charter.reserve, rules)
        town = Town(calendar, TrackedDict(), TrackedDict(), TrackedDict())
        den = Den(state, TrackedDict(), TrackedDict(), town, rules)
        den.outbox.log(DenFounded(LOG_FORMAT, charter.seed, charter.reserve))
        for hire in charter.staff:
            den.hire(hire)
        return cls(den, TrackedDict(), TrackedDict()), den.outbox.drain()

    @property
    def has_more_to_play(self) -> bool:
        """A day is open, or the calendar has another one to follow."""
        state = self.state
        return state.is_open or (
            state.outcome == "lasted" and 0 < state.days_in_a_row < self.den.town.calendar.days
        )

    def take(self, order: Order) -> list[Outgoing]:
        return self._carry_on(self._orders.take(order))

    def play_tick(self) -> list[Outgoing]:
        """Play the next tick or, between two days in a row, open the next day."""
        steps = self.den.begin_tick() if self.state.is_open else self.den.begin_morning()
        return self._carry_on([*steps, "see_off"] if self.invitees.by_name else steps)

    def hear(self, answers: Iterable[Answer]) -> list[Outgoing]:
        """Take all the awaited answers, in slot order."""
        for answer in answers:
            if isinstance(answer, TableAnswer):
                self.den.hear_table(answer)
            else:
                self.den.hear_door(answer)
                self._orders.hear_door(answer)
        self.state.awaited = []
        self.state.rounds_with_persons.clear()
        return self._carry_on(None)

    def _carry_on(self, steps: list[Step] | None) -> list[Outgoing]:
        """Steps that are given here, or that a step returns, replace those that were left."""
        state = self.state
        while True:
            if steps is not None:
                state.agenda = steps
            if state.awaited or not state.agenda:
                outgoing = self.den.outbox.drain()
                self.invitees.follow(outgoing)
                return outgoing
            steps = self._steps[state.agenda.pop(0)]()
