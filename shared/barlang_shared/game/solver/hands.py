"""Every hand that a turn can reach. Hands with the same prospects share one number."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from barlang_shared.game.deck import CARDS
from barlang_shared.game.hand import BEST_TOTAL, LOSING, LOWEST_WINNING, NATURAL, Cards, strength
from barlang_shared.game.odds import after_a_swap

Array = NDArray[np.int64]

STRENGTHS = (LOSING, *range(LOWEST_WINNING, BEST_TOTAL + 1), NATURAL)

# Ten cards add up to less than 17 in three turns of ten million.
MOST_BOUGHT = 8


class Stage(NamedTuple):
    """The hands that have bought the same number of cards. Each array has a row for each."""

    examples: list[Cards]
    is_bust: NDArray[np.bool_]
    held: Array
    """For each of STRENGTHS, 11 if holding ends in it."""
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
    def __init__(self) -> None:
        self._numbers: list[dict[_Prospects, int]] = [{} for _ in range(MOST_BOUGHT + 1)]
        self._examples: dict[tuple[int, int], Cards] = {}
        self._known: dict[tuple[int, int, frozenset[int]], int] = {}
        self.dealt: Array = np.bincount([self.number((a, b)) for a in CARDS for b in CARDS])
        """How many of the 121 deals give each hand of the first stage."""
        self.stages = [self._stage(bought) for bought in range(MOST_BOUGHT + 1)]

    def number(self, cards: Cards) -> int:
        """Its row in its stage."""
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
