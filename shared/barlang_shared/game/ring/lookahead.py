"""Picks the course that is worth most to the team, with the partners yet to play doing the same.

Nothing here knows a trick: the table's terms decide what pays. Outsiders are taken to buy below 17.
"""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from barlang_shared.game.hand import BEST_TOTAL, LOSING, LOWEST_WINNING, NATURAL, Cards
from barlang_shared.game.money import Money
from barlang_shared.game.odds import WHOLE_POT, share
from barlang_shared.game.ring.courses import (
    ANY_TOTAL,
    CARDS_FOR_A_HAND,
    CERTAIN,
    Course,
    outcomes,
)
from barlang_shared.game.rules import Terms


class Teammate(NamedTuple):
    cards: Cards
    wallet: Money


class Position(NamedTuple):
    """A round between two turns, as the team sees it."""

    terms: Terms
    outsiders: int
    pot: Money
    cards_left: int
    naturals: int = 0
    strongest: int = LOSING

    def after(self, ending: int, bought: int = 0, swapped: bool = False) -> "Position":
        terms, outsiders, pot, cards_left, naturals, strongest = self
        if LOSING < ending < NATURAL and not outsiders:
            ending = LOWEST_WINNING  # Among partners alone, any winning total does as well.
        pot += bought * terms.card_price + swapped * terms.swap_price
        cards_left -= bought + swapped
        naturals += ending == NATURAL
        return Position(terms, outsiders, pot, cards_left, naturals, max(strongest, ending))

    def worth(self) -> int:
        """At the showdown: what the team wins, less the pot, times WHOLE_POT."""
        prize = self.pot - self.terms.rake_of(self.pot)
        if self.naturals:
            won = (prize + (self.naturals - 1) * self.terms.match_of(prize)) * WHOLE_POT
        else:
            won = prize * share(self.strongest, self.outsiders)
        return won - self.pot * WHOLE_POT


@lru_cache(maxsize=1 << 17)
def best_course(position: Position, teammates: tuple[Teammate, ...]) -> tuple[int, Course]:
    """The round's worth to the team, and the first teammate's course that brings it."""
    if not teammates:
        return position.worth(), Course()
    teammate, later = teammates[0], teammates[1:]
    worths: dict[Course, int] = {}
    tried = set()
    for course in _courses(position, teammate.wallet, len(later)):
        if (ends := outcomes(teammate.cards, course)) not in tried:
            tried.add(ends)
            worths[course] = sum(
                chance * best_course(position.after(ending, bought, swapped), later)[0]
                for chance, ending, bought, swapped in ends
            )
    best = max(worths, key=worths.__getitem__)
    return worths[best] // CERTAIN, best


def _courses(position: Position, wallet: Money, later: int) -> Iterator[Course]:
    """Those that the wallet and the deck allow. Of two that are worth the same, the first wins."""
    terms = position.terms
    for swaps_below in (LOSING, LOWEST_WINNING, NATURAL):
        swaps = swaps_below > LOSING
        cards, money = position.cards_left - swaps, wallet - swaps * terms.swap_price
        if min(cards, money) < 0:
            return
        most = min(cards, money // terms.card_price) if terms.card_price else cards
        yield Course(swaps_below=swaps_below)
        yield Course(LOWEST_WINNING, min(most, CARDS_FOR_A_HAND), swaps_below)
        if terms.stop_at_bust:
            yield Course(BEST_TOTAL + 1, min(most, CARDS_FOR_A_HAND), swaps_below)
        elif swaps_below != LOWEST_WINNING and terms.card_price:
            if terms.match_cap is not None:
                most = min(most, -((position.pot - terms.match_cap) // terms.card_price))
            for spared in (later, later * CARDS_FOR_A_HAND):
                if (swelling := min(most, cards - spared)) > 0:
                    yield Course(ANY_TOTAL, swelling, swaps_below)
