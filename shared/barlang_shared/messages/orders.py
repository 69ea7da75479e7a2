"""What an operator tells the coordinator, and the receipt that comes back.

Orders come from outside the den, so they check themselves as they are decoded.
"""

from collections.abc import Iterable
from typing import Literal

import msgspec

from barlang_shared.errors import BadInput
from barlang_shared.game.money import CENT, DOLLAR, MAX_DOLLARS, Money
from barlang_shared.game.names import clean_name
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Hire
from barlang_shared.messages.events import snake_case

FEED_CHUNK = 2000
# Security and the aggregator each keep the whole street in memory.
MOST_ON_STREET = 200_000

Lang = Literal["en", "hu"]


class _Order(msgspec.Struct, tag=snake_case, kw_only=True):
    id: str = ""
    lang: Lang = "en"
    """Of the receipt."""


class Feed(_Order):
    """A part of a feed. Its parts are appended together, and share an id."""

    players: list[Player]
    last: bool = True
    total: int = 0
    """In the first part only, as are the warnings: how many players the whole feed has."""
    warnings: list[str] = []

    def __post_init__(self) -> None:
        for player in self.players:
            _check_name(player.name)
            _check_money(player.wallet, unit=1)  # A share of a pot need not be whole cents.
            if player != player.arriving():
                raise ValueError("a new player has only a name, a wallet and a strategy")


class OpenDay(_Order):
    pass


class CloseDay(_Order):
    pass


class HireDealers(_Order):
    staff: list[Hire]

    def __post_init__(self) -> None:
        for hire in self.staff:
            _check_name(hire.name)
            for amount in (hire.till, hire.ante, hire.card_price):
                _check_money(amount or 0)


class _Named(_Order):
    name: str

    def __post_init__(self) -> None:
        _check_name(self.name)


class Ban(_Named):
    pass


class Unban(_Named):
    pass


class Dismiss(_Named):
    pass


class Invite(_Named):
    wallet: Money
    token_hash: str

    def __post_init__(self) -> None:
        _check_name(self.name)
        _check_money(self.wallet)


class Uninvite(_Named):
    pass


class Leave(_Order):
    """An invitee goes home, and the link goes on showing that."""

    token_hash: str


Order = Feed | OpenDay | CloseDay | HireDealers | Ban | Unban | Dismiss | Invite | Uninvite | Leave

OrderResult = Literal["done", "impossible", "unknown_name", "refused"]


class Receipt(msgspec.Struct):
    order: str
    outcome: OrderResult
    notes: list[str]
    added: int = 0
    """How many players a feed has put on the street."""


def feed_of(players: list[Player], warnings: Iterable[str] = ()) -> list[Order]:
    """Cut a feed into parts, so that no step and no message grows with the file."""
    if len(players) > MOST_ON_STREET:
        raise BadInput(f"the street holds at most {MOST_ON_STREET:,} players: feed fewer")
    parts = [Feed(some, last=False) for some in in_parts(players)]
    if parts:
        parts[0].total, parts[0].warnings = len(players), list(warnings)
        parts[-1].last = True
    return [*parts]


def in_parts(players: list[Player]) -> list[list[Player]]:
    return [players[start : start + FEED_CHUNK] for start in range(0, len(players), FEED_CHUNK)]


def opening_orders(players: Iterable[Player], banned: Iterable[str] = ()) -> list[Order]:
    """The orders that start a day. The players are copies, since a day changes their wallets."""
    copies = [player.arriving() for player in players]
    return [*map(Ban, banned), *(feed_of(copies) or [OpenDay()])]


def _check_name(name: str) -> None:
    if clean_name(name) != name:
        raise ValueError("a name is not in its clean form")


def _check_money(amount: Money, unit: Money = CENT) -> None:
    if amount % unit or not 0 <= amount <= MAX_DOLLARS * DOLLAR:
        raise ValueError(f"an amount is not whole cents from 0 to ${MAX_DOLLARS:,}")
