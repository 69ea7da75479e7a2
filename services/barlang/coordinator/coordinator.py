"""Works through the steps of a tick or an order, and waits wherever a step has sent commands."""

from collections.abc import Iterable
from typing import Self

from barlang.coordinator.den import Den, Steps
from barlang.coordinator.order_handler import OrderHandler
from barlang.coordinator.outbox import Outgoing
from barlang.coordinator.state import DenState
from barlang_shared.game.rules import Charter, Rules
from barlang_shared.messages.commands import Answer, TableAnswer
from barlang_shared.messages.events import LOG_FORMAT, DenFounded
from barlang_shared.messages.orders import Order
from barlang_shared.tracked_dict import TrackedDict


class Coordinator:
    """Each method returns what to send. Until `state.awaited` is empty, only `hear` is due."""

    def __init__(self, den: Den, next_rules: Rules) -> None:
        self.den, self.state = den, den.state
        self._orders = OrderHandler(den, next_rules)

    @classmethod
    def found(cls, charter: Charter, rules: Rules) -> tuple[Self, list[Outgoing]]:
        den = Den(DenState(charter.seed, charter.reserve, rules), TrackedDict(), TrackedDict())
        den.outbox.log(DenFounded(LOG_FORMAT, charter.seed, charter.reserve))
        for hire in charter.staff:
            den.hire(hire)
        return cls(den, rules), den.outbox.drain()

    def take(self, order: Order) -> list[Outgoing]:
        return self._carry_on(self._orders.take(order))

    def play_tick(self) -> list[Outgoing]:
        return self._carry_on(self.den.begin_tick())

    def hear(self, answers: Iterable[Answer]) -> list[Outgoing]:
        """Take all the awaited answers, in slot order."""
        for answer in answers:
            if isinstance(answer, TableAnswer):
                self.den.hear_table(answer)
            else:
                self.den.hear_door(answer)
                self._orders.hear_door(answer)
        self.state.awaited = []
        return self._carry_on(None)

    def _carry_on(self, steps: Steps | None) -> list[Outgoing]:
        """Steps that are given here, or that a step returns, replace those that were left."""
        state = self.state
        while True:
            if steps is not None:
                state.agenda = [step.__name__ for step in steps]
            if state.awaited or not state.agenda:
                return self.den.outbox.drain()
            name = state.agenda.pop(0)
            steps = getattr(self._orders if hasattr(self._orders, name) else self.den, name)()
