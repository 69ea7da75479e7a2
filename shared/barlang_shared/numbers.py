"""The one reader of numbers, for files, flags, variables and Python arguments.

Each reader takes text as people type it in English or Hungarian, or a Python number. It raises
ValueError with the cause and the form to type. Ranges are the caller's to check.
"""

import math
import re
from collections.abc import Collection, Iterable
from decimal import Decimal
from fractions import Fraction
from numbers import Integral, Real

DOLLARS = r"us ?\$|\$|usd|doll[aá]rs?"
OTHER_CURRENCIES = (
    r"[€£¥₽₹₴₺₩₿¢]|(?<![^\W\d_])(?:ft|huf|forint|eur|eur[oó]s?|gbp|chf|jpy|cny|czk|kč|pln|zł"
    r"|ron|rsd|uah|rub|cad|aud|sek|nok|dkk|(?:a|au|c|ca|hk|nz|r)\$)(?![^\W\d_])"
)

_NUMBER = re.compile(
    r"(?P<sign>[-+]?)(?=[.,]?\d)"
    r"(?P<whole>[1-9]\d{0,2}(?P<group>[., '’_])\d{3}(?:(?P=group)\d{3})*(?!e)|\d*)"
    r"(?:(?!(?P=group))(?P<mark>[.,])(?P<part>\d+))?"
    r"(?P<power>e[-+]?\d{1,3})?"
)
# The currency of an amount, or the ",-" that stands for no cents.
_CURRENCY = re.compile(rf"^([-+]?)(?:{DOLLARS}) ?| ?(?:{DOLLARS})$|[.,]-(?: ?(?:{DOLLARS}))?$")
_ACCOUNTING_ZERO = re.compile(rf"(?:{DOLLARS}) ?-|- ?(?:{DOLLARS})")
_THOUSANDS_OR_DECIMAL = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_TAIL_OF_THOUSANDS = re.compile(r"0\d\d(?:\.\d+)?")
_LOOKALIKES = str.maketrans("−–—．", "---.")
_OTHER_MARK = {".": ",", ",": "."}

_LONGEST = 50
_LARGEST = Decimal("1e20")
# Arithmetic in floats leaves noise from about here on, as in 0.30000000000000004.
_NOISY_DECIMALS = 9
_NOISE = Decimal("1e-6")


def read_number(value: object) -> Decimal:
    """
    >>> [str(read_number(value)) for value in ("7,5", "1 200", "1,234.5", 0.1 + 0.2)]
    ['7.5', '1200', '1234.5', '0.3']
    """
    return _read(value, "8 or 7.5")


def read_count(value: object) -> int:
    number = _read(value, "12")
    if number != int(number):
        raise ValueError("this is not a whole number: write it as 12")
    return int(number)


def read_share(value: object) -> float:
    """
    >>> [read_share(value) for value in ("5%", "0,035", "2.125 %")]
    [0.05, 0.035, 0.02125]
    """
    if not isinstance(value, str):
        return float(_read(value, "5% or 0.05"))
    text = _tidy(value)
    # No share runs into the thousands, so its mark is the decimal one.
    number = _parse(text.removesuffix("%").rstrip(), "5% or 0.05", three_decimals=True)
    return float(number / 100 if text.endswith("%") else number)


def read_amount(value: object, *, decimal_marks: Collection[str] = ()) -> Decimal:
    """Dollars, in whole cents.

    `1.200` is 1200 only if it has a currency, or if `decimal_marks`, which are those that the
    rest of its file uses, show that the point is not one.

    >>> [str(read_amount(value)) for value in ("7,50", "$7.50", "$1,200", "$-")]
    ['7.50', '7.50', '1200', '0']
    """
    if isinstance(value, str):
        text = _tidy(value)
        if _ACCOUNTING_ZERO.fullmatch(text):
            return Decimal(0)
        if re.search(OTHER_CURRENCIES, text) and re.search(r"\d", text):
            raise ValueError("this is not in dollars: convert it")
        value = _CURRENCY.sub(r"\1", text)
        doubt = _THOUSANDS_OR_DECIMAL.fullmatch(value)
        if doubt and doubt[1] not in decimal_marks and (decimal_marks or value != text):
            value = value.replace(doubt[1], "")
    dollars = _read(value, "120 or 85.50")
    cents = round(dollars, 2)
    if dollars == cents:
        return dollars if _decimals(dollars) <= 2 else cents
    if _decimals(dollars) >= _NOISY_DECIMALS and cents and abs(dollars - cents) < _NOISE:
        return cents
    raise ValueError("this has a fraction of a cent: round it to two decimals")


def decimal_marks_in(amounts: Iterable[str]) -> set[str]:
    """The decimal marks that these amounts prove, by using one or by grouping with the other.

    >>> decimal_marks_in(["120", "1.200", "85,50"]), decimal_marks_in(["1,200,000"])
    ({','}, {'.'})
    """
    marks = set()
    for text in map(_tidy, amounts):
        bare = _CURRENCY.sub(r"\1", text)
        if not _THOUSANDS_OR_DECIMAL.fullmatch(text) and (found := _NUMBER.fullmatch(bare)):
            marks.add(found["mark"] or _OTHER_MARK.get(found["group"], ""))
    return marks - {""}


def _read(value: object, example: str) -> Decimal:
    if isinstance(value, str):
        return _parse(_tidy(value), example)
    if isinstance(value, bool) or not isinstance(value, Real | Decimal):
        raise ValueError(f"this is not a number: write it as {example}")
    if isinstance(value, Decimal):
        number = value
    elif isinstance(value, Integral):
        number = Decimal(int(value))
    elif isinstance(value, Fraction):
        number = Decimal(value.numerator) / value.denominator
    else:
        given = float(str(value))  # NumPy prints a short float without its rounding error.
        tidy = round(given, _NOISY_DECIMALS)
        number = Decimal(str(tidy if math.isclose(given, tidy, rel_tol=1e-13) else given))
    return _finite(number, example)


def _parse(text: str, example: str, *, three_decimals: bool = False) -> Decimal:
    if _THOUSANDS_OR_DECIMAL.fullmatch(text):
        decimal = text.replace(",", ".")
        if three_decimals:
            return Decimal(decimal)
        # With a fourth decimal, or without the third, it can be read in only one way.
        small = decimal.rstrip("0").rstrip(".") if text.endswith("0") else decimal + "0"
        large = decimal.replace(".", "")
        raise ValueError(f"this may be {large} or {small}: write the one that you mean")
    if _TAIL_OF_THOUSANDS.fullmatch(text):
        raise ValueError(
            f"this may be {Decimal(text)} or the end of a number such as 1,{text}: "
            f"write {Decimal(text)} or 1{text}, with no comma"
        )
    if len(text) > _LONGEST or not (found := _NUMBER.fullmatch(text)):
        raise ValueError(f"this is not a number: write it as {example}")
    sign, whole, group, _, part, power = found.groups("")
    return _finite(Decimal(f"{sign}{whole.replace(group, '')}.{part}{power}"), example)


def _finite(number: Decimal, example: str) -> Decimal:
    if not number.is_finite():
        raise ValueError(f"this is not a number: write it as {example}")
    if number.copy_abs() >= _LARGEST:
        raise ValueError("this is too large")
    # Neither 1E+3 nor -0 should be printed back to the user.
    return Decimal(int(number)) if _decimals(number) < 0 or not number else number


def _tidy(text: str) -> str:
    return " ".join(text.lower().translate(_LOOKALIKES).split())


def _decimals(number: Decimal) -> int:
    return -int(number.as_tuple().exponent)
