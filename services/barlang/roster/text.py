"""Rows of a text: cut at its separator, or else at its spaces."""

import codecs
import math
import re
import unicodedata
from collections.abc import Iterator
from itertools import islice

from barlang.roster.cells import (
    SPREADSHEET_ERROR,
    Kind,
    field_of,
    flag_of,
    holds_cells,
    is_value,
    quoted,
)
from barlang.roster.spaces import cut_at_spaces, doubt_decimal_commas, headings_in
from barlang.roster.table import HEAD_ROWS, MAX_COLUMNS, MAX_ROWS, Refusal, Row, find_header

MAX_LINE_LENGTH = 50_000
NOT_A_LIST = "this is neither plain text nor a workbook: save the list as .xlsx or as UTF-8 .csv"
# `#1` is a row number, and `#` before a separator is the heading of such numbers.
COMMENT = re.compile(
    rf"[\s,;|]*+(?!{SPREADSHEET_ERROR})#(?!\d|[,;\t|].*[^\W\d])|\s*```"
    r"|(?:[\s,;|+:]*+[-=_~*—\u2500-\u257f]){3,}+[\s,;|+:]*+$"  # A rule, such as +---+.
)

# In the order of preference: a comma is the likeliest to be part of a cell.
_SEPARATORS = ("\t", ";", "|", ",", " - ", " – ", " — ")
_OTHER_FORMAT = re.compile(r"%PDF-|\{\\rtf|<[?!]?\w|\[?\s*\{\s*\"|[^\0]{0,99}\0[^\0]?\0")
# Letters whose bytes are others in Western Europe. The bytes of ő and ű are rare there, except in
# the Portuguese "ões", so they show that a file is Hungarian.
_MAY_BE_WESTERN = re.compile(r"\w{0,30}(?i:[ăąćčďđęěĺľłńňŕřśşťţůźż]|őes)\w{0,30}")
_HUNGARIAN = re.compile("[a-z][őű](?!es)|[őűŐŰ](?!es)[a-z]")
_DECLARED = re.compile(r'"?sep=([^\w\n"])"?[,;\t ]*$', re.IGNORECASE | re.MULTILINE)
# Excel may save a million empty rows, so a run of them is passed over in one step.
_LINE = re.compile(r"(?:[ \t,;|]*+\n)*+(.*)")
_REMARK = re.compile(rf'\s(?!{SPREADSHEET_ERROR})#(?!\d)[^"]*$')


def decode(data: bytes, encoding: str | None) -> str:
    from charset_normalizer import from_bytes  # Slow to import, and most commands read no list.

    try:
        codec = codecs.lookup(encoding or "cp1250").name
        "a".encode(codec)  # Some codecs, such as base64, are not for text.
    except (LookupError, ValueError):
        raise Refusal(f"--encoding {encoding!r} is not known: try cp1250 or cp852") from None
    readings = from_bytes(data, cp_isolation=["utf_8", "utf_16", codec], threshold=math.inf)
    # Not `best()`, which takes some valid UTF-8 for cp1250, so that Bakó becomes BakĂł.
    reading = max(readings, key=lambda each: each.encoding.startswith("utf"), default=None)
    if reading is None or _OTHER_FORMAT.match(text := str(reading)):
        raise Refusal(f"{NOT_A_LIST}, or name its encoding with --encoding")
    is_assumed = reading.encoding == "cp1250" and not (encoding or _HUNGARIAN.search(text))
    if is_assumed and (found := _MAY_BE_WESTERN.search(text)):
        western = found[0].encode("cp1250").decode("cp1252", "replace")
        both = f"{quoted(found[0])} in cp1250, {quoted(western)} in cp1252, or another script"
        remedy = "save the file as UTF-8, or name its encoding with --encoding"
        raise Refusal(f"this may be {both}: {remedy}", text.count("\n", 0, found.start()) + 1)
    return text


def text_rows(text: str, kind: Kind) -> tuple[list[Row], str]:
    """The rows, and their separator."""
    # Joined files have a byte order mark in the middle, and DOS ends a file with Ctrl-Z.
    text = unicodedata.normalize("NFC", text).replace("\ufeff", "").removesuffix("\x1a")
    text = re.sub("[│┃║]", "|", re.sub("\r\r\n|\r\n?", "\n", text))
    declared = _DECLARED.match(text)
    separator = declared[1] if declared else _separator(text)
    # A list may have as many left-out rows as people. One row more shows that it is too long.
    rows = [*islice(_cut(text[declared.end() if declared else 0 :], separator), 2 * MAX_ROWS + 1)]
    if separator == "," and find_header(rows) is None:
        rows = doubt_decimal_commas(rows)
    return cut_at_spaces(rows, kind) if separator == " " else rows, separator


def _separator(text: str) -> str:
    """The one that sets a value or a heading apart in the most rows."""

    def head(separator: str) -> list[Row]:
        return [row for row in islice(_cut(text, separator), HEAD_ROWS) if not row.is_comment]

    def score(separator: str) -> tuple[bool, int, int]:
        """Best is one that gives a header, then the most rows with a known cell, then any rows."""
        rows = [row for row in head(separator) if row.cells[1:]]
        clean = [row.cells for row in rows if not any(map(holds_cells, row.cells))]
        known = sum(any(is_value(cell) or field_of(cell) for cell in row) for row in clean)
        uses = len(rows) * (len(separator) == 1)  # A dash also stands in names.
        return find_header(rows) is not None, known, uses

    lines = [row.text for row in head(" ")]
    sample = "".join(lines).replace("$ -", "")  # That dash is a zero.
    best = max((each for each in _SEPARATORS if each in sample), key=score, default=" ")
    # Commas are decimal marks if the header has none, if one stands in ` $85,50`, or if more
    # lines end in a value after a space than after a comma.
    unflagged = (line for line in lines if not flag_of(line.rpartition(",")[2]))  # `,nem csaló`
    ends = [found[1] for line in unflagged if (found := re.search(r"[^,] (\S+)$", line))]
    shows_spaces = any(headings_in(line)[1:] for line in lines[:3] if "," not in line)
    shows_spaces |= any(re.search(r"[^,] \$\d+,\d", line) for line in lines)
    has_decimal_commas = score(",") < (
        shows_spaces,
        0 if shows_spaces else sum(map(is_value, ends)),
        0,
    )
    # A program writes as many tabs in every line; a typist, as many as line the columns up.
    tabs = {line.count("\t") for line in lines} - {0}
    tabs_align = len(tabs) > 1 and any("\t\t" in line for line in lines)
    by_spaces = {",": has_decimal_commas, "\t": tabs_align}.get(best)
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
            cells = headings_in(line)  # NumPy writes a header as it was given, whatever separates.
        elif is_comment or not ('"' in line or "\\|" in line):
            cells = line.split(separator, MAX_COLUMNS)
        elif parsed := _quoted_cells(cell, text, start):
            cells, stop = parsed
        else:
            cells, fault = [line], 'a quote (") on this line is not closed: close it, or delete it'
        if "#" in line and not is_comment and not line.rstrip().endswith('"'):
            cells[-1] = _REMARK.sub("", f" {cells[-1]}")
        if any(cells := [*map(str.strip, cells[:MAX_COLUMNS])]):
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
