"""The rules by which a den is founded and a day is played.

A field with a `Setting` is all that a game setting needs. Its flag, its variable, its Python
argument, `--vary` and its place in the log's `day_opened` are made from it. A new one must have a
default that changes nothing, which the log leaves out.
"""

from typing import Annotated, NamedTuple, Self

import msgspec

from barlang_shared.game.money import Money

SEATS = 4
MIN_PLAYERS = 2
TICK_MINUTES = 2

# The log and the spreadsheets keep the first release's order. Later settings follow these.
FIRST_SETTINGS = (
    *("capacity", "reserve", "till", "min_till", "ante", "card_price", "swap_price"),
    *("cheat_rate", "hours", "ticks", "strategy"),
)


class Setting(NamedTuple):
    description: str
    default: object = None
    """As it would be typed, for a field that has no default of its own."""
    least: int | None = None
    most: int | None = None


class Terms(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """What one table plays by."""

    ante: Annotated[Money, Setting("the price of the first two cards", 5)]
    card_price: Annotated[Money, Setting("the price of a further card", 3)]
    swap_price: Annotated[Money, Setting("the price of a swap", 10)]
    cheat_rate: Annotated[float, Setting("how often a cheater lies, 0 to 1", 0.1, 0, 1)]

    @classmethod
    def within(cls, rules: "Terms", **own: Money | None) -> Self:
        """The terms that these rules set, but for those that a dealer has of their own."""
        house = {name: getattr(rules, name) for name in cls.__struct_fields__}
        return cls(**house | {name: price for name, price in own.items() if price is not None})


class Rules(Terms, frozen=True, kw_only=True):
    """The game's settings, fixed for a day."""

    capacity: Annotated[int, Setting("players in the room", 20, MIN_PLAYERS, 100_000)]
    till: Annotated[Money, Setting("a table's opening till", 200)]
    min_till: Annotated[Money, Setting("a table with less than this closes", 20)]
    ticks: int
    strategy: Annotated[str, Setting("how players without their own decide", "sensible")]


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
