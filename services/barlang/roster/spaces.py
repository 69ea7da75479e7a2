"""Cuts lines such as `Kiss Pál 1 200 nem`, where spaces stand both between and inside cells."""

import re
from collections import Counter

from barlang.roster import cells
from barlang.roster.cells import CURRENCY, NAMES, Field, Kind, field_of, flag_of, is_number, quoted
from barlang.roster.table import HEAD_ROWS, MAX_COLUMNS, Row, find_header, is_label

_WORD = r'(?>=?"(?:\\"|[^"]|"")*+"(?!\S)|\S+)'
# Anything with a digit will do, so that the error names a mistyped amount.
_FIGURE = r"(?!\(\d+\))[^\s\d]*+\d\S*+(?:[\xa0\u2009\u202f]\d{3}\S*+)*+|(?<=\$)\s*-"
_GROUPED = r"[-−$]{0,2}\d{1,3}(?: \d{3}(?!\d)){1,3}\S*+"
_FLAG = (
    r"(?!\w+ B[ií]r[oó] [^\W\d])"  # Before a given name, Bíró is the surname.
    r"(?i:(?:nem|not|sima|oszt[oó]|dealer) (?:csal|cheat|b[ií]r|oszt|ref)\w*)|[^\s\d]++"
)
_FULL_NAME_AND_MONEY = re.compile(r"\S \S+ +\$?(?![01]$)\d[\d.,]*( \D+| [01])?$")


def doubt_decimal_commas(rows: list[Row]) -> list[Row]:
    """`Kiss Pál 85,50` may have spaces between its cells, but `Player 1,50` is one of a series."""
    series = _series([row.cells[0] for row in rows[:HEAD_ROWS] if row.cells[1:]])
    for place, row in enumerate(rows):
        stem, number = _stem(row.cells[0])
        if number and stem not in series and re.fullmatch(r"\d{1,3}", ",".join(row.cells[1:])):
            name, cents = row.cells
            both = f"{quoted(stem)} with {number},{cents} or {quoted(name)} with {cents}"
            rows[place] = row._replace(fault=f"this may be {both}: add a header, or use semicolons")
    return rows


def _stem(name: str) -> tuple[str, str]:
    """A name without the number at its end, and that number."""
    words = name.rsplit(maxsplit=1)
    return (words[0], words[1]) if words[1:] and is_number(words[1]) else (name, "")


def _series(names: list[str]) -> set[str]:
    """The stems of `Player 1`, `Player 2` and so on, where such names make most of the list."""
    numbered = [pair for pair in map(_stem, names) if pair[1]]
    stems = Counter(stem for stem, _ in numbered)
    # Namesakes share a stem too, but theirs is a full name, and they do not count from one.
    counted = {stem for stem, number in numbered if " " not in stem or number.lstrip("0") == "1"}
    return {stem for stem in counted if stems[stem] > 1 and 2 * len(numbered) > len(names)}


def cut_at_spaces(rows: list[Row], kind: Kind) -> list[Row]:
    headed = [row._replace(cells=headings_in(row.text)) for row in rows[:HEAD_ROWS]]
    top = 0 if (at := find_header(headed)) is None else at + 1
    lines = [row.text for row in rows[top : top + HEAD_ROWS] if not row.is_comment]
    lines = [line for line in lines if not (is_label(line) or line.isdecimal())]
    has_figures = kind is Kind.PLAYER and re.search(r"\d", "".join(lines))
    fields: list[Field | None] = [Field.NAME, Field.ROLE]
    if top and headed[top - 1].cells[1:]:
        fields = [*map(field_of, headed[top - 1].cells)]
    elif has_figures or (lines and all(map(_FULL_NAME_AND_MONEY.search, lines))):
        fields = [Field.NAME, Field.MONEY, Field.CHEATER]
    elif kind is Kind.BAN:
        return rows
    cutter = _SpaceCutter(fields, lines)
    return headed[:top] + [row if row.is_comment else cutter.cut(row) for row in rows[top:]]


def headings_in(line: str) -> list[str]:
    """The line cut into headings, or whole if it is no header."""
    headings: list[str] = []
    for word in re.findall(_WORD, re.sub("[,;|]", " ", line.lstrip("# ")))[:MAX_COLUMNS]:
        last = headings[-1] if headings else ""
        both, apart = field_of(f"{last} {word}"), {field_of(last), field_of(word)}
        # `Pénz ($)` and `Player name` are one heading each, but `Player money` is two.
        if last and (word[0] in "([" or both in NAMES or (both and apart <= {None, both})):
            headings[-1] += f" {word}"
        else:
            headings.append(word)
    # `Johnny Cash Dealer` and `Neve Campbell` are people, so it takes a name and something else.
    fields = {field_of(heading) for heading in headings if not flag_of(heading)}
    others = {*map(field_of, headings)} - {None, *NAMES}
    unknown = sum(not field_of(heading) for heading in headings)
    is_remark = line.startswith("#") and unknown > (Field.NAME in fields)
    is_header = fields & {*NAMES} and others and not (is_remark or is_label(line))
    return headings if is_header else [line]


