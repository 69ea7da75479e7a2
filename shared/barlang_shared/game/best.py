"""The strategy `best`: the equilibrium for the table's own terms."""

from typing import TYPE_CHECKING

from barlang_shared.game.hand import Move
from barlang_shared.game.odds import card_to_give_up
from barlang_shared.game.rules import Terms
from barlang_shared.game.strategy import Strategy, Turn

if TYPE_CHECKING:
    from barlang_shared.game.solver.equilibrium import Equilibrium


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
