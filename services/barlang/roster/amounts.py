"""Dollars as people write them."""

import re
from decimal import Decimal
from functools import lru_cache

from barlang.roster.notes import Notes, quoted
from barlang_shared.game.money import CENT, DOLLAR, MAX_DOLLARS, Money, exact, from_dollars

_DOLLARS = r"us ?\$|\$|usd|doll[aá]\u0301?rs?"
_OTHERS = (
    r"[€£¥₽₹₴₺₩₿¢]|(?<![^\W\d_])(?:ft|huf|forint|eur|eur[oó]s?|gbp|chf|jpy|cny|czk|kč|pln|zł"
    r"|ron|rsd|uah|rub|cad|aud|sek|nok|dkk|(?:a|au|c|ca|hk|nz|r)\$)(?![^\W\d_])"
)
DOLLAR_SIGN = re.compile(_DOLLARS, re.IGNORECASE)
OTHER_CURRENCY = re.compile(_OTHERS, re.IGNORECASE)

_LONGEST = 50
_SPACES = " \xa0\u2009\u202f'’"
_FULL_WIDTH = str.maketrans("．，＄", ".,$")
_WITH_CENTS = re.compile(r"(\d{1,9})([.,])(\d\d?)")
_AMOUNT = re.compile(
    rf"(?:(?:{_DOLLARS})\s*)?\+?(?=[.,]?\d)"
    rf"(?P<whole>\d*|[1-9]\d{{0,2}}(?P<group>[.,{_SPACES}])\d{{3}}(?:(?P=group)\d{{3}})*)"
    r"(?:(?!(?P=group))(?P<mark>[.,])(?P<part>\d+))??(?:e(?P<power>[-+]?\d{1,3})|[.,][-–])?"
    rf"(?:\s*(?:{_DOLLARS}))?",
    re.IGNORECASE,
)
# 1,200 fits both patterns: with a group, it is thousands, as money has at most two decimals.
_THOUSANDS = re.compile(r"(?<![\d.,])[1-9]\d{0,2}([.,])\d{3}(?![\d.,]*[\deE])")
_NUMBER = re.compile(
    r"(?!\(\d+\))"  # A namesake's number, though accountants write -2 so.
    rf"[-−–+(]?(?:(?:{_DOLLARS}|{_OTHERS})\s*)?[-−–]?[.,]?\d(?:[\d.,{_SPACES}]*\d)?"
    rf"(?:e[-+]?\d+|[.,][-–])?(?:\s*(?:{_DOLLARS}|{_OTHERS})\.?)?\)?",
    re.IGNORECASE,
)
_FRACTION = re.compile(r"(\d{1,13})/([1-9]\d{0,3})", re.ASCII)
_NEGATIVE = re.compile(r"\D*[-−–(]\D*\d")
# A computed number can end in noise, as 0.1 + 0.2 does.
_NOISY_DECIMALS = 9
_NOISE = Decimal("1e-6")


@lru_cache(maxsize=1 << 12)
def is_number(text: str) -> bool:
    """True if the text is meant as money, even if it is not an amount that the den takes."""
    return len(text) <= _LONGEST and bool(_NUMBER.fullmatch(text) or exact_share(text))


def exact_share(text: str) -> Money | None:
    """A wallet that holds a share of a pot, as the log writes it. Other fractions may be dates.

    >>> exact_share("202/3"), exact_share("1/2"), exact_share("12/25")
    (80800, None, None)
    """
    if not (found := _FRACTION.fullmatch(text)):
        return None
    money = int(found[1]) * DOLLAR // int(found[2])
    return money if exact(money) == text and money <= MAX_DOLLARS * DOLLAR else None


def is_amount(text: str) -> bool:
    try:
        Amounts().read(text, 0)
    except ValueError:
        return False
    return True


class Amounts:
    """The amounts of one file, which tell about each other what a point or a comma means."""

    def __init__(self) -> None:
        self._decimal_marks: dict[str, int] = {}
        self._thousands: list[tuple[int, str, str, str]] = []

    def read(self, text: str, line: int) -> Money:
        """Raises ValueError, with words that follow the column's name."""
        if text.isdecimal() and len(text) < len(str(MAX_DOLLARS)):
            return int(text) * DOLLAR
        if cents := _WITH_CENTS.fullmatch(text):
            self._decimal_marks.setdefault(cents[2], line)
            return int(cents[1] + cents[3].ljust(2, "0")) * CENT
        return self._read_any(text, line)

    def _read_any(self, text: str, line: int) -> Money:
        """`read` takes the two commonest forms itself, as this is slow."""
        text = text.translate(_FULL_WIDTH)
        found = _AMOUNT.fullmatch(text) if len(text) <= _LONGEST else None
        if not found:
            raise ValueError(_fault(text))
        whole, group, mark, part, power = found.groups("")
        if not (group and mark) and (thousands := _THOUSANDS.search(text)) and group in ".,":
            mark, part, whole = "", "", whole.replace(thousands[1], "") + part
            self._thousands.append((line, text, thousands[1], whole))
        elif mark:
            self._decimal_marks.setdefault(mark, line)
        dollars = Decimal(f"{whole.replace(group, '')}.{part or 0}e{power or 0}")
        if dollars > MAX_DOLLARS:
            raise ValueError(f"{quoted(text)} is over the limit of ${MAX_DOLLARS:,}")
        if len(part) >= _NOISY_DECIMALS and dollars >= _NOISE:
            dollars = dollars.quantize(_NOISE)
        if dollars != round(dollars, 2):
            raise ValueError(f"{quoted(text)} has a fraction of a cent: round it to two decimals")
        if len(part) == 3 and not power:
            # In such a file, 120.000 would be taken for thousands.
            raise ValueError(f"{quoted(text)} has three decimals: write at most two")
        return from_dollars(dollars)

    def review(self, notes: Notes) -> None:
        """Check each lone mark that was read as thousands against the file's decimal marks."""
        warned = set()
        for line, text, mark, whole in self._thousands:
            decimal = self._decimal_marks.get(mark)
            if decimal and not whole.endswith("0"):
                notes.error(
                    line,
                    f"{quoted(text)} is either {whole} or has a fraction of a cent, as '{mark}' "
                    f"is the decimal mark on line {decimal}: write {whole}, or two decimals",
                )
            elif (decimal or not self._decimal_marks) and mark not in warned:
                warned.add(mark)
                doubt = f"{quoted(text)} is read as {whole}: '{mark}' before three digits"
                notes.warn(line, f"{doubt} separates thousands")


def _fault(text: str) -> str:
    if not text:
        return "is missing"
    if is_number(text) and OTHER_CURRENCY.search(text):
        return f"{quoted(text)} is not in dollars: convert it"
    if is_number(text) and _NEGATIVE.match(text):
        return f"{quoted(text)} is negative"
    return f"{quoted(text)} is not an amount: write it as 120 or 85.50"
