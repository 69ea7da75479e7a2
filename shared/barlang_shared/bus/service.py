"""What every service has: state loaded from Redis, a step, a fenced commit, and one loop."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from typing import Any, ClassVar

import redis
from msgspec.structs import replace

from barlang_shared.bus.commit import Commit, Fenced
from barlang_shared.bus.connection import Bus, UnknownFormat, check_version, eviction_risk
from barlang_shared.bus.heartbeat import BEAT_SECONDS, AnyRole, Heartbeat, beat, stop_beating
from barlang_shared.bus.inbox import Inbox, RawEntry
from barlang_shared.bus.keys import STATE_FORMAT
from barlang_shared.bus.state import loss, migrate_den
from barlang_shared.console import printable
from barlang_shared.errors import BarlangError
from barlang_shared.logger import logger

# An idle Redis checks the time-outs of blocked reads only this often, so they end this much late.
_REDIS_CLOCK_SECONDS = 0.1

HALTED = "`barlang reset` or `restore` is ending this den. If it was cut short, give it again"

# Well under the socket's time-out, and short enough to answer a signal in good time.
PATIENCE_SECONDS = 0.5
FIRST_PAUSE_SECONDS = 0.05
LONGEST_PAUSE_SECONDS = 1.0


class NoDen(BarlangError):
    def __init__(self) -> None:
        super().__init__("waiting for a coordinator to found the den")


class Service(ABC):
    role: ClassVar[AnyRole]

    def __init__(self, bus: Bus) -> None:
        self.bus, self.keys = bus, bus.keys
        self.heartbeat = Heartbeat.of_this_process(self.role)
        self.peers: list[Heartbeat] = []
        """The living processes, as of the last heartbeat."""
        self.den_id: str | None = None
        self.busy_since = time.monotonic()
        self._risk = ""
        self._fences: dict[str, bytes] = {}
        """Fields of `keys.den` as this process knows them. If one differs, its memory is stale."""

    @abstractmethod
    def load(self) -> None:
        """Forget what is in memory, and start from what is committed."""

    @abstractmethod
    def step(self, patience: float) -> bool:
        """Do what is due, waiting up to `patience` seconds for it. True if there was anything."""

    def give_way(self) -> None:  # noqa: B027
        """Called when a commit was fenced off."""

    def keep_work(self) -> None:  # noqa: B027
        """Called at each heartbeat, from its thread, so that nobody takes over the work in hand."""

    def stop(self) -> None:  # noqa: B027
        """Called when the process is told to stop, if its last step went well."""

    def check_server(self) -> None:
        check_version(self.bus)
        if self._risk != (risk := eviction_risk(self.bus)) and risk:
            logger.warning("%s", risk)
        self._risk = risk

    def find_den(self) -> str:
        """Call this before reading the state: a change in between then fails the next commit."""
        # A Redis that restarts may have forgotten what this process has read. Commits go over a
        # connection that is older than those reads, so they fail with the restart.
        self.pinned = self.bus.pinned()
        self.bus.check_format()
        self.check_server()
        migrate_den(self.bus)
        if lost := loss(self.bus):
            raise BarlangError(lost)
        den = self.bus.redis.hgetall(self.keys.den)
        if b"id" not in den:
            raise NoDen
        if b"migrating" in den or den[b"format"] != STATE_FORMAT.encode():
            raise Fenced
        self._fences = {field: den.get(field.encode(), b"") for field in self._fenced_fields()}
        self.den_id = den_id = str(den[b"id"].decode())
        return den_id

    def check_fences(self, den: dict[bytes, bytes]) -> None:
        """Raises Fenced if what is in memory is stale. `den` is the hash at `keys.den`."""
        if any(den.get(field.encode(), b"") != known for field, known in self._fences.items()):
            raise Fenced

    def begin(self) -> Commit:
        commit = Commit(self.pinned, watch_keys=True)
        for field, known in self._fences.items():
            commit.fence(self.keys.den, field, known)
        return commit

    def _fenced_fields(self) -> tuple[str, ...]:
        return "id", "format", "epoch"


class SingleService(Service):
    """A service of which one process is meant to run. A second is fenced off by the version."""

    halted = False
    """As of the last `read`: a command is ending this den, and waits for it to come to rest."""
    _told_of_twin = False

    def give_way(self) -> None:
        twins = [p for p in self.peers if p.role == self.role and p.name != self.heartbeat.name]
        if twins and not self._told_of_twin:
            self._told_of_twin = True
            logger.warning("another %s runs too (%s): one is enough", self.role, twins[0].name)

    def begin(self) -> Commit:
        commit = super().begin()
        self._fences[self.role] = version = b"%d" % (int(self._fences[self.role] or 0) + 1)
        commit.put(self.keys.den, {self.role: version})
        return commit

    def read(self, inboxes: list[Inbox[Any]], count: int, patience: float) -> None:
        for inbox, entries in zip(inboxes, self.fetch(inboxes, count, patience), strict=True):
            inbox.receive(entries)

    def fetch(self, inboxes: list[Inbox[Any]], count: int, patience: float) -> list[list[RawEntry]]:
        """What has come for each inbox. Raises Fenced, so that nothing is done with stale state."""
        block_ms = None
        if patience > 2 * _REDIS_CLOCK_SECONDS:
            block_ms = int(1000 * (patience - _REDIS_CLOCK_SECONDS))
        elif patience > 0:
            time.sleep(patience)
        pipeline = self.bus.redis.pipeline(transaction=False)
        pipeline.xread({inbox.stream: inbox.position for inbox in inboxes}, count, block_ms)
        pipeline.hgetall(self.keys.den)
        streams, den = pipeline.execute()
        self.check_fences(den)
        self.halted = b"halted" in den
        entries = {stream.decode(): found for stream, found in streams or ()}
        return [entries.get(inbox.stream, []) for inbox in inboxes]

    def _fenced_fields(self) -> tuple[str, ...]:
        return *super()._fenced_fields(), self.role


def back_off(pause: float) -> float:
    """The pause after one more failure."""
    return min(max(2 * pause, FIRST_PAUSE_SECONDS), LONGEST_PAUSE_SECONDS)


class Runner:
    """Keeps a service going, since honcho would stop them all if one exited.

    Heartbeats come from a thread, so a busy process sends them and a frozen one does not.
    """

    def __init__(self, service: Service) -> None:
        self.service = service
        self.trouble = ""
        """Why the last turn failed. A cause is said once, and shown by `status` while it lasts."""
        self._loaded, self._starting, self._stopped = False, True, False
        self._beat_now = threading.Event()
        self._wait_for_stop: Callable[[float], bool] = lambda seconds: False

    def run(self, wait_for_stop: Callable[[float], bool]) -> None:
        self._wait_for_stop = wait_for_stop
        heart = threading.Thread(target=self._keep_beating, daemon=True)
        heart.start()
        pause, told = 0.0, None
        while not wait_for_stop(pause):
            began = time.monotonic()
            # The first turn does not wait for work, so that `status` soon sees it start.
            self.turn(PATIENCE_SECONDS if self._loaded else 0)
            # After a long turn, or a freeze, the latest heartbeat may still say that it is stuck.
            self.service.busy_since = ended = time.monotonic()
            if told != (told := self._waiting_for()) or ended - began > BEAT_SECONDS:
                self._beat_now.set()
            pause = 0.0 if self._loaded else back_off(pause)
        if self._loaded:
            # honcho may have stopped the broker already. Nothing is lost by that.
            with suppress(redis.RedisError, Fenced, BarlangError):
                self.service.stop()
        self._stopped = True
        self._beat_now.set()
        heart.join()

    def turn(self, patience: float) -> bool:
        """Take one step. Whatever goes wrong, the next turn starts from what is committed."""
        self.service.busy_since = time.monotonic()
        try:
            if not self._loaded:
                self.service.load()
            self._starting = False
            worked = self.service.step(patience)
        except UnknownFormat:
            raise
        except Exception as error:
            self._loaded = False
            self._report(error)
            return False
        if self.trouble:
            logger.info("at work")
        self._loaded, self.trouble = True, ""
        return worked

    def beat(self) -> None:
        service = self.service
        busy_seconds = round(time.monotonic() - service.busy_since, 1)
        heartbeat = replace(
            service.heartbeat, waiting_for=self._waiting_for(), busy_seconds=busy_seconds
        )
        # The next turn meets the same failure, and reports it.
        with suppress(redis.RedisError):
            service.peers = beat(service.bus, heartbeat)
            service.keep_work()

    def _keep_beating(self) -> None:
        while True:
            self._beat_now.wait(BEAT_SECONDS)
            self._beat_now.clear()
            if self._stopped:
                break
            try:
                self.beat()
            except Exception:  # Without this thread, a working process would pass for dead.
                logger.exception("a heartbeat failed")
        with suppress(redis.RedisError):
            stop_beating(self.service.bus, self.service.heartbeat.name)

    def _waiting_for(self) -> str:
        if self._starting:
            return self.trouble or "loading its state"
        return self.trouble or self.service.heartbeat.waiting_for

    def _report(self, error: Exception) -> None:
        if isinstance(error, Fenced):
            self.service.give_way()
            return
        expected = True
        if isinstance(error, redis.RedisError):
            if self._wait_for_stop(0):  # honcho stops the broker at the same moment.
                return
            trouble = self.service.bus.explain(error)
        elif isinstance(error, BarlangError):
            trouble = str(error)
        else:
            expected = False
            trouble = printable(f"a fault in the program: {type(error).__name__}: {error}")
        if trouble != self.trouble:
            logger.warning("%s", trouble, exc_info=None if expected else error)
        self.trouble = trouble
