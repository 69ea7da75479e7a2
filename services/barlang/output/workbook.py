"""Records as an .xlsx workbook, which opens the same in an Excel of any language."""

import io
import math
import zipfile
from collections.abc import Mapping, Sequence
from datetime import datetime
from decimal import Decimal

from barlang_shared.errors import BadInput
from barlang_shared.game.names import printable

_MAX_RECORDS = 2**20 - 1
_WIDEST_COLUMN = 50
# The earliest time that a zip file can hold. The real one would make each run's bytes differ.
_NO_TIME = datetime(1980, 1, 1)


def to_xlsx(records: Sequence[Mapping[str, object]]) -> bytes:
    """A column for every key of any record. Numbers stay numbers, and text is never a formula."""
    from openpyxl import Workbook  # type: ignore[import-untyped]
    from openpyxl.styles import Font  # type: ignore[import-untyped]
    from openpyxl.writer.excel import ExcelWriter  # type: ignore[import-untyped]

    if len(records) > _MAX_RECORDS:
        raise BadInput(f"a sheet holds at most {_MAX_RECORDS:,} rows: write CSV instead")
    columns = list(dict.fromkeys(key for record in records for key in record))
    book = Workbook()
    book.properties.creator = "Kártyabarlang"
    book.properties.created = book.properties.modified = _NO_TIME
    sheet = book.worksheets[0]
    sheet.freeze_panes = "A2"
    for column, key in enumerate(columns, 1):
        values = [_value(key), *(_value(record.get(key)) for record in records)]
        for row, value in enumerate(values, 1):
            cell = sheet.cell(row, column, value)
            if isinstance(value, str):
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


def _value(value: object) -> str | float | Decimal | None:
    if value is None or (isinstance(value, int | float | Decimal) and math.isfinite(value)):
        return value
    return printable(str(value))


def _without_times(file: io.BytesIO) -> bytes:
    with zipfile.ZipFile(file) as timed, zipfile.ZipFile(copy := io.BytesIO(), "w") as archive:
        for name in timed.namelist():
            archive.writestr(zipfile.ZipInfo(name), timed.read(name), zipfile.ZIP_DEFLATED)
    return copy.getvalue()
