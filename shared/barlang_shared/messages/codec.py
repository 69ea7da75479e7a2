"""JSON for whatever is sent or stored.

msgspec knows the messages. A player is a plain class, which can be compiled, so it needs a record.
"""

from collections.abc import Callable
from typing import Any, Literal

import msgspec

from barlang_shared.game.hand import Cards
from barlang_shared.game.money import Money
from barlang_shared.game.player import Cheater, Player, fields_of


class _PlayerRecord(msgspec.Struct, omit_defaults=True):
    type: Literal["player", "cheater"]
    name: str
    wallet: Money
    strategy: str = ""
    brought: Money = 0
    boredom: int = 0
    cards: Cards = ()
    total: int = 0
    team: str = ""


def _write_player(player: Player) -> _PlayerRecord:
    return _PlayerRecord("cheater" if player.cheater else "player", *fields_of(player))


def _read_player(kind: type[Player], written: object) -> Player:
    record = msgspec.convert(written, _PlayerRecord)
    return (Cheater if record.type == "cheater" else Player)(*fields_of(record))


encode = msgspec.json.Encoder(enc_hook=_write_player).encode


def decoder(kind: Any) -> Callable[[bytes], Any]:
    return msgspec.json.Decoder(kind, dec_hook=_read_player).decode
