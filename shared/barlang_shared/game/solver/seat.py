"""One seat's best turn, given what each way of ending it is worth.

A turn ends with so many cards bought, with or without a swap, in one of the STRENGTHS. An array of
`Endings` is indexed by the pot that the turn began with, and then by those three.
"""

from typing import NamedTuple

import numpy as np

from barlang_shared.game.deck import CARDS
from barlang_shared.game.hand import Move
from barlang_shared.game.solver.hands import Array, all_hands

Endings = Array

# Certainty, and also the largest pot: the product of two such numbers fits 64 bits.
ONE = 1 << 30

HOLD, BUY, SWAP = Move
FORBIDDEN = -8 * ONE

# Each division rounds down, so this small a difference is a tie: hold wins it, then buy.
_TIE = 256


class Reply(NamedTuple):
    """Each list has an array for each stage, indexed by the pot and the hand."""

    moves: list[Array]
    worths: list[Array]
    """Of each `Move`, with the best play after it."""
    reached: list[Array]
    """The chance of holding that hand at some point."""
    endings: Endings
    """The chance of each."""


def best_reply(worth: Endings, stop_at_bust: bool) -> Reply:
    moves, worths = _choose(worth, stop_at_bust)
    return Reply(moves, worths, *follow(moves))


def _choose(worth: Endings, stop_at_bust: bool) -> tuple[list[Array], list[Array]]:
    """From the longest hands back to the first two cards."""
    moves: list[Array] = []
    worths: list[Array] = []
    next_stage = None
    for bought, stage in reversed(list(enumerate(all_hands().stages))):
        holding = worth[:, bought, 0] @ stage.held.T // len(CARDS)
        swapping = worth[:, bought, 1] @ stage.swapped.T // len(CARDS)
        buying = np.full_like(holding, FORBIDDEN)
        if next_stage is not None:
            buying = next_stage @ stage.drawn.T // len(CARDS)
            buying[:, stage.is_bust & stop_at_bust] = FORBIDDEN
        options = np.stack([holding, buying, swapping], axis=-1)
        next_stage = np.maximum(holding, np.maximum(buying, swapping))
        good_enough = next_stage - _TIE
        move = np.where(holding >= good_enough, HOLD, np.where(buying >= good_enough, BUY, SWAP))
        moves.insert(0, move.astype(np.int8))
        worths.insert(0, options)
    return moves, worths


def follow(moves: list[Array]) -> tuple[list[Array], Endings]:
    """The chance of reaching each hand, and of each ending, for one who makes these moves."""
    hands = all_hands()
    chances = np.tile(hands.dealt * ONE // hands.dealt.sum(), (len(moves[0]), 1))
    reached, endings = [], []
    for stage, move in zip(hands.stages, moves, strict=True):
        reached.append(chances)
        held, swapped = (
            chances * (move == HOLD) @ stage.held,
            chances * (move == SWAP) @ stage.swapped,
        )
        endings.append(np.stack([held, swapped], axis=1) // len(CARDS))
        chances = chances * (move == BUY) @ stage.drawn // len(CARDS)
    return reached, np.stack(endings, axis=1)
