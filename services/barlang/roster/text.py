"""Rows of a text: cut at its separator, or else at its spaces."""

import codecs
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from barlang.roster.cells import (
    AMOUNTS,
    CURRENCY,
    FLAGS,
    NAMES,
    SPREADSHEET_ERROR,
    Field,
    Kind,
    field_of,
    flag_of,
    holds_cells,
    is_number,
    is_value,
    quoted,
)
from barlang.roster.table import HEAD_ROWS, MAX_ROWS, Refusal, Row, find_header, is_label

MAX_LINE_LENGTH = 50_000
MAX_COLUMNS = 256
NOT_A_LIST = "this is neither plain text nor a workbook: save the list as .xlsx or as UTF-8 .csv"
# `#1` is a row number, and `#` before a separator is the heading of such numbers.
COMMENT = re.compile(
    rf"[\s,;|]*+(?!{SPREADSHEET_ERROR})#(?!\d|[,;\t|].*[^\W\d])|\s*```"
    r"|(?:[\s,;|+:]*+[-=_~*—\u2500-\u257f]){3,}+[\s,;|+:]*+$"  # A rule, such as +---+.
)

# In the order of preference: a comma is the likeliest to be part of a cell.
_SEPARATORS = ("\t", ";", "|", ",", " - ", " – ", " — ")
_OTHER_FORMAT = re.compile(r"%PDF-|\{\\rtf|<[?!]?\w|\[?\s*\{\s*\"|[^\0]{0,99}\0[^\0]?\0")
_DECLARED = re.compile(r'"?sep=([^\w\n"])"?[,;\t ]*$', re.IGNORECASE | re.MULTILINE)
# Excel may save a million empty rows, so a run of them is passed over in one step.
_LINE = re.compile(r"(?:[ \t,;|]*+\n)*+(.*)")
_REMARK = re.compile(rf'\s(?!{SPREADSHEET_ERROR})#(?!\d)[^"]*$')

_WORD = r'(?>=?"(?:\\"|[^"]|"")*+"(?!\S)|\S+)'
# Anything with a digit will do, so that the error names a mistyped amount.
_FIGURE = r"(?!\(\d+\))[^\s\d]*+\d\S*+(?:[\xa0\u2009\u202f]\d{3}\S*+)*+|(?<=\$)\s*-"
_GROUPED = r"[-−$]{0,2}\d{1,3}(?: \d{3}(?!\d)){1,3}\S*+"
_FLAG = (
    r"(?!\w+ B[ií]r[oó] [^\W\d])"  # Before a given name, Bíró is the surname.
    r"(?i:(?:nem|not|sima|oszt[oó]|dealer) (?:csal|cheat|b[ií]r|oszt|ref)\w*)|[^\s\d]++"
)
_FULL_NAME_AND_MONEY = re.compile(r"\S \S+ +\$?(?![01]$)\d[\d.,]*( \D+| [01])?$")


def decode(data: bytes, encoding: str | None) -> str:
    from charset_normalizer import from_bytes  # Slow to import, and most commands read no list.

    try:
        codec = codecs.lookup(encoding or "cp1250").name
        "a".encode(codec)  # Some codecs, such as base64, are not for text.
    except (LookupError, ValueError):
        raise Refusal(f"--encoding {encoding!r} is not known: try cp1250 or cp852") from None
    readings = from_bytes(data, cp_isolation=["utf_8", "utf_16", codec], threshold=math.inf)
    # Not `best()`, which takes some valid UTF-8 for cp1250, so that Bakó becomes BakĂł.
    text = max(readings, key=lambda each: each.encoding.startswith("utf"), default=None)
    if text is None or _OTHER_FORMAT.match(str(text)):
        raise Refusal(f"{NOT_A_LIST}, or name its encoding with --encoding")
    return str(text)


def text_rows(text: str, kind: Kind) -> tuple[list[Row], str]:
    """The rows, and their separator."""
    # Joined files have a byte order mark in the middle, and DOS ends a file with Ctrl-Z.
    text = unicodedata.normalize("NFC", text).replace("\ufeff", "").removesuffix("\x1a")
    text = re.sub("[│┃║]", "|", re.sub("\r\r\n|\r\n?", "\n", text))
    declared = _DECLARED.match(text)
    separator = declared[1] if declared else _separator(text)
    # One more than a list may have, with its titles and subtotals.
    rows = [*islice(_cut(text[declared.end() if declared else 0 :], separator), 2 * MAX_ROWS + 1)]
    if separator == "," and find_header(rows) is None:
        rows = _doubt_decimal_commas(rows)
    return _cut_at_spaces(rows, kind) if separator == " " else rows, separator


