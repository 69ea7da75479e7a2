"""Tells the words of a title or a total from a name, in English and Hungarian."""

import re
from enum import IntEnum
from functools import lru_cache

from barlang.roster.cells import flag_of, is_number, plain

_LISTS = (
    "players|guests|dealers|staff|shift|roster|banned|(?:black|ban)?list|jatekosok|vendegek|osztok"
    "|nevek|nevsora?|(?:ki)?tiltott(?:ak)?|szemelyzet|muszak|kartyabarlang"
    "|(?:vendeg|jatekos|oszto|nev|tilto|fekete)?lista(?:ja)?"
)
_GROUPS = "(?:[a-z] )?(?:table|room|group|asztal|terem|csoport)(?: [a-z]| [ivx]+)?"
_CALENDAR = (
    "(?:mon|tues|wednes|thurs|fri|satur|sun)day|hetfo|kedd|szerda|csutortok|pentek|szombat"
    "|vasarnap|januar|january|februar|february|marcius|march|aprilis|majus|junius|july|augusztus"
    "|sz?eptember|o[ck]tober|november|december"
)
_GIVEN_MONTHS = "april|may|june|julius|august"
_PEOPLE = "players?|guests?|dealers?|names?|people|rows?|jatekos(?:ok)?|vendeg(?:ek)?|osztok?|fo|db"
_FILLERS = (
    "[0-9]+|the|of|for|all|ban|today s?|tonight|day|night|evening|grand|sub|money|usd|az?"
    "|mai?|est[ei]|szemelyek|penz"
)
_NAMES_TOO = "sum|summa|szumma|count"
_SURE_TOTALS = "subtotals?|grand total|(?:mind)?osszesen|(?:veg|resz)osszeg"
_TOTALS = f"{_NAMES_TOO}|{_SURE_TOTALS}|totals?|ossz(?:eg|es)?|egyutt|average|atlag|letszam|σ"


def _any_of(*words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(words)})\b")


_LIST, _GROUP, _DAY = _any_of(_LISTS), _any_of(_GROUPS), _any_of(_CALENDAR)
_TOTAL, _NAME_TOO = _any_of(_TOTALS), _any_of(_NAMES_TOO)
_ENDS_AS_TOTAL = _any_of(f"(?:{_SURE_TOTALS})(?: [0-9]+)*$")
_LABEL = _any_of(_LISTS, _GROUPS, _CALENDAR, _TOTALS, _PEOPLE)
_KNOWN = _any_of(_LABEL.pattern, _FILLERS)
_EXPLAINS_NUMBERS = _any_of(_GROUPS, _CALENDAR, "20[0-9][0-9]")
_NUMBER_OF = f"number of (?:{_PEOPLE})|(?:{_PEOPLE}) szama"
_HEAD_COUNT = re.compile(f"[0-9]+ (?:{_PEOPLE})(?: in set .*| x .*)?|(?:{_NUMBER_OF})(?: [0-9]+)?")
_COUNT = re.compile(
    f"(?:(?:{_NUMBER_OF}|players|guests|dealers|names|rows|count|letszam|jatekosok|vendegek|osztok)"
    f" )?([0-9]{{1,7}})(?: (?:{_PEOPLE}))?"
)
_NO_COUNT = re.compile(r"\w,? 20\d\d\.?$|^#")
_WHEN = f"(?:(?:20[0-9][0-9]|{_CALENDAR}|{_GIVEN_MONTHS}) )"
_DATE = re.compile(
    f"(?!(?:{_GIVEN_MONTHS}) [0-9]+ $)(?=.*[0-9])(?=.*(?:{_CALENDAR}|{_GIVEN_MONTHS}))"
    f"{_WHEN}*(?:the )?(?:(?:[012]?[1-9]|[123]0|31)(?:st|nd|rd|th| [ae]n?)? )?{_WHEN}*"
    "|(?=.*20[0-9][0-9])(?:[0-9]{1,4} ){3,6}"
)


class Total(IntEnum):
    """How much a text is like the label of a totals row."""

    NO = 0
    UNLIKELY = 1  # Total Tibor
    MAYBE = 2  # Summa, VIP total
    SURE = 3  # 1. asztal összesen


@lru_cache(maxsize=1 << 10)
def total_label(text: str) -> Total:
    words = plain(text)
    if _HEAD_COUNT.fullmatch(words) or _ENDS_AS_TOTAL.search(words):
        return Total.SURE
    if not _TOTAL.search(words):
        return Total.NO
    if is_known(words):
        return Total.MAYBE if _NAME_TOO.search(words) else Total.SURE
    if text.istitle() and _NAME_TOO.search(words):
        return Total.NO  # Summa Péter
    return Total.UNLIKELY if text.istitle() and words.startswith("total ") else Total.MAYBE


@lru_cache(maxsize=1 << 12)
def is_label_word(word: str) -> bool:
    return any(map(str.isalpha, word)) and bool(_LABEL.search(plain(word)))


def mentions_list(text: str) -> bool:
    return text.endswith(":") or bool(_LIST.search(plain(text)))


def is_title(text: str) -> bool:
    """True only for what cannot be a name.

    >>> [is_title(text) for text in ("Guest list 2031", "Staff Péter", "Staff 100", "Péntek")]
    [True, False, False, False]
    """
    words, bare = text.split(), plain(text)
    if is_date(text):
        return True
    unexplained = any(map(is_number, words)) and not _EXPLAINS_NUMBERS.search(bare)
    if not words or flag_of(words[-1]) or unexplained:
        return False
    if is_known(text):
        return mentions_list(text) or bool(_DAY.search(bare) and re.search(" [a-z]", bare))
    about_list = mentions_list(text) or bool(_DAY.search(bare))
    return (is_phrase(text) and about_list) or (len(words) == 1 and text.endswith(":"))


def is_phrase(text: str) -> bool:
    words = text.split()
    return len(words) > 2 and words[1].islower() and not looks_like_name(text)


def is_group(text: str) -> bool:
    """True for `2. asztal`, which heads or sums up a part of a list."""
    return bool(_GROUP.search(plain(text))) and is_known(text)


def is_date(text: str) -> bool:
    """
    >>> [is_date(text) for text in ("Péntek 13", "March 15, 2031", "Péntek 130", "June 20")]
    [True, True, False, False]
    """
    return len(text) < 50 and bool(_DATE.fullmatch(f"{plain(text)} "))


def count_in(text: str) -> int | None:
    """The number of rows that a line announces.

    >>> [count_in(text) for text in ("3", "Játékosok száma: 12", "2 players", "Player 1")]
    [3, 12, 2, None]
    """
    found = _COUNT.fullmatch(plain(text))
    return int(found[1]) if found and not _NO_COUNT.search(text) else None


def looks_like_name(text: str) -> bool:
    """A name ends in a capitalised word, unless it is typed without any capitals."""
    words = [word for word in text.split() if word[0].isalpha()]
    return bool(words) and (text.islower() or not words[-1].islower())


def is_known(text: str) -> bool:
    """True if every word is one of a title or a total."""
    return not _KNOWN.sub("", plain(text)).strip()
