"""A den that can be looked into in the middle of a step, which is when a player is asked."""

from collections.abc import Callable, Iterable

from barlang.coordinator.coordinator import Coordinator
from barlang.coordinator.den import Den
from barlang.coordinator.state import TableSummary
from barlang.dealer.tables import Tables
from barlang.embedded.direct import DirectDen
from barlang_shared.game.chance import Chance
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Charter, Rules
from barlang_shared.messages.commands import TableAnswer, TableCommand
from barlang_shared.messages.events import Batch, Event


class WatchedDen(DirectDen):
    def __init__(self, charter: Charter, rules: Rules) -> None:
        super().__init__(charter, rules)
        founded, seen = self.coordinator.den, self.coordinator.seen_orders
        self.room = _WatchedRoom(
            founded.state, founded.staff, founded.standing, founded.town, rules
        )
        self.coordinator, self.state = Coordinator(self.room, seen), founded.state
        self._tables = self.tables = _WatchedTables()
        self.on_event: Callable[[Event], None] = lambda event: None
        self._seen = 0

    def watch(self, batches: Iterable[Batch]) -> list[Batch]:
        """Play these batches, and pass each event to `on_event` once."""
        played = []
        for batch in batches:
            self.tables.log = batch.events
            self.catch_up()
            self.tables.log, self._seen = [], 0
            played.append(batch)
        return played

    def catch_up(self) -> None:
        """Pass on what has happened so far in the step in hand."""
        log, seen = self.tables.log, self._seen
        self._seen = len(log)
        for event in log[seen:]:
            self.on_event(event)


class _WatchedRoom(Den):
    on_offer = ""
    """The table whose seats are being offered: a `Seat` does not name it."""

    def offer_seats(self, table: TableSummary, chance: Chance) -> list[Player]:
        self.on_offer = table.name
        return super().offer_seats(table, chance)


class _WatchedTables(Tables):
    def __init__(self) -> None:
        super().__init__()
        self.log: list[Event] = []

    def handle(self, command: TableCommand, log: list[Event]) -> TableAnswer:
        self.log = log
        return super().handle(command, log)