def _separator(text: str) -> str:
    """The one that sets a value or a heading apart in the most rows."""

    def head(separator: str) -> list[Row]:
        return [row for row in islice(_cut(text, separator), HEAD_ROWS) if not row.is_comment]

    def score(separator: str) -> tuple[bool, int, int]:
        """Whether it gives a header, in how many rows a known cell, and how many rows it cuts."""
        rows = [row for row in head(separator) if row.cells[1:]]
        clean = [row.cells for row in rows if not any(map(holds_cells, row.cells))]
        known = sum(any(is_value(cell) or field_of(cell) for cell in row) for row in clean)
        uses = len(rows) * (len(separator) == 1)  # A dash also stands in names.
        return find_header(rows) is not None, known, uses

    lines = [row.text for row in head(" ")]
    sample = "".join(lines).replace("$ -", "")  # That dash is a zero.
    best = max((each for each in _SEPARATORS if each in sample), key=score, default=" ")
    # Commas are decimal marks if a header or a $ follows a space, or spaces set more values apart.
    ends = [found[1] for line in lines if (found := re.search(r"[^,] (\S+)$", line))]
    is_plain = any(_headings(line)[1:] for line in lines[:3] if "," not in line)
    is_plain |= any(re.search(r"[^,] \$\d+,\d", line) for line in lines)
    has_decimal_commas = score(",") < (is_plain, 0 if is_plain else sum(map(is_value, ends)), 0)
    # A program writes as many tabs in every line; a typist, as many as line the columns up.
    tabs = {line.count("\t") for line in lines} - {0}
    is_typed = len(tabs) > 1 and any("\t\t" in line for line in lines)
    by_spaces = {",": has_decimal_commas, "\t": is_typed}.get(best)
    return " " if by_spaces or not any(score(best)) else best


def _cut(text: str, separator: str) -> Iterator[Row]:
    """With a space for the separator, each line is left whole."""
    end = re.escape(separator)
    # A quote inside a quoted cell may be doubled, escaped, or left as it is.
    cell = re.compile(
        rf'(?m)[ \xa0]*+(?:=?"((?:[^"]|"")*+)"|"((?:\\.|[^"\\\n])*+)"'
        rf'|"((?:[^"\n]|"[^"\n{end}]*+")+?|[^\n{end}]*)"'
        rf'|((?!"[^"\n]*+$)(?:\\\||(?!{end}).)*+)) *?({end}|$)'
    )
    number, at = 1, 0
    while (found := _LINE.match(text, at)) and (line := found[1]):
        (start, stop), fault = found.span(1), ""
        number += text.count("\n", at, start)
        if len(line) > MAX_LINE_LENGTH:
            raise Refusal(f"the line is longer than {MAX_LINE_LENGTH:,} characters", number)
        is_comment = bool(COMMENT.match(line))
        if separator == " ":
            cells = [line.rstrip(",; \t")]
        elif is_comment and number <= HEAD_ROWS and separator not in line:
            cells = _headings(line)  # NumPy writes a header as it was given, whatever separates.
        elif is_comment or not ('"' in line or "\\|" in line):
            cells = line.split(separator, MAX_COLUMNS)
        elif parsed := _quoted_cells(cell, text, start):
            cells, stop = parsed
        else:
            cells, fault = [line], 'a quote (") on this line is not closed: close it, or delete it'
        if "#" in line and not is_comment and not line.rstrip().endswith('"'):
            cells[-1] = _REMARK.sub("", f" {cells[-1]}")
        if any(cells := [each.strip() for each in cells[:MAX_COLUMNS]]):
            yield Row(number, cells, is_comment, fault)
        number, at = number + text.count("\n", start, stop), stop


def _quoted_cells(pattern: re.Pattern[str], text: str, at: int) -> tuple[list[str], int] | None:
    """A row's cells, and where it ends."""
    cells = []
    while found := pattern.match(text, at):
        doubled, escaped, unescaped, bare, more = found.groups("")
        cell = doubled.replace('""', '"') or escaped.replace('\\"', '"') or unescaped
        cells.append(cell or bare.replace("\\|", "|"))
        at = found.end()
        if not more:
            return cells, at
    return None


def _doubt_decimal_commas(rows: list[Row]) -> list[Row]:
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


def _cut_at_spaces(rows: list[Row], kind: Kind) -> list[Row]:
    headed = [row._replace(cells=_headings(row.text)) for row in rows[:HEAD_ROWS]]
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


def _headings(line: str) -> list[str]:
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
            for group in (NAMES, AMOUNTS, FLAGS)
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
        cells = {
            self._name: rf"({_WORD}(?:\s++{_WORD}){{0,30}}?)\s+",
            self._money: rf"((?:{CURRENCY}\s*)?(?:{figure})(?:\s+{CURRENCY})?)\s+",
            self._flag: rf"(?:({flag})\s+)?",
        }
        return re.compile("".join(cells.get(at, rf"({_WORD})\s+") for at in range(self._width)))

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
        cells = [_unquoted(cell.removesuffix(":") if money else cell) for cell in row.cells]
        return Row(
            source.line, cells if any(cells) else source.cells, fault=fault and fault + remedy
        )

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
