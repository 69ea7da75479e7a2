"""`barlang serve web`: the den as it plays, in server-sent events."""

import asyncio
import threading
import time
from collections import deque
from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec
import redis
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Route

from barlang.serving import keep_trying, listen_nearby
from barlang.web.health import health_view, monitoring_routes, trouble_view
from barlang.web.log_view import Excerpt, earlier_lines_route, filter_in, log_view, search
from barlang.web.room_view import room_view
from barlang.web.server import serve_page
from barlang_shared.bus.connection import Bus
from barlang_shared.bus.heartbeat import BEAT_SECONDS
from barlang_shared.bus.lines import LINES_KEPT, Chunk, LineReader, ServedLog
from barlang_shared.bus.watch import read_floor, read_health, read_log_folder
from barlang_shared.errors import BarlangError
from barlang_shared.log.floor import Floor
from barlang_shared.log.reader import Filter
from barlang_shared.logger import logger
from barlang_shared.messages.log import Entry
from barlang_shared.settings import Settings
from barlang_shared.signals import StopSignal
from barlang_shared.wording import Lang

POLL_SECONDS = 0.25

# With no news, an empty message goes out this often. It shows each side that the other is there.
QUIET_SECONDS = 2


def serve_live(bus: Bus, settings: Settings, feed_command: str, stop: StopSignal) -> None:
    feed = LiveFeed(bus, settings.served_log_dir, settings.lang, feed_command)

    async def events(request: Request) -> Response:
        viewer = Viewer(feed, filter_in(request.query_params), settings.lang)
        headers = {"X-Accel-Buffering": "no"}  # nginx would hold the events back.
        return StreamingResponse(viewer.stream(), headers=headers, media_type="text/event-stream")

    earlier = earlier_lines_route(lambda *wanted: feed.snapshot().backwards(*wanted), settings.lang)
    routes = [Route("/events", events), earlier, *monitoring_routes(bus)]
    port = settings.page_port
    if listener := keep_trying(lambda: listen_nearby(settings.host, port), stop):
        serve_page("live", routes, listener, settings, stop)


class LastRead(NamedTuple):
    """What was last read from Redis. The room and the health are encoded once, for all browsers."""

    log: ServedLog
    floor: Floor
    chunks: tuple[Chunk, ...] = ()
    """The latest lines, newest chunk first."""
    room: bytes = b"null"
    health: bytes = b"{}"

    @property
    def next_seq(self) -> int:
        return self.chunks[0].next_seq if self.chunks else self.floor.seq + 1

    def backwards(self, seqs: range, only: Filter) -> Iterator[Entry]:
        return self.log.backwards(self.chunks, seqs, only)


class LiveFeed:
    """The one reader of Redis, which all browsers share. With no browser, it reads nothing."""

    def __init__(self, bus: Bus, folder: Path, lang: Lang, feed_command: str) -> None:
        self._bus, self._folder, self._lang, self._feed_command = bus, folder, lang, feed_command
        self._lock = threading.Lock()
        self._read_due = self._health_due = 0.0
        self._trouble = ""
        self._snapshot = LastRead(ServedLog(None, []), Floor())
        self._start_over(None)

    def snapshot(self) -> LastRead:
        with self._lock:
            if time.monotonic() >= self._read_due:
                self._read_or_explain()
                pause = BEAT_SECONDS if self._trouble else POLL_SECONDS
                self._read_due = time.monotonic() + pause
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
            # Redis may come back empty, or with another den.
            self._start_over(None)
        if trouble != self._trouble:
            logger.warning("%s", trouble or "at work")
        self._trouble = trouble

    def _start_over(self, den: str | None) -> None:
        self._den, self._reader, self._is_stale = den, LineReader(self._bus), True
        self._chunks: deque[Chunk] = deque()

    def _read(self) -> None:
        if time.monotonic() >= self._health_due:
            health = health_view(read_health(self._bus), self._lang)
            self._snapshot = self._snapshot._replace(health=msgspec.json.encode(health))
            # A reset publishes no line, so only the id shows it.
            if (den := self._bus.den_id()) != self._den:
                self._start_over(den)
            self._health_due = time.monotonic() + BEAT_SECONDS
        if self._read_lines() or self._is_stale:
            floor = read_floor(self._bus) or Floor()
            log = ServedLog(self._den, [self._folder, read_log_folder(self._bus)])
            room = msgspec.json.encode(room_view(floor, self._lang, self._feed_command))
            self._snapshot = LastRead(log, floor, tuple(self._chunks), room, self._snapshot.health)
            self._is_stale = False

    def _read_lines(self) -> bool:
        """True if there were new ones. It stops at a limit, or a fast den would keep it reading."""
        count, kept = 0, self._chunks
        while count <= 2 * LINES_KEPT and (chunks := self._reader.follow(0)):
            for chunk in chunks:
                if kept and (chunk.den, chunk.first_seq) != (kept[0].den, kept[0].next_seq):
                    kept.clear()
                self._den = chunk.den
                kept.appendleft(chunk)
                while kept[-1].next_seq <= chunk.next_seq - LINES_KEPT:
                    kept.pop()
                count += len(chunk.lines)
        return count > 0


class Viewer:
    """One browser. Nothing is queued for it: when it can take more, it gets the latest."""

    def __init__(self, feed: LiveFeed, only: Filter, lang: Lang) -> None:
        self._feed, self._only, self._lang = feed, only, lang
        self._sent: dict[str, int] = {}
        self._floor: Floor | None = None
        self._den: str | None = None
        self._excerpt, self._next_seq = Excerpt([]), 1

    async def stream(self) -> AsyncIterator[bytes]:
        quiet_until = 0.0
        while True:
            news = await run_in_threadpool(self.news)
            if news or time.monotonic() >= quiet_until:
                yield b"data: %b\n\n" % msgspec.json.encode(news)
                quiet_until = time.monotonic() + QUIET_SECONDS
            await asyncio.sleep(POLL_SECONDS)

    def news(self) -> dict[str, msgspec.Raw]:
        """The parts of the page that have changed, each of them whole."""
        snapshot = self._feed.snapshot()
        parts = {"room": snapshot.room, "health": snapshot.health}
        if snapshot.floor is not self._floor:
            self._floor = snapshot.floor
            log = log_view(lambda: self._latest(snapshot), self._only, self._floor, self._lang)
            parts["log"] = msgspec.json.encode(log)
        news = {name: part for name, part in parts.items() if hash(part) != self._sent.get(name)}
        self._sent |= {name: hash(part) for name, part in news.items()}
        return {name: msgspec.Raw(part) for name, part in news.items()}

    def _latest(self, snapshot: LastRead) -> Excerpt:
        """Only the lines that have come since the last call are searched."""
        if snapshot.log.den != self._den or snapshot.next_seq < self._next_seq:
            self._den, self._excerpt, self._next_seq = snapshot.log.den, Excerpt([]), 1
        seqs = range(self._next_seq, snapshot.next_seq)
        later = search(snapshot.backwards, seqs, self._only)
        self._excerpt, self._next_seq = self._excerpt.extended(later, seqs.start), seqs.stop
        return self._excerpt
