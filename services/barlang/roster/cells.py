"""What a cell says, in English or Hungarian: a heading, a flag, a title, a total or a name."""

import re
import unicodedata
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from barlang_shared.numbers import DOLLARS, OTHER_CURRENCIES


class Kind(StrEnum):
    PLAYER = "player"
    DEALER = "dealer"
    BAN = "ban"


class Field(StrEnum):
    """A column, and its headings. Like all words here, they are matched as `plain` gives them."""

    NAME = "names?|nev(e|ek)?|(full|player)name|jatekosnev|row labels|sorcimkek"
    NAME_PART = (
        "(first|given|fore|christian|middle|second|last|family|sur|f|l) ?names?|first|last"
        "|family|given|names? (first|last)|nev (vezetek|kereszt)"
        "|(v(ez(etek)?)?|csaladi?|k(er(eszt)?)?|uto|masodik (kereszt|uto)?) ?nev(e|ek|ei)?"
    )
    PERSON = "players?|guests?|dealers?|(jatekos|vendeg|oszto)(ok|ek|k)?"
    MONEY = "money|wallet|cash|bankroll|penz(e|osszeg|tarca)?|(kesz|kezdo)penz|vagyon|(kezdo)?toke"
    AMOUNT = "amount|balance|funds|budget|dollars?|usd|osszeg|egyenleg"
    CURRENCY = "currency|penznem|deviza|valuta"
    CHEATER = "cheat(ers?|s|ing)?|csal(ok?|as)?"
    HONEST = "honest|no[nt] cheater|becsuletes|tisztesseges|nem csalo"
    STRATEGY = "strategy|strategia"
    ROLE = "role|referee|szerep(kor)?|beosztas|munkakor|(oszto)?biro"
    TILL = "till|kassza"
    ANTE = "ante|(alap|kezdo)?tet|beszallo"
    CARD_PRICE = "card ?price|(lap|kartya) ?ara?"
    # Known to be none of the above. As a heading, "nem" means gender.
    OTHER = (
        "ssz|sor(szam)?|nr|id|shift|muszak|table|asztal|date|datum|notes?|megjegyzes|reason|ok"
        "|nem|(nick|user)name|becenev|paid|fizetett|city|town|varos|lakhely|country|club|gender"
        "|team|csapat|comments?"
    )


class Word(StrEnum):
    """The words that titles and totals are made of, by what they stand for."""

    LIST = (
        "players|guests|dealers|names|staff|crew|shift|roster|banned|(black|ban)?list|table|room"
        "|group|team|untitled|jatekosok|vendegek|oszto[ik]|nevek|nevsora?|(ki)?tiltott(ak)?|muszak"
        "|szemelyzet|beosztas|kartyabarlang|(vendeg|jatekos|oszto|nev|tilto|fekete)?lista(ja)?"
        "|asztal|terem|csoport|csapat|tabla(zat)?|nevtelen|croupiers|employees|krupiek|dolgozok"
        r"|alkalmazottak|(sheet|munka(lap)?|column|oszlop)\d*|(lap|table|tabelle)\d+"
    )
    # April, May, June, Julius and August are left out: they are given names too.
    CALENDAR = (
        "(mon|tues|wednes|thurs|fri|satur|sun)day|(hetfo|kedd|szerda|csutortok|pentek|szombat)i?"
        "|vasarnapi?|januar|january|februar|february|marcius|march|aprilis|majus|junius|july"
        r"|augusztus|sz?eptember|o[ck]tober|november|december|20\d\d"
    )
    SUM = r"(sub)?totals?|overall|summary|σ|\w*osszesen|(mind|veg|resz)?ossz(ege?|es)?|egyutt"
    STATISTIC = (
        "m(ax|in)im(um|alis)|average|avg|mean|median|std|(std?)?dev(iation)?|varianc(e|ia)|number"
        "|(high|low|larg|small|bigg|rich|poor)est|percentile|cheaters|referees|csalok|birok"
        r"|atl(ag(os|a)?)?|leg\w+bb|szoras|modusz|kozepertek|aranya|darab(szam)?|letszam|szama"
    )
    SUM_OR_NAME = "sz?um(ma)?|pool|pot"
    STATISTIC_OR_NAME = "count|max|min|most|least|mode|range|top|arany"
    PEOPLE = "players?|guests?|dealers?|names?|people|rows?|jatekos(ok)?|vendeg(ek)?|osztok?|fo|db"
    FILLER = (
        r"\d+(st|nd|rd|th)?|[a-z]|[iv]+|the|our|of|for|all|in|per|set|sec|columns|ban|today|tonight"
        "|day|night|evening|morning|poker|grand|sub|standard|st|value|prize|ante|till|az|[ae]n|mai?"
        f"|est[ei]|delutani?|ertek|szemelyek|tet|kassza|{Field.MONEY}|{Field.AMOUNT}"
    )


