"""A round as a whole: what each ending is worth to a seat, given how the others end their turns.

The pot is all that a seat sees of the turns before it, and all that it passes on. So the seats
before and after it are summed up apart, each as `Rivals`: for each pot, each strength and each
number of ties, the chance that none of them beats that strength, and so many equal it.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction

import numpy as np

from barlang_shared.game.money import DOLLAR, Money
from barlang_shared.game.rules import SEATS, Terms
from barlang_shared.game.solver.hands import MOST_BOUGHT, ONE, STRENGTHS, Array, Endings

Rivals = Array

_LOSING, _NATURAL = 0, -1
# A seat infers the earlier hands from the pot. So that it also has a belief at a pot that best play
# never makes, one part in this many of the average over all pots is mixed into each.
_RARELY = 1 << 20
# Best play never pays a price that is this many times the other stakes.
_PROHIBITIVE = 200


class Payoffs:
    """Amounts are scaled so that the largest pot is ONE."""

    def __init__(self, terms: Terms, players: int) -> None:
        self.players = players
        card_price, swap_price = _prices(terms)
        paid = np.add.outer(np.arange(MOST_BOUGHT + 1) * card_price, [0, swap_price])
        self.pots: list[Array] = [np.array([players * terms.ante])]
        """For each seat, and then for the showdown: the pots that it may find, in rising order."""
        self._next: list[Array] = []
        """For each seat, pot and payment: where the new pot stands in the next seat's list."""
        for _ in range(players):
            pots, places = np.unique(np.add.outer(self.pots[-1], paid), return_inverse=True)
            self.pots.append(pots)
            self._next.append(places.reshape(-1, *paid.shape))
        self._largest = max(1, int(self.pots[-1][-1]))
        self._stakes = self._scaled(paid + terms.ante, int)
        self._prizes = self._scaled(self.pots[-1], lambda pot: pot - terms.rake_of(pot))
        self._matches = self._scaled(
            self.pots[-1], lambda pot: terms.match_of(pot - terms.rake_of(pot))
        )

    def money(self, scaled: int) -> Fraction:
        return Fraction(int(scaled) * self._largest, ONE)

    def stake(self, pot_chances: Array, endings: Endings) -> Fraction:
        return self.money(expect(pot_chances, endings, self._stakes[:, :, None]))

    def prospects(self, endings: list[Endings]) -> list[tuple[Array, Endings]]:
        """For each seat: the chance of each pot, and each ending's prize less its stake."""
        before, after = self._before(endings), reversed(list(self._after(endings)))
        return [
            (earlier[:, _NATURAL].sum(-1), self._worth(earlier, later[to], matches[to]))
            for earlier, (later, matches), to in zip(before, after, self._next, strict=True)
        ]

    def _before(self, endings: list[Endings]) -> Iterator[Rivals]:
        """For each seat from the first, the rivals who have played."""
        rivals = _nobody(np.array([ONE]))
        for seat, chances in enumerate(endings):
            yield rivals
            joined = _join(rivals[:, None, None], chances)
            rivals = np.zeros((len(self.pots[seat + 1]), *rivals.shape[1:]), np.int64)
            np.add.at(rivals, self._next[seat], joined)

    def _after(self, endings: list[Endings]) -> Iterator[tuple[Rivals, Array]]:
        """For each seat from the last, the rivals yet to play, and the bank's match to expect.

        These rivals still add to the pot, so each chance is multiplied by the prize it leads to.
        """
        rivals, matches = _nobody(self._prizes), self._matches
        for chances, to in zip(reversed(endings), reversed(self._next), strict=True):
            yield rivals, matches
            rivals = _join(rivals[to], chances).sum((1, 2))
            matches = (matches[to] * chances.sum(-1)).sum((1, 2)) // ONE

    def _worth(self, earlier: Rivals, later: Rivals, matches: Array) -> Endings:
        earlier = earlier + earlier.sum(0) // _RARELY
        belief = (earlier * ONE // earlier[:, _NATURAL].sum(-1)[:, None, None])[:, None, None]
        prizes = np.zeros(later.shape[:-1], np.int64)
        for ties in range(self.players):
            shares = later // np.arange(1 + ties, 1 + ties + SEATS)
            prizes += belief[..., ties] * shares.sum(-1) // ONE
        # The first natural takes the pot, and the bank matches it for each of the others.
        first = belief[..., _NATURAL, 0]
        whole = later[..., _NATURAL, :].sum(-1)
        prizes[..., _NATURAL] = (first * whole + (ONE - first) * matches) // ONE
        prizes[..., _LOSING] = 0
        worth: Endings = prizes - self._stakes[:, :, None]
        return worth

    def _scaled(self, amounts: Array, part: Callable[[Money], Money]) -> Array:
        scaled = [part(int(amount)) * ONE // self._largest for amount in amounts.flat]
        return np.array(scaled).reshape(amounts.shape)


def expect(pot_chances: Array, endings: Endings, amounts: Array) -> int:
    """The mean of an amount that depends on the pot and the ending."""
    return int(pot_chances @ ((endings * amounts).sum((1, 2, 3)) // ONE)) // ONE


def _prices(terms: Terms) -> list[Money]:
    """The prices of a card and a swap, each capped at _PROHIBITIVE times the other stakes.

    Best play pays neither the cap nor more, so no move changes. Without the cap, a huge price would
    set the scale of all amounts, and the real stakes would be lost in the rounding.
    """
    prices, ante = (terms.card_price, terms.swap_price), max(terms.ante, DOLLAR)
    payable = [price for price in prices if price <= _PROHIBITIVE * ante]
    return [min(price, _PROHIBITIVE * max([ante, *payable])) for price in prices]


def _nobody(weights: Array) -> Rivals:
    """No rivals yet: every strength is unbeaten, with no ties."""
    rivals = np.zeros((len(weights), len(STRENGTHS), SEATS), np.int64)
    rivals[:, :, 0] = weights[:, None]
    return rivals


def _join(rivals: Rivals, chances: Endings) -> Rivals:
    """Adds a rival. A strength stays unbeaten if that rival ends weaker, or ties with it."""
    joined: Rivals = rivals * (chances.cumsum(-1) - chances)[..., None]
    joined[..., 1:] += rivals[..., :-1] * chances[..., None]
    return joined // ONE
