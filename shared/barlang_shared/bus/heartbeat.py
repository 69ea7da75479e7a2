"""Heartbeats: which processes are alive, and what each is waiting for."""

import os
import secrets
import socket
from contextlib import suppress
from importlib.metadata import version
from typing import Any, Literal, Self

import msgspec

from barlang_shared.bus.connection import Bus
from barlang_shared.bus.inbox import UNREADABLE
from barlang_shared.game.guard import strategy_faults
from barlang_shared.messages.codec import encode

BEAT_SECONDS = 1.0
ALIVE_SECONDS = 4.0

Role = Literal["coordinator", "security", "dealer", "aggregator"]
"""The den plays only while a process of each of these runs."""
AnyRole = Literal[Role, "jobs", "lobby"]

# Redis's clock is used, since the machines' clocks may differ. A full Redis runs a script whose
# first write is a delete, so heartbeats go on when it is out of memory.
_BEAT = """
local now = redis.call('TIME')
redis.call('HDEL', KEYS[1], ARGV[1])
redis.call('HSET', KEYS[1], ARGV[1], '[' .. now[1] .. ',' .. now[2] .. ',' .. ARGV[2] .. ']')
return {now, redis.call('HGETALL', KEYS[1])}
"""


class Heartbeat(msgspec.Struct):
    role: AnyRole
    name: str
    release: str = ""
    """The version of barlang, or empty if the process reports none."""
    waiting_for: str = ""
    """Why the process does no work."""
    faults: list[str] = []
    """A sentence for each strategy that the process has found broken. `beat` fills it in."""
    warnings: list[str] = []
    rounds: int = 0
    table: str = ""
    busy_seconds: float = 0
    """How long it has been on its current step, or table."""
    strategies: dict[str, str] = {}
    """A jobs worker's. A study uses only the workers whose strategies match its own."""
    asking: list[str] = []
    """A coordinator's: the invitees for whose choices the tick waits."""
    address: str = ""
    """A lobby's, once it listens."""

    @classmethod
    def of_this_process(cls, role: AnyRole) -> Self:
        name = f"{socket.gethostname()}-{os.getpid()}-{secrets.token_hex(2)}"
        return cls(role, name, version("kartyabarlang"))


_decode = msgspec.json.Decoder(tuple[int, int, Heartbeat]).decode


def beat(bus: Bus, heartbeat: Heartbeat) -> list[Heartbeat]:
    """Store this process's heartbeat, delete the expired ones, and return the rest."""
    encoded = encode(msgspec.structs.replace(heartbeat, faults=strategy_faults()))
    now, flat = bus.run_script(_BEAT, [bus.keys.heartbeats], [heartbeat.name, encoded])
    stored = dict(zip(flat[::2], flat[1::2], strict=True))
    alive = _living(stored, now)
    if dead := stored.keys() - {other.name.encode() for other in alive}:
        bus.redis.hdel(bus.keys.heartbeats, *dead)
    return alive


def stop_beating(bus: Bus, name: str) -> None:
    bus.redis.hdel(bus.keys.heartbeats, name)


def redis_time(bus: Bus) -> float:
    """In seconds. It is the one clock that all machines share."""
    seconds, microseconds = bus.redis.time()
    return float(seconds + microseconds / 1e6)


def living(bus: Bus) -> list[Heartbeat]:
    return _living(bus.redis.hgetall(bus.keys.heartbeats), bus.redis.time())


def last_heard(bus: Bus) -> list[Heartbeat]:
    """Every stored heartbeat, however old."""
    return _living(bus.redis.hgetall(bus.keys.heartbeats), (0, 0))


def _living(stored: dict[bytes, bytes], now: Any) -> list[Heartbeat]:
    heartbeats = []
    for value in stored.values():
        with suppress(*UNREADABLE):
            seconds, microseconds, heartbeat = _decode(value)
            if int(now[0]) - seconds + (int(now[1]) - microseconds) / 1e6 < ALIVE_SECONDS:
                heartbeats.append(heartbeat)
    return sorted(heartbeats, key=lambda heartbeat: (heartbeat.role, heartbeat.name))
