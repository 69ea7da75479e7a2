"""Rows of an .xlsx workbook, with each cell as the text that a person would have typed."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from barlang.roster.archive import prepared, typed
from barlang.roster.lines import is_comment
from barlang.roster.notes import Notes
from barlang.roster.rows import MAX_COLUMNS, Row
from barlang_shared.errors import BadInput


class Workbook:
    def __init__(self, data: bytes, notes: Notes) -> None:
        self._notes = notes
        with self._guarded():
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(prepared(data, notes)))
        self.sheets = [
            sheet.name
            for sheet in self._book.sheets_metadata
            if (sheet.typ, sheet.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        ]

    def rows(self, name: str) -> Iterator[Row]:
        with self._guarded():
            sheet = self._book.get_sheet_by_name(name)
        for line, values in enumerate(sheet.iter_rows() if sheet.start else (), 1):
            cells = [typed(value) for value in values[:MAX_COLUMNS]]
            if any(cells) and not is_comment("\t".join(cells)):
                yield Row(line, cells)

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
