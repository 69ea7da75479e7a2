"""What a hand can expect to win, against rivals who buy below 17 and declare honestly.

Every card value is taken as equally likely. The arithmetic is exact, since a rounding that
differed between two machines would change a decision, and so the log.
"""

from fractions import Fraction
from functools import cache, lru_cache
from math import comb

from barlang_shared.game.deck import CARDS
from barlang_shared.game.hand import BEST_TOTAL, LOSING, LOWEST_WINNING, NATURAL, strength
from barlang_shared.game.money import Money

# Shares of a pot are whole numbers out of this many.
WHOLE_POT = 1_000_000


@cache
def _endings(total: int, cards: int) -> dict[int, Fraction]:
    """The chance of each final strength, for a rival who holds this hand."""
    if cards >= 2 and total >= LOWEST_WINNING:
        return {strength(total, cards): Fraction(1)}
    endings: dict[int, Fraction] = {}
    for card in CARDS:
        for ending, chance in _endings(total + card, min(cards + 1, 3)).items():
            endings[ending] = endings.get(ending, 0) + chance / len(CARDS)
    return endings


@cache
def share(mine: int, rivals: int) -> int:
    """The share of the pot that a finished hand of this strength can expect."""
    if mine in (LOSING, NATURAL):
        return WHOLE_POT if mine == NATURAL else 0
    endings = _endings(0, 0)
    beaten = sum(chance for ending, chance in endings.items() if ending < mine)
    expected = sum(
        comb(rivals, tied) * endings[mine] ** tied * beaten ** (rivals - tied) / (tied + 1)
        for tied in range(rivals + 1)
    )
    return int(expected * WHOLE_POT)


@cache
def _share_after_draw(kept: int, cards: int, rivals: int) -> int:
    return sum(share(strength(kept + card, cards), rivals) for card in CARDS) // len(CARDS)


@cache
def swap_odds(total: int, cards: int, rivals: int) -> tuple[int, list[tuple[int, int]]]:
    """The share without a swap, and that after giving up each value of card, the best first."""
    swaps = [(_share_after_draw(total - card, cards, rivals), card) for card in CARDS]
    return share(strength(total, cards), rivals), sorted(swaps, reverse=True)


@lru_cache(maxsize=1 << 14)
def swaps_that_pay(total: int, cards: int, rivals: int, pot: Money, price: Money) -> list[int]:
    """The values of card that are worth giving up at this price, the best first."""
    now, swaps = swap_odds(total, cards, rivals)
    return [card for after, card in swaps if after * (pot + price) - price * WHOLE_POT > now * pot]


def best_swap(cards: tuple[int, ...], rivals: int) -> tuple[int, int, int]:
    """The card that is best given up, the share to expect then, and the share without a swap."""
    now, swaps = swap_odds(sum(cards), len(cards), rivals)
    return next((card, after, now) for after, card in swaps if card in cards)


def card_to_give_up(cards: tuple[int, ...]) -> int:
    return best_swap(cards, rivals=1)[0]


@lru_cache(maxsize=1 << 14)
def after_a_swap(cards: tuple[int, ...]) -> tuple[int, ...]:
    """The strength that each card would give the hand, in place of `card_to_give_up`."""
    kept = sum(cards) - card_to_give_up(cards)
    return tuple(strength(kept + card, len(cards)) for card in CARDS)


@lru_cache(maxsize=1 << 16)
def worth_of_buying(total: int, pot: Money, price: Money, rivals: int) -> int:
    """What one more card, and any after it that pay, will bring in, less their price."""
    pot += price
    worth = 0
    for card in CARDS:
        if total + card <= BEST_TOTAL:
            holding = share(strength(total + card, 3), rivals) * pot
            worth += max(holding, worth_of_buying(total + card, pot, price, rivals))
    return worth // len(CARDS) - price * WHOLE_POT
