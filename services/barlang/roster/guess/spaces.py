"""Rows of a text with only spaces between its cells. One pattern is made, and cuts every line."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, groupby, islice

from barlang.roster.cells import CURRENCY, FLAG_WORDS, flag_of, is_number, is_value, plain, unquoted
from barlang.roster.delimited import numbered_lines, skips, without_remark
from barlang.roster.guess.labels import is_caption, is_group, total_label
from barlang.roster.guess.layout import counts_up, find_header
from barlang.roster.headings import AMOUNTS, FLAGS, NAMES, TERMS, Field, field_of
from barlang.roster.rows import HEAD_ROWS, MAX_COLUMNS, Kind, Notes, Row, quoted

_WORD = r'(?>=?"(?:[^"]|"")*+"(?!\S)|\S+)'
# Anything with a digit will do, so that the error names a mistyped amount.
_FIGURE = r"(?!\(\d+\))[^\s\d]*+\d\S*+(?:[\xa0\u2009\u202f]\d{3}\S*+)*+"
_MONEY = rf"(?:{CURRENCY}\s*)?(?:{_FIGURE}|(?<=\$)\s*-)"
_GROUPED = rf"[-−]?(?:{CURRENCY}\s*)?[-−]?\d{{1,3}}(?: \d{{3}}(?!\d)){{1,3}}\S*+"
_LOOSELY = {ord(pair[0]): f"[{pair}]" for pair in ("aá", "eé", "ií", "oó", "uü")}
_LOOSELY[ord(" ")] = r"\s+(?-i:(?![A-Z]\S*\s+\S))"  # After a role, Bíró is where a name begins.
_FLAG = "|".join(sorted((w for w in FLAG_WORDS if w[0] not in "01"), key=len, reverse=True))
_FLAG = rf"\(?(?i:{_FLAG.translate(_LOOSELY)})[.)]?"


def spaced_rows(text: str, kind: Kind, notes: Notes) -> Iterator[Row]:
    lines = _lines(text, notes)
    head = list(islice(lines, HEAD_ROWS))
    header = find_header([Row(number, _headings(line, kind)) for number, line in head])
    top = header.line if header else next((n for n, line in head if not is_caption(line)), 0)
    heading = header and dict(head)[top]
    below = [line for number, line in head if number >= top and line != heading]
    people = [line for line in below if not (is_group(line) or total_label(line))]
    splitter = _Splitter(people or below, header, kind)
    for number, line in chain(head, lines):
        if line == heading:
            yield Row(number, _headings(line, kind))
        else:  # What stands above the list is not cut.
            yield Row(number, [line]) if number < top else splitter.split(number, line)


def _lines(text: str, notes: Notes) -> Iterator[tuple[int, str]]:
    for number, line in numbered_lines(text, notes):
        if skips(number, line := line.strip(), notes):
            continue
        line = (line if line.endswith('"') else without_remark(line)).rstrip(",; \t").strip()
        if len(line.split(None, MAX_COLUMNS)) > MAX_COLUMNS:
            notes.error(number, f"the line has over {MAX_COLUMNS} words: write one name a line")
        elif line.strip('"'):
            yield number, line


def _headings(line: str, kind: Kind) -> list[str]:
    """The line cut into headings, or whole if it is no header, as `Neve Campbell` is not."""
    headings: list[str] = []
    for word in map(unquoted, re.findall(_WORD, line)):
        last = headings[-1] if headings else ""
        both, apart = field_of(f"{last} {word}"), {field_of(last), field_of(word)}
        # `Pénz ($)` and `Player name` are one heading each, but `Player money` is two.
        if last and (word[:1] in "([" or both in NAMES or (both and apart <= {None, both})):
            headings[-1] += f" {word}"
        else:
            headings.append(word)
    known = [each for each in headings if field_of(each) and plain(each) not in ("neve", "")]
    enough = 3 if kind is Kind.NAME and flag_of(line.split()[0]) else 2  # Dealer Cash is banned.
    separated = len(known) < len(headings) and re.search(r"[,;|]|\$ ?-", line)
    return headings if len(known) >= enough and not separated else [line]


class _Splitter:
    def __init__(self, sample: Sequence[str], header: Row | None, kind: Kind) -> None:
        lines = [line.split() for line in sample]
        self._fields = fields = [*map(field_of, header.cells)] if header else _order(lines, kind)
        self._name, self._money, self._flag = (
            next((place for place, field in enumerate(fields) if field in group), len(fields))
            for group in (NAMES, AMOUNTS, FLAGS)
        )
        self._has_money = self._money < len(fields)
        # 1 and X are flags only if most lines have such: `Dealer 1` and `Malcolm X` are names.
        lenient = self._pattern(_MONEY, f"{_FLAG}|[01]")
        flags = [self._cut(lenient, line).cell(self._flag) for line in sample]
        enough = (len(flags) - self._has_money) / 2 if header or sum(map(len, lines)) > 2 else 1
        digits = sum(map(str.isdecimal, flags)) > enough
        letters = sum(len(flag) == 1 and flag.isalpha() for flag in flags) > enough
        flag = r"(?![A-Z]\s)" * (not letters) + _FLAG + "|[01]" * digits
        self._plain = self._pattern(_MONEY, flag)
        self._grouped = self._pattern(f"{_GROUPED}|{_MONEY}", flag)
        rows = [self._cut(self._plain, line) for line in sample]
        self._flags = flags = [row.cell(self._flag) for row in rows]
        self._says_no = "1" in flags or any(f and not f.value for f in map(flag_of, flags))
        self._stems = Counter(_stem(row.cell(self._name)) for row in rows)
        # `Player 1 200` and `Player 2 350` differ in nothing but their numbers.
        numbered = 2 * sum(map(self._has_number, rows)) > len(rows) >= 2 * len(self._stems)
        self._series = {stem for stem, count in self._stems.items() if numbered and count > 1}
        # Beside `Gál Örs 33 70`, the 25 in `Kiss Pál 25 120` may be an age.
        self._loose = any(self._has_number(self._cut(self._grouped, line)) for line in sample)

    def _pattern(self, money: str, flag: str) -> re.Pattern[str]:
        cells = []
        for place, field in enumerate(self._fields):
            if place == self._name:
                cells.append(rf"({_WORD}(?:\s++\S++)*?)\s+")
            elif place == self._flag:
                mistyped = r"|[^\s\d]++" if self._name < self._money == place - 1 else ""
                cells.append(rf'(?:("?(?:{flag}{mistyped})"?)\s+)?')
            elif field in AMOUNTS and place == self._fields.index(field):
                cells.append(rf"((?:{money}{'|-' * (field in TERMS)})(?:\s+{CURRENCY})?)\s+")
            else:
                cells.append(rf"({_WORD})\s+")
        return re.compile("".join(cells))

    def _cut(self, pattern: re.Pattern[str], line: str, number: int = 0) -> Row:
        """A line that does not fit the pattern is all name, and so lacks the rest."""
        if not (found := pattern.fullmatch(f"{line} ")):
            return Row(number, [line * (at == self._name) for at in range(len(self._fields))])
        return Row(number, [*found.groups("")])

    def _has_number(self, row: Row) -> bool:
        """True if the name has a number on the side where the money is."""
        words = row.cell(self._name).split()
        beside = 0 if self._money < self._name else -1
        return bool(words[1:] and row.cell(self._money)) and is_number(words[beside])

    def split(self, number: int, line: str) -> Row:
        row, fault, doubt = self._cut(self._plain, line, number), "", ""
        name = row.cell(self._name)
        if self._has_number(row) and not (_stem(name) in self._series or is_group(name)):
            apart, row = row, self._cut(self._grouped, line, number)
            fault, doubt = self._weigh_number(apart, row)
        if fault := fault or self._misplaced_word(row):
            fault += ": put the name in quotes, or separate the columns with ;"
        cells = [unquoted(cell.removesuffix(":") if row.filled[1:] else cell) for cell in row.cells]
        return Row(number, cells if any(cells) else [line], fault=fault, doubt=doubt)

    def _weigh_number(self, apart: Row, row: Row) -> tuple[str, str]:
        """The fault and the doubt of a number that may start the money, as in `1 200`."""
        name, money, flag = (row.cell(at) for at in (self._name, self._money, self._flag))
        if row == apart and name.count(" ") == 1 and (flag or not money.isdecimal()):
            return "", f"the number in {quoted(name)} is read as part of a name"
        if row == apart:
            return f"{quoted(row.text)} has a number that is no flag and has no heading", ""
        if apart.cell(self._money).startswith("0") or not money[0].isdecimal():
            return "", ""
        other = f"{quoted(apart.cell(self._name))} with {apart.cell(self._money)}"
        if " " not in name or self._loose or self._stems[name] > 1:
            return f"this is either {quoted(name)} with {money} or {other}", ""
        return "", f"this is read as {quoted(name)} with {money}, not {other}"

    def _misplaced_word(self, row: Row) -> str:
        """A word that should be a value must not end up in the name, nor the reverse."""
        words, flag = row.cell(self._name).split() or [" "], row.cell(self._flag)
        if words[-1][-1] in ",;" or words[-1] in "-–−":
            return f"the name in {quoted(row.text)} ends in '{words[-1][-1]}'"
        if self._has_money and not row.cell(self._money):
            unfit = any(map(is_number, words))
            return f"{quoted(row.text)} does not have the columns of the list" if unfit else ""
        if not self._has_money and flag.istitle():  # Bíró is a surname too.
            alone = len(words) == 1 and sum(map(str.istitle, self._flags)) == 1
            if alone or "" in self._flags:
                return f"{quoted(flag)} may be a role or part of the name"
        # In `Gál Örs N 1 200`, the 1 is no flag.
        stray = flag_of(words[-1]) and re.match(r"1 \d{3}\b", f"{flag} {row.cell(self._flag + 1)}")
        if stray or (self._says_no and not flag):
            return f"{quoted(row.text)} lacks a known flag or role where the others have it"
        return ""


def _order(lines: Sequence[list[str]], kind: Kind) -> list[Field | None]:
    """The columns of a file with no header. Any order will do if every line keeps it."""
    if all(words[1:] for words in lines) and counts_up(words[0] for words in lines):
        return [None, *_order([words[1:] for words in lines], kind)]
    shapes = {tuple(field for field, _ in groupby(map(_shape, words))) for words in lines}
    order = next(iter(shapes)) if len(shapes) == 1 else ()
    order = order if len({*order, Field.NAME}) == len(order) else ()
    rich = [Field.MONEY in shape for shape in shapes]
    if (kind is Kind.PLAYER and any(rich)) or (all(rich) and _are_players(lines)):
        return [*dict.fromkeys([*order, Field.NAME, Field.MONEY, Field.CHEATER])]
    if kind is Kind.NAME:
        return [Field.NAME]
    starts = {words[0] for words in lines}
    first = all(map(flag_of, starts)) and (len(starts) > 1 or "".join(starts).islower())
    return [Field.ROLE, Field.NAME] if first else [Field.NAME, Field.ROLE]


def _are_players(lines: Sequence[list[str]]) -> bool:
    """`Kiss Pál 70` is a player, but `Agent 7`, `Kiss Pál 1` and `Dealer 2 referee` are not."""
    if any((flag := flag_of(words[-1])) and flag.kind is Kind.DEALER for words in lines):
        return False
    values = [[*filter(is_value, words[1:])] for words in lines if words[2:]]
    return any(found[1:] or not all(map(flag_of, found)) for found in values)


def _shape(word: str) -> Field:
    if is_number(word := word.strip('"')) or re.fullmatch(CURRENCY, word):
        return Field.MONEY
    flag = None if word in "-–" else flag_of(word)
    is_name = not flag or (word.istitle() and (len(word) == 1 or flag.kind is Kind.DEALER))
    return Field.NAME if is_name else Field.CHEATER  # X and Bíró are names too.


def _stem(name: str) -> str:
    return " ".join(word for word in name.split() if not is_number(word))
