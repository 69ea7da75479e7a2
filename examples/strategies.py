# A strategy of your own. To compare it with a shipped one, give `barlang study` the flags
#   --strategy-file examples/strategies.py --vary strategy=sensible,careful
from barlang import DOLLAR, Seat, Strategy, Turn, register


@register("careful")
class Careful(Strategy):
    def joins(self, seat: Seat) -> bool:
        return seat.wallet > seat.brought - 50 * DOLLAR  # Stops when $50 down.

    def buys(self, turn: Turn) -> bool:
        return turn.total < 17 and turn.pot >= 4 * turn.card_price
