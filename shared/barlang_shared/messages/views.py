"""A table as one person who sits at it sees it. Nothing here is a secret from that person."""

import msgspec

from barlang_shared.game.money import Money
from barlang_shared.game.person import Question
from barlang_shared.game.rules import Terms
from barlang_shared.messages.events import StandingReason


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
