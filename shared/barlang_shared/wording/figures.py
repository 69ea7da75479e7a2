"""Money and the clock, as people read them."""

from fractions import Fraction
from functools import lru_cache

from barlang_shared.game.money import CENT, Money
from barlang_shared.game.rules import TICK_MINUTES
from barlang_shared.wording.catalogue import Lang


@lru_cache(maxsize=1 << 14)
def figure(amount: Money, lang: Lang = "en") -> str:
    """Money within a sentence. A `~` marks one that is rounded to the cent.

    >>> figure(9200), figure(-1440600), figure(1440600, "hu")
    ('~$7.67', '-$1,200.50', '1200,50')
    """
    whole, cents = divmod(round(Fraction(abs(amount), CENT)), 100)
    signs = ("~" if amount % CENT else "") + ("-" if amount < 0 else "")
    decimals = f"{cents:02}" if cents or amount % CENT else ""
    if lang == "en":
        return f"{signs}${whole:,}.{decimals}".rstrip(".")
    # Hungarian groups digits from five up, and names the currency in a word of its own.
    digits = f"{whole:,}".replace(",", " ") if whole >= 10_000 else str(whole)
    return f"{signs}{digits},{decimals}".rstrip(",")


def dollars(amount: Money, lang: Lang = "en") -> str:
    """Money on its own, with its currency."""
    return figure(amount, lang) + (" $" if lang == "hu" else "")


def clock(tick: int) -> str:
    """Hours and minutes since the opening."""
    hours, minutes = divmod(tick * TICK_MINUTES, 60)
    return f"{hours}:{minutes:02}"
