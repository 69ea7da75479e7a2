"""Readies a workbook for calamine, which is quick, but gives only values and trusts its input.

It takes an error or an unsaved formula for an empty cell, and 5 Ft for 5, so such cells are turned
into text first. It holds a sheet as one full grid, so what would not fit in memory is refused.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from html import escape
from xml.etree import ElementTree

from barlang.roster.amounts import OTHER_CURRENCY
from barlang.roster.notes import Notes
from barlang.roster.rows import HEAD_ROWS, MAX_BYTES, MAX_ROWS, TOO_LARGE, TOO_MANY_ROWS
from barlang.roster.source import SAVE_AS
from barlang.roster.words import UNCALCULATED

MAX_GRID_CELLS = 3_000_000
_EXCEL_COLUMNS = 2**14
# A text is stored once, however many cells show it.
_MAX_SHOWN_BYTES = 5 * MAX_BYTES

_FILLED_CELL = re.compile(
    rb"<(?P<prefix>(?:\w+:)?)c(?:\s++(?:r=[\"'](?P<column>[A-Za-z]++)(?P<row>\d++)[\"']"
    rb"|s=[\"'](?P<style>\d++)[\"']|t=[\"'](?P<type>\w++)[\"']|[^\s<>/]++))*+\s*+>"
    rb"(?P<content>(?:[^<]++|<(?!/?(?:\w+:)?c\b))*+)</(?P=prefix)c>"
)
_ROW_END = re.compile(rb"</((?:\w+:)?)row>")
_ROW_NUMBER = re.compile(rb"<(?:\w+:)?row\b[^<>]*?\sr=[\"'](\d+)")
_VALUE = re.compile(rb"<(?:\w+:)?v(?:\s[^<>/]*)?>([^<]*)")
_FORMULA = re.compile(rb"<(?:\w+:)?f\b")
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si\b")
_SHARED_COUNT = re.compile(rb"\suniqueCount=[\"']\d+[\"']")
_CALCULATE_ON_LOAD = re.compile(rb"fullCalcOnLoad=[\"'](?:1|true)")
_FORMAT_CURRENCY = re.compile(r"\[\$([^\]$-]+)")
_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}


def prepared(data: bytes, notes: Notes) -> bytes:
    parts = _unpack(data, notes)
    if "xl/sharedstrings.xml" in parts:  # calamine makes room for as many as it is told of.
        parts["xl/sharedstrings.xml"] = _SHARED_COUNT.sub(b"", parts["xl/sharedstrings.xml"])
    sheets = _Sheets(parts, notes)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, part in parts.items():
            with archive.open(name, "w") as copy:
                copy.writelines(sheets.spelled_out(part) if b"sheetData" in part else [part])
    return file.getvalue()


def typed(value: object) -> str:
    if type(value) is not float:
        return str(value).strip()
    text = str(value).removesuffix(".0")
    return text + "0" if text[-4:-3] == "." else text  # Typed, 12.345 would be thousands.


def _unpack(data: bytes, notes: Notes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        # zipfile unpacks no more than the size that a part declares.
        if sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
            raise notes.refusal(f"unpacked, it is {TOO_LARGE}")
        parts = {name.replace("\\", "/").lower(): archive.read(name) for name in archive.namelist()}
    if "xl/workbook.xml" not in parts:
        what = "an OpenDocument file" if "mimetype" in parts else "not an .xlsx workbook"
        raise notes.refusal(f"this is {what}: {SAVE_AS}")
    if any(b"<!DOCTYPE" in part for name, part in parts.items() if name.endswith(".xml")):
        raise ValueError("a workbook defines no entities")
    return parts


class _Sheets:
    def __init__(self, parts: dict[str, bytes], notes: Notes) -> None:
        self._notes = notes
        self._units = _units(parts.get("xl/styles.xml", b"<none/>"))
        # A program that writes a formula leaves its value out, or puts 0 and asks Excel for it.
        stale = _CALCULATE_ON_LOAD.search(parts["xl/workbook.xml"])
        self._unsaved = (b"", b"0") if stale else (b"",)
        texts = _SHARED_TEXT.split(parts.get("xl/sharedstrings.xml", b""))[1:]
        self._text_sizes, self._shown = [*map(len, texts)], 0

    def spelled_out(self, sheet: bytes) -> Iterator[bytes]:
        """The pieces of a sheet, with text in each cell that calamine would get wrong."""
        rows, longest_row = self._measure(sheet)
        copied, columns, height = 0, set(), 0
        for cell in _FILLED_CELL.finditer(sheet):
            prefix, column, row, style, kind, content = cell.groups(b"")
            if not content:
                continue
            columns.add(column)
            height = max(height, int(row or 0))
            if kind != b"inlineStr" and (text := self._text(kind, style, content)):
                place = b' r="%b%b"' % (column, row) if column else b""
                yield sheet[copied : cell.start()]
                yield b'<%bc%b t="str"><v>%b</v></%bc>' % (prefix, place, text, prefix)
                copied = cell.end()
        width = max(map(_column_number, columns), default=0)
        if b"" in columns:  # A cell that does not give its place follows the one before it.
            width += longest_row
            height = max([height + rows, *map(int, _ROW_NUMBER.findall(sheet))])
        self._check_size(width, height)
        yield sheet[copied:]

    def _text(self, kind: bytes, style: bytes, content: bytes) -> bytes | None:
        value = found[1] if (found := _VALUE.search(content)) else b""
        if kind == b"s":
            self._shown += self._text_sizes[int(value)] if value else 0
        elif kind == b"e":
            return value
        elif kind in (b"", b"n"):
            if value in self._unsaved and _FORMULA.search(content):
                return UNCALCULATED.encode()
            if value and (unit := self._units.get(int(style or 0))):
                return escape(typed(float(value)) + unit, quote=False).encode()
        return None

    def _measure(self, sheet: bytes) -> tuple[int, int]:
        """The number of rows, and about the most cells in one."""
        start = rows = filled = longest = 0
        for end in _ROW_END.finditer(sheet):
            filled += sheet.endswith((b"</v></c>", b"</is></c>"), start, end.start())
            if filled > MAX_ROWS + HEAD_ROWS:
                raise self._notes.refusal(TOO_MANY_ROWS)
            longest = max(longest, sheet.count(b"<%bc" % end[1], start, end.end()))
            rows, start = rows + 1, end.end()
        if longest > 2 * _EXCEL_COLUMNS:
            raise self._notes.refusal(f"a row has more columns than a sheet holds: {SAVE_AS}")
        return rows, longest

    def _check_size(self, width: int, height: int) -> None:
        if width * height > MAX_GRID_CELLS:
            raise self._notes.refusal(
                f"a sheet spans {width:,} columns and {height:,} rows, which is over "
                f"{MAX_GRID_CELLS:,} cells: delete what lies far from the list"
            )
        if self._shown > _MAX_SHOWN_BYTES:
            raise self._notes.refusal(f"unpacked, it is {TOO_LARGE}")


def _column_number(letters: bytes) -> int:
    """
    >>> _column_number(b"A"), _column_number(b"XFD")
    (1, 16384)
    """
    return sum(
        (letter - ord("A") + 1) * 26**at for at, letter in enumerate(letters[:-9:-1].upper())
    )


def _units(styles: bytes) -> dict[int, str]:
    """For each style, what it shows beside a number, if that makes it other than dollars."""
    root = ElementTree.fromstring(styles)
    formats = _BUILT_IN_FORMATS | {
        each.get("numFmtId", ""): each.get("formatCode", "")
        for each in root.iterfind("{*}numFmts/{*}numFmt")
    }
    units = {number: _unit(code) for number, code in formats.items()}
    used = (each.get("numFmtId", "") for each in root.iterfind("{*}cellXfs/{*}xf"))
    return {style: units[number] for style, number in enumerate(used) if units.get(number)}


def _unit(number_format: str) -> str:
    if named := _FORMAT_CURRENCY.search(number_format):
        return f" {named[1]}"
    shown = re.sub(r'_.|[\\"]', "", number_format)
    if currency := OTHER_CURRENCY.search(shown):
        return f" {currency[0]}"
    return " (in %)" if "%" in shown else ""
