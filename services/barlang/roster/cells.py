"""What a cell can say: dollars and flags as people write them, in English and Hungarian."""

import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from barlang.roster.rows import MAX_COLUMNS, Kind, Notes, quoted
from barlang_shared.game.money import CENT, DOLLAR, MAX_DOLLARS, Money, exact

# In the order of preference: a comma is the likeliest to be part of a cell.
SEPARATORS = "\t;|│┃║,"
# Stands for a workbook's formula that has no saved value.
UNCALCULATED = "=?"
SPREADSHEET_ERROR = re.compile(r"#(?:N/A|HIÁNYZIK|[A-ZÁÉÍÓÖŐÚÜŰ/0]{3,12}[!?])")

_IN_QUOTES = re.compile(r'=?"((?:[^"]|"")*+)"')
_BREAK = re.compile(f"[{SEPARATORS}]")
_ACCENT = re.compile("[\u0300-\u036f\ufe0f]")
_NOT_A_WORD = re.compile(r"[\W_]+")

_DOLLARS = r"us ?\$|\$|usd|doll[aá]rs?"
_OTHERS = (
    r"[€£¥₽₹₴₺₩₿¢]|(?<![^\W\d_])(?:ft|huf|forint|eur|eur[oó]s?|gbp|chf|jpy|cny|czk|kč|pln|zł"
    r"|ron|rsd|uah|rub|cad|aud|sek|nok|dkk|(?:a|au|c|ca|hk|nz|r)\$)(?![^\W\d_])"
)
DOLLAR_SIGN = re.compile(_DOLLARS, re.I)
OTHER_CURRENCY = re.compile(_OTHERS, re.I)
# Ron is a name, and RON is money.
CURRENCY = rf"(?:(?i:{_DOLLARS})|(?![A-Z][a-z]{{2}})(?i:{_OTHERS})\.?)"

_LONGEST = 50
_SPACES = " \xa0\u2009\u202f'’"
# With a group, 1,200 is thousands, as money has at most two decimals.
_AMOUNT = re.compile(
    rf"(?:(?:{_DOLLARS})\s*)?\+?(?=[.,]?\d)"
    rf"(?P<whole>[1-9]\d{{0,2}}(?P<group>[.,{_SPACES}])\d{{3}}(?:(?P=group)\d{{3}})*(?!e)|\d*)"
    r"(?:(?!(?P=group))(?P<mark>[.,])(?P<part>\d+))?(?:e(?P<power>[-+]?\d{1,3})|[.,][-–])?"
    rf"(?:\s*(?:{_DOLLARS}))?",
    re.I,
)
_NUMBER = re.compile(
    r"(?!\(\d+\))"  # A namesake's number, though accountants write -2 so.
    rf"[-−–+(]?(?:(?:{_DOLLARS}|{_OTHERS})\s*)?[-−–]?[.,]?\d(?:[\d.,{_SPACES}]*\d)?"
    rf"(?:e[-+]?\d+|[.,][-–])?(?:\s*(?:{_DOLLARS}|{_OTHERS})\.?)?\)?",
    re.I,
)
_ACCOUNTING_ZERO = re.compile(rf"(?:{_DOLLARS})\s*[-–—]|[-–—]\s*(?:{_DOLLARS})", re.I)
_SIMPLE = re.compile(r"(\d{1,9})(?:[.,](\d\d?))?")
_ONE_GROUP = re.compile(r"[^\d.,]*([1-9]\d{0,2})([.,])(\d{3})\D*")
_FRACTION = re.compile(r"(\d{1,13})/([1-9]\d{0,3})", re.ASCII)
# A computed number can end in noise, as 0.1 + 0.2 does.
_NOISY_DECIMALS = 9
_NOISE = Decimal("1e-6")


class Flag(NamedTuple):
    value: bool
    kind: Kind | None
    """Whose word it is, or None for a plain yes or no."""


FLAG_WORDS = {
    word: flag
    for flag, words in {
        Flag(True, None): "yes,y,t,true,1,1.0,igen,i,igaz,x,✓,✔",
        Flag(False, None): "no,n,f,false,0,0.0,nem,hamis,h,-,–",
        Flag(True, Kind.PLAYER): "cheater,cheat,cheats,csalo,csal,csalo jatekos",
        Flag(False, Kind.PLAYER): "honest,not cheater,non-cheater,nem csalo,nemcsalo,nem csal,"
        "becsuletes,tisztesseges",
        Flag(True, Kind.DEALER): "referee,dealer-referee,dealer referee,biro,osztobiro,"
        "oszto-biro,oszto biro",
        Flag(False, Kind.DEALER): "dealer,croupier,not referee,oszto,sima oszto,krupie,nem biro",
    }.items()
    for word in words.split(",")
}


def _fold(text: str) -> str:
    return " ".join(_ACCENT.sub("", unicodedata.normalize("NFKD", text)).casefold().split())


