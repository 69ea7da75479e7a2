"""Tells the words of a title or a total from a name, in English and Hungarian."""

import re
from enum import IntEnum
from functools import lru_cache

from barlang.roster.cells import is_value, plain

_PLURALS = "players|guests|dealers|names|jatekosok|vendegek|osztok"
_LISTS = (
    f"{_PLURALS}|staff|shift|roster|banned|(?:black|ban)?list|nevek|nevsora?|(?:ki)?tiltott(?:ak)?"
    "|szemelyzet|muszak|kartyabarlang|(?:vendeg|jatekos|oszto|nev|tilto|fekete)?lista(?:ja)?"
)
_GROUPS = "(?:[a-z] |[ivx]+ )?(?:table|room|group|asztal|terem|csoport)(?: [a-z]| [ivx]+)?"
# April, May, June, Julius and August are left out: they are given names too.
_CALENDAR = (
    "(?:mon|tues|wednes|thurs|fri|satur|sun)day|hetfo|kedd|szerda|csutortok|pentek|szombat"
    "|vasarnap|januar|january|februar|february|marcius|march|aprilis|majus|junius|july|augusztus"
    "|sz?eptember|o[ck]tober|november|december"
)
_PEOPLE = "players?|guests?|dealers?|names?|people|rows?|jatekos(?:ok)?|vendeg(?:ek)?|osztok?|fo|db"
_FILLERS = "[0-9]+|the|of|for|all|ban|today s?|tonight|day|night|evening|grand|sub|az?|mai?|est[ei]"
_NAMES_TOO = "sum|summa|szumma|count"
_SURE_TOTALS = "subtotals?|grand total|(?:mind)?osszesen|(?:veg|resz)osszeg"
_TOTALS = f"{_NAMES_TOO}|{_SURE_TOTALS}|totals?|overall|ossz(?:ege?|es)?|egyutt|average|atlag|σ"
_NUMBER_OF = f"number of (?:{_PEOPLE})|(?:{_PEOPLE}) szama|letszam"
_DAY = "(?:[012]?[1-9]|[123]0|31)(?:st|nd|rd|th| [ae]n?)?"


def _any_of(*words: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(words)})\b")


_LIST, _GROUP, _TOTAL, _NAME_TOO = map(_any_of, (_LISTS, _GROUPS, _TOTALS, _NAMES_TOO))
_LABEL = _any_of(_LISTS, _GROUPS, _CALENDAR, _TOTALS, _PEOPLE, "letszam")
_KNOWN = _any_of(_LABEL.pattern, _FILLERS, "money|usd|penz|szemelyek")
_SURE_TOTAL = _any_of(_SURE_TOTALS, f"^(?:{_NUMBER_OF})", f"^[0-9]+ (?:{_PEOPLE})(?: in set .*)?$")
_COUNT = re.compile(f"(?:(?:{_NUMBER_OF}|{_PLURALS}|rows|count) )?([0-9]+)(?: (?:{_PEOPLE}))?")
_DATE = re.compile(rf"(?:(?:20\d\d|{_DAY}|00|{_CALENDAR}|the|april|may|june|julius|august) )+")


class Total(IntEnum):
    """How much a text is like the label of a totals row."""

    NO = 0
    MAYBE = 1  # Summa, Total Tibor
    SURE = 2  # 1. asztal összesen


@lru_cache(maxsize=1 << 10)
def total_label(text: str) -> Total:
    words = plain(text)
    if _SURE_TOTAL.search(words):
        return Total.SURE
    if not _TOTAL.search(words):
        return Total.NO
    if is_known(words):
        return Total.MAYBE if _NAME_TOO.search(words) else Total.SURE
    return Total.NO if text.istitle() and _NAME_TOO.search(words) else Total.MAYBE  # Summa Péter


@lru_cache(maxsize=1 << 12)
def is_label_word(word: str) -> bool:
    return bool(_LABEL.search(plain(word)))


def is_known(text: str) -> bool:
    """True if every word is one of a title or a total."""
    return not _KNOWN.sub("", plain(text)).strip()


def mentions_list(text: str) -> bool:
    return text.endswith(":") or bool(_LIST.search(plain(text)))


def is_title(text: str) -> bool:
    """True only for what cannot be a name.

    >>> [is_title(text) for text in ("Guest list 2031", "Staff Péter", "Staff 100", "Péntek")]
    [True, False, False, False]
    """
    about_list = mentions_list(text) and is_known(text) and not re.search(r" (?!20\d\d)\d+$", text)
    return about_list or is_date(text) or bool(re.fullmatch(r"\S+:", text))


def is_caption(text: str) -> bool:
    """True for what is likelier to stand above a list than in it."""
    phrase = is_phrase(text) and not any(map(is_value, text.split()))
    return phrase or is_title(text) or count_in(text) is not None


def is_group(text: str) -> bool:
    """True for `2. asztal`, which heads or sums up a part of a list."""
    return bool(_GROUP.search(plain(text))) and is_known(text)


def is_date(text: str) -> bool:
    """
    >>> [is_date(text) for text in ("Péntek 13", "May 15, 2031", "Péntek 130", "June 20")]
    [True, True, False, False]
    """
    words = f"{plain(text[:50])} "
    dated = re.search(_CALENDAR, words) or (re.search(r"20\d\d", words) and words.count(" ") > 2)
    return bool(dated and re.search(r"\d", words) and _DATE.fullmatch(words))


def count_in(text: str) -> int | None:
    """The number of rows that a line announces.

    >>> [count_in(text) for text in ("3", "Játékosok száma: 12", "Player 1", "Guests 2031")]
    [3, 12, None, None]
    """
    found = _COUNT.fullmatch(plain(text[:50]))
    return int(found[1]) if found and not re.search(r"\w,? 20\d\d\.?$|^#", text) else None


def is_prose(text: str) -> bool:
    """A name ends in a capitalised word, unless it is typed without any capitals."""
    words = [word for word in text.split() if word[0].isalpha()]
    return bool(words) and words[-1].islower() and not text.islower()


def is_phrase(text: str) -> bool:
    """Unlike `Kiss Pál cheated`, it does not even begin with a name."""
    words = text.split()
    return len(words) > 2 and words[1].islower() and is_prose(text)
