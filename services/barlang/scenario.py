"""A scenario: one set of settings for a den, and how many of its people deal, referee or cheat.

Those whom a file marks come first, so the file's own number changes nothing, and a larger number
only adds to a smaller one. The seed has no part in that choice, so `barlang run` can repeat it.
"""

import re
from collections.abc import Mapping
from fractions import Fraction
from itertools import count, islice
from numbers import Real

import msgspec
from msgspec.structs import replace

from barlang.coordinator.town import Calendar
from barlang_shared.errors import BadInput
from barlang_shared.game.money import Money, from_dollars
from barlang_shared.game.names import name_key
from barlang_shared.game.player import Cheater, Player
from barlang_shared.game.rules import Hire, Rules
from barlang_shared.numbers import read_number
from barlang_shared.settings import (
    MOST_NEWCOMERS,
    Settings,
    flag,
)

PEOPLE = ("referees", "cheaters", "dealers")

# Steps of the golden ratio around a circle leave no stretch of the queue without its share.
_CIRCLE = 1 << 32
_GOLDEN_STEP = 2_654_435_769


class Scenario(msgspec.Struct, frozen=True, kw_only=True):
    """Plain data, so that any process can play it."""

    varied: dict[str, str]
    """What sets it apart from the request's other scenarios, as that was typed."""
    settings: dict[str, str | bool | int | float | None]
    """Every setting of the game, with money in dollars."""
    flags: list[str]
    """They make `barlang run` play this scenario, with no variable set. The seed is left out."""
    rules: Rules
    reserve: Money
    calendar: Calendar | None = None
    """None for a single day."""
    # What is None stays as the files have it.
    dealers: int | None = None
    referees: int | None = None
    cheaters: float | None = None

    def players_from(self, players: list[Player]) -> list[Player]:
        return players if self.cheaters is None else with_cheaters(players, self.cheaters)

    def staff_from(self, staff: list[Hire]) -> list[Hire]:
        if self.dealers is not None:
            staff = with_dealers(staff, self.dealers)
        return staff if self.referees is None else with_referees(staff, self.referees)


def calendar_of(settings: Settings, default_days: int) -> Calendar:
    days, newcomers = settings.days or default_days, settings.newcomers
    if newcomers * (days - 1) > MOST_NEWCOMERS:
        raise BadInput(
            f"newcomers={newcomers} a day is too many: keep to {MOST_NEWCOMERS:,} in all"
        )
    return Calendar(days, from_dollars(settings.income), newcomers)


def assignments(values: Mapping[str, object]) -> str:
    """
    >>> assignments({"ante": 5, "referees": 2})
    'ante=5, referees=2'
    """
    return ", ".join(f"{name}={value}" for name, value in values.items())


def as_flags(values: Mapping[str, object]) -> list[str]:
    """
    >>> as_flags({"ante": 5, "stop_at_bust": False, "match_cap": None})
    ['--ante', '5', '--no-stop-at-bust', '--match-cap', 'none']
    """
    words = []
    for name, value in values.items():
        if isinstance(value, bool):
            words.append(flag(name if value else f"no_{name}"))
        else:
            for each in value if isinstance(value, list) else [value]:
                words += [flag(name), as_word(each)]
    return words


def as_typed(value: object) -> str:
    """
    >>> [as_typed(value) for value in (0.1 + 0.2, Fraction(15, 2), None, "5%")]
    ['0.3', '7.5', 'none', '5%']
    """
    if isinstance(value, Real) and not isinstance(value, bool):
        value = read_number(value)
    return "none" if value is None else str(value)


def as_word(value: object) -> str:
    """A file whose name begins with a dash would be taken for a flag."""
    word = as_typed(value)
    if re.fullmatch(r"[1-9]\d*\.\d{3}", word):
        return word + "0"  # Or 1.125 hours would be refused, since it might mean 1125.
    return f"./{word}" if word.startswith("-") and word != "-" else word


def with_dealers(staff: list[Hire], n: int) -> list[Hire]:
    """The first of the file. Beyond its end come plain dealers, on the den's own terms."""
    taken = {name_key(hire.name) for hire in staff}
    names = (f"Dealer {number}" for number in count(len(staff) + 1))
    more = (Hire(name) for name in names if name_key(name) not in taken)
    return [*staff[:n], *islice(more, max(0, n - len(staff)))]


def with_referees(staff: list[Hire], n: int) -> list[Hire]:
    if not 0 <= n <= len(staff):
        raise BadInput(
            f"there cannot be {n} referees on a staff of {len(staff)}: "
            f"choose 0 to {len(staff)}, or list more dealers"
        )
    chosen = set(sorted(range(len(staff)), key=lambda place: not staff[place].referee)[:n])
    return [replace(hire, referee=place in chosen) for place, hire in enumerate(staff)]


def with_cheaters(players: list[Player], share: float) -> list[Player]:
    """The share is rounded to whole players, a half upwards."""
    cheaters = int(Fraction(str(share)) * len(players) + Fraction(1, 2))
    order = sorted(
        range(len(players)),
        key=lambda place: (not players[place].cheater, (place + 1) * _GOLDEN_STEP % _CIRCLE),
    )
    chosen = set(order[:cheaters])
    return [
        (Cheater if place in chosen else Player)(player.name, player.wallet, player.strategy)
        for place, player in enumerate(players)
    ]
