"""The strategies that come with the den."""

from typing import TYPE_CHECKING

from barlang_shared.game.hand import BEST_TOTAL, LOSING, LOWEST_WINNING, Move, strength
from barlang_shared.game.money import Money
from barlang_shared.game.odds import (
    WHOLE_POT,
    best_swap,
    card_to_give_up,
    swaps_that_pay,
    worth_of_buying,
)
from barlang_shared.game.ring import Ring
from barlang_shared.game.rules import Terms
from barlang_shared.game.strategy import STRATEGIES, Seat, Strategy, Turn

if TYPE_CHECKING:
    from barlang_shared.game.solver.equilibrium import Equilibrium


class Threshold(Strategy):
    """Always joins, buys below 17, never swaps, never leaves by choice."""


class Sensible(Strategy):
    """Buys below 17, swaps where the pot pays for it, likes company, and moves on at times."""

    def sits(self, seat: Seat) -> bool:
        return seat.whim < (0.9 if seat.others else 0.5)

    def joins(self, seat: Seat) -> bool:
        # Most hands need a third card, so without its price a round is a long shot.
        return seat.wallet >= seat.ante + seat.card_price or seat.whim < 0.5

    def swaps(self, turn: Turn) -> int | None:
        for card in swaps_that_pay(
            turn.total, len(turn.cards), turn.rivals, turn.pot, turn.swap_price
        ):
            if card in turn.cards:
                return card
        return None

    def leaves(self, seat: Seat) -> bool:
        return seat.whim > (0.95 if 2 * seat.wallet < seat.brought else 0.99)


class Odds(Strategy):
    """Works out what holding, a card and a swap are each worth, and takes the best."""

    def buys(self, turn: Turn) -> bool:
        _, swapping, holding = _swap_or_hold(turn)
        buying = worth_of_buying(turn.total, _final_pot(turn), turn.card_price, turn.rivals)
        return buying > holding and (buying >= swapping or turn.wallet < turn.swap_price)

    def swaps(self, turn: Turn) -> int | None:
        card, swapping, holding = _swap_or_hold(turn)
        return card if swapping > holding else None


def _final_pot(turn: Turn) -> Money:
    """A rival who has yet to play buys about four cards in three rounds."""
    return turn.pot + turn.to_play * turn.card_price * 4 // 3


def _swap_or_hold(turn: Turn) -> tuple[int, int, int]:
    card, after, now = best_swap(turn.cards, turn.rivals)
    pot, price = _final_pot(turn), turn.swap_price
    return card, after * (pot + price) - price * WHOLE_POT, now * pot


class Timid(Strategy):
    """Buys only while no card can take the hand over 21, and prefers a referee's table."""

    def sits(self, seat: Seat) -> bool:
        return seat.referee or seat.whim < 0.2

    def buys(self, turn: Turn) -> bool:
        return turn.total + 11 <= BEST_TOTAL


class Bold(Strategy):
    """Buys up to 19, and swaps whenever the hand is lost, whatever the pot."""

    def buys(self, turn: Turn) -> bool:
        return turn.total < LOWEST_WINNING + 2

    def swaps(self, turn: Turn) -> int | None:
        if strength(turn.total, len(turn.cards)) == LOSING:
            return best_swap(turn.cards, turn.rivals)[0]
        return None


class Best(Strategy):
    """Always joins, and makes the moves that the solver finds for its seat."""

    def buys(self, turn: Turn) -> bool:
        return equilibrium_at(turn).move(turn) is Move.BUY

    def swaps(self, turn: Turn) -> int | None:
        return card_to_give_up(turn.cards) if equilibrium_at(turn).move(turn) is Move.SWAP else None


def equilibrium_at(turn: Turn) -> "Equilibrium":
    from barlang_shared.game.solver.equilibrium import equilibrium  # Loads NumPy.

    assert isinstance(turn.terms, Terms)
    return equilibrium(turn.terms, turn.rivals + 1)


class Liar(Best):
    """Claims a natural wherever nobody checks, and otherwise plays its best.

    A claimed natural wins the whole pot, whatever the others hold, so it needs no card.
    """

    chooses_lies = True

    def sits(self, seat: Seat) -> bool:
        return not seat.referee or seat.whim < 0.2

    def buys(self, turn: Turn) -> bool:
        return not self.lies(turn) and super().buys(turn)

    def swaps(self, turn: Turn) -> int | None:
        return None if self.lies(turn) else super().swaps(turn)

    def lies(self, turn: Turn) -> bool:
        return turn.may_lie and not turn.referee


STRATEGIES.update(
    threshold=Threshold(),
    sensible=Sensible(),
    odds=Odds(),
    timid=Timid(),
    bold=Bold(),
    best=Best(),
    ring=Ring(),
    liar=Liar(),
)
