"""The daily routine: works through the steps of a tick or an order, waiting where it must."""

from collections.abc import Callable, Iterable
from typing import Self

from barlang.coordinator.den import Den
from barlang.coordinator.order_handler import OrderHandler
from barlang.coordinator.outbox import Outgoing
from barlang.coordinator.state import DenState, Step
from barlang_shared.game.rules import Charter, Rules
from barlang_shared.messages.commands import Answer, TableAnswer
from barlang_shared.messages.events import LOG_FORMAT, DenFounded
from barlang_shared.messages.orders import Order
from barlang_shared.tracked_dict import TrackedDict


class Coordinator:
    """Each method returns what to send. Until `state.awaited` is empty, only `hear` is due."""

    def __init__(self, den: Den, next_rules: Rules) -> None:
        self.den, self.state = den, den.state
        self._orders = orders = OrderHandler(den, next_rules)
        self._steps: dict[Step, Callable[[], None]] = {
            "close_low_tables": den.close_low_tables,
            "let_in": den.let_in,
            "play": den.play,
            "show_out": den.show_out,
            "next_tick": den.next_tick,
            "close_tables": den.close_tables,
            "send_home": den.send_home,
            "close_day": den.close_day,
            "count_waiting": orders.count_waiting,
            "open_day": orders.open_day,
            "ban": orders.ban,
            "confirm_ban": orders.confirm_ban,
            "confirm_unban": orders.confirm_unban,
            "confirm_feed": orders.confirm_feed,
            "reply": orders.reply,
        }

    @classmethod
    def found(cls, charter: Charter, rules: Rules) -> tuple[Self, list[Outgoing]]:
        den = Den(DenState(charter.seed, charter.reserve, rules), TrackedDict(), TrackedDict())
        den.outbox.log(DenFounded(LOG_FORMAT, charter.seed, charter.reserve))
        for hire in charter.staff:
            den.hire(hire)
        return cls(den, rules), den.outbox.drain()

    def take(self, order: Order) -> list[Outgoing]:
        self._orders.take(order)
        return self._carry_on()

    def play_tick(self) -> list[Outgoing]:
        self.den.begin_tick()
        return self._carry_on()

    def hear(self, answers: Iterable[Answer]) -> list[Outgoing]:
        """Take all the awaited answers, in slot order."""
        for answer in answers:
            if isinstance(answer, TableAnswer):
                self.den.hear_table(answer)
            else:
                self.den.hear_door(answer)
                self._orders.hear_door(answer)
        self.state.awaited = []
        return self._carry_on()

    def _carry_on(self) -> list[Outgoing]:
        state = self.state
        while state.agenda and not state.awaited:
            self._steps[state.agenda.pop(0)]()
        return self.den.outbox.drain()