class _SpaceCutter:
    """Each column takes a word of the line, and the name takes the rest."""

    def __init__(self, fields: list[Field | None], sample: list[str]) -> None:
        self._width = len(fields)
        self._name, self._money, self._flag = (
            next((at for at, field in enumerate(fields) if field in group), len(fields))
            for group in (NAMES, cells.AMOUNTS, cells.FLAGS)
        )
        self._has_money = self._money < len(fields)
        self._apart = self._pattern(_FIGURE, f"{_FLAG}|[01]")
        # 1 and 0 are flags only if most lines have one: `Dealer 1` is a name.
        digits = sum(self._match(self._apart, line).cell(self._flag).isdecimal() for line in sample)
        flag = _FLAG + "|[01]" * (2 * digits > len(sample))
        self._apart = self._pattern(_FIGURE, flag)
        self._grouped = self._pattern(f"{_GROUPED}|{_FIGURE}", flag)
        rows = [self._match(self._apart, line) for line in sample]
        names, flags = ([row.cell(at) for row in rows] for at in (self._name, self._flag))
        self._says_no = any(flag and not flag.value for flag in map(flag_of, flags))
        self._roles_unsure = not self._has_money and ("" in flags or len(flags) == 1)
        self._series, self._stems = _series(names), Counter(_stem(name)[0] for name in names)
        self._all_numbered = all(_stem(name)[1] for name in names)

    def _pattern(self, figure: str, flag: str) -> re.Pattern[str]:
        columns = {
            self._name: rf"({_WORD}(?:\s++{_WORD}){{0,30}}?)\s+",
            self._money: rf"((?:{CURRENCY}\s*)?(?:{figure})(?:\s+{CURRENCY})?)\s+",
            self._flag: rf"(?:({flag})\s+)?",
        }
        return re.compile("".join(columns.get(at, rf"({_WORD})\s+") for at in range(self._width)))

    def _match(self, pattern: re.Pattern[str], line: str) -> Row:
        """A line that does not fit the columns is all name, and so lacks the rest."""
        if found := pattern.fullmatch(f"{line} "):
            row = Row(0, [*found.groups("")])
            # With no amount before it, a last word that is no role is the end of the name.
            if self._has_money or flag_of(row.cell(self._flag).strip('"') or "no"):
                return row
        return Row(0, [line * (at == self._name) for at in range(self._width)])

    def cut(self, source: Row) -> Row:
        row, fault = self._match(self._apart, source.text), ""
        name, money, flag = map(row.cell, (self._name, self._money, self._flag))
        stem, number = _stem(name)
        if number and stem not in self._series and not money.startswith("$"):
            row = self._match(self._grouped, source.text)
            if (joined := row.cell(self._money)) == money:
                fault = f"the {number} in {quoted(name)} may be part of the name, or a column"
            elif not (re.search(r"^\D| 0", joined) or self._starts_money(stem, number)):
                fault = f"this may be {quoted(stem)} with {joined} or {quoted(name)} with {money}"
        elif money and " " in name and _is_stray_flag(name.split()[-1]):
            fault = f"the end of {quoted(name)} may be part of the name, or a misplaced flag"
        elif self._says_no and not flag and (money or not self._has_money):
            fault = f"{quoted(source.text)} lacks a known flag or role, where the others have one"
        elif self._roles_unsure and re.fullmatch("B[ií]r[oó]|[A-Z]", flag):
            fault = f"{quoted(flag)} may be a role or part of the name"
        remedy = ": put the name in quotes, or separate the columns with ;"
        bare = [_unquoted(cell.removesuffix(":") if money else cell) for cell in row.cells]
        return Row(source.line, bare if any(bare) else source.cells, fault=fault and fault + remedy)

    def _starts_money(self, stem: str, number: str) -> bool:
        """True for the 1 of `Kiss Pál 1 200`, unless it may number a namesake or be an age."""
        is_one_person = " " in stem and self._stems[stem] < 2
        return is_one_person and (len(number) == 1 or not self._all_numbered)


def _is_stray_flag(word: str) -> bool:
    flag = flag_of(word)
    return bool(flag and flag.kind is not Kind.DEALER and not word.isdecimal() and word != "X")


def _unquoted(cell: str) -> str:
    """R puts a row number, in quotes of its own, before the name."""
    found = re.fullmatch(r'(?:"(\d+)" +)?=?"(.*)"', cell) if '"' in cell else None
    if not found:
        return cell
    return re.sub(r'["\\]"', '"', f"{found[1]}. {found[2]}" if found[1] else found[2])
