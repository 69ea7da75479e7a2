"""Finds the header, and what each of its headings means."""

import re
from collections.abc import Sequence
from enum import StrEnum
from functools import lru_cache

from barlang.roster.amounts import is_number
from barlang.roster.delimited import holds_cells
from barlang.roster.rows import Kind, Row
from barlang.roster.words import flag_of, is_title, plain


class Field(StrEnum):
    NAME = "name"
    NAME_PART = "first or last name"
    PERSON = "player or dealer"
    MONEY = "money"
    AMOUNT = "amount"
    CURRENCY = "currency"
    CHEATER = "cheater"
    HONEST = "honest"
    STRATEGY = "strategy"
    ROLE = "role"
    TILL = "till"
    ANTE = "ante"
    CARD_PRICE = "card_price"


NAMES = (Field.NAME, Field.NAME_PART, Field.PERSON)
FLAGS = (Field.CHEATER, Field.HONEST, Field.ROLE)
TERMS = (Field.TILL, Field.ANTE, Field.CARD_PRICE)

# "Nem" is not here: as a heading it means gender.
HEADINGS = {
    heading: field
    for field, headings in {
        Field.NAME: "name,names,nev,neve,nevek,fullname,playername,jatekosnev",
        Field.NAME_PART: "first name,firstname,given name,last name,lastname,family name,surname,"
        "vezeteknev,csaladnev,keresztnev,utonev",
        Field.PERSON: "player,players,guest,guests,dealer,dealers,jatekos,jatekosok,vendeg,"
        "vendegek,oszto,osztok",
        Field.MONEY: "money,wallet,cash,bankroll,penz,penze,penzosszeg,penztarca,keszpenz,vagyon,"
        "toke,kezdotoke,kezdopenz",
        Field.AMOUNT: "amount,balance,funds,budget,dollar,dollars,usd,osszeg,egyenleg",
        Field.CURRENCY: "currency,penznem,deviza,valuta",
        Field.CHEATER: "cheater,cheaters,cheat,cheats,cheating,csalo,csalok,csal,csalas",
        Field.HONEST: "honest,not cheater,becsuletes,tisztesseges,nem csalo",
        Field.STRATEGY: "strategy,strategia",
        Field.ROLE: "role,referee,szerep,szerepkor,beosztas,munkakor,biro,osztobiro",
        Field.TILL: "till,kassza",
        Field.ANTE: "ante,tet,alaptet,kezdotet,beszallo",
        Field.CARD_PRICE: "card price,cardprice,lapar,lap ar,lap ara,kartyaar,kartya ara",
    }.items()
    for heading in headings.split(",")
}
_FILLER = re.compile(
    r"\b(?:is|a|az|e|s|the|of|in|full|teljes|player|guest|dealer|jatekos|vendeg|oszto|starting"
    r"|initial|kezdo|indulo|hozott|usd|dollars?|dollarban|flag)\b"
)
_REMARK = re.compile(r"[(\[].*", re.DOTALL)
_CAMEL_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")
_LONGEST = 80


@lru_cache(maxsize=1 << 10)
def field_of(heading: str) -> Field | None:
    """What a heading means.

    >>> [str(field_of(text)) for text in ("Játékos neve", "Pénz ($)", "isCheater", "Nem")]
    ['name', 'money', 'cheater', 'None']
    """
    if len(heading) > _LONGEST:
        return None
    if heading == "$":
        return Field.AMOUNT
    bare = _REMARK.sub("", heading)
    words = plain(_CAMEL_HUMP.sub(" ", bare))
    essence = " ".join(_FILLER.sub("", words).split())
    return HEADINGS.get(plain(bare)) or HEADINGS.get(words) or HEADINGS.get(essence)


def find_header(head: Sequence[Row]) -> Row | None:
    """The first row of known headings, unless a fuller one follows it."""
    best, most, first = None, 0, True
    for row in head:
        known = _known_headings(row, first)
        if known > most:
            best, most = row, known
        elif most > 1:
            break
        first = first and is_title(row.text)
    return best


def _known_headings(row: Row, first: bool) -> int:
    fields = [field_of(cell) for cell in row.filled]
    known = [field for field in fields if field]
    money = Field.MONEY in known or Field.AMOUNT in known
    has_values = any(is_number(cell) or holds_cells(cell) for cell in row.filled)
    if has_values and not {Field.NAME, Field.MONEY} <= {*known}:
        return 0
    if known and Field.NAME not in known and _is_dealer(row.filled, money):
        return 0
    if Field.NAME in known or Field.NAME_PART in known or (money and len(known) > 1):
        return len(known)
    # "Osztó;Bíró" is a header, but "Kiss Piroska;osztó" and "Bíró;osztó" are dealers.
    if known[:1] == [Field.PERSON] and (len(known) > 1 or (first and len(fields) == 1)):
        return len(known)
    return 0


def _is_dealer(cells: Sequence[str], money: bool) -> bool:
    """`Kiss Pál osztó bíró` and `Johnny Cash dealer` hold two headings each, beside a name."""
    role = flag_of(cells[-1])
    if not role or role.kind is not Kind.DEALER:
        return False
    others = " ".join(cell for cell in cells if not field_of(cell)).split()
    if len(others) == 1 and not money:  # Headings share one case, as in "Shift;Dealer;Referee".
        return cells[-1].islower() and not others[0].islower()
    return bool(others)
