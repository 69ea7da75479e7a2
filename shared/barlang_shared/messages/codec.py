"""JSON for whatever is sent or stored.

msgspec knows the messages. A player is a plain class, so that it can be compiled, and needs hooks.
"""

from collections.abc import Callable
from operator import attrgetter
from typing import Any, Literal

import msgspec

from barlang_shared.game.hand import Cards
from barlang_shared.game.money import Money
from barlang_shared.game.person import Person
from barlang_shared.game.player import Cheater, Player


class StoredPlayer(msgspec.Struct, omit_defaults=True, gc=False):
    type: Literal["player", "cheater", "person"]
    name: str
    wallet: Money
    strategy: str = ""
    brought: Money = 0
    boredom: int = 0
    cards: Cards = ()
    total: int = 0
    team: str = ""


_KINDS = {"player": Player, "cheater": Cheater, "person": Person}
_fields_of = attrgetter(*Player.__match_args__)


def store_player(player: object) -> StoredPlayer:
    if not isinstance(player, Player):
        raise TypeError(f"a {type(player).__name__} cannot be written as JSON")
    if isinstance(player, Person):
        return StoredPlayer("person", *_fields_of(player))
    return StoredPlayer("cheater" if player.cheater else "player", *_fields_of(player))


def load_player(stored: StoredPlayer) -> Player:
    return _KINDS[stored.type](*_fields_of(stored))


def _read_player(kind: type[Player], written: object) -> Player:
    try:
        return load_player(msgspec.convert(written, StoredPlayer))
    except msgspec.ValidationError as error:
        raise ValueError(error) from None  # msgspec adds the player's position to this.


encode = msgspec.json.Encoder(enc_hook=store_player).encode


def decoder(kind: Any) -> Callable[[bytes], Any]:
    return msgspec.json.Decoder(kind, dec_hook=_read_player).decode
