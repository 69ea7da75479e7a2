"""Heartbeats: which processes are alive, and what each is waiting for."""

from contextlib import suppress
from typing import Any, Literal

import msgspec

from barlang_shared.bus.connection import Bus
from barlang_shared.bus.inbox import UNREADABLE
from barlang_shared.messages.codec import encode

BEAT_SECONDS = 1.0
ALIVE_SECONDS = 4.0

Role = Literal["coordinator", "security", "dealer", "aggregator"]
"""The den plays only while a process of each of these runs."""
AnyRole = Literal[Role, "jobs"]

# Redis's own clock is used, since the machines' clocks may differ. Deleting first lets a beat
# through when Redis is out of memory, which is when its note matters most.
_BEAT = """
local now = redis.call('TIME')
redis.call('HDEL', KEYS[1], ARGV[1])
redis.call('HSET', KEYS[1], ARGV[1], '[' .. now[1] .. ',' .. now[2] .. ',' .. ARGV[2] .. ']')
return {now, redis.call('HGETALL', KEYS[1])}
"""


class Heartbeat(msgspec.Struct):
    role: AnyRole
    name: str
    rounds: int = 0
    waiting_for: str = ""
    warnings: list[str] = []
    busy_seconds: float = 0
    """How long it has been on the step, or the table, that it has in hand."""
    table: str = ""
    release: str = ""
    """Of a jobs worker, as are the strategies: a study takes only those that match its own."""
    strategies: dict[str, str] = {}


_decode = msgspec.json.Decoder(tuple[int, int, Heartbeat]).decode


def beat(bus: Bus, heartbeat: Heartbeat) -> list[Heartbeat]:
    """Say that this process lives, forget those that do not, and return the living."""
    now, flat = bus.run_script(_BEAT, [bus.keys.heartbeats], [heartbeat.name, encode(heartbeat)])
    stored = dict(zip(flat[::2], flat[1::2], strict=True))
    alive = _living(stored, now)
    if dead := stored.keys() - {other.name.encode() for other in alive}:
        bus.redis.hdel(bus.keys.heartbeats, *dead)
    return alive


def stop_beating(bus: Bus, name: str) -> None:
    bus.redis.hdel(bus.keys.heartbeats, name)


def living(bus: Bus) -> list[Heartbeat]:
    return _living(bus.redis.hgetall(bus.keys.heartbeats), bus.redis.time())


def last_heard(bus: Bus) -> list[Heartbeat]:
    """Those that lived when Redis last took a heartbeat."""
    return _living(bus.redis.hgetall(bus.keys.heartbeats), (0, 0))


def _living(stored: dict[bytes, bytes], now: Any) -> list[Heartbeat]:
    heartbeats = []
    for value in stored.values():
        with suppress(*UNREADABLE):
            seconds, microseconds, heartbeat = _decode(value)
            if int(now[0]) - seconds + (int(now[1]) - microseconds) / 1e6 < ALIVE_SECONDS:
                heartbeats.append(heartbeat)
    return sorted(heartbeats, key=lambda heartbeat: (heartbeat.role, heartbeat.name))
