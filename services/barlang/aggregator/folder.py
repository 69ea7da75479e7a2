"""The log folder: its lock, whose log it holds, and the two logs."""

import fcntl
import os
import re
import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count, islice
from pathlib import Path

from barlang_shared.errors import BadInput, BarlangError
from barlang_shared.log.reader import DEN_ID, JSON_LOG, TEXT_LOG, den_in, open_log
from barlang_shared.logger import logger
from barlang_shared.messages.log import Entry

CHECKPOINT = "checkpoint"
# Orders that a command could only queue.
QUEUED = "queued"
# Holds the den's id once `barlang reset` has ended that den.
RESET = "den.reset"
PAGES = "day-*.html"
EARLIER = "earlier"

LOGS = (TEXT_LOG, JSON_LOG)

# The length of each of LOGS, in bytes.
Lengths = tuple[int, int]

_ENTRIES_A_READ = 10_000
# `run` and `play` put their own names in `den.id`.
_SERVED_ID = re.compile("[0-9a-f]{16}")


@contextmanager
def private_files() -> Iterator[None]:
    """Files made meanwhile are for their owner and group alone: the seed gives away every card."""
    usual = os.umask(0o077)
    os.umask(usual | 0o007)
    try:
        yield
    finally:
        os.umask(usual)


def new_marker(den_id: str) -> str:
    """The text of `den.id`. Its second line tells this log from any other that the den began."""
    return f"{den_id}\n{secrets.token_hex(8)}\n"


def as_text(sentences: list[str]) -> bytes:
    return "\n".join([*sentences, ""]).encode()


class FolderInUse(BarlangError):
    """Another process holds the lock."""


class LogFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock: int | None = None

    def lock(self) -> None:
        """Held until `unlock`, or the end of the process."""
        with self.explained():
            self.path.mkdir(parents=True, exist_ok=True)
            if self._lock is not None and os.path.samestat(os.fstat(self._lock), self.path.stat()):
                return
            self.unlock()  # The folder may have been replaced since it was locked.
            self._lock = os.open(self.path, os.O_RDONLY)
            try:
                fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                self.unlock()
                raise FolderInUse(
                    f"another process writes a log in {self.path}: "
                    "each den needs a BARLANG_LOG_DIR of its own"
                ) from None

    def unlock(self) -> None:
        if self._lock is not None:
            os.close(self._lock)
            self._lock = None

    def owner(self) -> str | None:
        """The id of the served den whose folder this is. A den that was reset has given it up."""
        den_id = den_in(self.path)
        if not den_id or self.was_reset(den_id):
            return None
        has_served_log = _SERVED_ID.fullmatch(den_id) and self._size(JSON_LOG)
        return den_id if has_served_log or self._size(CHECKPOINT) else None

    def was_reset(self, den_id: str) -> bool:
        """Whether this folder holds, or once held, that den, and `barlang reset` has ended it."""
        owner = den_in(self.path)
        marks = [self.path / RESET] if den_id == owner else self.path.glob(f"{EARLIER}/*/{RESET}")
        return any(mark.is_file() and mark.read_bytes() == den_id.encode() for mark in marks)

    def mark_reset(self) -> None:
        if den_id := den_in(self.path):
            self.replace(RESET, den_id.encode())

    def start(self, den_id: str) -> str:
        """Begin a log, and return its marker. An earlier one is moved aside, if its den is over."""
        if self._size(CHECKPOINT) and not self._size(RESET):
            raise BadInput(
                f"{self.path} belongs to a served den: "
                "choose another folder with --log-dir, or end that den with `barlang reset`"
            )
        self.move_aside()
        marker = new_marker(den_id)
        for name, content in ((TEXT_LOG, ""), (JSON_LOG, ""), (DEN_ID, marker)):
            self.replace(name, content.encode())
        return marker

    def move_aside(self) -> None:
        """The id goes last, so a move that a crash cut short is finished in the same place."""
        names = (*LOGS, CHECKPOINT, QUEUED, RESET, DEN_ID)
        with self.explained():
            files = [*sorted(self.path.glob(PAGES)), *(self.path / name for name in names)]
            files = [file for file in files if file.exists()]
            if any(map(self._size, (*LOGS, CHECKPOINT, RESET))):
                place = self._free_place(files)
                for file in files:
                    file.rename(place / file.name)
            (self.path / DEN_ID).unlink(missing_ok=True)

    def holds(self, marker: str, lengths: Lengths) -> bool:
        """Whether this is that log, with all of the JSON that was committed."""
        with self.explained():
            found = self.path / DEN_ID
            is_that_log = found.is_file() and found.read_bytes() == marker.encode()
            return is_that_log and self._size(JSON_LOG) >= lengths[1]

    def check(self, marker: str, lengths: Lengths) -> None:
        if not self.holds(marker, lengths):
            raise self._missing(marker)

    def lengths(self) -> Lengths:
        with self.explained():
            return self._size(TEXT_LOG), self._size(JSON_LOG)

    def last_entry(self) -> Entry | None:
        """None if there is no line, or the last one is damaged."""
        with suppress(BadInput), open_log(self.path) as log:
            return next(log.backwards(), None)
        return None

    def read(self, name: str, offset: int, size: int) -> bytes:
        with self.explained(), suppress(FileNotFoundError), (self.path / name).open("rb") as file:
            file.seek(offset)
            return file.read(size)
        return b""

    def rebuild_text(self, last_seq: int, to_text: Callable[[list[Entry]], bytes]) -> None:
        """Write the text anew from the JSON, which holds all that it says."""
        with self.explained(), open_log(self.path) as log:
            (self.path / TEXT_LOG).write_bytes(b"")
            entries = islice(log.entries(), last_seq)
            while some := list(islice(entries, _ENTRIES_A_READ)):
                self._append(TEXT_LOG, to_text(some))

    def append(self, lengths: Lengths, text: bytes, json: bytes) -> Lengths:
        """Continue both logs from these lengths, and sync them.

        After a crash or a resume the files are longer, and the den writes the same lines again.
        Those are only compared, so that no line ever leaves the log.
        """
        with self.explained():
            self._continue(JSON_LOG, lengths[1], json)
            self._continue(TEXT_LOG, lengths[0], text)
        return lengths[0] + len(text), lengths[1] + len(json)

    def replace(self, name: str, *parts: bytes) -> None:
        """Write a file so that a crash leaves either the old one or the whole new one."""
        path = self.path / name
        draft = path.with_name(f".{path.name}.new")
        with self.explained():
            path.parent.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as file:
                file.writelines(parts)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
            folder = os.open(path.parent, os.O_RDONLY)
            try:
                os.fsync(folder)
            finally:
                os.close(folder)

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise BarlangError(
                f"the log cannot be written in {self.path} ({error.strerror}): "
                "make room there, or check BARLANG_LOG_DIR"
            ) from None

    def _continue(self, name: str, offset: int, content: bytes) -> None:
        present = self.read(name, offset, len(content))
        if not content.startswith(present):
            if name == JSON_LOG:
                logger.warning(
                    "the den has played on otherwise than the end of its log says, so that end is "
                    "written anew. The log as it was is kept in %s",
                    self._copy_aside(),
                )
            os.truncate(self.path / name, offset)
            present = b""
        try:
            self._append(name, content[len(present) :])
        except OSError:
            # A disk can stay full for long, and readers should not meet half a line.
            if len(present) < len(content):
                os.truncate(self.path / name, offset + len(present))
            raise

    def _append(self, name: str, content: bytes) -> None:
        with (self.path / name).open("ab") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())

    def _size(self, name: str) -> int:
        try:
            return (self.path / name).stat().st_size
        except (FileNotFoundError, NotADirectoryError):
            return 0

    def _copy_aside(self) -> Path:
        files = [self.path / name for name in LOGS]
        place = self._free_place(files)
        for file in files:
            shutil.copy(file, place)
        return place

    def _free_place(self, files: list[Path]) -> Path:
        places = (self.path / EARLIER / str(number) for number in count(1))
        place = next(p for p in places if not any((p / file.name).exists() for file in files))
        place.mkdir(parents=True, exist_ok=True)
        return place

    def _missing(self, marker: str) -> BarlangError:
        remedy = (
            f"put {JSON_LOG} back, set BARLANG_LOG_DIR to where it is, restore a backup, "
            "or start over with `barlang reset`"
        )
        for moved in self.path.glob(f"{EARLIER}/*/{DEN_ID}"):
            if moved.read_bytes() == marker.encode():
                remedy = f"it was moved aside, so move its files back from {moved.parent}"
        return BarlangError(f"{self.path} does not hold this den's whole log: {remedy}")
