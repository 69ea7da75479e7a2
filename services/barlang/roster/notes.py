"""What is wrong or doubtful in a file. Every note names the file and the line."""

from barlang_shared.errors import BadInput
from barlang_shared.game.names import printable

MAX_ERRORS = 20
MAX_WARNINGS = 10
_QUOTED_LENGTH = 60


class Notes:
    def __init__(self, file: str) -> None:
        self._file = file
        self._errors = _Capped(MAX_ERRORS, "errors")
        self._warnings = _Capped(MAX_WARNINGS, "warnings")

    @property
    def failed(self) -> bool:
        return bool(self._errors.notes)

    @property
    def warnings(self) -> list[str]:
        return self._spell(self._warnings)

    def aside(self) -> "Notes":
        """For a trial reading, whose notes are thrown away."""
        return Notes(self._file)

    def error(self, line: int, cause: str) -> None:
        self._errors.add(line, cause)

    def warn(self, line: int, doubt: str) -> None:
        self._warnings.add(line, doubt)

    def refusal(self, cause: str, line: int = 0) -> BadInput:
        """For a fault that makes reading on pointless."""
        return BadInput(self._note(line, cause))

    def raise_errors(self) -> None:
        if self.failed:
            raise BadInput("\n".join(self._spell(self._errors)))

    def _spell(self, capped: "_Capped") -> list[str]:
        notes = [self._note(*note) for note in sorted(capped.notes, key=lambda note: note[0])]
        if capped.more:
            notes.append(self._note(0, f"and {capped.more:,} more {capped.noun}"))
        return notes

    def _note(self, line: int, text: str) -> str:
        return printable(f"{self._file}:{line}: {text}" if line else f"{self._file}: {text}")


class _Capped:
    def __init__(self, most: int, noun: str) -> None:
        self._most, self.noun = most, noun
        self.notes: list[tuple[int, str]] = []
        self.more = 0

    def add(self, line: int, text: str) -> None:
        if len(self.notes) < self._most:
            self.notes.append((line, text))
        else:
            self.more += 1


def quoted(text: str) -> str:
    return f"'{text}'" if len(text) <= _QUOTED_LENGTH else f"'{text[:_QUOTED_LENGTH]}...'"
