"""Finds best play by fictitious play: each seat replies, over and over, to the others' past play.

Later replies weigh more. Their mixture is the strategy, and a player's whim picks one for a turn.
"""

from bisect import bisect_right
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from barlang_shared.game.chance import ROLLS
from barlang_shared.game.hand import Move
from barlang_shared.game.money import CENT
from barlang_shared.game.rules import Terms
from barlang_shared.game.solver.hands import (
    FORBIDDEN,
    MOST_BOUGHT,
    ONE,
    STRENGTHS,
    Array,
    Endings,
    Reply,
    all_hands,
    best_reply,
)
from barlang_shared.game.solver.payoffs import Payoffs, expect
from barlang_shared.game.strategy import Turn

SMALL_GAP = Fraction(CENT, 10)
# The first replies answer poor play. After this many, they have next to no weight in the mixture.
FEWEST_REPLIES = 24
MOST_REPLIES = 300


class SeatPlay(NamedTuple):
    """Amounts are for a round, in the units of `Money`."""

    value: Fraction
    stake: Fraction
    gap: Fraction
    """What this seat would gain by changing from the mixture to `reply`, its best reply."""
    reply: Reply
    pot_chances: Array
    worth: Endings
    mixture: list[list[Array]]
    """The moves of each reply so far."""


@dataclass(frozen=True)
class Equilibrium:
    payoffs: Payoffs
    seats: list[SeatPlay]
    weights: list[int]
    """The running total of the replies' weights, which is the same for every seat."""

    def move(self, turn: Turn) -> Move:
        """The mixture's move, or if the wallet cannot pay for that, the best that it can."""
        seat, bought, pot, hand = self.locate(turn)
        pick = bisect_right(self.weights, int(turn.whim * ROLLS) * self.weights[-1] // ROLLS)
        move = Move(seat.mixture[pick][bought][pot, hand])
        if move in _affordable(turn):
            return move
        worths = self.worths(turn)
        return max(worths, key=worths.__getitem__)

    def worths(self, turn: Turn) -> dict[Move, Fraction]:
        """What the round can be expected to bring after each possible move, less all its stakes."""
        seat, bought, pot, hand = self.locate(turn)
        worths = seat.reply.worths[bought][pot, hand]
        possible = [move for move in _affordable(turn) if worths[move] != FORBIDDEN]
        return {move: self.payoffs.money(worths[move]) for move in possible}

    def locate(self, turn: Turn) -> tuple[SeatPlay, int, int, int]:
        """The turn's seat, and its indexes there: the cards bought, the pot and the hand.

        A pot that the solver did not foresee counts as the next lower one.
        """
        place, bought = turn.rivals - turn.to_play, len(turn.cards) - 2
        pot = self.payoffs.pots[place].searchsorted(turn.pot - bought * turn.card_price, "right")
        return self.seats[place], bought, max(0, int(pot) - 1), all_hands().number(turn.cards)


def _affordable(turn: Turn) -> list[Move]:
    prices = {Move.HOLD: 0, Move.BUY: turn.card_price, Move.SWAP: turn.swap_price}
    return [move for move, price in prices.items() if price <= turn.wallet]


@lru_cache(maxsize=64)
def equilibrium(terms: Terms, players: int) -> Equilibrium:
    payoffs = Payoffs(terms, players)
    shape = (MOST_BOUGHT + 1, 2, len(STRENGTHS))
    endings = [np.zeros((len(pots), *shape), np.int64) for pots in payoffs.pots[:-1]]
    for chances in endings:  # To begin with, everybody holds and loses.
        chances[:, 0, 0, 0] = ONE
    mixtures: list[list[list[Array]]] = [[] for _ in range(players)]
    weights: list[int] = []
    while True:
        seats = []
        for (pots, worth), own, mixture in zip(
            payoffs.prospects(endings), endings, mixtures, strict=True
        ):
            reply = best_reply(worth, terms.stop_at_bust)
            value = payoffs.money(expect(pots, own, worth))
            gap = max(Fraction(0), payoffs.money(expect(pots, reply.endings, worth)) - value)
            seats.append(
                SeatPlay(value, payoffs.stake(pots, own), gap, reply, pots, worth, mixture)
            )
        is_close = all(seat.gap < SMALL_GAP for seat in seats)
        if len(weights) >= (FEWEST_REPLIES if is_close else MOST_REPLIES):
            return Equilibrium(payoffs, seats, weights)
        # The nth reply weighs about n cubed: its share of the whole is 4 / (n + 3).
        n = len(weights) + 1
        weights.append(n * (n + 1) * (n + 2) * (n + 3))
        for seat, own in zip(seats, endings, strict=True):
            seat.mixture.append(seat.reply.moves)
            own += (seat.reply.endings - own) * 4 // (n + 3)
