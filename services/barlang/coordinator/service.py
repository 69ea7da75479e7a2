"""The coordinator as a process on Redis: what it starts next, and when."""

import time
from collections.abc import Callable

from barlang.coordinator.outbox import Outgoing
from barlang.coordinator.store import Standby, differences, found_den, load_coordinator, store
from barlang.coordinator.street import ReadEntry, StreetInbox
from barlang.coordinator.town import ONE_DAY, Calendar
from barlang_shared.bus.commit import MESSAGE
from barlang_shared.bus.connection import Bus
from barlang_shared.bus.heartbeat import redis_time
from barlang_shared.bus.inbox import Inbox, Letter
from barlang_shared.bus.service import HALTED, NoDen, SingleService
from barlang_shared.game.rules import Charter, Rules
from barlang_shared.game.strategy_files import loaded_digest
from barlang_shared.logger import logger
from barlang_shared.messages.codec import decoder
from barlang_shared.messages.commands import Answer, Choice, Progress
from barlang_shared.messages.orders import Leave, Order, Uninvite

_EARLY_ENDS = {
    "unpaid_wages": "it could not pay its wages",
    "no_funds": "it cannot fund a table",
    "no_guests": "its guests have run out",
}

# Entries of the event stream. At this many, nothing new starts until the aggregator catches up.
MOST_UNLOGGED = 128
# A large den's entries are large too, and each checkpoint holds all that wait.
LARGE_DEN_TABLES, MOST_UNLOGGED_IF_LARGE = 200, 48

# A checkpoint that is this late means that the seats are not shown their questions.
_LATE_CHECKPOINT_SECONDS = 1

