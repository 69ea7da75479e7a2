"""The lines of `events.jsonl`: numbered events, with money written as exact dollars."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from operator import attrgetter
from typing import Any, cast

import msgspec
from msgspec.structs import astuple, fields

from barlang_shared.errors import BadInput
from barlang_shared.game.money import Money, exact, from_dollars, is_money
from barlang_shared.game.names import printable
from barlang_shared.game.rules import FIRST_SETTINGS
from barlang_shared.messages.events import EVENT_TYPES, LOG_FORMAT, Batch, DayOpened, Event

COMMON_FIELDS = ("seq", "day", "tick", "type")
TYPE_NAMES = {kind: name for name, kind in EVENT_TYPES.items()}
MONEY_FIELDS = {
    kind: tuple(field.name for field in fields(kind) if is_money(field.type)) for kind in TYPE_NAMES
}


class _LineFormat:
    """How one type of event is written. A field is left out while it has its default."""

    def __init__(self, kind: type[Event]) -> None:
        self.name, self.money = TYPE_NAMES[kind], MONEY_FIELDS[kind]
        self.defaults = {field.name: field.default for field in fields(kind) if not field.required}
        order, self.values = kind.__struct_fields__, cast(Callable[[Event], Any], astuple)
        if kind is DayOpened:
            order = tuple(dict.fromkeys(("format", "seed", "reserve", *FIRST_SETTINGS, *order)))
            self.values = attrgetter(*order)
        own = [(name, Any, None) if name in self.defaults else name for name in order]
        # A line is built as a struct, which takes half the time of a dict.
        self.shape = msgspec.defstruct(
            self.name, [*COMMON_FIELDS, *own], omit_defaults=True, gc=False
        )


_FORMATS = {kind: _LineFormat(kind) for kind in TYPE_NAMES}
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
    record: dict[str, Any] = msgspec.to_builtins(_to_line(entry))
    return record


def encode_lines(entries: Iterable[Entry]) -> bytes:
    return _encoder.encode_lines(map(_to_line, entries))


def _to_line(entry: Entry) -> msgspec.Struct:
    event = entry.event
    form = _FORMATS[type(event)]
    line = form.shape(entry.seq, entry.day, entry.tick, form.name, *form.values(event))
    for field in form.money:
        if (amount := getattr(event, field)) is not None:
            setattr(line, field, exact(amount))
    for field, default in form.defaults.items():
        if getattr(event, field) == default:
            setattr(line, field, None)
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
        if isinstance(text := record.get(field), str):
            record[field] = _read_money(text)
        elif field in record or field not in _FORMATS[kind].defaults:
            raise ValueError(f"`{field}` should be dollars in a string")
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
