"""Rows of an .xlsx workbook, with each cell as the text that a person would have typed.

calamine is quick, but gives only values and trusts its input. It takes an error or an unsaved
formula for an empty cell, and 5 Ft for 5, so such cells are turned into text first. It holds a
sheet as one full grid, so what would not fit in memory is refused.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce
from html import escape
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from barlang.roster.cells import OTHER_CURRENCY, UNCALCULATED, typed_number
from barlang.roster.delimited import skips
from barlang.roster.rows import MAX_BYTES, MAX_ROWS, SAVE_AS, TOO_LARGE, TOO_MANY_ROWS, Notes, Row
from barlang_shared.errors import BadInput

MAX_GRID_CELLS = 3_000_000
_EXCEL_COLUMNS = 2**14

_FILLED_CELL = re.compile(
    rb"<(?P<prefix>(?:\w+:)?)c(?:\s++(?:r=[\"'](?P<column>[A-Za-z]++)(?P<row>\d++)[\"']"
    rb"|s=[\"'](?P<style>\d++)[\"']|t=[\"'](?P<type>\w++)[\"']|[^\s<>/]++))*+\s*+>"
    rb"(?P<content>(?:[^<]++|<(?!/?(?:\w+:)?c\b))*+)</(?P=prefix)c>"
)
_VALUE = re.compile(rb"<(?:\w+:)?v(?:\s[^<>/]*)?>([^<]*)")
_FORMULA = re.compile(rb"<(?:\w+:)?f\b")
_ROW_NUMBER = re.compile(rb"<(?:\w+:)?row\b[^<>]*?\sr=[\"'](\d+)")


class Workbook:
    def __init__(self, data: bytes, notes: Notes) -> None:
        self._notes = notes
        with self._guarded():
            self._book = CalamineWorkbook.from_filelike(_Archive(data, notes).prepared())
        self.sheets = [
            sheet.name
            for sheet in self._book.sheets_metadata
            if (sheet.typ, sheet.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        ]
        if not self.sheets:
            raise notes.refusal("the workbook has no visible sheet: show the one with the list")

    def rows(self, name: str, notes: Notes) -> Iterator[Row]:
        """A cell that is merged downwards gives its value to each of its rows."""
        with self._guarded():
            sheet = self._book.get_sheet_by_name(name)
        if not sheet.start:
            return
        merges: dict[int, list[tuple[int, int, int]]] = {}
        for (top, left), (bottom, right) in sheet.merged_cell_ranges or ():
            span = left - sheet.start[1], right - sheet.start[1], bottom + 1
            merges.setdefault(top + 1, []).append(span)
        above: dict[int, tuple[int, str]] = {}
        for line, values in enumerate(sheet.iter_rows(), 1):
            cells = [typed_number(v) if type(v) is float else str(v).strip() for v in values]
            is_row = any(cells) and not skips(line, "\t".join(cells), notes)
            above = {place: cell for place, cell in above.items() if line <= cell[0]}
            merged = set(above)
            for place, (_, text) in above.items():
                cells[place] = text
            for left, right, last_line in merges.get(line, ()):
                if 0 <= left < len(cells):
                    above[left] = last_line, cells[left]
                    merged.update(range(left + 1, min(right + 1, len(cells))))
            if is_row and any(cells):
                yield Row(line, cells, tuple(merged))

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        """Damage can raise anything, and a panic in calamine is not even an `Exception`."""
        try:
            yield
        except (BadInput, KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:
            cause = f"the workbook is damaged ({type(error).__name__}): open it, and save it again"
            raise self._notes.refusal(cause) from None


class _Archive:
    def __init__(self, data: bytes, notes: Notes) -> None:
        self._notes, self._parts = notes, _unpack(data, notes)
        self._units = _units(self._parts.get("xl/styles.xml", b"<none/>"))
        # A program that writes a formula leaves its value out, or puts 0 and asks Excel for it.
        stale = re.search(rb"fullCalcOnLoad=[\"'](?:1|true)", self._parts["xl/workbook.xml"])
        self._unsaved = (b"", b"0") if stale else (b"",)
        texts = re.split(rb"<(?:\w+:)?si\b", self._parts.get("xl/sharedstrings.xml", b""))
        self._text_sizes, self._shown = [*map(len, texts[1:])], 0
        self._columns: set[bytes] = set()
        self._height = 0

    def prepared(self) -> io.BytesIO:
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            for name, part in self._parts.items():
                if name == "xl/sharedstrings.xml":  # calamine makes room for as many as it is told.
                    part = re.sub(rb"\suniqueCount=[\"']\d+[\"']", b"", part)
                archive.writestr(name, self._sheet(part) if b"sheetData" in part else part)
        return io.BytesIO(file.getvalue())

    def _sheet(self, sheet: bytes) -> bytes:
        rows = re.split(rb"(?=</(?:\w+:)?row>)", sheet)
        if sum(row.endswith((b"</v></c>", b"</is></c>")) for row in rows) > 2 * MAX_ROWS:
            raise self._notes.refusal(TOO_MANY_ROWS)
        longest = max(row.count(b"<c") + row.count(b":c") for row in rows)
        if longest > 4 * _EXCEL_COLUMNS:
            raise self._notes.refusal(f"a row has more columns than a sheet holds: {SAVE_AS}")
        self._columns, self._height = set(), 0
        for place, row in enumerate(rows):  # Row by row, as `sub` keeps every match in memory.
            rows[place] = _FILLED_CELL.sub(self._cell, row)
        width, height = max(map(_column_number, self._columns), default=0), self._height
        if b"" in self._columns:  # A cell that does not give its place follows the one before it.
            width += longest
            height = max([height + len(rows), *map(int, _ROW_NUMBER.findall(sheet))])
        if width * height > MAX_GRID_CELLS:
            size = f"{width:,} columns and {height:,} rows, which is over {MAX_GRID_CELLS:,} cells"
            raise self._notes.refusal(f"a sheet spans {size}: delete what lies far from the list")
        if self._shown > 5 * MAX_BYTES:  # A text is stored once, however many cells show it.
            raise self._notes.refusal(f"unpacked, it is {TOO_LARGE}")
        return b"".join(rows)

    def _cell(self, cell: re.Match[bytes]) -> bytes:
        """Measure a cell, and turn it into text if calamine would get it wrong."""
        prefix, column, row, style, kind, content = cell.groups(b"")
        if content:
            self._columns.add(column)
            self._height = max(self._height, int(row or 0))
        if kind == b"inlineStr":
            return cell[0]
        value = found[1] if (found := _VALUE.search(content)) else b""
        self._shown += self._text_sizes[int(value)] if kind == b"s" and value else 0
        if kind in (b"", b"n") and value in self._unsaved and _FORMULA.search(content):
            value = UNCALCULATED.encode()
        elif kind in (b"", b"n") and value and (unit := self._units.get(int(style or 0))):
            value = escape(typed_number(float(value)) + unit, quote=False).encode()
        elif kind != b"e":
            return cell[0]
        place = b' r="%b%b"' % (column, row) if column else b""
        return b'<%bc%b t="str"><v>%b</v></%bc>' % (prefix, place, value, prefix)


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: 26 * number + letter % 32, letters[-8:], 0)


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


def _units(styles: bytes) -> dict[int, str]:
    """For each style, what it shows beside a number, if that makes it other than dollars."""
    root = ElementTree.fromstring(styles)
    units = dict.fromkeys(("9", "10"), " (in %)")
    for each in root.iterfind("{*}numFmts/{*}numFmt"):
        shown = re.sub(r'_.|[\\"]', "", each.get("formatCode", ""))
        currency = re.search(r"(?<=\[\$)[^\]$-]+", shown) or OTHER_CURRENCY.search(shown)
        unit = f" {currency[0]}" if currency else " (in %)" if "%" in shown else ""
        units[each.get("numFmtId", "")] = unit
    used = (each.get("numFmtId", "") for each in root.iterfind("{*}cellXfs/{*}xf"))
    return {style: units.get(number, "") for style, number in enumerate(used)}
