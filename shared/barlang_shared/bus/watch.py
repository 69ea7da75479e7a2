"""What `status` and the page may read: the published picture, heartbeats and stream lengths."""

import os
from pathlib import Path

import msgspec

from barlang_shared.bus.connection import Bus, is_out_of_memory
from barlang_shared.bus.heartbeat import Heartbeat, last_heard, living
from barlang_shared.bus.inbox import DeadLetter, readable
from barlang_shared.bus.losses import loss
from barlang_shared.bus.server import eviction_risk, write_refusal
from barlang_shared.bus.street import count_entries
from barlang_shared.game.money import Money
from barlang_shared.log.floor import Floor

DEAD_LETTERS_SHOWN = 5


class Backlog(msgspec.Struct):
    """Stream entries that wait to be dealt with."""

    orders: int
    door: int
    tables: int
    answers: int
    events: int


class Health(msgspec.Struct):
    heartbeats: list[Heartbeat]
    backlog: Backlog
    dead_letters: int
    latest_dead_letters: list[DeadLetter]
    street_entries: int | None = 0
    """Those that wait in the public stream. None if its key holds something else."""
    redis_faults: list[str] = []
    """What stops every service alike."""
    redis_warnings: list[str] = []

    def waiting_entries(self) -> dict[str, int]:
        return {"street": self.street_entries or 0, **msgspec.structs.asdict(self.backlog)}


def read_floor(bus: Bus) -> Floor | None:
    """None until the aggregator has written a den's first line."""
    bus.den_id()  # Refuses an unknown format.
    stored = bus.redis.hget(bus.keys.picture, "floor")
    return msgspec.json.decode(stored, type=Floor) if stored else None


def read_log_folder(bus: Bus) -> Path | None:
    """Where the aggregator writes, on its own machine."""
    stored = bus.redis.hget(bus.keys.picture, "folder")
    return Path(os.fsdecode(stored)) if stored else None


def read_health(bus: Bus) -> Health:
    keys, pipeline = bus.keys, bus.redis.pipeline(transaction=False)
    for stream in (keys.orders, keys.door_commands, keys.table_commands, keys.answers, keys.events):
        pipeline.xlen(stream)
    pipeline.xlen(keys.dead_letters)
    pipeline.xrevrange(keys.dead_letters, count=DEAD_LETTERS_SHOWN)
    *lengths, dead_letters, latest = pipeline.execute()
    refusal = write_refusal(bus)
    # Out of memory, Redis still takes heartbeats. Under any other refusal, silence proves nothing.
    muted = refusal and not is_out_of_memory(refusal)
    return Health(
        last_heard(bus) if muted else living(bus),
        Backlog(*lengths),
        dead_letters,
        readable(latest, DeadLetter),
        count_entries(bus),
        list(filter(None, [bus.explain(refusal) if refusal else "", loss(bus)])),
        list(filter(None, [eviction_risk(bus)])),
    )


def money_by_place(floor: Floor) -> dict[str, Money]:
    return {
        "reserve": floor.reserve,
        "tills": floor.house - floor.reserve,
        "inside": sum(guest.wallet for guest in floor.guests.values()),
        "street": floor.street_money,
    }
