"""The aggregator as a process on Redis: it writes and syncs the files, and only then commits."""

import os
import time
from collections.abc import Callable
from itertools import chain

import msgspec

from barlang.aggregator.folder import JSON_LOG, TEXT_LOG, Lengths, LogFolder
from barlang_shared.bus.commit import Commit, Fenced, load_tracked
from barlang_shared.bus.connection import Bus
from barlang_shared.bus.inbox import Inbox, Letter, readable
from barlang_shared.bus.lines import LINES_PER_CHUNK, publish
from barlang_shared.bus.service import SingleService
from barlang_shared.bus.watch import read_floor
from barlang_shared.log.picture import Picture
from barlang_shared.logger import logger
from barlang_shared.messages.codec import encode
from barlang_shared.messages.events import Batch, DayClosed
from barlang_shared.messages.log import Entry, encode_lines, number
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.sentences import text_lines

ENTRIES_A_STEP = 24

# A commit costs three syncs and a picture, so in a busy den more is left to gather between two.
GATHER_SECONDS = 0.12


class LogPosition(msgspec.Struct):
    """How far the log has come."""

    marker: str
    next_slot: int = 1
    seq: int = 0
    lengths: Lengths = (0, 0)
    chunk_sizes: list[int] = []
    unreported_days: list[int] = []
    rebuilding_text: bool = False
    """While this is set, the text log is not to be trusted, whatever its length."""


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
        """`on_lines` is called at most once for a line, and `on_day_closed` at least once."""
        super().__init__(bus)
        self._folder, self._lang = folder, lang
        self._on_lines, self._on_day_closed = on_lines, on_day_closed
        self._gather_until = 0.0

    def load(self) -> None:
        bus, keys = self.bus, self.keys
        self._den = self.find_den()
        self._folder.lock()
        if stored := bus.redis.hget(keys.aggregator, "ledger"):
            self._position = msgspec.json.decode(stored, type=LogPosition)
            self._folder.check(self._position.marker, self._position.lengths)
        else:
            self._position = LogPosition(self._folder.start(self._den))
        self._position.rebuilding_text |= self._folder.lengths()[0] < self._position.lengths[0]
        # This fences off an earlier commit that is still on its way, before its lines are cut.
        commit = self.begin()
        commit.put(keys.picture, {"folder": os.fsencode(self._folder.path.resolve())})
        self._apply(commit)
        self._cut_uncommitted()
        if self._position.rebuilding_text:
            self._rebuild_text()

        self._picture = Picture(
            read_floor(bus),
            load_tracked(bus, keys.seen_street, str),
            load_tracked(bus, keys.seen_bans, str),
        )
        self._inbox: Inbox[list[Batch]] = Inbox(keys, keys.events, list[Batch])
        self._early: dict[int, Batch] = {}
        self._open_letters: list[Letter[list[Batch]]] = []

    def step(self, patience: float) -> bool:
        self._report_days()
        time.sleep(max(0.0, min(patience, self._gather_until - time.monotonic())))
        self._gather_until = time.monotonic() + GATHER_SECONDS
        self.read([self._inbox], ENTRIES_A_STEP, patience)
        if self._folder.lengths() != self._position.lengths:
            raise Fenced  # Somebody has changed the files. Loading mends them, or says why not.
        letters = self._inbox.take_all()
        if len(letters) == ENTRIES_A_STEP:  # More are waiting already.
            self._gather_until = 0.0
        batches = self._in_order(letters)
        # The coordinator ends a batch with the closing.
        self._position.unreported_days += [
            batch.day for batch in batches if batch.events and type(batch.events[-1]) is DayClosed
        ]
        entries = list(number(batches, self._position.seq))
        if entries or self._inbox.unsettled:
            self._write(entries)
            return True
        return bool(letters)

    def _cut_uncommitted(self) -> None:
        """After a crash, such lines are still in the stream. If not, Redis has lost commits."""
        position = self._position
        if beyond := self._folder.lines_beyond(position.lengths):
            waiting = chain(*readable(self.bus.redis.xrange(self.keys.events), list[Batch]))
            if beyond > sum(len(b.events) for b in waiting if b.slot >= position.next_slot):
                logger.warning(
                    "Redis has gone back to line %d, so the log does too; the longer one is kept "
                    "in %s. With `appendfsync always`, Redis loses nothing",
                    position.seq,
                    self._folder.copy_aside(),
                )
        self._folder.cut(position.lengths)

    def _rebuild_text(self) -> None:
        logger.warning("%s is lost or short, so it is written anew from %s", TEXT_LOG, JSON_LOG)
        self._folder.rebuild_text(lambda entries: _text(text_lines(entries, self._lang)))
        # The language may have changed since, and with it the length.
        self._position.lengths = self._folder.lengths()[0], self._position.lengths[1]
        self._position.rebuilding_text = False
        self._apply(self.begin())

    def _apply(self, commit: Commit) -> None:
        commit.put(self.keys.aggregator, {"ledger": encode(self._position)})
        commit.apply()

    def _in_order(self, letters: list[Letter[list[Batch]]]) -> list[Batch]:
        """The batches whose turn has come. An entry is finished when all of its batches have."""
        position, early = self._position, self._early
        for letter in letters:
            for batch in letter.message:
                if batch.slot >= position.next_slot:
                    early.setdefault(batch.slot, batch)
        due = []
        while position.next_slot in early:
            due.append(early.pop(position.next_slot))
            position.next_slot += 1
        letters, self._open_letters = self._open_letters + letters, []
        for letter in letters:
            if any(batch.slot >= position.next_slot for batch in letter.message):
                self._open_letters.append(letter)
            else:
                self._inbox.finish(letter)
        return due

    def _write(self, entries: list[Entry]) -> None:
        keys, position, picture = self.keys, self._position, self._picture
        commit = self.begin()
        sentences, text, json = [], [], []
        # A chunk at a time, so that its events stay in the processor's cache for all three uses.
        for start in range(0, len(entries), LINES_PER_CHUNK):
            chunk = entries[start : start + LINES_PER_CHUNK]
            picture.follow(chunk)
            sentences += text_lines(chunk, self._lang)
            text.append(_text(sentences[start:]))
            json.append(encode_lines(chunk))
        if entries:
            position.lengths = self._folder.append(position.lengths, b"".join(text), b"".join(json))
            publish(commit, keys.lines, self._den, position.seq + 1, json, position.chunk_sizes)
            position.seq = entries[-1].seq
            commit.put(keys.picture, {"floor": encode(picture.floor())})
            commit.save(keys.seen_street, picture.street)
            commit.save(keys.seen_bans, picture.bans)
        self._inbox.settle(commit)
        self._apply(commit)
        if entries and self._on_lines:
            self._on_lines(entries, sentences)

    def _report_days(self) -> None:
        days = self._position.unreported_days
        while days:
            if self._on_day_closed:
                self._on_day_closed(self._den, days[0])
            del days[0]


def _text(sentences: list[str]) -> bytes:
    return "\n".join([*sentences, ""]).encode()
