"""What a hand is worth, and what can be done with it."""

from enum import IntEnum

Cards = tuple[int, ...]

LOWEST_WINNING = 17
BEST_TOTAL = 21
NATURAL_TOTALS = (21, 22)

# Strengths, beside the winning totals themselves.
LOSING = 0
NATURAL = 22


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
