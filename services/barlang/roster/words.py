"""The words of the den's lists, in English and Hungarian, without case or accents."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from barlang.roster.rows import Kind

_ACCENT = re.compile("[\u0300-\u036f\ufe0f]")
_NOT_A_WORD = re.compile(r"[\W_]+")


class Flag(NamedTuple):
    value: bool
    kind: Kind | None
    """Whose word it is, or None for a plain yes or no."""


_FLAGS = {
    word: flag
    for flag, words in {
        Flag(True, None): "yes,y,true,1,1.0,igen,i,igaz,x,✓,✔",
        Flag(False, None): "no,n,false,0,0.0,nem,hamis,h,-,–",
        Flag(True, Kind.PLAYER): "cheater,cheat,cheats,csalo,csal,csalo jatekos",
        Flag(False, Kind.PLAYER): "honest,not cheater,non-cheater,nem csalo,nemcsalo,nem csal,"
        "becsuletes,tisztesseges",
        Flag(True, Kind.DEALER): "referee,dealer-referee,dealer referee,biro,osztobiro,"
        "oszto-biro,oszto biro",
        Flag(False, Kind.DEALER): "dealer,croupier,not referee,oszto,sima oszto,krupie,nem biro",
    }.items()
    for word in words.split(",")
}

_PEOPLE = "players?|guests?|dealers?|names?|people|rows|jatekos(?:ok)?|vendeg(?:ek)?|osztok?|fo|db"
_TOTAL = re.compile(
    "(?:(?:grand |sub ?)?totals?|sum|summa|szumma|(?:mind)?osszesen|(?:veg|resz)?osszeg|ossz"
    "|osszes|egyutt|average|atlag|letszam|count)"
    f"(?: (?:money|penz|usd)| [0-9]+(?: (?:{_PEOPLE}))?)?"
    f"|[0-9]+ (?:{_PEOPLE})|number of (?:{_PEOPLE})|(?:{_PEOPLE}) szama"
)
# Tried first, as folding every name would take longer than reading it.
_TOTAL_HINT = re.compile(
    r"\W*(?:grand|su|tot|szum|egy|aver|count|number|\d|.{,7}?ssz|..?tlag|.{3,12}?sz..?m)",
    re.IGNORECASE,
)
_COUNT = re.compile(
    f"(?:(?:number of )?(?:players|guests|dealers|names|rows|count|letszam|jatekosok|vendegek"
    f"|osztok)(?: szama)? )?([0-9]{{1,7}})(?: (?:{_PEOPLE}))?"
)
_ENDS_IN_YEAR = re.compile(r"\w,? 20\d\d\.?$")
_TITLE = re.compile(
    r"\b(?:(?:players|guests|dealers|staff|shift|roster|banned|(?:player|guest|dealer|ban) list)\b"
    r"|jatekosok|vendegek|osztok|nevek|nevsor|(?:ki)?tiltott|szemelyzet|muszak\b"
    r"|(?:vendeg|jatekos|nev|tilto)?lista|kartyabarlang)"
)
_CALENDAR = (
    "(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|hetfo|kedd|szerda|csutortok|pentek|szombat"
    "|vasarnap|januar|january|februar|february|marcius|march|aprilis|april|majus|may|junius|june"
    "|julius|july|augusztus|august|sz?eptember|o[ck]tober|november|december)"
)
_DATE = re.compile(
    "(?!(?:april|may|june|julius|august) [0-9]+ $)"  # These are given names too.
    f"(?=.*[0-9])(?=.*{_CALENDAR})(?:(?:20[0-9][0-9]|{_CALENDAR}) )*(?:the )?"
    f"(?:(?:[012]?[1-9]|[123]0|31)(?:st|nd|rd|th| [ae]n?)? )?(?:(?:20[0-9][0-9]|{_CALENDAR}) )*"
)
# Stands for a workbook's formula that has no saved value.
UNCALCULATED = "=?"
SPREADSHEET_ERROR = re.compile(r"#(?:N/A|HIÁNYZIK|[A-ZÁÉÍÓÖŐÚÜŰ/0]{3,12}[!?])")


def _fold(text: str) -> str:
    return " ".join(_ACCENT.sub("", unicodedata.normalize("NFKD", text)).casefold().split())


def plain(text: str) -> str:
    """Only the words of a text.

    >>> plain(" Csaló-e? ")
    'csalo e'
    """
    return _NOT_A_WORD.sub(" ", _fold(text)).strip()


@lru_cache(maxsize=1 << 10)
def flag_of(text: str) -> Flag | None:
    # Without its accent, "nő" (woman) would pass for "no".
    if len(text) > 20 or unicodedata.normalize("NFC", text).lower() == "nő":
        return None
    return _FLAGS.get(_fold(text).strip("().") if text[1:2].isalpha() else _fold(text))


def is_total(text: str) -> bool:
    return bool(_TOTAL_HINT.match(text) and _TOTAL.fullmatch(plain(text)))


def is_title(text: str) -> bool:
    """True if a line says in words that it heads a list."""
    return text.endswith(":") or bool(_TITLE.search(plain(text))) or is_date(text)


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
    return int(found[1]) if found and not _ENDS_IN_YEAR.search(text) else None
