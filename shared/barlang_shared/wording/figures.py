"""Money, counts, shares and the clock, as people read them."""

import re
from fractions import Fraction
from functools import lru_cache

from barlang_shared.game.money import CENT, Money
from barlang_shared.game.rules import TICK_MINUTES
from barlang_shared.messages.orders import Lang

NOTHING = "–"

_COMMA_IN_FOUR_DIGITS = re.compile(r"(?<=(?<![\d,])\d),(?!\d+,)")
_HUNGARIAN_MARKS = str.maketrans(",.", " ,")


@lru_cache(maxsize=1 << 14)
def dollars(
    amount: Money | Fraction | float, lang: Lang = "en", cents: bool = False, signed: bool = False
) -> str:
    """An amount, or a mean of amounts, in the units of `Money`.

    Whole dollars stand bare, and `~` marks what is rounded. With `cents`, all have two decimals.

    >>> dollars(6000), dollars(9200), dollars(9200, cents=True), dollars(-1440600)
    ('$5', '~$7.67', '$7.67', '-$1,200.50')
    """
    rounded = round(Fraction(amount) / CENT)
    shown = rounded * CENT if cents else amount
    whole, part = divmod(abs(rounded), 100)
    about = "~" if shown % CENT else ""
    sign = "-" if shown < 0 else "+" if shown and signed else ""
    digits = localised(f"{whole:,}.{part:02}" if cents or part or about else f"{whole:,}", lang)
    return f"{about}{sign}${digits}" if lang == "en" else f"{about}{sign}{digits} $"


def count(number: int, lang: Lang = "en") -> str:
    return localised(f"{number:,}", lang)


def ratio(part: int, whole: int) -> float | None:
    """None where there is nothing to take a share of."""
    return part / whole if whole else None


def percent(share: float | None, lang: Lang = "en", decimals: int = 1, signed: bool = False) -> str:
    if share is None:
        return NOTHING
    return localised(f"{share:{'+' if signed else ''}z.{decimals}%}", lang)


def localised(digits: str, lang: Lang) -> str:
    """Hungarian has a decimal comma, and groups digits only from five up."""
    if lang == "en":
        return digits
    return _COMMA_IN_FOUR_DIGITS.sub("", digits).translate(_HUNGARIAN_MARKS)


def clock(tick: int) -> str:
    """Hours and minutes since the opening."""
    hours, minutes = divmod(tick * TICK_MINUTES, 60)
    return f"{hours}:{minutes:02}"
