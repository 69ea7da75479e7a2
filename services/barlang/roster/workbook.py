"""Rows of an .xlsx workbook, with each cell as the text that a person would have typed."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from itertools import islice, repeat
from typing import Any

import openpyxl

from barlang.roster.amounts import OTHER_CURRENCY
from barlang.roster.lines import is_comment
from barlang.roster.notes import Notes
from barlang.roster.rows import (
    HEAD_ROWS,
    MAX_BYTES,
    MAX_LINES,
    MAX_ROWS,
    TOO_LARGE,
    TOO_MANY_LINES,
    TOO_MANY_ROWS,
    Row,
)
from barlang.roster.source import SAVE_AS
from barlang.roster.words import UNCALCULATED
from barlang_shared.errors import BadInput

_MAX_COLUMNS = 256
_EXCEL_COLUMNS = 2**14
_ROW_END = re.compile(rb"</row>")
# A program that writes a formula leaves its value out, or puts 0 and asks Excel to work it out.
_VALUELESS_FORMULA = re.compile(rb"</(?:\w+:)?f>\s*+(?!<(?:\w+:)?v>(?!0?<))")
_CALCULATE_ON_LOAD = b'fullCalcOnLoad="1"'
_FORMAT_CURRENCY = re.compile(r"\[\$([^\]$-]+)")


class Workbook:
    def __init__(self, data: bytes, notes: Notes) -> None:
        self._stale = doubtful = False
        with _guarded(notes), zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_archive(archive, notes)
            for name in archive.namelist():
                part = archive.read(name)
                _check_rows(part, notes)
                doubtful = doubtful or bool(_VALUELESS_FORMULA.search(part))
                self._stale = self._stale or _CALCULATE_ON_LOAD in part
            self._values = _load(data, values=True)
            self._formulas = _load(data, values=False) if doubtful else None
            self.sheets: list[str] = [
                sheet.title for sheet in self._values.worksheets if sheet.sheet_state == "visible"
            ]

    def rows(self, sheet: str, notes: Notes) -> Iterator[Row]:
        rows = self._rows(sheet, notes)
        while True:
            # The guard silences warnings, so it must not stay up while the caller runs.
            with _guarded(notes):
                batch = list(islice(rows, HEAD_ROWS))
            if not batch:
                return
            yield from batch

    def _rows(self, sheet: str, notes: Notes) -> Iterator[Row]:
        written = _cells(self._formulas, sheet) if self._formulas else repeat(())
        rows = enumerate(zip(_cells(self._values, sheet), written, strict=False), 1)
        for line, (values, formulas) in rows:
            if line > MAX_LINES:
                raise notes.refusal(TOO_MANY_LINES)
            cells = [_text(cell) for cell in values[:_MAX_COLUMNS]]
            for place, cell in enumerate(formulas[:_MAX_COLUMNS]):
                if cell.data_type == "f" and self._uncalculated(values[place]):
                    cells[place] = UNCALCULATED
            if any(cells) and not is_comment("\t".join(cells)):
                yield Row(line, cells)

    def _uncalculated(self, cell: Any) -> bool:
        return bool(
            cell.data_type == "n" and (cell.value is None or self._stale) and not cell.value
        )


@contextmanager
def _guarded(notes: Notes) -> Iterator[None]:
    """openpyxl warns of every feature that it lacks, and damage makes it raise anything."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except BadInput:
        raise
    except Exception as error:
        cause = f"the workbook is damaged ({type(error).__name__}): open it, and save it again"
        raise notes.refusal(cause) from None


def _check_archive(archive: zipfile.ZipFile, notes: Notes) -> None:
    # zipfile unpacks no more than the size that a part declares.
    if sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
        raise notes.refusal(f"unpacked, it is {TOO_LARGE}")
    names = archive.namelist()
    if not any(name.startswith("xl/workbook") and name.endswith(".xml") for name in names):
        what = "an OpenDocument file" if "mimetype" in names else "not an .xlsx workbook"
        raise notes.refusal(f"this is {what}: {SAVE_AS}")


def _check_rows(part: bytes, notes: Notes) -> None:
    """Refuse early what openpyxl would take seconds, or gigabytes, to reach."""
    start = filled = 0
    for end in _ROW_END.finditer(part):
        filled += part.endswith((b"</v></c>", b"</is></c>"), start, end.start())
        if filled > MAX_ROWS + HEAD_ROWS:
            raise notes.refusal(TOO_MANY_ROWS)
        if part.count(b"<c", start, end.start()) > 2 * _EXCEL_COLUMNS:
            raise notes.refusal(f"a row has more columns than a sheet can hold: {SAVE_AS}")
        start = end.end()


def _load(data: bytes, values: bool) -> Any:
    file = io.BytesIO(data)
    return openpyxl.load_workbook(file, read_only=True, data_only=values, keep_links=False)


def _cells(book: Any, name: str) -> Iterator[Any]:
    sheet = book[name]
    # Some programs declare too small a size, which would cut rows off.
    sheet.reset_dimensions()
    yield from sheet.iter_rows()


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if type(value) not in (int, float):
        return str(value).strip()
    text = str(value).removesuffix(".0")
    if text[-4:-3] == ".":
        text += "0"  # Typed, 12.345 would be thousands.
    return text + _unit(cell.number_format)


@lru_cache(maxsize=1 << 8)
def _unit(number_format: str) -> str:
    """What a format shows beside the number, if that makes it other than dollars."""
    if named := _FORMAT_CURRENCY.search(number_format):
        return f" {named[1]}"
    shown = re.sub(r'_.|[\\"]', "", number_format)
    if currency := OTHER_CURRENCY.search(shown):
        return f" {currency[0]}"
    return " (in %)" if "%" in shown else ""
