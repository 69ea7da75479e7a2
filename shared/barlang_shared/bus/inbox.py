"""A stream of work as one service reads it, with a way out for what makes no sense."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any, Generic, TypeVar

import msgspec

from barlang_shared.bus.commit import MESSAGE, Commit
from barlang_shared.bus.keys import Keys
from barlang_shared.messages.codec import decoder

DEAD_LETTERS_KEPT = 1000

M = TypeVar("M")

RawEntry = tuple[bytes, dict[bytes, bytes] | None]

UNREADABLE = (KeyError, TypeError, ValueError, RecursionError, msgspec.DecodeError)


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
