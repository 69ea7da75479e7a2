"""The lobby as a process on Redis: it follows the published seats, and passes choices on."""

import time
from collections import defaultdict
from collections.abc import Callable

from barlang_shared.bus.commit import Commit
from barlang_shared.bus.connection import Bus
from barlang_shared.bus.heartbeat import redis_time
from barlang_shared.bus.inbox import readable
from barlang_shared.bus.orders import submit
from barlang_shared.bus.service import Service
from barlang_shared.messages.commands import Choice
from barlang_shared.messages.orders import Leave
from barlang_shared.messages.seats import Invitee


class LobbyService(Service):
    """It steps in one thread, and the requests come from others."""

    role = "lobby"

    def __init__(self, bus: Bus, start_serving: Callable[[], str]) -> None:
        """`start_serving` returns the address. It is tried again for as long as it raises."""
        super().__init__(bus)
        self._start_serving = start_serving
        self._seats: dict[str, Invitee] | None = None
        self._position, self._clock_offset, self._is_connected = b"0", 0.0, False
        self.listeners: defaultdict[str, set[Callable[[], object]]] = defaultdict(set)
        """By a token's hash: called when that seat may have changed."""

    @property
    def seats(self) -> dict[str, Invitee] | None:
        """By a token's hash. None while the den cannot be reached."""
        return self._seats if self._is_connected else None

    @property
    def now(self) -> float:
        """By Redis's clock, as the deadlines are."""
        return time.monotonic() + self._clock_offset

    def load(self) -> None:
        self._is_connected = False
        self._wake()
        self.heartbeat.address = self.heartbeat.address or self._start_serving()
        self.bus.check_format()

    def step(self, patience: float) -> bool:
        """Entry ids grow with time, so a Redis that comes back older cannot show an old seat."""
        self._clock_offset = redis_time(self.bus) - time.monotonic()
        block_ms = int(1000 * patience) or None
        streams = self.bus.redis.xread({self.keys.seats: self._position}, block=block_ms)
        for _, entries in streams or ():
            self._position = entries[-1][0]
            for invitees in readable(entries[-1:], list[tuple[int, Invitee]]):
                self._seats = {invitee.token_hash: invitee for _, invitee in invitees}
        # After a reset, or a loss of Redis's memory, the seats that were last heard are not true.
        self._is_connected = bool(streams or self.bus.redis.exists(self.keys.seats))
        if streams:
            self._wake()
        return bool(streams)

    def send_choice(self, choice: Choice) -> None:
        commit = Commit(self.bus)
        commit.send(self.keys.answers, choice)
        commit.apply()

    def send_home(self, token_hash: str) -> None:
        submit(self.bus, [Leave(token_hash)])

    def _wake(self) -> None:
        for listeners in list(self.listeners.values()):
            for wake in list(listeners):
                wake()
