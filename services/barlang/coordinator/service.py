"""The coordinator as a process on Redis: founding, pace, back-pressure and commits."""

import secrets
import time
from collections.abc import Callable

from barlang.coordinator.coordinator import Coordinator
from barlang.coordinator.den import Den
from barlang.coordinator.founding import drift
from barlang.coordinator.outbox import Outgoing
from barlang.coordinator.state import DenState
from barlang.coordinator.street import ReadEntry, StreetInbox
from barlang.coordinator.town import ONE_DAY, Town
from barlang_shared.bus.commit import Commit, load_tracked
from barlang_shared.bus.connection import Bus
from barlang_shared.bus.inbox import Inbox, Letter
from barlang_shared.bus.keys import STATE_FORMAT
from barlang_shared.bus.orders import RECEIPTS_KEPT
from barlang_shared.bus.service import NoDen, SingleService
from barlang_shared.bus.street import is_from_street, leave_receipt
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Charter, Hire, Rules
from barlang_shared.logger import logger
from barlang_shared.messages.codec import decoder, encode
from barlang_shared.messages.commands import Answer, TableCommand
from barlang_shared.messages.events import Batch
from barlang_shared.messages.orders import Order, Receipt
from barlang_shared.tracked_dict import TrackedDict

# Entries of the event stream. At this many, nothing new starts until the aggregator catches up.
MOST_UNLOGGED = 128


