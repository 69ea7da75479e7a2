"""What the solver makes of a seat, and of each move that is open to a player."""

from collections.abc import Callable
from typing import NamedTuple

from barlang_shared.game.deck import CARDS
from barlang_shared.game.hand import BEST_TOTAL, Move, strength
from barlang_shared.game.money import Money
from barlang_shared.game.rules import Terms
from barlang_shared.game.solver.equilibrium import Equilibrium, equilibrium
from barlang_shared.game.solver.hands import MOST_BOUGHT, STRENGTHS
from barlang_shared.game.strategy import Turn


class Option(NamedTuple):
    move: Move
    card: int | None = None
    """The one that a swap gives up."""


HOLD, BUY = Option(Move.HOLD), Option(Move.BUY)


class Adviser:
    def __init__(self, before_solving: Callable[[int], None]) -> None:
        """Solving takes a moment, so it is announced, with the number of players."""
        self._before_solving = before_solving
        self._solved: dict[tuple[Terms, int], Equilibrium] = {}

    def seat_value(self, terms: Terms, players: int, place: int) -> Money:
        """What best play expects from a round, before the deal."""
        return round(self._equilibrium(terms, players).seats[place].value)

    def worths(self, turn: Turn, options: list[Option]) -> dict[Option, Money]:
        """The round's expected result after each option. Empty where the solver cannot tell."""
        assert turn.terms is not None
        bought = len(turn.cards) - 2
        if bought >= MOST_BOUGHT:
            if turn.total - max(turn.cards) < BEST_TOTAL:
                return {}
            # No swap can save this hand, so all that was paid is lost, and so is any more.
            prices = {Move.HOLD: 0, Move.BUY: turn.card_price, Move.SWAP: turn.swap_price}
            paid = turn.terms.ante + bought * turn.card_price
            return {option: -paid - prices[option.move] for option in options}
        solved = self._equilibrium(turn.terms, turn.rivals + 1)
        moves = solved.worths(turn)
        return {
            option: _swapping(solved, turn, option.card)
            if option.card
            else round(moves[option.move])
            for option in options
        }

    def _equilibrium(self, terms: Terms, players: int) -> Equilibrium:
        if (terms, players) not in self._solved:
            self._before_solving(players)
            self._solved[terms, players] = equilibrium(terms, players)
        return self._solved[terms, players]


def _swapping(solved: Equilibrium, turn: Turn, card: int) -> Money:
    """`Equilibrium.worths` values a swap with one card alone, but a person may give up any."""
    seat, bought, pot, _ = solved.locate(turn)
    endings = [strength(turn.total - card + new, len(turn.cards)) for new in CARDS]
    worth = sum(seat.worth[pot, bought, 1, STRENGTHS.index(ending)] for ending in endings)
    return round(solved.payoffs.money(worth) / len(CARDS))


def best_of(options: list[Option], worths: dict[Option, Money]) -> Option:
    """The first of those that are worth most."""
    return max(options, key=lambda option: worths.get(option, 0))
