"""What each heading means, and so which column holds what."""

import re
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property, lru_cache

from barlang.roster.cells import plain
from barlang.roster.rows import Kind, Row


class Field(StrEnum):
    """A column, and its headings. "Nem" is none of them: as a heading, it means gender."""

    NAME = "name,names,nev,neve,nevek,fullname,playername,jatekosnev"
    NAME_PART = (
        "first name,firstname,given name,last name,lastname,family name,surname,"
        "vezeteknev,csaladnev,keresztnev,utonev"
    )
    PERSON = (
        "player,players,guest,guests,dealer,dealers,jatekos,jatekosok,vendeg,vendegek,oszto,osztok"
    )
    MONEY = (
        "money,wallet,cash,bankroll,penz,penze,penzosszeg,penztarca,keszpenz,vagyon,toke,"
        "kezdotoke,kezdopenz"
    )
    AMOUNT = "amount,balance,funds,budget,dollar,dollars,usd,osszeg,egyenleg"
    CURRENCY = "currency,penznem,deviza,valuta"
    CHEATER = "cheater,cheaters,cheat,cheats,cheating,csalo,csalok,csal,csalas"
    HONEST = "honest,not cheater,becsuletes,tisztesseges,nem csalo"
    STRATEGY = "strategy,strategia"
    ROLE = "role,referee,szerep,szerepkor,beosztas,munkakor,biro,osztobiro"
    TILL = "till,kassza"
    ANTE = "ante,tet,alaptet,kezdotet,beszallo"
    CARD_PRICE = "card price,cardprice,lapar,lap ar,lap ara,kartyaar,kartya ara"
    # Not read, but they show that a line is a header.
    OTHER = "ssz,sor,sorszam,nr,id,shift,muszak,table,asztal,date,datum,note,megjegyzes,reason,ok"


NAMES = (Field.NAME, Field.NAME_PART, Field.PERSON)
FLAGS = (Field.CHEATER, Field.HONEST, Field.ROLE)
TERMS = (Field.TILL, Field.ANTE, Field.CARD_PRICE)
AMOUNTS = (Field.MONEY, Field.AMOUNT, *TERMS)
CLEAN_HEADERS = {Kind.PLAYER: "name,money,cheater", Kind.DEALER: "name,role", Kind.NAME: "name"}
_READ = {
    Kind.PLAYER: (Field.MONEY, Field.CURRENCY, Field.STRATEGY, Field.CHEATER, Field.HONEST),
    Kind.DEALER: (*TERMS, Field.CURRENCY, Field.ROLE),
    # A ban list has no use for these, except to tell a total from a name.
    Kind.NAME: (Field.MONEY, *FLAGS),
}

_HEADINGS = {heading: each for each in Field for heading in each.value.split(",")}
_FILLER = re.compile(
    r"\b(?:is|a|az|e|s|the|of|in|full|teljes|player|guest|dealer|jatekos|vendeg|oszto|starting"
    r"|initial|kezdo|indulo|hozott|usd|dollars?|dollarban|flag)\b"
)
_REMARK = re.compile(r"[(\[].*", re.DOTALL)
_CAMEL_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")
_LONGEST = 80


@lru_cache(maxsize=1 << 10)
def field_of(heading: str) -> Field | None:
    """What a heading means, such as `Pénz ($)` or `isCheater`."""
    if len(heading) > _LONGEST:
        return None
    if heading == "$":
        return Field.AMOUNT
    bare = _REMARK.sub("", heading)
    words = plain(_CAMEL_HUMP.sub(" ", bare))
    essence = " ".join(_FILLER.sub("", words).split())
    return _HEADINGS.get(plain(bare)) or _HEADINGS.get(words) or _HEADINGS.get(essence)


@dataclass
class Columns:
    name: list[int]
    """More than one where first and last names stand apart."""
    places: dict[Field, int] = field(default_factory=dict)
    flag: int | None = None
    inverted: bool = False
    """The flag says who is honest."""
    serial: int | None = None
    rivals: dict[Field, list[int]] = field(default_factory=dict)
    looks_like: Kind | None = None

    @cached_property
    def read(self) -> set[int]:
        places = *self.name, *self.places.values(), self.flag, self.serial
        return {place for place in places if place is not None}

    @cached_property
    def money(self) -> int | None:
        return self.places.get(Field.MONEY)

    def name_in(self, row: Row) -> str:
        return " ".join(map(row.cell, self.name)).strip()


def headed_columns(header: Row, kind: Kind) -> Columns:
    found: dict[Field | None, list[int]] = {each: [] for each in (None, *Field)}
    for place, heading in enumerate(header.cells):
        found[field_of(heading)].append(place)
    # A vague heading counts only where no exact one stands beside it.
    found[Field.MONEY] = found[Field.MONEY] or found[Field.AMOUNT]
    parts = found[Field.NAME_PART]
    whole = found[Field.NAME] = found[Field.NAME] or (found[Field.PERSON] if len(parts) < 2 else [])
    columns = Columns([*whole] if whole and len(parts) != 1 else sorted(whole + parts))
    for each in _READ[kind]:
        if found[each] and each not in FLAGS:
            columns.places[each] = found[each][0]
        elif found[each] and columns.flag is None:
            columns.flag, columns.inverted = found[each][0], each is Field.HONEST
    needed = Field.NAME, *(() if kind is Kind.NAME else _READ[kind])
    columns.rivals = {each: found[each] for each in needed if len(found[each]) > 1}
    return columns