class CoordinatorService(SingleService):
    role = "coordinator"

    def __init__(
        self,
        bus: Bus,
        charter: Callable[[], Charter],
        rules: Rules,
        tick_seconds: float = 0,
        seed_is_set: bool = True,
        feed_hint: str = "barlang feed PLAYERS",
        read_entry: ReadEntry | None = None,
    ) -> None:
        super().__init__(bus)
        self._charter, self._rules, self._tick_seconds = charter, rules, tick_seconds
        self._seed_is_set, self._feed_hint = seed_is_set, feed_hint
        self._read_entry = read_entry
        self._tick_due = 0.0
        self._held_since: float | None = None
        self._announced: object = None

    def load(self) -> None:
        bus, keys = self.bus, self.keys
        self._orders: Inbox[Order] = Inbox(keys, keys.orders, Order)
        self._answers: Inbox[list[Answer]] = Inbox(keys, keys.answers, list[Answer])
        self._street = StreetInbox(bus, self._read_entry)
        self._heard: dict[int, Answer] = {}
        self._heard_in: list[Letter[list[Answer]]] = []
        self._wanted = self._charter()
        try:
            self.find_den()
        except NoDen:
            self._found()
            self.find_den()
        state, charter = bus.redis.hmget(keys.coordinator, "books", "charter")
        if state is None:
            raise NoDen
        self._founded = decoder(Charter)(charter)
        den = Den(
            decoder(DenState)(state),
            load_tracked(bus, keys.staff, Hire),
            load_tracked(bus, keys.standing, Player),
            Town(ONE_DAY, TrackedDict(), TrackedDict(), TrackedDict()),
            self._rules,
        )
        self.coordinator = Coordinator(den, TrackedDict())
        self._note_drift()

    def step(self, patience: float) -> bool:
        state = self.coordinator.state
        if not state.awaited:
            outgoing = self._start_next(patience)
        elif (outgoing := self._hear(patience)) is not None and not state.awaited:
            # One commit, and so one sync, ends this tick and starts the next if that is due.
            outgoing += self._start_next(0) or []
        inboxes = (self._orders, self._answers, self._street)
        if outgoing is None and not any(inbox.unsettled for inbox in inboxes):
            self._announce()
            return False
        commit = self.begin()
        self._store(commit, self.coordinator, outgoing or [])
        for inbox in inboxes:
            inbox.settle(commit)
        # A tick whose commit fails stays due, so that its trouble stays in view.
        next_due, self._tick_due = self._tick_due, 0.0
        commit.apply()
        self._tick_due = next_due
        return True

    def give_way(self) -> None:
        """Two coordinators should not play twice as fast."""
        super().give_way()
        self._tick_due = time.monotonic() + self._tick_seconds

    def _hear(self, patience: float) -> list[Outgoing] | None:
        """Answers stay in their stream until all have come, so none need be stored."""
        awaited = self.coordinator.state.awaited
        self.read([self._answers], 256, patience)
        self._sort_answers()
        if len(self._heard) < len(awaited):
            return None
        answers = [self._heard.pop(slot) for slot in awaited]
        while self._heard_in:
            self._answers.finish(self._heard_in.pop())
        return self.coordinator.hear(answers)

    def _sort_answers(self) -> None:
        awaited = set(self.coordinator.state.awaited)
        for letter in self._answers.take_all():
            answers = {answer.slot: answer for answer in letter.message}
            if answers and answers.keys() <= awaited and self._heard.keys().isdisjoint(answers):
                self._heard.update(answers)
                self._heard_in.append(letter)
            else:
                self._answers.reject(letter, "nothing waits for this answer")

    def _start_next(self, patience: float) -> list[Outgoing] | None:
        """Orders go first, then street entries. A feed is appended whole, so no tick splits it."""
        state, orders, street = self.coordinator.state, self._orders, self._street
        if self._held_back(patience):
            return None
        if not orders.letters:
            until_tick = self._tick_due - time.monotonic() if state.is_open else patience
            self.read([orders, self._answers], 4, min(patience, until_tick, street.patience()))
            self._sort_answers()
        if orders.letters:
            letter = orders.letters.pop(0)
            orders.finish(letter)
            if not state.is_open:
                self._tick_due = 0.0
            outgoing = self.coordinator.take(letter.message)
            self._note_drift()
            return outgoing
        if orders.unsettled:  # Junk was read, and an order may stand behind it.
            return None
        street.take_next()
        if state.is_open and not street.unsettled and time.monotonic() >= self._tick_due:
            self._tick_due = time.monotonic() + self._tick_seconds
            return self.coordinator.play_tick()
        return None

    def _held_back(self, patience: float) -> bool:
        if self.bus.redis.xlen(self.keys.events) < MOST_UNLOGGED:
            self._held_since, self.heartbeat.waiting_for = None, ""
            return False
        self._held_since = self._held_since or time.monotonic()
        held = time.monotonic() - self._held_since
        if held > 1:
            self.heartbeat.waiting_for = "waiting for the aggregator to catch up"
        # Look often while it is only a little behind, and seldom when it has stopped.
        self.read([self._answers], 4, min(patience, 0.005 + held / 4))
        self._sort_answers()
        return True

    def _found(self) -> None:
        coordinator, outgoing = Coordinator.found(self._wanted, self._rules)
        commit = Commit(self.bus, watch_keys=True)
        commit.fence(self.keys.den, "id", "")
        commit.put(self.keys.den, {"id": secrets.token_hex(8), "format": STATE_FORMAT})
        commit.put(self.keys.coordinator, {"charter": encode(self._wanted)})
        self._store(commit, coordinator, outgoing)
        commit.apply()
        logger.info("a new den is founded, with the seed %d", self._wanted.seed)

    def _store(self, commit: Commit, coordinator: Coordinator, outgoing: list[Outgoing]) -> None:
        keys = self.keys
        commit.put(keys.coordinator, {"books": encode(coordinator.state)})
        commit.save(keys.staff, coordinator.den.staff)
        commit.save(keys.standing, coordinator.den.standing)
        batches = []
        for message in outgoing:
            if isinstance(message, TableCommand):
                commit.send(keys.table_commands, message)
            elif isinstance(message, Batch):
                batches.append(message)
            elif isinstance(message, Receipt):
                self._hand_over(commit, message)
            else:
                commit.send(keys.door_commands, message)
        if batches:
            commit.send(keys.events, batches)

    def _hand_over(self, commit: Commit, receipt: Receipt) -> None:
        if is_from_street(receipt):
            leave_receipt(commit, self.keys, receipt)
            return
        commit.send(self.keys.receipts, receipt, keep=RECEIPTS_KEPT)
        if receipt.outcome == "refused":  # Its sender may be gone, having heard that it is queued.
            logger.warning("a feed is refused. %s", " ".join(receipt.notes))

    def _note_drift(self) -> None:
        notes = drift(self._founded, self._wanted, self._seed_is_set, self.coordinator.den.staff)
        for note in notes:
            if note not in self.heartbeat.warnings:
                logger.warning("%s", note)
        self.heartbeat.warnings = notes

    def _announce(self) -> None:
        state = self.coordinator.state
        waiting = (self.den_id, state.day)
        if not (state.is_open or state.awaited) and self._announced != waiting:
            self._announced = waiting
            logger.info(
                "the den is closed. To open day %d, run in another terminal: %s",
                state.day,
                self._feed_hint,
            )
