"""Rows of text cells, which every format is turned into, and the limits on their size."""

from enum import StrEnum
from typing import NamedTuple

MAX_ROWS = 100_000
MAX_BYTES = 20 * 2**20
# Blank ones too: Excel may save every line of a sheet.
MAX_LINES = 2**20
MAX_LINE_LENGTH = 50_000
# What stands further to the right is not read.
MAX_COLUMNS = 256
# A file's layout is settled on its first rows, so the rest is never all in memory.
HEAD_ROWS = 100

TOO_MANY_ROWS = f"more than {MAX_ROWS:,} rows: split the file"
TOO_LARGE = f"larger than {MAX_BYTES // 2**20} MB: split the file, or delete what is not needed"


class Kind(StrEnum):
    PLAYER = "player"
    DEALER = "dealer"
    NAME = "name"


class Row(NamedTuple):
    """The cells are stripped, and at least one is not empty."""

    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def text(self) -> str:
        return " ".join(self.filled)
