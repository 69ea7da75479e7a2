"""The list in an .xlsx, .xls or .ods workbook, with each cell as a person would have typed it."""

import io
import re
import zipfile
from collections.abc import Iterator

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from barlang.roster.cells import UNCALCULATED, Kind, holds_cells, plain, typed
from barlang.roster.file_rows import FileReader
from barlang.roster.table import MAX_BYTES, TOO_LARGE, Listing, Refusal, Row
from barlang.roster.text import COMMENT, text_rows
from barlang_shared.numbers import OTHER_CURRENCIES

# What cells show beyond their values, by sheet and place. `{}` stands for the value.
_Shown = dict[str, dict[tuple[int, int], str]]

MAX_CELLS = 3_000_000
_TOO_WIDE = f"a sheet spans over {MAX_CELLS:,} cells: delete what lies far from the list"
_UNREADABLE = "this is no workbook, or is damaged or has a password: save it as .xlsx or .csv"

_UNIT = re.compile(rf"%|{OTHER_CURRENCIES}", re.IGNORECASE)
_SAVE_AS_XLSX = "it has merged rows, errors or amounts not in dollars: save it as .xlsx"

_XLSX_PLACE = re.compile(rb" r=[\"']([A-Z]{1,3})(\d+)[\"'][^<>/]*>")
_XLSX_SHARED_TEXT = re.compile(rb"<si>[^<]*+(?:<(?!/?si>)[^<]*+)*+")
_XLSX_ERROR_OR_PERCENT = re.compile(rb" t=[\"']e[\"']|numFmtId=[\"'](?:9|10)[\"']")
_XLSX_UNCALCULATED = re.compile(rb"fullCalcOnLoad=[\"'](?:1|true)|</f></c>")
_ODS_LOST = re.compile(rb'rows-spanned="(?!1")|office:currency="(?!USD)|value-type="err')
_ODS_NUMBER_SHOWN = re.compile(rb'office:value="[^<>]*><text:p>([^<]*)')
# Records of the binary format, each after its type and its length: a number format, the style of
# a cell, and an error as a constant or as a formula's result.
_XLS_FORMAT = re.compile(rb"(?s)\x1e\x04.\0(..)(.)\0([\0\1])(?=(.{0,255}))")
_XLS_STYLE = re.compile(rb"(?s)\xe0\0\x14\0..(..)[\0-\3]")
_XLS_ERROR = re.compile(
    rb"(?s)\x05\x02\x08\0.{6}[\x07\x0f\x17\x1d\x24\x2a]\x01|\x06\0.{8}\x02\0.\0{3}\xff\xff"
)


def best_sheet(data: bytes, kind: Kind) -> FileReader:
    tables = {name: _table(rows, kind) for name, rows in _sheets(data).items()}

    def fit(name: str) -> tuple[bool, bool]:
        """A sheet of the wanted kind is best, and then one that is of no other kind."""
        looks_like = tables[name][0].looks_like
        is_named = kind is Kind.BAN and re.search(r"\bban|black|tilt|fekete", plain(name))
        return bool(is_named) or looks_like is kind, looks_like is None

    best, *others = sorted(tables, key=fit, reverse=True) or [""]
    if others and fit(best) == fit(others[0]):
        both = f"the sheets {best!r} and {others[0]!r} could both be the {kind} list"
        raise Refusal(f"{both}: hide or delete all but one")
    reader = FileReader(*tables.get(best, (Listing([], kind), "")))
    if others:
        reader.warnings.append((0, f"only the sheet {best!r} is read"))
    return reader


def _table(rows: list[Row], kind: Kind) -> tuple[Listing, str]:
    """A Hungarian Excel opens a comma-separated file with each whole line in one cell."""
    separator = ""
    if 2 * sum(row.is_lone and holds_cells(row.text) for row in rows) > len(rows):
        lines = {row.line: " ".join(row.text.splitlines()) for row in rows}
        text = "\n".join(lines.get(at + 1, "") for at in range(rows[-1].line))
        rows, separator = text_rows(text, kind)
    return Listing(rows, kind), separator


def _sheets(data: bytes) -> dict[str, list[Row]]:
    """The visible sheets that hold anything."""
    try:
        hidden = _hidden_from_calamine(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            each.name: [*_rows(book.get_sheet_by_name(each.name), hidden.get(each.name, {}))]
            for each in book.sheets_metadata
            if each.visible == SheetVisibleEnum.Visible
        }
    except (Refusal, KeyboardInterrupt):
        raise
    except BaseException as error:  # A panic in calamine is not even an Exception.
        raise Refusal(_UNREADABLE) from error
    return {name: rows for name, rows in sheets.items() if rows}


