"""Reads a log's events one by one, checks their numbering, and words the faults."""

import json
from typing import Any, BinaryIO, NoReturn, TypeVar

from barlang_shared.errors import BadInput, BarlangError
from barlang_shared.messages.events import LOG_FORMAT, Event
from barlang_shared.messages.log import (
    COMMON_FIELDS,
    MAX_LINE_BYTES,
    TYPE_NAMES,
    Entry,
    decode_line,
    to_record,
)

LONGEST_CAUSE = 1000

_E = TypeVar("_E", bound=Event)


class Fault(BarlangError):
    """The first line that cannot follow from those above it."""

    def __init__(self, source: str, line: int, seq: int, cause: str) -> None:
        super().__init__(f"{source}:{line}: seq {seq}: {cause[:LONGEST_CAUSE]}")
        self.line, self.seq, self.cause = line, seq, cause


class EndOfLog(Exception):
    """A log may stop anywhere, since the den may still be writing it."""


class Reader:
    """Callers peek at a line with `next`, and pass it with `take`. A fault names that line."""

    def __init__(self, file: BinaryIO, source: str) -> None:
        self._file, self._source = file, source
        self._next: Entry | None = None
        self._unread: list[bytes] = []
        self.seq = 0
        """The `seq` of the last line taken."""
        self.day, self.tick = 1, 0
        """The day and tick that the next line must have."""

    @property
    def next(self) -> Event:
        return (self._next or self._load()).event

    def after_next(self) -> Entry | None:
        """None if that line is not there yet, or is garbled."""
        if not self._unread:
            self._unread.append(self._file.readline(MAX_LINE_BYTES))
        try:
            return decode_line(self._unread[0])
        except ValueError:
            return None

    def look(self, kind: type[_E], why: str) -> _E:
        """The next event, which must be of this kind."""
        event = self.next
        if not isinstance(event, kind):
            self.fail(f"{TYPE_NAMES[type(event)]} stands where {TYPE_NAMES[kind]} is due: {why}")
        return event

    def take(self) -> None:
        entry = self._next or self._load()
        if entry.tick != self.tick or entry.day != self.day:
            self.fail(
                f"{TYPE_NAMES[type(entry.event)]} is of day {entry.day}, tick {entry.tick}, "
                f"but the den is at day {self.day}, tick {self.tick}"
            )
        self.seq, self._next = entry.seq, None

    def accept(self, event: Event) -> bool:
        """Take the next line if it is this one, which the rules allow but do not demand."""
        entry = self._next or self._load()
        if entry.event != event or entry.tick > self.tick:  # An order may start the next tick.
            return False
        self.take()
        return True

    def expect(self, due: Event, why: str) -> None:
        if self.next != due:
            self.fail(f"{_difference(self.next, due)}: {why}")
        self.take()

    def require(self, holds: object, rule: str) -> None:
        if not holds:
            self.reject(rule)

    def reject(self, rule: str) -> NoReturn:
        self.fail(f"{_describe(self.next)}: {rule}")

    def fail(self, cause: str) -> NoReturn:
        line = self.seq + 1
        raise Fault(self._source, line, self._next.seq if self._next else line, cause)

    def _load(self) -> Entry:
        line = self._unread.pop() if self._unread else self._file.readline(MAX_LINE_BYTES)
        try:
            entry = self._next = decode_line(line)
        except ValueError as error:
            self._unreadable(line, error)
        if entry.seq != self.seq + 1:
            cause = "a line is doubled" if entry.seq <= self.seq else "a line is missing"
            hint = cause + " or out of place" if self.seq else "the audit needs the log's beginning"
            self.fail(f"seq {self.seq + 1} is due here: {hint}")
        # The decoder skips fields that it does not know. Counting keys spares a second decoding.
        fields = entry.event.__struct_fields__
        if line.count(b'":') != len(COMMON_FIELDS) + len(fields) and (
            foreign := _json_object(line).keys() - {*COMMON_FIELDS, *fields}
        ):
            self.reject(f"it has a field `{min(foreign)}` that is not of this type")
        return entry

    def _unreadable(self, line: bytes, error: Exception) -> NoReturn:
        if not line and not self.seq:
            self._refuse("is empty: give an events.jsonl that a den has written to")
        if b"}\r{" in line:
            self._refuse("has lines that end in a lone carriage return: give it as it was written")
        record = _json_object(line)
        opening = b'{"seq":%d,' % (self.seq + 1)
        unfinished = not record and not line.endswith(b"\n") and len(line) < MAX_LINE_BYTES
        if unfinished and opening.startswith(line[: len(opening)]):
            raise EndOfLog
        if "seq" in record and record.get("format", LOG_FORMAT) != LOG_FORMAT:
            self._refuse(f"cannot be read: {error}")
        if not self.seq and not self.after_next():
            self._refuse(
                "holds sentences for people to read: give the events.jsonl beside it"
                if self._source.endswith("events.log")
                else "is not an event log: give an events.jsonl (events.log has only sentences)"
            )
        self.fail(f"the line is garbled: {error if line.strip() else 'it is blank'}")

    def _refuse(self, complaint: str) -> NoReturn:
        raise BadInput(f"{self._source} {complaint[:LONGEST_CAUSE]}")


def _json_object(line: bytes) -> dict[str, Any]:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return {}
    return record if isinstance(record, dict) else {}


def _fields(event: Event) -> dict[str, str]:
    """The event's own fields, as the log writes them."""
    record = to_record(Entry(0, 0, 0, event))
    own = list(record)[len(COMMON_FIELDS) :]
    return {name: json.dumps(record[name], ensure_ascii=False) for name in own}


def _describe(event: Event) -> str:
    fields = ", ".join(f"{name} {value}" for name, value in _fields(event).items())
    return f"{TYPE_NAMES[type(event)]} ({fields})"


def _difference(found: Event, due: Event) -> str:
    if type(found) is not type(due):
        return f"{TYPE_NAMES[type(found)]} stands where {_describe(due)} is due"
    given, right = _fields(found), _fields(due)
    wrong = [
        f"{name} {given.get(name)} where {right.get(name)} is due"
        for name in given | right
        if given.get(name) != right.get(name)
    ]
    return f"{TYPE_NAMES[type(found)]} has {', and '.join(wrong)}"
