"""A table as it is stored between two commands."""

from typing import Literal

import msgspec

from barlang.dealer.dealer import Dealer, Referee
from barlang_shared.game.money import Money
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Terms
from barlang_shared.messages.codec import decoder, encode


class _StoredTable(msgspec.Struct):
    type: Literal["dealer", "referee"]
    name: str
    till: Money
    terms: Terms
    seed: int
    seats: list[Player] = []
    """Whoever has stood up is in the command's answer instead."""


_decode = decoder(_StoredTable)


def encode_table(dealer: Dealer) -> bytes:
    return encode(
        _StoredTable(
            "referee" if dealer.referee else "dealer",
            dealer.name,
            dealer.till,
            dealer.terms,
            dealer.seed,
            dealer.seats,
        )
    )


def decode_table(stored: bytes) -> Dealer:
    table: _StoredTable = _decode(stored)
    kind = Referee if table.type == "referee" else Dealer
    return kind(table.name, table.till, table.terms, table.seed, table.seats)
