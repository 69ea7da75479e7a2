"""Cuts a line that has only spaces: values are taken from the ends, and the rest is the name."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from barlang.roster.amounts import DOLLAR_SIGN, OTHER_CURRENCY, is_number
from barlang.roster.headings import FLAGS, NAMES, TERMS, Field, field_of
from barlang.roster.notes import Notes, quoted
from barlang.roster.rows import Kind, Row
from barlang.roster.words import flag_of, is_total

# A no-break space between digits is inside an amount.
WORD = re.compile(r'"(?:[^"]|"")*+"(?!\S)|(?:\S+|(?<=\d)[\xa0\u2009\u202f](?=\d{3}))++')
WIDE_GAP = re.compile(r"\s{2,}|\t")
_DIGIT = re.compile(r"\d")
_LAST_GROUP = re.compile(r"\d{3}(?!\d)")
_FIRST_GROUP = re.compile(r"[-−$€]{0,2}\d{1,3}")
_AMOUNTS = (Field.MONEY, Field.AMOUNT, *TERMS)
_ORDER = (Field.NAME, Field.MONEY, Field.CHEATER)


class Splitter:
    """Splits lines by the habits that the first ones show."""

    def __init__(
        self, head: Sequence[list[str]], header: Row | None, kind: Kind, notes: Notes
    ) -> None:
        self._kind, self._notes, self._header = kind, notes, header
        self._header_words = header.text.split() if header else None
        head = [words for words in head if not (is_total(words[0]) or is_total(_stem(words)))]
        stems = Counter(map(_stem, head))
        self._shared_stems = {stem for stem, count in stems.items() if count > 1}
        self._fields = (
            [field_of(heading) for heading in header.cells] if header else _order(head, kind)
        )
        names = [place for place, field in enumerate(self._fields) if field in NAMES]
        self._name = names[0] if names else 0
        self._has_money = any(field in _AMOUNTS for field in self._fields)
        self._money_follows = any(f in _AMOUNTS for f in self._fields[self._name + 1 :][:1])
        # Where no money comes before it, a last 1 is a flag only if no line ends otherwise.
        self._bits = all(words[-1] in ("0", "1") for words in head) and not self._shared_stems
        self._flag = next((n for n, field in enumerate(self._fields) if field in FLAGS), None)
        taken = [self._take_values(list(words)) for words in head]
        flags = [flag_of(Row(0, cells).cell(self._flag)) for cells, _ in taken]
        self._all_flagged = all(flags)
        self._says_no = any(flag and not flag.value for flag in flags)
        # "Player 1 200", "Player 2 350": the names are numbered, and the money is not in groups.
        numbered = sum(name[-1].isdecimal() for _, name in taken)
        self._numbered = 2 * numbered > len(head) >= 2 * len(stems)
        # After "Gál Örs 33 70", "Kiss Pál 25 120" may well have an age in it.
        self._loose_numbers = self._money_follows and any(
            name[-1].isdecimal() and not _LAST_GROUP.match(cells[self._name + 1])
            for cells, name in taken
        )

    def split(self, number: int, line: str) -> list[str]:
        if cells := self._aligned(line):
            return cells
        if self._header and line.split() == self._header_words:
            return self._header.cells
        cells, name = self._take_values(WORD.findall(line))
        if not (is_total(name[0]) or is_total(" ".join(name))):
            if len(name) > 1 and not name[0].startswith('"'):
                self._settle_numbers(number, name, cells)
            self._check_ending(name[-1], "" if self._flag is None else cells[self._flag], line)
        elif self._money_follows and _FIRST_GROUP.fullmatch(name[-1]):
            self._regroup(name, cells)
        cells[self._name] = unquote(" ".join(name).removesuffix(":" if any(cells) else ""))
        return cells

    def _aligned(self, line: str) -> list[str] | None:
        """Columns that are set apart by tabs or by several spaces need no guessing."""
        cells = WIDE_GAP.split(line) if "  " in line or "\t" in line else []
        if len(cells) != len(self._fields) or len(cells) == 1:
            return None
        for field, cell in zip(self._fields, cells, strict=True):
            if (field in _AMOUNTS and not is_number(cell)) or (
                field in FLAGS and not flag_of(cell)
            ):
                return None
        return [unquote(cell) for cell in cells]

    def _take_values(self, words: list[str]) -> tuple[list[str], list[str]]:
        """The cells without the name, and the words that are left for the name."""
        cells = [""] * len(self._fields)
        for place in range(len(cells) - 1, self._name, -1):
            size = self._size(place, words[-3:][::-1], backwards=True)
            if size:
                cells[place] = unquote(" ".join(words[-size:]))
                del words[-size:]
        for place in range(self._name):
            size = self._size(place, words[:3], backwards=False)
            cells[place] = unquote(" ".join(words[:size]))
            del words[:size]
        return cells, words

    def _size(self, place: int, words: list[str], backwards: bool) -> int:
        """How many of the words at one end of a line belong to a column."""
        if len(words) < 2:
            return 0
        field, word, inner = self._fields[place], words[0].strip('"'), words[1].strip('"')
        if field in _AMOUNTS:
            if len(words) > 2 and (_is_currency(word) or _is_currency(inner)):
                return 2
            return int(field in TERMS or bool(_DIGIT.search(word)))
        # After a role, Bíró is where a name begins.
        surname = not backwards and flag_of(word) and flag_of(inner) and _shape(inner) is Field.NAME
        if (
            len(words) > 2
            and inner.isalpha()
            and not surname
            and flag_of(f"{inner} {word}" if backwards else f"{word} {inner}")
        ):
            return 2
        if field not in FLAGS:
            return 1
        if backwards and self._fields[place - 1] in _AMOUNTS:
            after_money = is_number(inner) or _is_currency(inner)
            if _DIGIT.search(word):
                return int(after_money and word in ("0", "1"))
            return int(bool(flag_of(word)) or (after_money and not _is_currency(word)))
        return int(bool(flag_of(word)) and (self._bits or self._has_money or not word.isdecimal()))

    def _settle_numbers(self, number: int, name: list[str], cells: list[str]) -> None:
        """A number at the end of a name may be the start of the money, as in `1 200`."""
        if self._has_money and not self._money_follows:
            if is_number(name[0]) or is_number(name[-1]):
                raise ValueError(f"a number in {quoted(' '.join(name))} may be part of the money")
        elif is_number(name[-1]) and not self._numbered:
            whole, money = " ".join(name), cells[self._name + 1] if self._money_follows else ""
            if not (_LAST_GROUP.match(money) and _FIRST_GROUP.fullmatch(name[-1])):
                self._notes.warn(number, f"the number in {quoted(whole)} is read as part of a name")
                return
            certain = money.startswith("0")
            certain |= not self._regroup(name, cells)[0].isdecimal()
            reading = f"{quoted(' '.join(name))} with {cells[self._name + 1]}"
            if certain:
                return
            if len(name) == 1 or self._loose_numbers or _stem(name) in self._shared_stems:
                raise ValueError(f"this is either {reading} or {quoted(whole)} with {money}")
            self._notes.warn(number, f"this is read as {reading}, not {quoted(whole)} with {money}")

    def _regroup(self, name: list[str], cells: list[str]) -> str:
        money = cells[self._name + 1]
        while len(name) > 1 and _LAST_GROUP.match(money) and _FIRST_GROUP.fullmatch(name[-1]):
            money = f"{name.pop()} {money}"
        if len(name) > 1 and _is_currency(name[-1]):
            money = f"{name.pop()} {money}"
        cells[self._name + 1] = money
        return money

    def _check_ending(self, last: str, flag: str, line: str) -> None:
        """A word that should be a value must not end up in the name, nor the reverse."""
        if last[-1] in ",;" or last in ("-", "–", "−"):
            raise ValueError(f"the name in {quoted(line)} ends in '{last[-1]}'")
        if self._flag is None or (self._has_money and not _DIGIT.search(line)):
            return
        if flag:
            # Bíró is a surname too.
            if not (self._has_money or self._all_flagged or flag.islower()):
                raise ValueError(f"{quoted(flag)} may be a role or part of the name")
        elif self._says_no or (last.islower() and flag_of(last)):
            raise ValueError(f"{quoted(line)} lacks a known flag or role where the others have it")


def _order(head: Sequence[list[str]], kind: Kind) -> list[Field | None]:
    """The columns of a file with no header, from the shape of most of its lines."""
    serial = len(head) > 1 and all(
        len(words) > 1 and words[0].rstrip(".)") == str(place)
        for place, words in enumerate(head, 1)
    )
    if serial:
        head = [words[1:] for words in head]
    shapes = Counter(tuple(field for field, _ in groupby(map(_shape, words))) for words in head)
    shape, count = shapes.most_common(1)[0] if shapes else ((), 0)
    # Any order will do if every line keeps it.
    steady = count == len(head) and len(set(shape)) == len(shape) > 1 and Field.NAME in shape
    order = [*shape, *(field for field in _ORDER if field not in shape)] if steady else [*_ORDER]
    if kind is not Kind.PLAYER and not _lists_players(head, shape):
        roles = [flag for words in head if (flag := flag_of(words[-1])) and flag.kind]
        first = steady and shape[0] is Field.CHEATER and all(words[0].islower() for words in head)
        order = [Field.ROLE, Field.NAME] if first else [Field.NAME, Field.ROLE]
        if kind is Kind.NAME and not (steady and len(roles) == len(head) > 1):
            order = [Field.NAME]
    return [None, *order] if serial else [*order]


def _lists_players(head: Sequence[list[str]], shape: tuple[Field, ...]) -> bool:
    """`Kiss Pál 70` is a player with money, but `Dealer 7` and `Dealer 7 referee` are not."""
    flags = [flag for words in head if (flag := flag_of(words[-1]))]
    if Field.MONEY not in shape or any(flag.kind is Kind.DEALER for flag in flags):
        return False
    if any(flag.kind is Kind.PLAYER for flag in flags) or all(
        len(words) > 2 and is_number(words[-2]) and flag_of(words[-1]) for words in head
    ):
        return True
    stems = [_stem(words) for words in head]
    whole_names = all(" " in stem for stem in stems) and 2 * len(set(stems)) > len(stems)
    return whole_names and len(flags) < len(head)


def _shape(word: str) -> Field:
    if is_number(word) or _is_currency(word):
        return Field.MONEY
    flag = flag_of(word)
    # X and Bíró are names too.
    if not flag or (word.istitle() and (len(word) == 1 or flag.kind is Kind.DEALER)):
        return Field.NAME
    return Field.CHEATER


def _stem(words: Sequence[str]) -> str:
    """The words before the first number."""
    first = next((place for place, word in enumerate(words) if is_number(word)), len(words))
    return " ".join(words[:first])


@lru_cache(maxsize=1 << 12)
def _is_currency(word: str) -> bool:
    # Ron is a name, and RON is money.
    return bool(
        DOLLAR_SIGN.fullmatch(word)
        or (OTHER_CURRENCY.fullmatch(word.rstrip(".")) and (len(word) < 3 or not word.istitle()))
    )


def unquote(text: str) -> str:
    if (
        '"' in text
        and len(text) > 1
        and text[0] == text[-1] == '"'
        and '"' not in text[1:-1].replace('""', "")
    ):
        return text[1:-1].replace('""', '"').strip()
    return text
