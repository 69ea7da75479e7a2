"""What every service has: state loaded from Redis, a step, and a fenced commit."""

import os
import secrets
import socket
import time
from abc import ABC, abstractmethod
from typing import Any, ClassVar

from barlang_shared.bus.commit import Commit, Fenced
from barlang_shared.bus.connection import Bus
from barlang_shared.bus.heartbeat import AnyRole, Heartbeat
from barlang_shared.bus.inbox import Inbox
from barlang_shared.bus.keys import EARLIER_FORMATS, STATE_FORMAT
from barlang_shared.bus.losses import loss
from barlang_shared.bus.server import check_version, eviction_risk
from barlang_shared.errors import BarlangError
from barlang_shared.logger import logger

# An idle Redis looks at the time-outs of blocked reads only this often.
_REDIS_CLOCK_SECONDS = 0.1


class NoDen(BarlangError):
    def __init__(self) -> None:
        super().__init__("waiting for a coordinator to found the den")


class Service(ABC):
    role: ClassVar[AnyRole]

    def __init__(self, bus: Bus) -> None:
        self.bus, self.keys = bus, bus.keys
        self.heartbeat = Heartbeat(
            self.role, f"{socket.gethostname()}-{os.getpid()}-{secrets.token_hex(2)}"
        )
        self.peers: list[Heartbeat] = []
        """The living processes, as of the last heartbeat."""
        self.den_id: str | None = None
        self.busy_since = time.monotonic()
        self._risk = ""

    @abstractmethod
    def load(self) -> None:
        """Forget what is in memory, and start from what is committed."""

    @abstractmethod
    def step(self, patience: float) -> bool:
        """Do what is due, waiting up to `patience` seconds for it. True if there was anything."""

    def give_way(self) -> None:  # noqa: B027
        """Called when another process has got there first."""

    def keep_work(self) -> None:  # noqa: B027
        """Called at each heartbeat, from its thread, so that nobody takes over the work in hand."""

    def check_server(self) -> None:
        check_version(self.bus)
        if self._risk != (risk := eviction_risk(self.bus)) and risk:
            logger.warning("%s", risk)
        self._risk = risk

    def find_den(self) -> str:
        den_id = self.bus.den_id()
        self.check_server()
        if lost := loss(self.bus):
            raise BarlangError(lost)
        if self.den_id not in (None, den_id):
            logger.warning(
                "the den is gone from Redis, which was reset or emptied: "
                "a new den takes its place, and the old log is kept"
            )
        self.den_id = den_id
        if den_id is None:
            raise NoDen
        stored = self.bus.redis.hget(self.keys.den, "format")
        if stored in map(str.encode, EARLIER_FORMATS):  # This stops an earlier release's processes.
            commit = Commit(self.bus)
            commit.fence(self.keys.den, "format", stored)
            commit.put(self.keys.den, {"format": STATE_FORMAT})
            commit.apply()
        return den_id

    def begin(self) -> Commit:
        commit = Commit(self.bus, watch_keys=True)
        commit.fence(self.keys.den, "id", self.den_id or "")
        commit.fence(self.keys.den, "format", STATE_FORMAT)
        return commit


class SingleService(Service):
    """A service of which one process is meant to run. A second is fenced off by the version."""

    _version = 0
    _told_of_twin = False

    def give_way(self) -> None:
        twins = [p for p in self.peers if p.role == self.role and p.name != self.heartbeat.name]
        if twins and not self._told_of_twin:
            self._told_of_twin = True
            logger.warning("another %s runs too (%s): one is enough", self.role, twins[0].name)

    def find_den(self) -> str:
        """Due before the state is read: a change in between then fails the next read or commit."""
        den_id = super().find_den()
        self._version = int(self.bus.redis.hget(self.keys.den, self.role) or 0)
        return den_id

    def begin(self) -> Commit:
        commit = super().begin()
        commit.fence(self.keys.den, self.role, self._version or "")
        self._version += 1
        commit.put(self.keys.den, {self.role: self._version})
        return commit

    def read(self, inboxes: list[Inbox[Any]], count: int, patience: float) -> None:
        """Fill the inboxes. Raises Fenced, so that nothing is done with stale state."""
        block_ms = None
        if patience > 2 * _REDIS_CLOCK_SECONDS:
            block_ms = int(1000 * (patience - _REDIS_CLOCK_SECONDS))
        elif patience > 0:
            time.sleep(patience)
        pipeline = self.bus.redis.pipeline(transaction=False)
        pipeline.xread({inbox.stream: inbox.position for inbox in inboxes}, count, block_ms)
        pipeline.hmget(self.keys.den, "id", self.role)
        streams, (den_id, version) = pipeline.execute()
        if (den_id or b"").decode() != self.den_id or int(version or 0) != self._version:
            raise Fenced
        entries = {stream.decode(): found for stream, found in streams or ()}
        for inbox in inboxes:
            inbox.receive(entries.get(inbox.stream, ()))
