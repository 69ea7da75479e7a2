"""What a hand is worth, and what can be done with it."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Final, Literal

Cards = tuple[int, ...]

LOWEST_WINNING: Final = 17
BEST_TOTAL: Final = 21
NATURAL_TOTALS: Final = (21, 22)

# Strengths, beside the winning totals themselves.
LOSING: Final = 0
NATURAL: Final = 22


class Move(IntEnum):
    HOLD = 0
    BUY = 1
    SWAP = 2


def strength(total: int, cards: int) -> int:
    """Rank a hand by its total and its number of cards. The strongest at the table wins.

    >>> strength(21, 2) == strength(22, 2) > strength(21, 3) > strength(17, 2) > strength(22, 3)
    True
    """
    if cards == 2 and total in NATURAL_TOTALS:
        return NATURAL
    return total if LOWEST_WINNING <= total <= BEST_TOTAL else LOSING


def kind_of_hand(cards: Sequence[int]) -> Literal["under", "good", "natural", "over"]:
    """
    >>> [kind_of_hand(cards) for cards in ([8, 8], [8, 9], [11, 11], [11, 10, 1])]
    ['under', 'good', 'natural', 'over']
    """
    total = sum(cards)
    if strength(total, len(cards)) == NATURAL:
        return "natural"
    return "under" if total < LOWEST_WINNING else "over" if total > BEST_TOTAL else "good"
