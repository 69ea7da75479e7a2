"""A stream of work as a service reads it, alone or in a group, and the dead letters."""

import time
from collections.abc import Collection, Iterable
from contextlib import suppress
from typing import Any, Generic, TypeVar

import msgspec
import redis

from barlang_shared.bus.commit import MESSAGE, Commit
from barlang_shared.bus.connection import Bus
from barlang_shared.bus.keys import Keys
from barlang_shared.messages.codec import decoder

DEAD_LETTERS_KEPT = 1000

M = TypeVar("M")

RawEntry = tuple[bytes, dict[bytes, bytes] | None]

UNREADABLE = (KeyError, TypeError, ValueError, RecursionError, msgspec.DecodeError)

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


class DeadLetter(msgspec.Struct):
    stream: str
    entry: str
    cause: str
    fields: dict[str, str]


class Letter(msgspec.Struct, Generic[M]):
    id: bytes
    message: M
    fields: dict[bytes, bytes]


class Inbox(Generic[M]):
    """What was read and is not dealt with yet. It is still in its stream, for a restart."""

    def __init__(self, keys: Keys, stream: str, kind: Any, group: str | None = None) -> None:
        self.stream, self._group, self._dead_letters = stream, group, keys.dead_letters
        self._decode = decoder(kind)
        self.position = b"0"
        self.letters: list[Letter[M]] = []
        self._rejected: list[DeadLetter] = []
        self._finished: list[bytes] = []

    def receive(self, entries: Iterable[RawEntry]) -> None:
        for entry_id, fields in entries:
            self.position = entry_id
            if not fields:  # Deleted while it was pending.
                self._finished.append(entry_id)
                continue
            try:
                message = self._decode(fields[MESSAGE])
                self.letters.append(Letter(entry_id, message, fields))
            except UNREADABLE as error:
                cause = str(error) if MESSAGE in fields else "it holds no message"
                self.reject(Letter(entry_id, None, fields), cause)

    def take_all(self) -> list[Letter[M]]:
        letters, self.letters = self.letters, []
        return letters

    def finish(self, entry_id: bytes) -> None:
        self._finished.append(entry_id)

    def reject(self, letter: Letter[Any], cause: str) -> None:
        fields = {_text(name): _text(value) for name, value in letter.fields.items()}
        self._rejected.append(DeadLetter(self.stream, letter.id.decode(), cause[:200], fields))
        self._finished.append(letter.id)

    @property
    def unsettled(self) -> bool:
        return bool(self._finished)

    def settle(self, commit: Commit) -> None:
        for dead_letter in self._rejected:
            commit.send(self._dead_letters, dead_letter, keep=DEAD_LETTERS_KEPT)
        commit.finish(self.stream, self._finished, self._group)
        self._rejected, self._finished = [], []


def readable(entries: Iterable[RawEntry], kind: type[M]) -> list[M]:
    """The messages of a stream that is only watched, less any that something else wrote there."""
    decode = decoder(kind)
    messages: list[M] = []
    for _, fields in entries:
        with suppress(*UNREADABLE):
            messages.append(decode((fields or {})[MESSAGE]))
    return messages


def _text(raw: bytes) -> str:
    return raw.decode(errors="backslashreplace")


class Consumer:
    """A member of a consumer group: it reads new entries, and takes over a dead member's."""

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