class Flag(NamedTuple):
    value: bool
    kind: Kind | None
    """The kind of list that has this word, or None for a plain yes or no."""


NAMES = (Field.NAME, Field.NAME_PART, Field.PERSON)
FLAGS = (Field.CHEATER, Field.HONEST, Field.ROLE)
TERMS = (Field.TILL, Field.ANTE, Field.CARD_PRICE)
AMOUNTS = (Field.MONEY, Field.AMOUNT, *TERMS)

_FLAGS = {
    Flag(True, None): r"yes|y|t|true|1(\.0|\.0{4,}(e\+00)?)?|igen|i|igaz|x|✓|✔|☑",
    Flag(False, None): r"no|n|f|false|0(\.0|\.0{4,}(e\+00)?)?|nem|hamis|h|-|–|☐",
    Flag(True, Kind.PLAYER): "cheat(er|s)?|csal(o( jatekos)?)?",
    Flag(False, Kind.PLAYER): "honest|no[nt][- ]cheater|nem ?csalo?|becsuletes|tisztesseges",
    Flag(True, Kind.DEALER): "(dealer[- ])?referee|(oszto[- ]?)?biro",
    Flag(False, Kind.DEALER): "dealer|croupier|not referee|(sima )?oszto|krupie|nem biro",
}
_HEADING = re.compile("|".join(f"(?P<{field.name}>{field.value})" for field in Field))
_HEADING_FILLER = re.compile(
    r"\b(is|a|az|e|s|the|of|in|full|teljes|player|guest|dealer|jatekos|vendeg|oszto|starting"
    r"|initial|kezdo|indulo|hozott|usd|dollars?|dollarban|flag|sum|what|your?|how|much|do|are"
    r"|bring|columns|format)\b"
)

# Ron is a name, and RON is money.
CURRENCY = rf"(?:(?i:{DOLLARS})|(?![A-Z][a-z]{{2}})(?i:{OTHER_CURRENCIES})\.?)"
SPREADSHEET_ERROR = r"#(?:N/A|HIÁNYZIK|[A-ZÁÉÍÓÖŐÚÜŰ/0]{3,12}[!?])"
# What the workbook reader puts in a cell whose formula has no saved value.
UNCALCULATED = "#UNCALCULATED!"
_DIGITS = r"[.,]?\d(?:[-+\d.,'’/eE]|\s\d{3})*+|(?<=[$ ])-"
_NUMBER = re.compile(rf"[-−+]?{CURRENCY}?\s*[-−]?(?:{_DIGITS})\s*{CURRENCY}?")

_KNOWN_WORD = re.compile("|".join(f"(?P<{word.name}>{word.value})" for word in Word))
SUMMARIES = {Word.SUM, Word.STATISTIC}
_SUMMARIES_OR_NAMES = {Word.SUM_OR_NAME, Word.STATISTIC_OR_NAME}
# `3 rows` and `Max of money`.
_SUMMARY_PHRASE = re.compile(
    rf"^\d+ ({Word.PEOPLE})\b|\b({'|'.join(_SUMMARIES_OR_NAMES)}) (of|money|wallet|penz)\b"
)
_DATE = re.compile(r"(?=.*20\d\d\b)((\d+|[a-z]{1,2}|april|may|june|julius|august)\b ?){3,}")
_COUNT = re.compile(
    rf"((number of )?(players|guests|dealers|rows|count|letszam|\w+k szama) )?"
    rf"(?P<count>\d{{1,6}})( ({Word.PEOPLE}))?"
)
# The small words of a name, such as `van` and `dr.`.
PARTICLE = re.compile(r"v[ao]n|d[aeiou]|de[lnr]|l[ae]|te[nr]|bin|[ae]l\b.*|d['’].*|[a-zö]+\.|'?t")
_ACCENT, _WORD = re.compile("[\u0300-\u036f\ufe0f]"), re.compile(r"[^\W_]+")
_SEPARATOR = re.compile("[\t;|,]")
_LONGEST = 80


def quoted(text: str) -> str:
    return f"'{text}'" if len(text) <= _LONGEST else f"'{text[:_LONGEST]}...'"


def plain(text: str) -> str:
    """Only the words, without accents and capitals: `Csaló-e?` gives `csalo e`."""
    return " ".join(_WORD.findall(_fold(text[:_LONGEST])))


def _fold(text: str) -> str:
    return _ACCENT.sub("", unicodedata.normalize("NFKD", text)).casefold()


