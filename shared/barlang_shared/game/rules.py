"""The rules by which a den is founded and a day is played.

A field with a `Setting` is all that a game setting needs. Its flag, its variable, its Python
argument, `--vary` and its place in the log's `day_opened` are made from it. A new one must have a
default that changes nothing, which the log leaves out.
"""

from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from typing import Annotated, Any, Final, NamedTuple, Self

import msgspec

from barlang_shared.game.money import CENT, Money

SEATS = 4
MIN_PLAYERS: Final = 2
TICK_MINUTES = 2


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
    cheat_rate: Annotated[float, Setting("how often a cheater lies, 0 to 1", 0.1, least=0, most=1)]
    # The house rules. With these defaults, none is in force.
    seats: Annotated[int, Setting("players at a table", least=MIN_PLAYERS, most=SEATS)] = SEATS
    stop_at_bust: Annotated[bool, Setting("sell no card to a hand above 21")] = False
    rake: Annotated[float, Setting("the house's share of a won pot, 0 to 1", least=0, most=1)] = 0.0
    match_cap: Annotated[Money | None, Setting("the most paid for a further natural")] = None

    @classmethod
    def within(cls, rules: "Terms", **own: Money | None) -> Self:
        """The terms that these rules set, but for those that a dealer has of their own."""
        terms: dict[str, Any] = {name: getattr(rules, name) for name in cls.__struct_fields__}
        terms |= {name: price for name, price in own.items() if price is not None}
        return cls(**terms)

    def house_rules(self) -> dict[str, Any]:
        """The house rules that differ from their defaults, by name."""
        return {
            field.name: value
            for field in msgspec.structs.fields(Terms)
            if not field.required and (value := getattr(self, field.name)) != field.default
        }

    def rake_of(self, pot: Money) -> Money:
        """Rounded down to a cent, from the share as it was typed."""
        if not self.rake:
            return 0
        numerator, denominator = _ratio(self.rake)
        return pot * numerator // (denominator * CENT) * CENT

    def match_of(self, prize: Money) -> Money:
        """What the bank owes each further natural, where the first takes this prize."""
        return prize if self.match_cap is None else min(prize, self.match_cap)


@cache
def _ratio(share: float) -> tuple[int, int]:
    return Fraction(repr(share)).as_integer_ratio()


class Rules(Terms, frozen=True, kw_only=True):
    """The game's settings, fixed for a day."""

    capacity: Annotated[int, Setting("players in the room", 20, MIN_PLAYERS, most=100_000)]
    till: Annotated[Money, Setting("a table's opening till", 200)]
    min_till: Annotated[Money, Setting("a table with less than this closes", 20)]
    ticks: int
    strategy: Annotated[str, Setting("how players without their own decide", "sensible")]
    dealer_wage: Annotated[Money, Setting("a dealer's pay for a day")] = 0
    referee_wage: Annotated[Money | None, Setting("a referee's (default: a dealer's)")] = None

    def payroll(self, staff: Iterable["Hire"]) -> Money:
        referee_wage = self.dealer_wage if self.referee_wage is None else self.referee_wage
        return sum(referee_wage if hire.referee else self.dealer_wage for hire in staff)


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
