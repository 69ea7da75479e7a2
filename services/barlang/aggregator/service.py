"""The aggregator as a process on Redis: it writes and syncs the files, and only then commits."""

import os
import time
from collections.abc import Callable, Iterator
from itertools import islice

from msgspec import Raw

from barlang.aggregator.checkpoint import (
    LogPosition,
    parts_of,
    queued_orders,
    read_position,
    reconcile,
    write_checkpoint,
)
from barlang.aggregator.folder import LogFolder, as_text
from barlang_shared.bus.commit import Commit, Fenced, load_tracked
from barlang_shared.bus.connection import Bus
from barlang_shared.bus.inbox import Inbox, RawEntry
from barlang_shared.bus.lines import LINES_PER_CHUNK, publish
from barlang_shared.bus.orders import append_orders, publish_receipt
from barlang_shared.bus.service import HALTED, SingleService
from barlang_shared.bus.state import loss, read_snapshot
from barlang_shared.bus.watch import read_floor
from barlang_shared.errors import BarlangError
from barlang_shared.log.picture import Picture
from barlang_shared.log.reader import JSON_LOG, TEXT_LOG
from barlang_shared.logger import logger
from barlang_shared.messages.codec import encode
from barlang_shared.messages.events import Batch, DayClosed
from barlang_shared.messages.log import Entry, encode_lines, number
from barlang_shared.messages.orders import Receipt
from barlang_shared.wording import Lang
from barlang_shared.wording.sentences import text_lines

ENTRIES_A_STEP = 24

# Each write costs three syncs and a new picture, so events are gathered for this long.
GATHER_SECONDS = 0.12

# The interval of routine checkpoints. It grows if they would take more than this share of the time.
CHECKPOINT_SECONDS = 3.0
CHECKPOINT_SHARE = 0.04