def _rows(sheet: CalamineSheet, hidden: dict[tuple[int, int], str]) -> Iterator[Row]:
    """A cell that is merged downwards gives its value to each of its rows."""
    if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > MAX_CELLS:
        raise Refusal(_TOO_WIDE)
    merges: dict[int, list[tuple[int, int]]] = {}
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        merges.setdefault(top, []).append((left, bottom))
    above: dict[int, tuple[int, str]] = {}
    for at, values in enumerate(sheet.to_python(skip_empty_area=False)):
        cells = [typed(value) for value in values]
        for place, cell in enumerate(cells if hidden else ()):
            shown = hidden.get((at, place), "{}")
            # A program that does not calculate its formulas saves nothing or 0 for them.
            if shown != UNCALCULATED or cell in ("", "0"):
                cells[place] = shown.replace("{}", cell)
        is_row = any(cells)
        above = {place: cell for place, cell in above.items() if at <= cell[0]}
        for place, (_, text) in above.items():
            cells[place] = text
        if is_row:
            yield Row(at + 1, cells, bool(COMMENT.match("\t".join(cells))), merged=tuple(above))
        above |= {left: (end, cells[left]) for left, end in merges.get(at, ()) if cells[left:]}


def _hidden_from_calamine(data: bytes) -> _Shown:
    """calamine reads an error or an uncalculated formula as empty, and 5 Ft as 5.

    Such cells can be found in an .xlsx file. One of the other formats is refused as a whole.
    """
    if not data.startswith(b"PK"):
        _check_xls(data)
        return {}
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
            raise Refusal(f"unpacked, it is {TOO_LARGE}")
        xml = b"".join(archive.read(name) for name in archive.namelist() if name.endswith(".xml"))
    if b"opendocument:xmlns" not in xml:
        return _shown_in_xlsx(data, xml)
    _check_ods(xml)
    return {}


def _check_xls(data: bytes) -> None:
    used = {*_XLS_STYLE.findall(data)}
    for key, length, is_wide, rest in _XLS_FORMAT.findall(data):
        text = rest.decode("utf-16-le" if ord(is_wide) else "latin-1", "ignore")[: ord(length)]
        if key in used and _unit(text):
            raise Refusal(_SAVE_AS_XLSX)
    if _XLS_ERROR.search(data):
        raise Refusal(_SAVE_AS_XLSX)


def _check_ods(xml: bytes) -> None:
    if _ODS_LOST.search(xml) or _unit(b" ".join(_ODS_NUMBER_SHOWN.findall(xml)).decode()):
        raise Refusal(_SAVE_AS_XLSX)
    for sheet in xml.split(b"<table:table "):  # A few bytes can repeat a cell a million times.
        height = width = 0
        for row in sheet.split(b"<table:table-row")[1:]:
            height += sum(map(int, re.findall(rb'rows-repeated="(\d+)', row))) or 1
            if (last := row.rfind(b"value-type")) > 0:
                filled = row[: row.find(b">", last)]
                repeats = sum(map(int, re.findall(rb'columns-repeated="(\d+)', filled)))
                width = max(width, repeats + filled.count(b"<table:table-cell"))
                if height * width > 2 * MAX_CELLS:
                    raise Refusal(_TOO_WIDE)


def _shown_in_xlsx(data: bytes, xml: bytes) -> _Shown:
    longest = max(map(len, _XLSX_SHARED_TEXT.findall(xml)), default=0)
    if longest * xml.count(b't="s"') > 5 * MAX_BYTES:  # calamine copies it into each cell.
        raise Refusal(f"unpacked, it is {TOO_LARGE}")
    places = _XLSX_PLACE.findall(xml)  # calamine holds a sheet as one full grid.
    width = max((int(letters, 36) for letters, _ in places), default=10)
    if (width - 9) * max((int(row) for _, row in places), default=0) > 2 * MAX_CELLS:
        raise Refusal(_TOO_WIDE)
    formats = b" ".join(re.findall(rb"formatCode=([^>]*)", xml)).decode()
    uncalculated = bool(_XLSX_UNCALCULATED.search(xml) and re.search(rb"<(\w+:)?f[ >]", xml))
    if not (uncalculated or _XLSX_ERROR_OR_PERCENT.search(xml) or _unit(formats)):
        return {}
    from openpyxl import load_workbook  # type: ignore[import-untyped]

    hidden: _Shown = {}
    for sheet in load_workbook(io.BytesIO(data), read_only=True, data_only=not uncalculated):
        sheet.reset_dimensions()
        for cell in (cell for row in sheet.rows for cell in row if cell.value is not None):
            unit = _unit(cell.number_format)
            by_type = {"e": cell.value, "f": UNCALCULATED, "n": unit and f"{{}} {unit}"}
            if shown := by_type.get(cell.data_type):
                hidden.setdefault(sheet.title, {})[cell.row - 1, cell.column - 1] = shown
    return hidden


def _unit(number_format: str) -> str:
    found = _UNIT.search(re.sub(r'_.|[\\"]|&quot;', "", number_format))
    return found[0] if found else ""
