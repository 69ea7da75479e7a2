"""A den's stored state as a whole: reading, replacing, migrating and clearing it."""

import secrets
from contextlib import suppress
from typing import Any

import msgspec

from barlang_shared import migrations
from barlang_shared.bus.commit import Commit, Fenced
from barlang_shared.bus.connection import Bus
from barlang_shared.bus.keys import EARLIER_FORMATS, STATE_FORMAT, WORKER_GROUP, Keys

# A script is atomic, and unlike MULTI it still runs when Redis is out of memory.
_LOST = """
local id, listed = unpack(redis.call('HMGET', KEYS[1], 'id', 'holding'))
if not id then
  return redis.call('EXISTS', unpack(KEYS, 2)) > 0 and {KEYS[1]} or {}
end
local lost = {}
for key in string.gmatch(listed or '', '%S+') do
  if redis.call('EXISTS', key) == 0 then lost[#lost + 1] = key end
end
return lost
"""


class Snapshot(msgspec.Struct):
    """The den at one moment, by key without the namespace.

    Every commit is atomic, so any moment is one from which the services can play on.
    """

    hashes: migrations.Hashes
    streams: migrations.Streams


def read_snapshot(bus: Bus) -> Snapshot:
    keys, transaction = bus.keys, bus.redis.pipeline(transaction=True)
    hashes, streams = _hashes(keys), _streams(keys)
    for key in hashes:
        transaction.hgetall(key)
    for key in streams:
        transaction.xrange(key)
    replies = transaction.execute()
    return Snapshot(
        dict(zip(map(keys.short, hashes), replies[: len(hashes)], strict=True)),
        dict(zip(map(keys.short, streams), replies[len(hashes) :], strict=True)),
    )


def resume_from(bus: Bus, snapshot: Snapshot) -> None:
    """Replace the den in Redis, in one step, and queue again the orders that it had not saved.

    The snapshot may know some of those. The coordinator tells by their ids.
    """
    keys = bus.keys

    def replace(transaction: Any) -> None:
        unsaved = bus.redis.xrange(keys.taken_orders) + bus.redis.xrange(keys.orders)
        _write(transaction, keys, snapshot)
        for _, fields in unsaved:
            transaction.xadd(keys.orders, fields)
        transaction.delete(keys.lines)

    bus.redis.transaction(replace, keys.taken_orders, keys.orders)


def migrate_den(bus: Bus) -> None:
    """Does nothing to a den in the present format, or to one that has lost a part.

    The format is changed first. That fails every later commit of an earlier release's processes,
    and ends them, so the data is at rest when it is converted.
    """
    keys = bus.keys
    stored, migrating = bus.redis.hmget(keys.den, "format", "migrating")
    if not (migrating or stored in map(str.encode, EARLIER_FORMATS)) or loss(bus):
        return
    if not migrating:
        commit = Commit(bus)
        commit.fence(keys.den, "format", stored)
        commit.put(keys.den, {"format": STATE_FORMAT, "migrating": 1})
        with suppress(Fenced):  # Another service was quicker.
            commit.apply()

    def convert(transaction: Any) -> None:
        snapshot = read_snapshot(bus)
        if snapshot.hashes["den"].pop(b"migrating", None):
            migrations.migrate(snapshot.hashes, snapshot.streams)
            _write(transaction, keys, snapshot)
            transaction.delete(*(keys.prefix + key for key in migrations.RETIRED_KEYS))

    bus.redis.transaction(convert, keys.den, keys.orders)


def clear_den(bus: Bus) -> None:
    """Safe while the services run: the den's id goes with its state, and that fences them off."""
    bus.check_format()
    own = [key for key in bus.keys.all() if key != bus.keys.reset]
    for key in bus.redis.scan_iter(f"{bus.keys.prefix}*", count=1000):
        if key.decode(errors="replace") not in (*own, bus.keys.reset):
            bus.redis.delete(key)
    # In one command, and last, since a coordinator founds the next den as soon as these are gone.
    bus.redis.delete(*own)


def loss(bus: Bus) -> str:
    """What is lost and what to do about it, or nothing if the den is whole, or wholly gone."""
    lost = bus.run_script(_LOST, [bus.keys.den, *bus.keys.vital_hashes], [])
    if not lost:
        return ""
    return (
        f"Redis has evicted or deleted a part of the den ({b', '.join(lost).decode()}), so it "
        "waits for the aggregator to bring it back from the checkpoint: "
        "set `maxmemory-policy noeviction`"
    )


def _write(transaction: Any, keys: Keys, snapshot: Snapshot) -> None:
    """The new epoch makes every running service load again."""
    transaction.multi()
    transaction.delete(*_hashes(keys), *_streams(keys))
    for name, fields in snapshot.hashes.items():
        if fields:
            transaction.hset(keys.prefix + name, mapping=fields)
    transaction.xgroup_create(keys.table_commands, WORKER_GROUP, id="0", mkstream=True)
    for name, entries in snapshot.streams.items():
        for _, fields in entries:
            transaction.xadd(keys.prefix + name, fields)
    stored = snapshot.hashes | snapshot.streams
    holding = " ".join(sorted(key for key in keys.vital if stored.get(keys.short(key))))
    transaction.hset(keys.den, mapping={"epoch": secrets.token_hex(8), "holding": holding})


def _hashes(keys: Keys) -> tuple[str, ...]:
    return keys.den, *keys.vital_hashes


def _streams(keys: Keys) -> tuple[str, ...]:
    return keys.orders, keys.taken_orders, *keys.vital_streams