class AggregatorService(SingleService):
    role = "aggregator"

    def __init__(
        self,
        bus: Bus,
        folder: LogFolder,
        lang: Lang,
        on_lines: Callable[[list[Entry], list[str]], None] | None = None,
        on_day_closed: Callable[[str, int], None] | None = None,
    ) -> None:
        """After a crash `on_lines` may miss lines, and `on_day_closed` may hear of a day again."""
        super().__init__(bus)
        self._folder, self._lang = folder, lang
        self._on_lines, self._on_day_closed = on_lines, on_day_closed
        self._gather_until = self._checkpoint_due = 0.0

    def load(self) -> None:
        self.bus.check_format()  # The folder is left alone until a usable Redis answers.
        self.check_server()
        self._folder.lock()
        try:
            reconcile(self.bus, self._folder)
            self._load()
        except Exception:
            self._folder.unlock()  # `barlang restore` may be the remedy, and needs the lock.
            raise

    def step(self, patience: float) -> bool:
        self._report_days()
        time.sleep(max(0.0, min(patience, self._gather_until - time.monotonic())))
        self._gather_until = time.monotonic() + GATHER_SECONDS
        # Reading `unsaved` too ends the wait as soon as a checkpoint is asked for.
        arrived, _ = self.fetch([self._inbox, self._unsaved_inbox()], ENTRIES_A_STEP, patience)
        lengths = zip(self._folder.lengths(), self._position.lengths, strict=True)
        if any(length < committed for length, committed in lengths):
            raise Fenced  # Somebody has cut the files. Loading mends them, or says why not.
        # Checked after the events were read, so that any order behind them is saved before them.
        is_asked_for = bool(self.pinned.redis.xlen(self.keys.unsaved))
        if is_asked_for or self._is_checkpoint_due():
            self._checkpoint()
        if is_asked_for or len(arrived) == ENTRIES_A_STEP:  # More is coming, or waits already.
            self._gather_until = 0.0
        if self._write(number(self._in_order(arrived), self._position.seq)):
            return True
        if not arrived and loss(self.bus):  # The others wait for this process to resume the den.
            raise Fenced
        if self.halted and not arrived:
            self._folder.unlock()
            raise BarlangError(HALTED)
        return is_asked_for or bool(arrived)

    def stop(self) -> None:
        self._checkpoint()

    def _load(self) -> None:
        bus, keys = self.bus, self.keys
        self._den = self.find_den()
        if position := read_position(bus):
            self._folder.check(position.marker, position.lengths)
        elif self._folder.owner():
            raise Fenced  # Redis has lost the den just now.
        else:
            position = LogPosition(self._folder.start(self._den))
            logger.info("a new den is founded, with its log in %s", self._folder.path)
        self._position = position
        self._position.rebuilding_text |= self._folder.lengths()[0] < self._position.lengths[0]
        # This commit raises the version, so a delayed commit of an earlier process will fail.
        commit = self.begin()
        commit.put(keys.picture, {"folder": os.fsencode(self._folder.path.resolve())})
        self._apply(commit)
        if self._position.rebuilding_text:
            self._rebuild_text()

        self._picture = Picture(
            read_floor(bus),
            load_tracked(bus, keys.seen_street, str),
            load_tracked(bus, keys.seen_bans, str),
        )
        self._inbox: Inbox[list[Batch]] = Inbox(keys, keys.events, list[Batch])
        self._early: dict[int, Batch] = {}
        self._last_slots: dict[bytes, int] = {}
        """Of the stream's entries that are read but not finished, by their ids."""
        self._checkpoint()

    def _is_checkpoint_due(self) -> bool:
        """An idle den needs none, unless orders have come that no coordinator takes."""
        if time.monotonic() < self._checkpoint_due:
            return False
        self._checkpoint_due = time.monotonic() + CHECKPOINT_SECONDS
        now = self._position.seq, self.bus.redis.xlen(self.keys.orders)
        return now != self._saved or bool(queued_orders(self._folder))

    def _checkpoint(self) -> None:
        """Save the den, and only then confirm its orders and show its seats."""
        bus, keys, began = self.bus, self.keys, time.monotonic()
        if queued := queued_orders(self._folder):
            append_orders(bus, parts_of(queued))
        snapshot = read_snapshot(bus)
        den = snapshot.hashes["den"]
        self.check_fences(den)
        if loss(self.pinned):  # Never replace a good checkpoint with one that lacks keys.
            raise Fenced
        den[b"checkpoint"] = b"%d" % (int(den.get(b"checkpoint", 0)) + 1)
        write_checkpoint(self._folder, bus, snapshot)
        for name in queued:
            (self._folder.path / name).unlink(missing_ok=True)

        commit, unsaved = self.begin(), self._unsaved_inbox()
        commit.put(keys.den, {"checkpoint": den[b"checkpoint"]})
        invitees = snapshot.hashes[keys.short(keys.invitees)].values()
        commit.send(keys.seats, list(map(Raw, invitees)), keep=1)
        unsaved.receive(snapshot.streams[keys.short(keys.unsaved)])
        for letter in unsaved.take_all():
            if letter.message:
                publish_receipt(commit, keys, letter.message)
            unsaved.finish(letter.id)
        unsaved.settle(commit)
        taken = snapshot.streams[keys.short(keys.taken_orders)]
        commit.finish(keys.taken_orders, [entry_id for entry_id, _ in taken])
        commit.apply()
        self._saved = self._position.seq, len(snapshot.streams[keys.short(keys.orders)])
        pause = max(CHECKPOINT_SECONDS, (time.monotonic() - began) / CHECKPOINT_SHARE)
        self._checkpoint_due = began + pause

    def _unsaved_inbox(self) -> Inbox[Receipt | None]:
        return Inbox(self.keys, self.keys.unsaved, Receipt | None)

    def _rebuild_text(self) -> None:
        logger.warning("%s is lost or short, so it is written anew from %s", TEXT_LOG, JSON_LOG)
        self._folder.rebuild_text(
            self._position.seq, lambda entries: as_text(text_lines(entries, self._lang))
        )
        # The language may have changed since, and with it the length.
        self._position.lengths = self._folder.lengths()[0], self._position.lengths[1]
        self._position.rebuilding_text = False
        self._apply(self.begin())

    def _apply(self, commit: Commit) -> None:
        commit.put(self.keys.aggregator, {"position": encode(self._position)})
        commit.apply()

    def _in_order(self, arrived: list[RawEntry]) -> Iterator[Batch]:
        """The batches whose turn has come. An entry is finished when all of its batches have."""
        position, early, last_slots = self._position, self._early, self._last_slots
        for entry in arrived:
            self._inbox.receive([entry])
            for letter in self._inbox.take_all():
                for batch in letter.message:
                    if batch.slot >= position.next_slot:
                        early.setdefault(batch.slot, batch)
                last_slots[letter.id] = max((batch.slot for batch in letter.message), default=0)
            while due := early.pop(position.next_slot, None):
                position.next_slot += 1
                # The coordinator ends a batch with the closing.
                if due.events and type(due.events[-1]) is DayClosed:
                    position.unreported_days.append(due.day)
                yield due
        for entry_id in [each for each, last in last_slots.items() if last < position.next_slot]:
            self._inbox.finish(entry_id)
            del last_slots[entry_id]

    def _write(self, entries: Iterator[Entry]) -> bool:
        """False if there was nothing to commit."""
        keys, position, picture = self.keys, self._position, self._picture
        first_seq, text, json = position.seq + 1, [], []
        shown: tuple[list[Entry], list[str]] = [], []
        # A chunk at a time, so that few events are in memory at once.
        while chunk := list(islice(entries, LINES_PER_CHUNK)):
            picture.follow(chunk)
            sentences = text_lines(chunk, self._lang)
            text.append(as_text(sentences))
            json.append(encode_lines(chunk))
            position.seq = chunk[-1].seq
            if self._on_lines:
                shown[0].extend(chunk)
                shown[1].extend(sentences)
        if not (json or self._inbox.unsettled):
            return False
        commit = self.begin()
        if json:
            position.lengths = self._folder.append(position.lengths, b"".join(text), b"".join(json))
            publish(commit, keys.lines, self._den, first_seq, json, position.chunk_sizes)
            commit.put(keys.picture, {"floor": encode(picture.floor())})
            commit.save(keys.seen_street, picture.street)
            commit.save(keys.seen_bans, picture.bans)
        self._inbox.settle(commit)
        self._apply(commit)
        if json and self._on_lines:
            self._on_lines(*shown)
        return True

    def _report_days(self) -> None:
        days = self._position.unreported_days
        while days:
            if self._on_day_closed:
                self._on_day_closed(self._den, days[0])
            del days[0]
