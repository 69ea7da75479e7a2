"""A member of a consumer group: it reads new entries, and takes over a dead member's."""

import time
from collections.abc import Collection

import redis

from barlang_shared.bus.connection import Bus
from barlang_shared.bus.inbox import RawEntry

# A living consumer renews its entries on every heartbeat. If one is claimed all the same, the
# fences let only one of the two commit.
CLAIM_AFTER_SECONDS = 3.0
CLAIM_EVERY_SECONDS = 0.5

# Deleting a consumer drops what it has pending, so the check and the delete are one script.
_REMOVE_IF_IDLE = """
if #redis.call('XPENDING', KEYS[1], ARGV[1], '-', '+', 1, ARGV[2]) == 0 then
  redis.call('XGROUP', 'DELCONSUMER', KEYS[1], ARGV[1], ARGV[2])
end
"""


class Consumer:
    def __init__(self, bus: Bus, stream: str, group: str, name: str, claim_after: float) -> None:
        self._bus, self._stream, self._group, self._name = bus, stream, group, name
        self._claim_after = claim_after
        # If the reply to a read was lost, its entries are pending under this name.
        self._may_hold_work = True
        self._next_claim = 0.0
        try:
            bus.redis.xgroup_create(stream, group, id="0", mkstream=True)
        except redis.ResponseError as error:
            if "BUSYGROUP" not in str(error):
                raise

    def read(self, count: int, patience: float) -> list[RawEntry]:
        if self._may_hold_work:
            if entries := self._read("0", count, None):
                return entries
            self._may_hold_work = False
        if time.monotonic() >= self._next_claim:
            if entries := self._claim(count):
                return entries
            self._next_claim = time.monotonic() + min(CLAIM_EVERY_SECONDS, self._claim_after)
        return self._read(">", count, int(1000 * patience) or None)

    def renew(self, entry_ids: list[bytes]) -> None:
        self._bus.redis.xclaim(self._stream, self._group, self._name, 0, entry_ids, justid=True)

    def remove_all_but(self, living: Collection[str]) -> None:
        for consumer in self._bus.redis.xinfo_consumers(self._stream, self._group):
            if consumer["name"].decode() not in living and not consumer["pending"]:
                self._bus.run_script(
                    _REMOVE_IF_IDLE, [self._stream], [self._group, consumer["name"]]
                )

    def _claim(self, count: int) -> list[RawEntry]:
        """XAUTOCLAIM scans only ten times `count` entries a call, so follow its cursor."""
        idle_ms, cursor = int(1000 * self._claim_after), b"0-0"
        while True:
            cursor, claimed, *_ = self._bus.redis.xautoclaim(
                self._stream, self._group, self._name, idle_ms, cursor, count
            )
            # Redis 6.2 gives nil for an entry that was deleted while it was pending.
            entries = [entry for entry in claimed if entry[0]]
            if entries or cursor == b"0-0":
                return entries

    def _read(self, position: str, count: int, block_ms: int | None) -> list[RawEntry]:
        streams = self._bus.redis.xreadgroup(
            self._group, self._name, {self._stream: position}, count, block_ms
        )
        return list(streams[0][1]) if streams else []
