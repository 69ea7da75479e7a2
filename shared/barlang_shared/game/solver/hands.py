"""One seat's turn: every hand that it can reach, and the best move with each."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from barlang_shared.game.deck import CARDS
from barlang_shared.game.hand import (
    BEST_TOTAL,
    LOSING,
    LOWEST_WINNING,
    NATURAL,
    Cards,
    Move,
    strength,
)
from barlang_shared.game.odds import after_a_swap

Array = NDArray[np.int64]
# Indexed by the pot as the turn began, the cards bought, whether one was swapped, and the strength.
Endings = Array

STRENGTHS = (LOSING, *range(LOWEST_WINNING, BEST_TOTAL + 1), NATURAL)

# Ten cards add up to less than 17 in three turns of ten million.
MOST_BOUGHT = 8

# A chance of 1, and also the largest pot. The product of two such numbers fits 64 bits.
ONE = 1 << 30

HOLD, BUY, SWAP = Move
# The worth of a move that the rules do not allow: less than that of any other.
FORBIDDEN = -8 * ONE
# Divisions round down, so worths this close count as equal. Hold is then preferred, and next buy.
_TIE = 256


class Stage(NamedTuple):
    """The hands that have bought the same number of cards. Each array has a row for each."""

    examples: list[Cards]
    is_bust: NDArray[np.bool_]
    held: Array
    """For each of STRENGTHS, 11 if the hand has it and else 0, to match the scale of `swapped`."""
    swapped: Array
    """For each of STRENGTHS, how many of the 11 cards make the best swap end in it."""
    drawn: Array
    """For each hand of the next stage, how many of the 11 cards lead to it."""


class _Prospects(NamedTuple):
    is_bust: bool
    held: int
    swapped: tuple[int, ...]
    drawn: tuple[int, ...]


class Hands:
    """Hands from which every move leads to the same endings share a number, and so a row."""

    def __init__(self) -> None:
        self._numbers: list[dict[_Prospects, int]] = [{} for _ in range(MOST_BOUGHT + 1)]
        self._examples: dict[tuple[int, int], Cards] = {}
        self._known: dict[tuple[int, int, frozenset[int]], int] = {}
        self.dealt: Array = np.bincount([self.number((a, b)) for a in CARDS for b in CARDS])
        """How many of the 121 deals give each hand of the first stage."""
        self.stages = [self._stage(bought) for bought in range(MOST_BOUGHT + 1)]

    def number(self, cards: Cards) -> int:
        """The hand's row in the arrays of its stage."""
        bought, total = len(cards) - 2, sum(cards)
        is_beyond_help = total - max(cards) >= BEST_TOTAL
        key = (bought, 0, frozenset[int]()) if is_beyond_help else (bought, total, frozenset(cards))
        if key not in self._known:
            further = CARDS if bought < MOST_BOUGHT else ()
            prospects = _Prospects(
                is_bust=total > BEST_TOTAL,
                held=strength(total, len(cards)),
                swapped=tuple(sorted(after_a_swap(cards))),
                drawn=tuple(self.number((*cards, card)) for card in further),
            )
            numbers = self._numbers[bought]
            self._known[key] = numbers.setdefault(prospects, len(numbers))
            self._examples.setdefault((bought, self._known[key]), cards)
        return self._known[key]

    def _stage(self, bought: int) -> Stage:
        hands = self._numbers[bought]
        width = len(self._numbers[bought + 1]) if bought < MOST_BOUGHT else 0
        return Stage(
            examples=[self._examples[bought, number] for number in range(len(hands))],
            is_bust=np.array([hand.is_bust for hand in hands]),
            held=np.array([[len(CARDS) * (hand.held == s) for s in STRENGTHS] for hand in hands]),
            swapped=np.array([[hand.swapped.count(s) for s in STRENGTHS] for hand in hands]),
            drawn=np.array([np.bincount(np.array(h.drawn, int), minlength=width) for h in hands]),
        )


all_hands = cache(Hands)


class Reply(NamedTuple):
    """Each list has an array for each stage, indexed by the pot and the hand."""

    moves: list[Array]
    worths: list[Array]
    """What each `Move` is worth, with the best play after it."""
    reached: list[Array]
    """The chance of holding that hand at some point."""
    endings: Endings
    """The chance of each ending."""


def best_reply(worth: Endings, stop_at_bust: bool) -> Reply:
    moves, worths = _choose(worth, stop_at_bust)
    return Reply(moves, worths, *follow(moves))


def _choose(worth: Endings, stop_at_bust: bool) -> tuple[list[Array], list[Array]]:
    """The recurrence for V: each stage needs the values of the stage after it."""
    moves: list[Array] = []
    worths: list[Array] = []
    values = None
    for bought, stage in reversed(list(enumerate(all_hands().stages))):
        holding = worth[:, bought, 0] @ stage.held.T // len(CARDS)
        swapping = worth[:, bought, 1] @ stage.swapped.T // len(CARDS)
        buying = np.full_like(holding, FORBIDDEN)
        if values is not None:
            buying = values @ stage.drawn.T // len(CARDS)
            buying[:, stage.is_bust & stop_at_bust] = FORBIDDEN
        options = np.stack([holding, buying, swapping], axis=-1)
        values = np.maximum(holding, np.maximum(buying, swapping))
        good_enough = values - _TIE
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
