"""A person's seat: the table as they see it, their invitation, and the JSON that the lobby sends.

Nothing here is a secret from that person.
"""

from collections.abc import Callable
from hashlib import sha256
from typing import Any, Literal

import msgspec

from barlang_shared.game.money import DOLLAR, Money, is_money
from barlang_shared.game.person import Question
from barlang_shared.game.rules import Terms
from barlang_shared.messages.events import LeavingReason, StandingReason

# Every checkpoint carries all of them, so their number must stay small.
MOST_INVITEES = 100

Place = Literal["street", "room", "table", "home", "banned"]
HomeReason = Literal[LeavingReason, "missed"]


class SeenHand(msgspec.Struct, kw_only=True):
    card_count: int
    cards: list[int]
    """Empty for a rival's, until a referee has turned them over."""
    dealt: list[int]
    """Only of one's own hand: the cards as they came, before any swap."""
    stake: Money
    has_swapped: bool
    found_deck_empty: bool
    has_played: bool
    declared: int | None
    caught: bool
    prize: Money | None
    """What was paid, or None unless the hand won."""
    unpaid: Money

    @property
    def profit(self) -> Money:
        return (self.prize or 0) - self.stake


class SeenPlayer(msgspec.Struct, kw_only=True):
    name: str
    wallet: Money
    is_new: bool
    """Has sat down in this tick."""
    sits_out: bool
    hand: SeenHand | None
    """None before the deal, and for one who sits out."""
    stood: StandingReason | None


class TableView(msgspec.Struct, kw_only=True):
    """One tick at one table, as far as it has come. A later view of the tick only adds to it."""

    you: str
    day: int
    tick: int
    table: str
    referee: bool
    terms: Terms
    """With a cheat rate of 0, since no guest is told the true one."""
    players: list[SeenPlayer]
    """In seat order, with those who have stood up in this tick."""
    pot: Money
    rake: Money
    is_over: bool
    """If nobody has a hand then, there was no game, and the dealer told a joke."""
    question: Question | None
    """Only if it is yours."""

    @property
    def me(self) -> SeenPlayer:
        return next(player for player in self.players if player.name == self.you)

    @property
    def hands(self) -> dict[str, SeenHand]:
        return {player.name: player.hand for player in self.players if player.hand}


class OpenQuestion(msgspec.Struct, frozen=True):
    id: str
    question: Question
    slot: int
    """Of the round that waits for the answer."""
    deadline: float
    """In seconds, by Redis's clock."""


class Invitee(msgspec.Struct, frozen=True, omit_defaults=True):
    """The lobby is given only this, so nothing in it may be a secret from the invitee."""

    name: str
    token_hash: str
    """Empty once the invitation is withdrawn."""
    wallet: Money
    version: int = 1
    place: Place = "street"
    leaving: HomeReason | None = None
    """Why the invitee has gone home, or will after the round."""
    table: TableView | None = None
    last_round: TableView | None = None
    asked: OpenQuestion | None = None
    questions: int = 0
    misses: int = 0
    """In a row."""
    answered: dict[str, str] = {}
    """The latest choices, by the question's id."""


def hash_of(token: str) -> str:
    """A token is random, so a quick hash with no salt is enough."""
    return sha256(token.encode()).hexdigest()


def seat_json(invitee: Invitee, now: float) -> dict[str, Any]:
    table, last_round = _table_json(invitee.table), _table_json(invitee.last_round)
    question = None
    if (asked := invitee.asked) and (view := invitee.table):
        cards = view.me.hand.cards if view.me.hand else []
        question = {
            "id": asked.id,
            "kind": asked.question.kind,
            "choices": asked.question.choices,
            "seconds_left": round(max(0.0, asked.deadline - now), 1),
            "cards": cards,
            "total": sum(cards),
            "pot": view.pot / DOLLAR,
            "lie": asked.question.lie,
        }
    return {
        "version": invitee.version,
        "name": invitee.name,
        "wallet": invitee.wallet / DOLLAR,
        "place": invitee.place,
        "leaving": invitee.leaving,
        "table": table and table | {"last_round": last_round},
        "last_round": last_round,
        "question": question,
    }


def table_from(table: dict[str, Any]) -> TableView:
    """Reads back a `table` or a `last_round` of `seat_json`, exactly, and without a question."""
    view = _convert_money(table, lambda dollars: round(dollars * DOLLAR), _VIEW_MONEY)
    view["terms"]["cheat_rate"], view["question"] = 0, None
    return msgspec.convert(view, TableView)


def _table_json(view: TableView | None) -> Any:
    if view is None:
        return None
    table = msgspec.to_builtins(view)
    del table["terms"]["cheat_rate"], table["question"]
    return _convert_money(table, lambda money: money / DOLLAR, _VIEW_MONEY)


def _convert_money(value: Any, convert: Callable[[Any], object], fields: set[str]) -> Any:
    if isinstance(value, list):
        return [_convert_money(part, convert, fields) for part in value]
    if not isinstance(value, dict):
        return value
    return {
        key: convert(part)
        if key in fields and part is not None
        else _convert_money(part, convert, _TERMS_MONEY if key == "terms" else fields)
        for key, part in value.items()
    }


def _money_in(*kinds: type[msgspec.Struct]) -> set[str]:
    fields = (field for kind in kinds for field in msgspec.structs.fields(kind))
    return {field.name for field in fields if is_money(field.type)}


# Kept apart, since `rake` is an amount in a view and a share in the terms.
_VIEW_MONEY, _TERMS_MONEY = _money_in(TableView, SeenPlayer, SeenHand), _money_in(Terms)
