"""Money, as a whole number of 1/1200 dollars.

Prices are whole cents and at most four players share a pot, so a twelfth of a cent is exact.
"""

from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Annotated, get_args

# The annotation lets the log find the fields that it must write as dollars.
Money = Annotated[int, "money"]

CENT: Money = 12
DOLLAR: Money = 100 * CENT
MAX_DOLLARS = 1_000_000_000


def is_money(annotation: object) -> bool:
    return annotation == "money" or any(map(is_money, get_args(annotation)))


def from_dollars(dollars: Decimal | Fraction | int | str) -> Money:
    """Convert exactly, or raise ValueError.

    >>> from_dollars("23/3") * 3 == 23 * DOLLAR
    True
    """
    amount = Fraction(dollars) * DOLLAR
    if amount.denominator != 1:
        raise ValueError(f"{dollars} is not a whole number of twelfths of a cent")
    return amount.numerator


def to_dollars(amount: Money) -> Fraction:
    return Fraction(amount, DOLLAR)


@lru_cache(maxsize=1 << 14)
def exact(amount: Money) -> str:
    """Dollars as text that `Fraction` reads back without loss.

    >>> [exact(from_dollars(text)) for text in ("5.00", "-85.5", "46/6")]
    ['5', '-85.50', '23/3']
    """
    if amount % DOLLAR and not amount % CENT:
        return f"{Decimal(amount // CENT).scaleb(-2):f}"
    return str(to_dollars(amount))
