"""The terms on which a den is founded and a day is played."""

import msgspec

from barlang_shared.game.money import Money

SEATS = 4
MIN_PLAYERS = 2
TICK_MINUTES = 2


class Rules(msgspec.Struct, frozen=True):
    """The game settings, fixed for a day."""

    capacity: int
    till: Money
    min_till: Money
    ante: Money
    card_price: Money
    swap_price: Money
    cheat_rate: float
    ticks: int
    strategy: str


class Hire(msgspec.Struct, frozen=True):
    """A dealer on the staff. A term that is None follows the day's rules."""

    name: str
    referee: bool = False
    till: Money | None = None
    ante: Money | None = None
    card_price: Money | None = None


class Charter(msgspec.Struct, frozen=True):
    """What counts only once, when a den is founded."""

    seed: int
    reserve: Money
    staff: tuple[Hire, ...]