@lru_cache(maxsize=1 << 10)
def field_of(heading: str) -> Field | None:
    """What a heading means, such as `Pénz ($)` or `isCheater`."""
    bare = "usd" if heading == "$" else re.split(r"[(\[]", heading[:_LONGEST])[0]
    words = plain(re.sub("(?<=[a-z])(?=[A-Z])", " ", bare))
    readings = plain(heading), plain(bare), words, " ".join(_HEADING_FILLER.sub("", words).split())
    found = next(filter(None, map(_HEADING.fullmatch, readings)), None)
    return Field[str(found.lastgroup)] if found else None


@lru_cache(maxsize=1 << 10)
def flag_of(text: str) -> Flag | None:
    # Without its accent, "nő" (woman) would pass for "no".
    if len(text) > 30 or text.lower() == "nő":
        return None
    word = " ".join(_fold(text.strip("().") if text[1:2].isalpha() else text).split())
    return next((flag for flag, words in _FLAGS.items() if re.fullmatch(words, word)), None)


def is_number(text: str) -> bool:
    """True if the text is meant as money, even if it is not an amount that the den takes."""
    return bool(_NUMBER.fullmatch(text))


def is_value(text: str) -> bool:
    return is_number(text) or flag_of(text) is not None


def holds_cells(text: str) -> bool:
    """True for what is several cells rather than one, such as `Kiss Pál;70`."""
    parts = _SEPARATOR.split(text, maxsplit=9)[1:]
    return bool(parts) and any(is_value(part.strip(' "')) for part in parts)


def is_prose(text: str) -> bool:
    """A name ends in a capitalised word, unless it is typed without any capitals."""
    words = [word for word in text.split() if word[0].isalpha()]
    return bool(words) and words[-1].islower() and not text.islower()


def is_full_name(text: str) -> bool:
    """True if it starts with two capitalised words, not counting a number, bullet or particle."""
    words = [word for word in re.findall(r"[^\W\d_]\S*", text) if not PARTICLE.fullmatch(word)]
    return len(words) > 1 and words[0][0].isupper() and words[1][0].isupper()


def words_in(text: str) -> frozenset[Word | None]:
    """What the text's words stand for. None is among them if a word is not known."""
    return frozenset().union(*map(_meanings, text[:_LONGEST].split()))


@lru_cache(maxsize=1 << 12)
def _meanings(word: str) -> frozenset[Word | None]:
    found = map(_KNOWN_WORD.fullmatch, plain(word).split())
    return frozenset(Word[str(each.lastgroup)] if each else None for each in found)


def is_only_a_name(text: str) -> bool:
    """True if it has a word that is not known, and none that could make it a total or a date."""
    words = words_in(text)
    return None in words and words.isdisjoint(SUMMARIES) and Word.CALENDAR not in words


def is_title(text: str) -> bool:
    """True for `Table 1` and `May 15, 2031`, but not for `Staff Péter`, `Péntek` or `Dealer 1`."""
    if None in (words := words_in(text)):
        return Word.CALENDAR in words and bool(_DATE.fullmatch(plain(text)))
    return Word.LIST in words or (Word.CALENDAR in words and " " in plain(text))


def is_summary(text: str) -> bool:
    """True for `Kék szoba összesen`, `Legtöbb` and `(3 rows)`, but not for `Max`."""
    if None in (words := words_in(text)):
        return Word.SUM in words and "osszesen" in plain(text)
    return bool(words & SUMMARIES or _SUMMARY_PHRASE.search(plain(text)))


def may_be_summary(text: str) -> bool:
    """True for `Max` and `Total Pest` too, which may be names as well."""
    words = words_in(text)
    return bool(words & SUMMARIES or (None not in words and words & _SUMMARIES_OR_NAMES))


def is_sum(text: str) -> bool:
    words = words_in(text)
    return bool(words & {Word.SUM, Word.SUM_OR_NAME}) and Word.STATISTIC not in words


def count_in(text: str) -> int | None:
    """The number of rows that `3` or `Játékosok száma: 12` announces, unlike `Guests 2031`."""
    found = _COUNT.fullmatch(plain(text))
    return int(found["count"]) if found and not re.search(r"\w,? 20\d\d\.?$|^#", text) else None


def typed(value: object) -> str:
    """A workbook's or a program's value as a person would have typed it."""
    text = str(value).strip()
    if isinstance(value, str):
        return text
    # These are how None and the missing values of NumPy and pandas print themselves.
    text = "" if text in ("None", "nan", "NaN", "<NA>", "NaT") else text.removesuffix(".0")
    return text + "0" if text[-4:-3] == "." else text  # 12.345 might be taken for thousands.
