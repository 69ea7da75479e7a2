"""A den with no broker: the coordinator, security and the tables call one another."""

from collections.abc import Iterable, Iterator

from barlang.coordinator.coordinator import Coordinator
from barlang.coordinator.outbox import Outgoing
from barlang.dealer.tables import Tables
from barlang.security.security import Security
from barlang_shared.errors import BadInput
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Charter, Rules
from barlang_shared.messages.commands import Answer, TableCommand
from barlang_shared.messages.events import Batch, Event, OpeningRefused
from barlang_shared.messages.orders import Ban, OpenDay, Order, Receipt, feed_of
from barlang_shared.tracked_dict import TrackedDict
from barlang_shared.wording.catalogue import say


class DirectDen:
    """Its methods give the batches of the log. An iterator plays only as far as it is read."""

    def __init__(self, charter: Charter, rules: Rules) -> None:
        self.coordinator, self._founding = Coordinator.found(charter, rules)
        self.security = Security(TrackedDict(), TrackedDict(), TrackedDict(), TrackedDict())
        self._tables = Tables()
        self.receipts: list[Receipt] = []

    def open(self, orders: Iterable[Order]) -> list[Batch]:
        """Found the den and carry out `opening_orders`. Raises BadInput if no day opens."""
        batches = list(self._deliver(self._founding))
        for order in orders:
            batches += self.take(order)
        if isinstance(last := batches[-1].events[-1], OpeningRefused):
            raise BadInput("no day can open: " + say("orders", f"obstacle.{last.reason}", "en"))
        return batches

    def take(self, order: Order) -> Iterator[Batch]:
        return self._deliver(self.coordinator.take(order))

    def play_tick(self) -> Iterator[Batch]:
        return self._deliver(self.coordinator.play_tick())

    def play_out(self) -> Iterator[Batch]:
        """The rest of the day, if one is open."""
        while self.coordinator.state.is_open:
            yield from self.play_tick()

    def _deliver(self, outgoing: list[Outgoing]) -> Iterator[Batch]:
        while outgoing:
            answers: list[Answer] = []
            for message in outgoing:
                log: list[Event] = []
                if isinstance(message, TableCommand):
                    answers.append(self._tables.handle(message, log))
                elif isinstance(message, Batch):
                    log = message.events
                elif isinstance(message, Receipt):
                    self.receipts.append(message)
                    continue
                else:
                    answers.append(self.security.handle(message, log))
                yield Batch(message.slot, message.day, message.tick, log)
            outgoing = self.coordinator.hear(answers) if answers else []


def opening_orders(players: Iterable[Player], banned: Iterable[str] = ()) -> list[Order]:
    """The orders that start a day. The players are copies, since a day changes their wallets."""
    copies = [player.arriving() for player in players]
    return [*map(Ban, banned), *(feed_of(copies) or [OpenDay()])]


def play_day(
    charter: Charter, rules: Rules, players: Iterable[Player], banned: Iterable[str] = ()
) -> Iterator[Batch]:
    """The first day of a new den, exactly as `barlang run` logs it."""
    den = DirectDen(charter, rules)
    yield from den.open(opening_orders(players, banned))
    yield from den.play_out()
