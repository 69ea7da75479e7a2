"""Figures for columns and headlines: always to the cent, so that they line up."""

from fractions import Fraction

from barlang_shared.game.money import CENT, DOLLAR, Money
from barlang_shared.wording.catalogue import Lang

NOTHING = "–"

_HUNGARIAN_MARKS = str.maketrans(",.", " ,")


def money(amount: Money | Fraction | float, lang: Lang = "en", signed: bool = False) -> str:
    """An amount, or a mean of amounts, in the units of `Money`.

    >>> money(9200), money(-1440600), money(1440600, "hu", signed=True)
    ('$7.67', '-$1,200.50', '+1 200,50 $')
    """
    rounded = round(Fraction(amount) / CENT)
    whole, cents = divmod(abs(rounded), DOLLAR // CENT)
    sign = "-" if rounded < 0 else "+" if rounded and signed else ""
    digits = _local(f"{whole:,}.{cents:02}", lang)
    return f"{sign}${digits}" if lang == "en" else f"{sign}{digits} $"


def round_money(dollars: float, lang: Lang = "en") -> str:
    """For an axis, where cents are shown only if there are any."""
    return money(dollars * DOLLAR, lang).replace(_local(".00", lang), "")


def percent(share: float | None, lang: Lang = "en", decimals: int = 1, signed: bool = False) -> str:
    if share is None:
        return NOTHING
    return _local(f"{share:{'+' if signed else ''}z.{decimals}%}", lang)


def count(number: int, lang: Lang = "en") -> str:
    return _local(f"{number:,}", lang)


def ratio(part: int, whole: int) -> float | None:
    """None where there is nothing to take a share of."""
    return part / whole if whole else None


def _local(digits: str, lang: Lang) -> str:
    return digits.translate(_HUNGARIAN_MARKS) if lang == "hu" else digits
