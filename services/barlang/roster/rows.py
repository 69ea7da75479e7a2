"""Rows of text cells, which every format is turned into, their limits, and notes about them."""

from enum import StrEnum
from typing import NamedTuple

from barlang_shared.errors import BadInput
from barlang_shared.game.names import printable

MAX_ROWS = 100_000
MAX_BYTES = 20 * 2**20
# Blank ones too: Excel may save every line of a sheet.
MAX_LINES = 2**20
MAX_LINE_LENGTH = 50_000
# What stands further to the right is not read.
MAX_COLUMNS = 256
# A file's layout is settled on its first rows, and holds for all.
HEAD_ROWS = 100
MAX_ERRORS = 20
MAX_WARNINGS = 10
_QUOTED_LENGTH = 60

SAVE_AS = "save the list as .xlsx or .csv"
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
    merged: tuple[int, ...] = ()
    """The cells that only continue a merged one, from above or from the left."""
    fault: str = ""
    """With `doubt`, what is to be said of its splitting if the row turns out to be a person."""
    doubt: str = ""

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [*filter(None, self.cells)]

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.cells))

    @property
    def is_lone(self) -> bool:
        return self.cells.count("") == len(self.cells) - 1


class Notes:
    """What is wrong, doubtful or left out. Every note names the file and the line."""

    def __init__(self, file: str) -> None:
        self._file = file
        self.errors: list[tuple[int, str]] = []
        self._warnings: list[tuple[int, str]] = []
        self._left_out: list[tuple[int, str]] = []

    @property
    def warnings(self) -> list[str]:
        return self._first(self._warnings, MAX_WARNINGS, "warnings")

    @property
    def left_out(self) -> list[str]:
        return [self._spell(*note) for note in sorted(self._left_out)]

    def error(self, line: int, cause: str) -> None:
        self.errors.append((line, cause))

    def warn(self, line: int, doubt: str) -> None:
        if (line, doubt) not in self._warnings[:MAX_WARNINGS]:
            self._warnings.append((line, doubt))

    def leave_out(self, row: Row, what: str, *, doubtful: bool = False) -> None:
        """Account for a line that is no person. It is doubtful if it could have been one."""
        self._left_out.append((row.line, f"{quoted(row.text)} is taken for {what}, and left out"))
        if doubtful:
            self.warn(*self._left_out[-1])

    def refusal(self, cause: str, line: int = 0) -> BadInput:
        """For a fault that makes reading on pointless."""
        return BadInput(self._spell(line, cause))

    def raise_errors(self) -> None:
        if self.errors:
            raise BadInput("\n".join(self._first(self.errors, MAX_ERRORS, "errors")))

    def _first(self, notes: list[tuple[int, str]], most: int, noun: str) -> list[str]:
        more = [(0, f"and {len(notes) - most:,} more {noun}")] if len(notes) > most else []
        return [self._spell(*note) for note in sorted(notes[:most]) + more]

    def _spell(self, line: int, text: str) -> str:
        return printable(f"{self._file}:{line}: {text}" if line else f"{self._file}: {text}")


def quoted(text: str) -> str:
    return f"'{text}'" if len(text) <= _QUOTED_LENGTH else f"'{text[:_QUOTED_LENGTH]}...'"


def line_ends(text: str) -> int:
    return text.count("\n") + text.count("\r") - text.count("\r\n")
