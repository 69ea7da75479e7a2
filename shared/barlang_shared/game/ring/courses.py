"""The ways in which a partner may play a turn, and how each may end with an endless deck."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from barlang_shared.game.deck import CARDS
from barlang_shared.game.hand import BEST_TOTAL, LOSING, Cards, strength
from barlang_shared.game.odds import after_a_swap

# Chances are whole numbers out of this many, so that no rounding differs between machines.
CERTAIN = len(CARDS) ** 8
# No swap can save a hand with this total.
HOPELESS = BEST_TOTAL + max(CARDS)
# No deck adds up to this, so a course that buys below it only swells the pot.
ANY_TOTAL = 10_000
# Nearly always enough to reach 17.
CARDS_FOR_A_HAND = 4


class Course(NamedTuple):
    buys_below: int = 0
    most_cards: int = 0
    swaps_below: int = LOSING
    """A strength."""


class Outcome(NamedTuple):
    chance: int
    strength: int
    bought: int
    """The mean number of cards, rounded."""
    swapped: bool


def outcomes(cards: Cards, course: Course) -> tuple[Outcome, ...]:
    swells = course.buys_below == ANY_TOTAL
    if sum(cards) >= HOPELESS or (swells and course.most_cards > CARDS_FOR_A_HAND):
        return (Outcome(CERTAIN, LOSING, swells * course.most_cards, course.swaps_below > LOSING),)
    return _worked_out(cards, course)


@lru_cache(maxsize=1 << 15)
def _worked_out(cards: Cards, course: Course) -> tuple[Outcome, ...]:
    chances: Counter[tuple[int, bool]] = Counter()
    bought: Counter[tuple[int, bool]] = Counter()
    for hand, chance in _after_buying(cards, course):
        held = strength(sum(hand), len(hand))
        swapped = held < course.swaps_below
        endings = after_a_swap(hand) if swapped else [held]
        for ending in endings:
            chances[ending, swapped] += chance // len(endings)
            bought[ending, swapped] += chance // len(endings) * (len(hand) - len(cards))
    return tuple(
        Outcome(chance, ending, (bought[ending, swapped] + chance // 2) // chance, swapped)
        for (ending, swapped), chance in chances.items()
    )


def _after_buying(cards: Cards, course: Course) -> Iterator[tuple[Cards, int]]:
    hands = Counter({cards: CERTAIN})
    for _ in range(course.most_cards):
        longer: Counter[Cards] = Counter()
        for hand, chance in hands.items():
            if sum(hand) >= course.buys_below:
                yield hand, chance
                continue
            for card in CARDS:
                longer[tuple(sorted((*hand, card)))] += chance // len(CARDS)
        hands = longer
    yield from hands.items()
