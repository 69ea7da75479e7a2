"""The one reader of Redis that all browsers share. With no browser, it reads nothing."""

import threading
import time
from collections import deque
from typing import NamedTuple

import msgspec
import redis

from barlang.web.views.health import health_view, trouble_view
from barlang.web.views.room import room_view
from barlang_shared.bus.connection import Bus
from barlang_shared.bus.heartbeat import BEAT_SECONDS
from barlang_shared.bus.lines import LINES_KEPT, LineReader
from barlang_shared.bus.watch import read_floor, read_health
from barlang_shared.errors import BarlangError
from barlang_shared.log.floor import Floor
from barlang_shared.logger import logger
from barlang_shared.wording.catalogue import Lang

LOOK_SECONDS = 0.25


class Snapshot(NamedTuple):
    """What was last seen. The views are encoded once, for every browser."""

    room: bytes
    """`null` until the den has been read."""
    health: bytes
    floor: Floor
    blocks: tuple[bytes, ...]
    """The latest lines, newest block first."""
    edition: int
    """Changes when the blocks do."""


class LiveFeed:
    def __init__(self, bus: Bus, lang: Lang, feed_command: str) -> None:
        self._bus, self._lang, self._feed_command = bus, lang, feed_command
        self._lock = threading.Lock()
        self._look_due = self._health_due = 0.0
        self._trouble = ""
        self._snapshot = Snapshot(b"null", b"{}", Floor(), (), 0)
        self._start_over(None)

    def look(self) -> Snapshot:
        with self._lock:
            if time.monotonic() >= self._look_due:
                self._read_or_explain()
                pause = BEAT_SECONDS if self._trouble else LOOK_SECONDS
                self._look_due = time.monotonic() + pause
            return self._snapshot

    def _read_or_explain(self) -> None:
        trouble = ""
        try:
            self._read()
        except redis.RedisError as error:
            trouble = self._bus.explain(error)
        except BarlangError as error:
            trouble = str(error)
        except msgspec.DecodeError:
            trouble = "the den's picture cannot be read: run the same release as the aggregator"
        if trouble:
            health = msgspec.json.encode(trouble_view(trouble, self._lang))
            self._snapshot = self._snapshot._replace(health=health)
            # The broker that comes back may hold anything.
            self._start_over(None)
        if trouble != self._trouble:
            logger.warning("%s", trouble or "at work")
        self._trouble = trouble

    def _start_over(self, den: str | None) -> None:
        self._den, self._reader, self._drawn = den, LineReader(self._bus), False
        self._blocks: deque[tuple[int, bytes]] = deque()
        self._next_seq = 1

    def _read(self) -> None:
        if time.monotonic() >= self._health_due:
            health = health_view(read_health(self._bus), self._lang)
            self._snapshot = self._snapshot._replace(health=msgspec.json.encode(health))
            # A reset shows in no line until the next den is founded.
            if (den := self._bus.den_id()) != self._den:
                self._start_over(den)
            self._health_due = time.monotonic() + BEAT_SECONDS
        if self._read_lines() or not self._drawn:
            floor, last = read_floor(self._bus) or Floor(), self._snapshot
            blocks = tuple(block for _, block in self._blocks)
            room = msgspec.json.encode(room_view(floor, self._lang, self._feed_command))
            self._snapshot = Snapshot(room, last.health, floor, blocks, last.edition + 1)
            self._drawn = True

    def _read_lines(self) -> bool:
        """True if there were new ones. It gives up on catching a den that plays flat out."""
        count = 0
        while count <= 2 * LINES_KEPT and (chunks := self._reader.follow(0)):
            for chunk in chunks:
                if (chunk.den, chunk.first_seq) != (self._den, self._next_seq):
                    self._blocks.clear()
                self._den, self._next_seq = chunk.den, chunk.first_seq + len(chunk.lines)
                self._blocks.appendleft((self._next_seq, b"\n".join(chunk.lines)))
                while self._blocks[-1][0] <= self._next_seq - LINES_KEPT:
                    self._blocks.pop()
                count += len(chunk.lines)
        return count > 0
