"""The lines of `events.jsonl`: numbered events, with money written as exact dollars."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import msgspec
from msgspec.structs import asdict, astuple

from barlang_shared.errors import BadInput
from barlang_shared.game.money import Money, exact, from_dollars
from barlang_shared.game.names import printable
from barlang_shared.messages.events import EVENT_TYPES, LOG_FORMAT, Batch, Event

TYPE_NAMES = {kind: name for name, kind in EVENT_TYPES.items()}
MONEY_FIELDS = {
    kind: tuple(field.name for field in msgspec.structs.fields(kind) if field.type == Money)
    for kind in TYPE_NAMES
}

# A line is built as a struct, which takes half the time of a dict.
_LINES = {
    kind: (
        msgspec.defstruct(name, ("seq", "day", "tick", "type", *kind.__struct_fields__), gc=False),
        name,
        MONEY_FIELDS[kind],
    )
    for kind, name in TYPE_NAMES.items()
}
_MONEY_TEXT = re.compile(r"-?[0-9]{1,20}(\.[0-9]{1,2}|/[1-9][0-9]{0,3})?")
_encoder = msgspec.json.Encoder()
_decode = msgspec.json.Decoder(dict[str, Any]).decode


class Entry(msgspec.Struct, gc=False):
    """An event in its place in the log."""

    seq: int
    day: int
    tick: int
    event: Event


def number(batches: Iterable[Batch], last_seq: int = 0) -> Iterator[Entry]:
    for batch in batches:
        for event in batch.events:
            last_seq += 1
            yield Entry(last_seq, batch.day, batch.tick, event)


def to_record(entry: Entry) -> dict[str, Any]:
    """The object that stands in `events.jsonl`."""
    return asdict(_to_line(entry))


def encode_lines(entries: Iterable[Entry]) -> bytes:
    return _encoder.encode_lines(map(_to_line, entries))


def _to_line(entry: Entry) -> msgspec.Struct:
    event = entry.event
    shape, name, money_fields = _LINES[type(event)]
    line = shape(entry.seq, entry.day, entry.tick, name, *astuple(event))
    for field in money_fields:
        setattr(line, field, exact(getattr(event, field)))
    return line


def decode_line(line: bytes) -> Entry:
    """Raises ValueError, with the cause, for what is not a line of the log."""
    try:
        record = _decode(line)
    except RecursionError:
        raise ValueError("the line is nested too deeply") from None
    if record.get("format", LOG_FORMAT) != LOG_FORMAT:
        raise ValueError(f"log format {record['format']!r} is unknown: upgrade barlang")
    kind = EVENT_TYPES.get(str(record.get("type")))
    if kind is None:
        raise ValueError(f"{record.get('type')!r} is not a type of event")
    for field in MONEY_FIELDS[kind]:
        text = record.get(field)
        if not isinstance(text, str):
            raise ValueError(f"`{field}` should be dollars in a string")
        record[field] = _read_money(text)
    place = [record.get(field) for field in ("seq", "day", "tick")]
    seq, day, tick = msgspec.convert(place, tuple[int, int, int])
    return Entry(seq, day, tick, msgspec.convert(record, kind))


def read_entries(lines: Iterable[bytes], source: object) -> Iterator[Entry]:
    """The entries of a log, one at a time. A last line that is still being written is left out."""
    for line_number, line in enumerate(lines, 1):
        try:
            yield decode_line(line)
        except ValueError as error:
            if line.isspace():
                continue
            if line_number > 1 and not line.endswith(b"\n"):
                return
            raise BadInput(
                printable(f"{source}:{line_number}: not a line of an events.jsonl: {error}")
            ) from None


@lru_cache(maxsize=1 << 14)
def _read_money(text: str) -> Money:
    if not _MONEY_TEXT.fullmatch(text):
        raise ValueError(f"{text!r} is not an amount of dollars")
    return from_dollars(text)
