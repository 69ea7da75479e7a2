"""Rows of a text with only spaces between its cells. One pattern is made, and cuts every line."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, dropwhile, groupby, islice, takewhile

from barlang.roster.cells import CURRENCY, FLAG_WORDS, flag_of, is_number, plain, unquoted
from barlang.roster.delimited import numbered_lines, skips, without_remark
from barlang.roster.guess.labels import Total, count_in, is_group, is_title, total_label
from barlang.roster.guess.layout import counts_up, find_header
from barlang.roster.headings import AMOUNTS, FLAGS, NAMES, TERMS, Field, field_of
from barlang.roster.rows import HEAD_ROWS, MAX_COLUMNS, Kind, Notes, Row, quoted

_WORD = r'(?>=?"(?:[^"]|"")*+"(?!\S)|\S+)'
_NAME = rf"{_WORD}(?:\s++\S++)*?"
# Anything with a digit will do, so that the error names a mistyped amount.
_FIGURE = r"(?!\(\d+\))[^\s\d]*+\d\S*+(?:[\xa0\u2009\u202f]\d{3}\S*+)*+"
_MONEY = rf"(?:{CURRENCY}\s*)?(?:{_FIGURE}|(?<=\$)\s*-)"
_GROUPED = rf"[-−]?(?:{CURRENCY}\s*)?[-−]?\d{{1,3}}(?: \d{{3}}(?!\d)){{1,3}}\S*+"
_LOOSELY = {ord(pair[0]): f"[{pair}]" for pair in ("aá", "eé", "ií", "oó", "uü")}
_LOOSELY[ord(" ")] = r"\s+(?-i:(?![A-Z]\S*\s+\S))"  # After a role, Bíró is where a name begins.
_FLAG = "|".join(sorted((w for w in FLAG_WORDS if w[0] not in "01"), key=len, reverse=True))
_FLAG = rf"\(?(?i:{_FLAG.translate(_LOOSELY)})[.)]?"
_NO_PROOF = ("neve", "")  # Neve is a given name too, and $ may begin an amount.
_BITS = ("0", "1")


def spaced_rows(text: str, kind: Kind, notes: Notes) -> Iterator[Row]:
    lines = _lines(text, notes)
    head = list(islice(lines, HEAD_ROWS))
    header = find_header([Row(number, _headings(line, kind)) for number, line in head])
    for number, line in list(head):  # What stands above the list is not cut.
        above = number < header.line if header else is_title(line) or count_in(line) is not None
        if not above:
            break
        yield Row(head.pop(0)[0], [line])
    sample = [line for _, line in head[bool(header) :] if total_label(line) < Total.MAYBE]
    splitter = _Splitter([line for line in sample if not is_group(line)] or sample, header, kind)
    for number, line in chain(head, lines):
        is_header = header and line == head[0][1]
        yield Row(number, _headings(line, kind)) if is_header else splitter.split(number, line)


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
    known = [field_of(each) for each in headings if field_of(each) and plain(each) not in _NO_PROOF]
    enough = 3 if kind is Kind.NAME and Field.NAME not in known else 2  # Dealer Cash is banned.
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
        stems = Counter(map(_stem, lines))
        self._shared = {stem for stem, count in stems.items() if count > 1}
        # In `Player 1 200` and `Player 2 1`, the names are numbered, and the last 1 is no flag.
        alike, ends = 2 * len(stems) <= len(lines), [w[-1] for w in lines if w[-1] not in _BITS]
        others = alike and any(map(is_number, ends)) if self._has_money else ends or self._shared
        bits = not others or self._flag < len(fields) - 1
        self._plain = self._pattern(_MONEY, bits)
        self._grouped = self._pattern(f"{_GROUPED}|{_MONEY}", bits)
        rows = [self._cut(self._plain, line) for line in sample]
        self._flags = {row.cell(self._flag) for row in rows}
        self._says_no = any(flag and not flag.value for flag in map(flag_of, self._flags))
        self._numbered = alike and 2 * sum(map(self._has_number, rows)) > len(rows)
        # Lines like `Gál Örs 33 70`, beside which `Kiss Pál 25 120` may hold an age.
        self._loose = sum(self._has_number(self._cut(self._grouped, line)) for line in sample)
        self._mostly_loose = self._loose > 1 and 2 * self._loose >= len(sample)

    def _pattern(self, money: str, bits: bool) -> re.Pattern[str]:
        cells = []
        for place, field in enumerate(self._fields):
            if place == self._name:
                cells.append(rf"({_NAME})\s+")
            elif place == self._flag:
                mistyped = r"|[^\s\d]++" if self._name < self._money == place - 1 else ""
                initial = "" if self._has_money else r"(?![TF]\s)"
                cells.append(rf'(?:{initial}("?(?:{_FLAG}{"|[01]" * bits}{mistyped})"?)\s+)?')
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
        return len(words) > 1 and is_number(words[0 if self._money < self._name else -1])

    def split(self, number: int, line: str) -> Row:
        row, fault, doubt = self._cut(self._plain, line, number), "", ""
        words = row.cell(self._name).split()
        in_series = self._numbered and _stem(words) in self._shared
        if self._has_number(row) and not (in_series or is_group(" ".join(words[-2:]))):
            apart, row = row, self._cut(self._grouped, line, number)
            fault, doubt = self._weigh_number(apart, row)
        if fault := fault or self._misplaced_word(row):
            fault += ": put the name in quotes, or separate the columns with ;"
        cells = [unquoted(cell.removesuffix(":") if row.filled[1:] else cell) for cell in row.cells]
        return Row(number, cells if any(cells) else [line], fault=fault, doubt=doubt)

    def _weigh_number(self, apart: Row, row: Row) -> tuple[str, str]:
        """The fault and the doubt of a number that may start the money, as in `1 200`."""
        name, money = row.cell(self._name), row.cell(self._money)
        # Where other lines end in a flag of 1 or 0, this line's last number is in that column.
        third = not self._flags.isdisjoint(_BITS) and not row.cell(self._flag)
        if third or row == apart:
            like_agent_7 = name.count(" ") == 1 and not (self._mostly_loose and money.isdecimal())
            if money and (third or not like_agent_7):
                return f"{quoted(row.text)} has a number that is no flag and has no heading", ""
            return "", f"the number in {quoted(name)} is read as part of a name"
        if apart.cell(self._money).startswith("0") or not money[0].isdecimal():
            return "", ""
        other = f"{quoted(apart.cell(self._name))} with {apart.cell(self._money)}"
        if " " not in name or self._loose or name in self._shared:
            return f"this is either {quoted(name)} with {money} or {other}", ""
        return "", f"this is read as {quoted(name)} with {money}, not {other}"

    def _misplaced_word(self, row: Row) -> str:
        """A word that should be a value must not end up in the name, nor the reverse."""
        *others, last = row.cell(self._name).split() or [" "]
        flag = row.cell(self._flag)
        if last[-1] in ",;" or last in ("-", "–", "−"):
            return f"the name in {quoted(row.text)} ends in '{last[-1]}'"
        if self._has_money and not row.cell(self._money):
            unfit = any(map(is_number, [*others, last]))
            return f"{quoted(row.text)} does not have the columns of the list" if unfit else ""
        if flag and not (self._has_money or "" not in self._flags or flag.islower()):
            return f"{quoted(flag)} may be a role or part of the name"  # Bíró is a surname too.
        stray = others and last.islower() and flag_of(last) and flag in ("", *_BITS)
        if (stray and self._flag < len(row.cells)) or (self._says_no and not flag):
            return f"{quoted(row.text)} lacks a known flag or role where the others have it"
        return ""


def _order(lines: Sequence[list[str]], kind: Kind) -> list[Field | None]:
    """The columns of a file with no header. Any order will do if every line keeps it."""
    if all(words[1:] for words in lines) and counts_up(words[0] for words in lines):
        return [None, *_order([words[1:] for words in lines], kind)]
    shapes = Counter(tuple(field for field, _ in groupby(map(_shape, words))) for words in lines)
    shape = shapes.most_common(1)[0][0] if shapes else ()
    order = shape if len(shapes) == 1 and len({*shape, Field.NAME}) == len(shape) else ()
    owners = [flag.kind for words in lines if (flag := flag_of(words[-1]))]
    # `Kiss Pál 70` is a player with money, but `Dealer 7` and `Kiss Pál 1` may be dealers.
    distinct = 2 * len({*map(_stem, lines)}) > len(lines)
    whole_names = any(" " in _stem(words) and is_number(words[-1]) for words in lines) and distinct
    if len(owners) == len(lines):
        whole_names = all(len(words) > 2 and is_number(words[-2]) for words in lines)
    rich = Field.MONEY in shape and Kind.DEALER not in owners
    lists_players = rich and (whole_names or Kind.PLAYER in owners)
    if lists_players or (kind is Kind.PLAYER and Field.MONEY in chain(*shapes)):
        return [*dict.fromkeys([*order, Field.NAME, Field.MONEY, Field.CHEATER])]
    if kind is Kind.NAME and not (order and all(owners) and len(owners) == len(lines) > 1):
        return [Field.NAME]
    first = order[:1] == (Field.CHEATER,) and all(words[0].islower() for words in lines)
    return [Field.ROLE, Field.NAME] if first else [Field.NAME, Field.ROLE]


def _shape(word: str) -> Field:
    if is_number(word := word.strip('"')) or re.fullmatch(CURRENCY, word):
        return Field.MONEY
    flag = None if word in "-–" else flag_of(word)
    is_name = not flag or (word.istitle() and (len(word) == 1 or flag.kind is Kind.DEALER))
    return Field.NAME if is_name else Field.CHEATER  # X and Bíró are names too.


def _stem(words: Sequence[str]) -> str:
    """The first words that are no numbers."""
    return " ".join(takewhile(lambda word: not is_number(word), dropwhile(is_number, words)))
