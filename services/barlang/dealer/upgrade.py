"""The first release kept a table's terms one by one. What it stored, and its calls, still work."""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any, TypeVar, cast

import msgspec

from barlang_shared.game.rules import Terms

_TERMS = ("ante", "card_price", "swap_price", "cheat_rate")
_Init = TypeVar("_Init", bound=Callable[..., None])


def nest_terms(stored: bytes) -> bytes:
    """Format 1 kept the terms of a table, and of an `OpenTable`, among its other fields."""
    if b'"swap_price":' in stored and b'"terms":' not in stored:
        with suppress(KeyError, ValueError, RecursionError):  # The decoder will name the fault.
            record = msgspec.json.decode(stored, type=dict[str, object])
            record["terms"] = {name: record.pop(name) for name in _TERMS}
            return msgspec.json.encode(record)
    return stored


def takes_flat_terms(init: _Init) -> _Init:
    """For `Dealer(name, till, ante, card_price, swap_price, cheat_rate, seed)`."""

    @wraps(init)
    def either_way(dealer: object, *args: Any, **named: Any) -> None:
        if "terms" in named or (len(args) > 2 and isinstance(args[2], Terms)):
            return init(dealer, *args, **named)
        order = ("name", "till", *_TERMS, "seed", "seats", "stood", "to_eject")
        named |= zip(order, args, strict=False)
        terms = Terms(**{name: named.pop(name) for name in _TERMS})
        return init(dealer, terms=terms, **named)

    return cast(_Init, either_way)


def add_flat_terms(kind: type) -> None:
    """For `dealer.ante` and the like."""

    def term(name: str) -> property:
        def change(dealer: Any, value: object) -> None:
            dealer.terms = msgspec.structs.replace(dealer.terms, **{name: value})

        return property(lambda dealer: getattr(dealer.terms, name), change)

    for name in _TERMS:
        setattr(kind, name, term(name))
