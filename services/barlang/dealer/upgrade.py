"""Reads what a den of format 1 stored for its tables."""

from contextlib import suppress

import msgspec

_TERMS = ("ante", "card_price", "swap_price", "cheat_rate")


def nest_terms(stored: bytes) -> bytes:
    """Format 1 kept the terms of a table, and of an `OpenTable`, among its other fields."""
    if b'"swap_price":' in stored and b'"terms":' not in stored:
        with suppress(KeyError, ValueError, RecursionError):  # The decoder will name the fault.
            record = msgspec.json.decode(stored, type=dict[str, object])
            record["terms"] = {name: record.pop(name) for name in _TERMS}
            return msgspec.json.encode(record)
    return stored
