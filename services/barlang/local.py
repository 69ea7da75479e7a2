"""A den in one process, with no broker: the coordinator, security and the tables call one another.

Everything but the served den plays through it, and both give the same events.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence

from barlang.coordinator.coordinator import Coordinator
from barlang.coordinator.outbox import Outgoing
from barlang.coordinator.state import Outcome
from barlang.coordinator.town import ONE_DAY, Calendar
from barlang.dealer.dealer import Dealer
from barlang.dealer.tables import Tables, TablesWithoutDetails
from barlang.security.security import Security
from barlang_shared.errors import BadInput
from barlang_shared.game.guard import BrokenStrategy, guards_of
from barlang_shared.game.person import RoundChoices
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Charter, Rules
from barlang_shared.messages.commands import Answer, PlayRound, TableCommand
from barlang_shared.messages.events import Batch, Event, OpeningRefused
from barlang_shared.messages.orders import Order, Receipt, opening_orders
from barlang_shared.tracked_dict import TrackedDict
from barlang_shared.wording import say

# Gathers the answers of any persons at a table, before its round is played.
Consult = Callable[[Dealer, PlayRound], RoundChoices]


class LocalDen:
    def __init__(
        self,
        charter: Charter,
        rules: Rules,
        players: Sequence[Player],
        banned: Iterable[str] = (),
        calendar: Calendar = ONE_DAY,
        logs_details: bool = True,
    ) -> None:
        """Found the den and open its first day. Raises BadInput if no day can open."""
        self.coordinator, founding = Coordinator.found(charter, rules, calendar)
        self.security = Security(TrackedDict(), TrackedDict(), TrackedDict(), TrackedDict())
        self.tables = Tables() if logs_details else TablesWithoutDetails()
        self.receipts: list[Receipt] = []
        self._guards = guards_of({player.strategy or rules.strategy for player in players})
        for guard in self._guards:
            guard.start_afresh()
        self.opening = self._deliver(founding) + self.take(*opening_orders(players, banned))
        """The log up to the first tick."""
        if isinstance(last := self.opening[-1].events[-1], OpeningRefused):
            raise BadInput("no day can open: " + say("orders", f"obstacle.{last.reason}", "en"))

    @property
    def outcome(self) -> Outcome:
        return self.coordinator.state.outcome

    def play(self, on_batch: Callable[[Batch], object]) -> Outcome:
        """Play every day, and call back with each batch of the log, from its first.

        Raises BrokenStrategy after the first tick in which a user's strategy has failed.
        """
        for batch in self.batches():
            on_batch(batch)
        return self.outcome

    def batches(self) -> Iterator[Batch]:
        """The same log for a reader who asks for it: a tick is played when it is read."""
        yield from self.opening
        while self.coordinator.has_more_to_play:
            yield from self.play_tick()
            self.check_strategies()

    def take(self, *orders: Order) -> list[Batch]:
        """Carry out an operator's orders, between two ticks."""
        return [batch for order in orders for batch in self._deliver(self.coordinator.take(order))]

    def play_tick(self, consult: Consult | None = None) -> list[Batch]:
        return self._deliver(self.coordinator.play_tick(), consult)

    def check_strategies(self) -> None:
        for guard in self._guards:
            if guard.fault:
                raise BrokenStrategy(guard.fault)

    def _deliver(self, outgoing: list[Outgoing], consult: Consult | None = None) -> list[Batch]:
        """Hand each command to its owner and the answers to the coordinator, until it is done."""
        batches = []
        while outgoing:
            answers: list[Answer] = []
            for message in outgoing:
                log: list[Event] = []
                if consult and isinstance(message, PlayRound):
                    decided = consult(self.tables[message.table], message)
                    answers.append(self.tables.handle(message, log, decided))
                elif isinstance(message, TableCommand):
                    answers.append(self.tables.handle(message, log))
                elif isinstance(message, Batch):
                    log = message.events
                elif isinstance(message, Receipt):
                    self.receipts.append(message)
                    continue
                else:
                    answers.append(self.security.handle(message, log))
                batches.append(Batch(message.slot, message.day, message.tick, log))
            outgoing = self.coordinator.hear(answers) if answers else []
        return batches
