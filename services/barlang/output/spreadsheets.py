"""Rows as CSV or XLSX. Give numbers as numbers: text stays text, and is never a formula."""

import csv
import io
import math
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from pathlib import Path

from barlang.output import Record
from barlang_shared.console import printable
from barlang_shared.errors import BadInput
from barlang_shared.wording import Lang

# Excel reads a file as UTF-8 only if it begins with this.
BYTE_ORDER_MARK = "\ufeff"

# The place before a formula's sign: at the start of a cell, or after a separator within it, since
# an Excel of another language would begin a new cell there.
_FORMULA = r"(?:^|(?<={}))(?=[\s\"]*[-=+@－＝＋＠])"
_FORMULAS = {"en": re.compile(_FORMULA.format(";")), "hu": re.compile(_FORMULA.format("[;,]"))}
# A name such as 007 or 1/2, which a spreadsheet would change. It leaves a plain 7 as it is.
_LIKE_A_NUMBER = re.compile(r"(?![1-9]\d{0,14}\Z)\d[\d.,/:%-]+")

_MOST_ROWS = 2**20 - 1
_WIDEST_COLUMN = 50
_LARGEST_EXACT = 10**15
# The earliest time that a zip file can hold. The real one would make each run's bytes differ.
_NO_TIME = datetime(1980, 1, 1)
_CREATOR = "Kártyabarlang"
# The place after the first underscore of `_x0041_`, which a spreadsheet would read as `A`.
_WITHIN_AN_ESCAPE = re.compile(r"(?<=_)(?=x[0-9A-Fa-f]{4}_)")


def to_csv(rows: Sequence[Record], lang: Lang) -> bytes:
    columns = _columns(rows)
    lines = csv_lines([columns, *(map(row.get, columns) for row in rows)], lang)
    return "".join([BYTE_ORDER_MARK, *lines]).encode()


def csv_lines(rows: Iterable[Iterable[object]], lang: Lang) -> Iterator[str]:
    """A Hungarian spreadsheet wants semicolons and decimal commas: it takes 2.5 for a date."""
    line = io.StringIO()
    writer = csv.writer(line, delimiter=";" if lang == "hu" else ",")
    for values in rows:
        writer.writerow([_csv_cell(value, lang) for value in values])
        yield line.getvalue()
        line.truncate(line.seek(0))


def to_xlsx(rows: Sequence[Record]) -> bytes:
    from openpyxl import Workbook  # type: ignore[import-untyped]
    from openpyxl.cell.rich_text import CellRichText  # type: ignore[import-untyped]
    from openpyxl.styles import Font  # type: ignore[import-untyped]
    from openpyxl.writer.excel import ExcelWriter  # type: ignore[import-untyped]

    if len(rows) > _MOST_ROWS:
        raise BadInput(f"a sheet holds at most {_MOST_ROWS:,} rows: write CSV instead")
    book = Workbook()
    book.properties.creator = _CREATOR
    book.properties.created = book.properties.modified = _NO_TIME
    sheet = book.worksheets[0]
    sheet.freeze_panes = "A2"
    for column, key in enumerate(_columns(rows), 1):
        values = [_xlsx_cell(key), *(_xlsx_cell(row.get(key)) for row in rows)]
        for row, value in enumerate(values, 1):
            cell = sheet.cell(row, column, value)
            if isinstance(value, str):
                if len(pieces := _WITHIN_AN_ESCAPE.split(value)) > 1:
                    cell.value = CellRichText(pieces)  # An escape is read only within one piece.
                cell.data_type, cell.number_format = "s", "@"
            elif isinstance(value, Decimal) and (decimals := len(f"{value:f}".partition(".")[2])):
                cell.number_format = f"0.{'0' * decimals}"
        heading = sheet.cell(1, column)
        heading.font = Font(bold=True)
        width = max(len(str(value)) for value in values) + 3
        sheet.column_dimensions[heading.column_letter].width = min(width, _WIDEST_COLUMN)
    # `book.save` would stamp the time.
    ExcelWriter(book, zipfile.ZipFile(file := io.BytesIO(), "w")).save()
    return _without_times(file)


def own_workbook_columns(path: Path) -> list[object]:
    """The headings of a workbook that `to_xlsx` wrote, if nobody has saved it since."""
    from openpyxl import load_workbook

    with path.open("rb") as file:
        try:
            book = load_workbook(file, read_only=True)
            if (book.properties.creator, book.properties.modified) == (_CREATOR, _NO_TIME):
                return list(next(book.worksheets[0].values))
        except Exception:  # A file that is no workbook can fail in any way.
            pass
    return []


def _columns(rows: Sequence[Record]) -> list[str]:
    return list(dict.fromkeys(key for row in rows for key in row))


def _csv_cell(value: object, lang: Lang) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, str):
        guard = "'" if _LIKE_A_NUMBER.fullmatch(value) else ""
        return guard + _FORMULAS[lang].sub("'", printable(value))
    if lang == "hu" and isinstance(value, float | Decimal):
        return str(value).replace(".", ",")
    return value


def _xlsx_cell(value: object) -> str | float | Decimal | None:
    """A spreadsheet keeps 15 digits of a number, so a long seed is written as text."""
    if value is None or (isinstance(value, int) and abs(value) < _LARGEST_EXACT):
        return value
    if isinstance(value, float | Decimal) and math.isfinite(value):
        return value
    return printable(str(value))


def _without_times(file: io.BytesIO) -> bytes:
    with zipfile.ZipFile(file) as timed, zipfile.ZipFile(copy := io.BytesIO(), "w") as archive:
        for name in timed.namelist():
            archive.writestr(zipfile.ZipInfo(name), timed.read(name), zipfile.ZIP_DEFLATED)
    return copy.getvalue()
