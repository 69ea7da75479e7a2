"""The log folder: its lock, whose log it holds, and the two files."""

import fcntl
import os
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count, islice
from pathlib import Path

from barlang_shared.errors import BarlangError
from barlang_shared.messages.log import Entry, read_entries

TEXT_LOG = "events.log"
JSON_LOG = "events.jsonl"
MARKER = "den.id"
EARLIER = "earlier"

LOGS = (TEXT_LOG, JSON_LOG)

# The length of each of LOGS, in bytes.
Lengths = tuple[int, int]

_ENTRIES_A_READ = 10_000


def den_in(folder: Path) -> str | None:
    """The id of the den whose log the folder holds."""
    try:
        return (folder / MARKER).read_text("utf-8").partition("\n")[0].strip() or None
    except (OSError, ValueError):
        return None


class LogFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock: int | None = None

    def lock(self) -> None:
        """Held until `unlock`, or the end of the process."""
        self.unlock()  # The folder may have been replaced since.
        with self._explained():
            self.path.mkdir(parents=True, exist_ok=True)
            self._lock = os.open(self.path, os.O_RDONLY)
            try:
                fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise BarlangError(
                    f"another process writes a log in {self.path}: "
                    "each den needs a BARLANG_LOG_DIR of its own"
                ) from None

    def unlock(self) -> None:
        if self._lock is not None:
            os.close(self._lock)
            self._lock = None

    def start(self, den_id: str) -> str:
        """Make room for a new den's log. Returns the marker by which this folder is known."""
        marker = f"{den_id}\n{secrets.token_hex(8)}\n"
        with self._explained():
            self._move_aside()
            for name, content in ((MARKER, marker), (TEXT_LOG, ""), (JSON_LOG, "")):
                self._append(name, content.encode())
            if self._lock is not None:
                os.fsync(self._lock)
        return marker

    def check(self, marker: str, lengths: Lengths) -> None:
        """Refuse a folder that lacks any of the JSON that was committed."""
        with self._explained():
            found = self.path / MARKER
            if not found.is_file() or found.read_bytes() != marker.encode():
                raise self._missing(marker)
            if self._size(JSON_LOG) < lengths[1]:
                raise self._missing()

    def lengths(self) -> Lengths:
        with self._explained():
            return self._size(TEXT_LOG), self._size(JSON_LOG)

    def rebuild_text(self, to_text: Callable[[list[Entry]], bytes]) -> None:
        """Write the text anew from the JSON, which holds all that it says."""
        with self._explained(), (self.path / JSON_LOG).open("rb") as file:
            (self.path / TEXT_LOG).write_bytes(b"")
            entries = read_entries(file, file.name)
            while some := list(islice(entries, _ENTRIES_A_READ)):
                self._append(TEXT_LOG, to_text(some))

    def lines_beyond(self, lengths: Lengths) -> int:
        with self._explained(), (self.path / JSON_LOG).open("a+b") as file:
            file.seek(lengths[LOGS.index(JSON_LOG)])
            return sum(1 for _ in file)

    def copy_aside(self) -> Path:
        files = [self.path / name for name in LOGS]
        with self._explained():
            place = self._free_place(files)
            for file in files:
                shutil.copy(file, place)
        return place

    def cut(self, lengths: Lengths) -> None:
        """Cut off what was written but never committed: it is about to be written again."""
        with self._explained():
            for name, length in zip(LOGS, lengths, strict=True):
                if self._size(name) > length:
                    os.truncate(self.path / name, length)

    def append(self, lengths: Lengths, text: bytes, json: bytes) -> Lengths:
        """Write and sync both files, which are of these lengths."""
        with self._explained():
            try:
                self._append(TEXT_LOG, text)
                self._append(JSON_LOG, json)
            except OSError:
                # A full disk can stay so for long, and readers should not meet half a line.
                self.cut(lengths)
                raise
        return lengths[0] + len(text), lengths[1] + len(json)

    def _append(self, name: str, content: bytes) -> None:
        with (self.path / name).open("ab") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())

    def _size(self, name: str) -> int:
        try:
            return (self.path / name).stat().st_size
        except FileNotFoundError:
            return 0

    def _move_aside(self) -> None:
        """The marker goes last, so a move that a crash cut short is finished in the same place."""
        if not any(map(self._size, LOGS)):
            (self.path / MARKER).unlink(missing_ok=True)
            return
        files = [*sorted(self.path.glob("day-*.html")), *(self.path / name for name in LOGS)]
        files = [file for file in (*files, self.path / MARKER) if file.exists()]
        place = self._free_place(files)
        for file in files:
            file.rename(place / file.name)

    def _free_place(self, files: list[Path]) -> Path:
        places = (self.path / EARLIER / str(number) for number in count(1))
        place = next(p for p in places if not any((p / file.name).exists() for file in files))
        place.mkdir(parents=True, exist_ok=True)
        return place

    def _missing(self, marker: str = "") -> BarlangError:
        files = f"{JSON_LOG} and {MARKER}"
        remedy = (
            f"put {files} back, set BARLANG_LOG_DIR to where they are, "
            "or start over with `barlang reset`"
        )
        for moved in self.path.glob(f"{EARLIER}/*/{MARKER}"):
            if moved.read_bytes() == marker.encode():
                remedy = f"another den has moved it aside, so move {files} back from {moved.parent}"
        return BarlangError(
            f"{self.path} does not hold this den's whole log, and a partial one will not be "
            f"started: {remedy}"
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise BarlangError(
                f"the log cannot be written in {self.path} ({error.strerror}): "
                "make room there, or check BARLANG_LOG_DIR"
            ) from None