@lru_cache(maxsize=1 << 10)
def plain(text: str) -> str:
    """Only the words of a text.

    >>> plain(" Csaló-e? ")
    'csalo e'
    """
    return _NOT_A_WORD.sub(" ", _fold(text)).strip()


@lru_cache(maxsize=1 << 10)
def flag_of(text: str) -> Flag | None:
    # Without its accent, "nő" (woman) would pass for "no".
    if len(text) > 20 or text.lower() == "nő":
        return None
    return FLAG_WORDS.get(_fold(text).strip("().") if text[1:2].isalpha() else _fold(text))


def is_value(text: str) -> bool:
    return is_number(text) or flag_of(text) is not None


def holds_cells(text: str) -> bool:
    """True for what is several cells rather than one, such as `Kiss Pál;70`."""
    return any(is_value(part.strip(' "')) for part in _BREAK.split(text, MAX_COLUMNS)[1:])


def unquoted(text: str) -> str:
    """Exports write ="007" to keep Excel from changing a cell."""
    found = _IN_QUOTES.fullmatch(text)
    return found[1].replace('""', '"').strip() if found else text


def typed_number(value: object) -> str:
    """A number as a person would have typed it. Typed, 12.345 would be thousands."""
    text = str(value).removesuffix(".0")
    return text + "0" if text[-4:-3] == "." else text


@lru_cache(maxsize=1 << 12)
def is_number(text: str) -> bool:
    """True if the text is meant as money, even if it is not an amount that the den takes."""
    forms = _NUMBER.fullmatch, _ACCOUNTING_ZERO.fullmatch, exact_share
    return len(text) <= _LONGEST and any(form(text) for form in forms)


def exact_share(text: str) -> Money | None:
    """A share of a pot as the log writes it, such as 202/3. Other fractions may be dates."""
    if not (found := _FRACTION.fullmatch(text)):
        return None
    money = int(found[1]) * DOLLAR // int(found[2])
    return money if exact(money) == text and money <= MAX_DOLLARS * DOLLAR else None


def dollars_in(text: str) -> Money | None:
    try:
        return read_amount(text, True)
    except ValueError:
        return None


@lru_cache(maxsize=1 << 12)
def read_amount(text: str, shares: bool) -> Money:
    """Raises ValueError, with words that follow the column's name."""
    if simple := _SIMPLE.fullmatch(text):  # The commonest form, which is worth reading quickly.
        return int(simple[1] + (simple[2] or "").ljust(2, "0")) * CENT
    if shares and (share := exact_share(text)):
        return share
    if _ACCOUNTING_ZERO.fullmatch(text):
        return 0
    if not (found := len(text) <= _LONGEST and _AMOUNT.fullmatch(text.replace("．", "."))):
        raise ValueError(f"{quoted(text)} {_fault(text)}" if text else "is missing")
    whole, group, _, part, power = found.groups("")
    dollars = Decimal(f"{whole.replace(group, '')}.{part or 0}e{power or 0}")
    if dollars > MAX_DOLLARS:
        raise ValueError(f"{quoted(text)} is over the limit of ${MAX_DOLLARS:,}")
    if len(part) >= _NOISY_DECIMALS and dollars >= _NOISE:
        dollars = dollars.quantize(_NOISE)
    if dollars != round(dollars, 2):
        raise ValueError(f"{quoted(text)} has a fraction of a cent: round it to two decimals")
    if len(part) == 3 and not power:  # In such a file, 120.000 would be taken for thousands.
        raise ValueError(f"{quoted(text)} has three decimals: write at most two")
    return int(dollars * DOLLAR)


def _fault(text: str) -> str:
    if is_number(text) and OTHER_CURRENCY.search(text):
        return "is not in dollars: convert it"
    negative = is_number(text) and re.match(r"\D*[-−–(]\D*\d", text)
    return "is negative" if negative else "is not an amount: write it as 120 or 85.50"


def check_thousands(amounts: dict[str, int], notes: Notes) -> None:
    """Hold each `1.200` of a file, with its line, against the decimal marks of the others."""
    unclear = [(found, n) for text, n in amounts.items() if (found := _ONE_GROUP.fullmatch(text))]
    read = ((_AMOUNT.fullmatch(text), n) for text, n in reversed(amounts.items()) if unclear)
    decimal, warned = {found["mark"]: n for found, n in read if found and found["mark"]}, set()
    for found, line in unclear:
        text, mark, whole = quoted(found[0]), found[2], found[1] + found[3]
        if mark in decimal and not whole.endswith("0"):
            cause = f"{text} is either {whole} or has a fraction of a cent, as line {decimal[mark]}"
            notes.error(line, f"{cause} shows: write {whole}, or two decimals")
        elif (mark in decimal or not decimal) and mark not in warned:
            warned.add(mark)
            notes.warn(line, f"{text} is read as {whole}: '{mark}' separates thousands here")
