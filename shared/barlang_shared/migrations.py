"""Brings a den that an earlier release stored up to the present format.

All knowledge of earlier formats is here. It works on plain JSON, so that it does not change
when the classes do.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

# By key, without the namespace.
Hashes = dict[str, dict[bytes, bytes]]
Streams = dict[str, list[tuple[bytes, dict[bytes, bytes]]]]

# Keys that only earlier formats have.
RETIRED_KEYS = ("pulses",)

_TERMS = ("ante", "card_price", "swap_price", "cheat_rate")


def migrate(hashes: Hashes, streams: Streams) -> None:
    """From format 1 or 2, in place. A den in format 2 may still hold records of format 1."""
    street = len(hashes["security:queue"]) + len(hashes["security:passed_over"])

    def rename_order_and_count_street(state: dict[str, Any]) -> None:
        state["pending_order"] = state.pop("errand")
        state["street"] = street

    def count_street(answers: list[dict[str, Any]]) -> None:
        for answer in answers:
            if answer["type"] == "door":
                answer["street"] = street

    coordinator, aggregator, tables = (
        hashes[key] for key in ("coordinator", "aggregator", "dealer:tables")
    )
    coordinator[b"state"] = _edited(coordinator.pop(b"books"), rename_order_and_count_street)
    if b"ledger" in aggregator:
        aggregator[b"position"] = aggregator.pop(b"ledger")
    for name, table in tables.items():
        tables[name] = _edited(table, _nest_terms)
    for stream, edit in (("commands:tables", _nest_terms), ("answers", count_street)):
        for _, fields in streams[stream]:
            # Anything else that was written there becomes a dead letter, as it would have.
            with suppress(KeyError, TypeError, ValueError, RecursionError):
                fields[b"m"] = _edited(fields[b"m"], edit)


def _nest_terms(record: dict[str, Any]) -> None:
    """Format 1 kept the terms of a table, and of an `open_table`, among its other fields."""
    if "swap_price" in record:
        record["terms"] = {name: record[name] for name in _TERMS}
        for name in _TERMS:
            del record[name]


def _edited(stored: bytes, edit: Callable[[Any], None]) -> bytes:
    record = json.loads(stored)
    edit(record)
    return json.dumps(record, ensure_ascii=False, separators=(",", ":")).encode()
