"""Rows of an .xlsx, .xls or .ods workbook, with each cell as a person would have typed it."""

import io
import re
import zipfile
from collections.abc import Iterator

from python_calamine import CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from barlang.roster.cells import UNCALCULATED, typed
from barlang.roster.table import MAX_BYTES, TOO_LARGE, Refusal, Row
from barlang.roster.text import COMMENT
from barlang_shared.numbers import OTHER_CURRENCIES

MAX_CELLS = 3_000_000
_TOO_WIDE = f"a sheet spans over {MAX_CELLS:,} cells: delete what lies far from the list"
_UNREADABLE = "this is no workbook, or is damaged or has a password: save it as .xlsx or .csv"

_PLACE = re.compile(rb" r=[\"']([A-Z]{1,3})(\d+)[\"'][^<>/]*>")
_SHARED_TEXT = re.compile(rb"<si>[^<]*+(?:<(?!/?si>)[^<]*+)*+")
_UNIT = re.compile(rf"%|{OTHER_CURRENCIES}", re.IGNORECASE)
# calamine reads an error or an uncalculated formula as empty, and 5 Ft as 5.
_ERROR = re.compile(rb" t=[\"']e[\"']|numFmtId=[\"'](?:9|10)[\"']")
_UNCALCULATED = re.compile(rb"fullCalcOnLoad=[\"'](?:1|true)|</f></c>")
_LOST_IN_ODS = re.compile(rb'rows-spanned="(?!1")|office:currency="(?!USD)|value-type="(err|perc)')


def sheets_in(data: bytes) -> dict[str, list[Row]]:
    """The visible sheets that hold anything."""
    try:
        hidden = _hidden_from_calamine(data) if data.startswith(b"PK") else {}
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


def _hidden_from_calamine(data: bytes) -> dict[str, dict[tuple[int, int], str]]:
    """What cells show beyond their values, by sheet and place. `{}` stands for the value."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
            raise Refusal(f"unpacked, it is {TOO_LARGE}")
        xml = b"".join(archive.read(name) for name in archive.namelist() if name.endswith(".xml"))
    if b"opendocument:xmlns" in xml and _LOST_IN_ODS.search(xml):
        raise Refusal("it has merged rows, errors or amounts not in dollars: save it as .xlsx")
    longest = max(map(len, _SHARED_TEXT.findall(xml)), default=0)
    if longest * xml.count(b't="s"') > 5 * MAX_BYTES:  # calamine copies it into each cell.
        raise Refusal(f"unpacked, it is {TOO_LARGE}")
    places = _PLACE.findall(xml)  # calamine holds a sheet as one full grid.
    width = max((int(letters, 36) for letters, _ in places), default=10)
    if (width - 9) * max((int(row) for _, row in places), default=0) > 2 * MAX_CELLS:
        raise Refusal(_TOO_WIDE)
    formats = b" ".join(re.findall(rb"formatCode=([^>]*)", xml)).decode()
    uncalculated = bool(_UNCALCULATED.search(xml) and re.search(rb"<(\w+:)?f[ >]", xml))
    if not (uncalculated or _ERROR.search(xml) or _unit(formats)):
        return {}
    from openpyxl import load_workbook  # type: ignore[import-untyped]

    hidden: dict[str, dict[tuple[int, int], str]] = {}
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