_Heard = list[Answer] | Progress | Choice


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
        calendar: Calendar = ONE_DAY,
        move_seconds: float = 20,
    ) -> None:
        super().__init__(bus)
        self._charter, self._rules, self._tick_seconds = charter, rules, tick_seconds
        self._seed_is_set, self._feed_hint = seed_is_set, feed_hint
        self._read_entry, self._calendar, self._move_seconds = read_entry, calendar, move_seconds
        self._standby = Standby(bus)
        self._tick_due = 0.0
        self._held_since: float | None = None
        self._announced: object = None

    def load(self) -> None:
        bus, keys = self.bus, self.keys
        self._orders: Inbox[Order] = Inbox(keys, keys.orders, Order)
        self._answers: Inbox[_Heard] = Inbox(keys, keys.answers, _Heard)
        self._street = StreetInbox(bus, self._read_entry)
        self._heard: dict[int, Answer] = {}
        self._heard_in: list[bytes] = []
        self._taken: Letter[Order] | None = None
        self._needs_checkpoint = False
        self._wanted = self._charter()
        try:
            self.find_den()
        except NoDen:
            found_den(bus, self._wanted, self._rules)
            self.find_den()
        self._take_charge()
        self.coordinator, self._founded = load_coordinator(bus, self._rules, self._calendar)
        replay_until = bus.redis.hget(keys.den, "replay_until") or b"[0,0]"
        self._replay_until: tuple[int, int] = decoder(tuple[int, int])(replay_until)
        self._invitees = self.coordinator.invitees
        self._invitees.renew_deadlines(redis_time(bus) + self._move_seconds)
        self._note_differences()

    def step(self, patience: float) -> bool:
        state = self.coordinator.state
        was_open = state.is_open
        if not state.awaited:
            outgoing = self._start_next(patience)
        elif (outgoing := self._hear(patience)) is not None and not state.awaited:
            # One commit, and so one sync, ends this tick and starts the next if that is due.
            outgoing += self._start_next(0) or []
        inboxes = (self._orders, self._answers, self._street)
        # The seats are published from checkpoints, so that none is shown what could be undone.
        self._needs_checkpoint |= self._invitees.by_name.has_changes
        self.heartbeat.asking = [invitee.name for invitee, _ in self._invitees.asked]
        has_news = self._needs_checkpoint or any(inbox.unsettled for inbox in inboxes)
        if outgoing is None and not has_news:
            self._announce()
            return False
        commit = self.begin()
        workers = sum(peer.role == "dealer" for peer in self.peers)
        store(commit, self.keys, self.coordinator, outgoing or [], workers or 1)
        if self._taken:
            commit.append(self.keys.taken_orders, (MESSAGE, self._taken.fields[MESSAGE]))
        if self._needs_checkpoint or state.is_open != was_open:
            commit.send(self.keys.unsaved, None)
            self._note_differences()
        self._taken, self._needs_checkpoint = None, False
        for inbox in inboxes:
            inbox.settle(commit)
        # If the commit fails the tick is retried at once, so `status` keeps showing the cause.
        next_due, self._tick_due = self._tick_due, 0.0
        commit.apply()
        self._tick_due = next_due
        return True

    def _hear(self, patience: float) -> list[Outgoing] | None:
        """Answers stay in their stream until all have come, so none need be stored."""
        awaited = self.coordinator.state.awaited
        if deadlines := [asked.deadline for _, asked in self._invitees.asked]:
            patience = min(patience, min(deadlines) - redis_time(self.bus))
        self.read([self._answers, self._orders] if deadlines else [self._answers], 256, patience)
        self._sort_answers()
        if len(self._heard) < len(awaited):
            if self._invitees.asked:
                self._hurry_invitees()
            return self.coordinator.den.outbox.drain() or None
        answers = [self._heard.pop(slot) for slot in awaited]
        while self._heard_in:
            self._answers.finish(self._heard_in.pop())
        return self.coordinator.hear(answers)

    def _sort_answers(self) -> None:
        awaited = set(self.coordinator.state.awaited)
        for letter in self._answers.take_all():
            if not isinstance(message := letter.message, list):
                self._invitees.hear(message, redis_time(self.bus) + self._move_seconds)
                self._answers.finish(letter.id)
                continue
            answers = {answer.slot: answer for answer in message}
            if answers and answers.keys() <= awaited and self._heard.keys().isdisjoint(answers):
                self._heard.update(answers)
                self._heard_in.append(letter.id)
            else:
                self._answers.reject(letter, "nothing waits for this answer")

    def _hurry_invitees(self) -> None:
        """Choose for those who are leaving, and for those whose time is up."""
        for order in (letter.message for letter in self._orders.letters):
            if isinstance(order, Leave | Uninvite) and order.id not in self.coordinator.seen_orders:
                self._invitees.let_go(order)
        now = redis_time(self.bus)
        if any(asked.deadline <= now for _, asked in self._invitees.asked):
            late_ms = int(1000 * (now - _LATE_CHECKPOINT_SECONDS))
            if self.bus.redis.xrange(self.keys.unsaved, max=late_ms, count=1):
                self._invitees.renew_deadlines(now + self._move_seconds)
            self._invitees.time_out(now)

    def _start_next(self, patience: float) -> list[Outgoing] | None:
        """Orders go first, then street entries. A feed is appended whole, so no tick splits it."""
        state, orders, street = self.coordinator.state, self._orders, self._street
        if self._held_back(patience):
            return None
        in_mid_feed = bool(state.pending_order.order)
        # An order must not open the day ahead of the morning, nor change what is in the log.
        orders_wait = not state.is_open or (state.day, state.tick) <= self._replay_until
        if orders_wait and self.coordinator.has_more_to_play and not in_mid_feed:
            self._needs_checkpoint = not state.is_open  # A morning depends on the settings.
            return self.coordinator.play_tick()
        if not orders.letters:
            until_tick = self._tick_due - time.monotonic() if state.is_open else patience
            self.read([orders, self._answers], 4, min(patience, until_tick, street.patience()))
            self._sort_answers()
        if orders.letters:
            letter = orders.letters.pop(0)
            orders.finish(letter.id)
            if not state.is_open:
                self._tick_due = 0.0
            # A feed needs no checkpoint for each part: the first one holds the queued parts too.
            self._taken, self._needs_checkpoint = letter, not in_mid_feed
            return self.coordinator.take(letter.message)
        if orders.unsettled:  # An entry was unreadable, and a real order may follow it.
            return None
        street.take_next()
        if state.is_open and not street.unsettled and time.monotonic() >= self._tick_due:
            self._tick_due = time.monotonic() + self._tick_seconds
            return self.coordinator.play_tick()
        return None

    def _held_back(self, patience: float) -> bool:
        is_large = len(self.coordinator.state.tables) >= LARGE_DEN_TABLES
        most = MOST_UNLOGGED_IF_LARGE if is_large else MOST_UNLOGGED
        if not self.halted and self.bus.redis.xlen(self.keys.events) < most:
            self._held_since, self.heartbeat.waiting_for = None, ""
            return False
        self._held_since = self._held_since or time.monotonic()
        held = time.monotonic() - self._held_since
        if held > 1:
            self.heartbeat.waiting_for = (
                HALTED if self.halted else "waiting for the aggregator to catch up"
            )
        # Look often while it is only a little behind, and seldom when it has stopped.
        self.read([self._answers], 4, min(patience, 0.005 + held / 4))
        self._sort_answers()
        return True

    def _take_charge(self) -> None:
        """The den plays by the strategy files of its coordinator, and the workers must match."""
        in_charge, strategies = self.bus.redis.hmget(self.keys.den, "in_charge", "strategies")
        if in_charge == self.heartbeat.name.encode():
            return
        if in_charge:
            self._standby.check(in_charge.decode())
        commit = self.begin()
        commit.put(self.keys.den, {"in_charge": self.heartbeat.name, "strategies": loaded_digest()})
        commit.apply()
        if strategies not in (None, loaded_digest().encode()):
            logger.warning("the strategy files have changed, and the workers need the new ones")

    def _note_differences(self) -> None:
        notes = differences(self.coordinator.den, self._founded, self._wanted, self._seed_is_set)
        for note in notes:
            if note not in self.heartbeat.warnings:
                logger.warning("%s", note)
        self.heartbeat.warnings = notes

    def _announce(self) -> None:
        state = self.coordinator.state
        waiting = (self.den_id, state.day)
        if self.coordinator.has_more_to_play or state.awaited or self._announced == waiting:
            return
        self.check_fences(den := self.bus.redis.hgetall(self.keys.den))
        if b"checkpoint" not in den:
            return  # The aggregator may yet replace this den with one that Redis has lost.
        self._announced = waiting
        if state.days_in_a_row and state.outcome in _EARLY_ENDS:
            logger.warning("the den opens no more days by itself: %s", _EARLY_ENDS[state.outcome])
        hint = self._feed_hint
        logger.info(
            "the den is closed. To open day %d, run in another terminal: %s", state.day, hint
        )
