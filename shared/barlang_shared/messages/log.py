"""The lines of `events.jsonl`: numbered events, with money written as exact dollars."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from itertools import count, repeat
from typing import Any, cast

import msgspec
from msgspec.structs import fields

from barlang_shared.game.money import Money, exact, from_dollars, is_money
from barlang_shared.messages.events import EVENT_TYPES, LOG_FORMAT, Batch, DayOpened, Event

COMMON_FIELDS = ("seq", "day", "tick", "type")
TYPE_NAMES = {kind: name for name, kind in EVENT_TYPES.items()}
MONEY_FIELDS = {
    kind: tuple(field.name for field in fields(kind) if is_money(field.type)) for kind in TYPE_NAMES
}


_DEFAULTS = {
    kind: {field.name: field.default for field in fields(kind) if not field.required}
    for kind in TYPE_NAMES
}

# A seed's log must keep its bytes, however `Rules` orders its fields. Any others follow these.
_OPENING_ORDER = (
    *("format", "seed", "reserve", "capacity", "till", "min_till", "ante", "card_price"),
    *("swap_price", "cheat_rate", "hours", "ticks", "strategy", "seats", "stop_at_bust", "rake"),
    *("match_cap", "dealer_wage", "referee_wage"),
)

# The den's longest line is a few thousand bytes.
MAX_LINE_BYTES = 1 << 16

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
        seqs = count(last_seq + 1)
        yield from map(Entry, seqs, repeat(batch.day), repeat(batch.tick), batch.events)
        last_seq += len(batch.events)


def to_record(entry: Entry) -> dict[str, Any]:
    """The object that stands in `events.jsonl`."""
    record: dict[str, Any] = msgspec.to_builtins(_line_makers()[type(entry.event)](entry))
    return record


def encode_lines(entries: Iterable[Entry]) -> bytes:
    makers = _line_makers()
    return _encoder.encode_lines([makers[type(entry.event)](entry) for entry in entries])


@cache
def _line_makers() -> dict[type[Event], Callable[[Entry], msgspec.Struct]]:
    return {kind: _line_maker(kind) for kind in TYPE_NAMES}


def _line_maker(kind: type[Event]) -> Callable[[Entry], msgspec.Struct]:
    """How one type of event is written. A field is left out while it has its default.

    The function is generated, as in `dataclasses`. A dict for each event takes over twice as long.
    """
    order, defaults = kind.__struct_fields__, _DEFAULTS[kind]
    if kind is DayOpened:
        order = tuple(dict.fromkeys((*_OPENING_ORDER, *order)))
    own = [(name, Any, None) if name in defaults else name for name in order]
    shape = msgspec.defstruct(
        "Line", [*COMMON_FIELDS, *own], omit_defaults=bool(defaults), gc=False
    )

    values = ["entry.seq", "entry.day", "entry.tick", repr(TYPE_NAMES[kind])]
    for name in order:
        field = f"entry.event.{name}"
        value = f"exact({field})" if name in MONEY_FIELDS[kind] else field
        if name in defaults:
            value = f"None if {field} == defaults[{name!r}] else {value}"
        values.append(value)
    names = {"Line": shape, "exact": exact, "defaults": defaults}
    return cast(
        Callable[[Entry], msgspec.Struct], eval(f"lambda entry: Line({', '.join(values)})", names)
    )


def decode_line(line: bytes) -> Entry:
    """Raises ValueError, with the cause, for what is not a line of the log."""
    if len(line) > MAX_LINE_BYTES:
        raise ValueError(f"the line is longer than {MAX_LINE_BYTES:,} bytes")
    try:
        record = _decode(line.removeprefix(BOM_UTF8))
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
        elif field in record or field not in _DEFAULTS[kind]:
            raise ValueError(f"`{field}` should be dollars in a string")
    place = [record.get(field) for field in ("seq", "day", "tick")]
    seq, day, tick = msgspec.convert(place, tuple[int, int, int])
    return Entry(seq, day, tick, msgspec.convert(record, kind))


@lru_cache(maxsize=1 << 14)
def _read_money(text: str) -> Money:
    if not _MONEY_TEXT.fullmatch(text):
        raise ValueError(f"{text!r} is not an amount of dollars")
    return from_dollars(text)
