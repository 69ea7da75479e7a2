"""Reads an `events.jsonl` from any position, forwards or backwards, in little memory."""

import os
import re
import sys
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from io import BufferedIOBase
from pathlib import Path
from typing import cast

import msgspec

from barlang_shared.errors import BadInput
from barlang_shared.game.names import name_key
from barlang_shared.messages.log import MAX_LINE_BYTES, Entry, decode_line

# The files of a log folder.
JSON_LOG = "events.jsonl"
TEXT_LOG = "events.log"
DEN_ID = "den.id"

STANDARD_INPUT = "-"

BLOCK_BYTES = 1 << 17
_MOST_BLANK_LINES = 1000

# Each finds what one field holds. A name cannot pass for a field, since its quotes are escaped.
_TEXT = rb'"[^"\\\n]*+(?:\\.[^"\\\n]*+)*+"'
_TYPE = re.compile(rb'"type": ?(%b)' % _TEXT)
_TABLE = re.compile(rb'"table": ?(%b)' % _TEXT)
_PLAYERS = re.compile(rb'"players?": ?(%b|\[(?:%b,? ?)*\])' % (_TEXT, _TEXT))


@dataclass(frozen=True)
class Filter:
    """A line passes if it has one of the names in each list that is given, in any letter case."""

    players: tuple[str, ...] = ()
    tables: tuple[str, ...] = ()
    types: tuple[str, ...] = ()

    def lines_in(self, block: bytes) -> list[bytes]:
        """The lines that pass. Searching their bytes is far cheaper than decoding them."""
        lines = block.removesuffix(b"\n").split(b"\n")
        for field, names in ((_TYPE, self.types), (_PLAYERS, self.players), (_TABLE, self.tables)):
            if names:
                keys = set(map(name_key, names))
                values = {value for value in set(field.findall(block)) if keys & _keys_in(value)}
                if not values:
                    return []
                lines = [line for line in lines if (at := field.search(line)) and at[1] in values]
        return lines


EVERY_LINE = Filter()


def _keys_in(value: bytes) -> set[str]:
    try:
        names = msgspec.json.decode(value)
    except ValueError:
        return set()
    return set(map(name_key, names if isinstance(names, list) else [names]))


def log_path(source: str | Path) -> Path:
    """A folder stands for the `events.jsonl` in it."""
    path = Path(source)
    return path / JSON_LOG if path.is_dir() else path


def den_in(folder: Path) -> str | None:
    """The id of the den whose log the folder holds."""
    try:
        return (folder / DEN_ID).read_text("utf-8").partition("\n")[0].strip() or None
    except (OSError, ValueError):
        return None


@contextmanager
def open_log(source: str | Path) -> Iterator["Log"]:
    """`source` is a file, its folder, a named pipe, or the text `-` for standard input."""
    if source == STANDARD_INPUT:
        yield Log(cast(BufferedIOBase, sys.stdin.buffer), "<stdin>")
        return
    try:
        path = log_path(source)
        file = path.open("rb")
    except OSError as error:
        remedy = f"name an {JSON_LOG} or its folder, such as logs/run"
        raise BadInput(f"{error.filename}: {error.strerror}: {remedy}") from None
    with file:
        yield Log(file, str(path), is_file=path.is_file())


class Log:
    """A file can be read again and again, by several threads. Anything else is read once, forwards.

    A line that is not an event raises BadInput, which gives its number. Blank lines are skipped,
    and so is a last line that is still being written.
    """

    def __init__(self, file: BufferedIOBase, name: str, is_file: bool = False) -> None:
        self._file, self.name, self.is_file = file, name, is_file

    def entries(
        self, *, seq: int = 0, day: int = 0, before: int = sys.maxsize, only: Filter = EVERY_LINE
    ) -> Iterator[Entry]:
        """From this `seq` or `day` on, and up to the seq `before`. In a file it seeks to them."""
        start, end = 0, sys.maxsize
        if self.is_file and (seq or day):
            start = self._first_line(lambda entry: entry.seq >= seq and entry.day >= day)
        if self.is_file and before < sys.maxsize:
            end = self._end_of(before)
        lines_read = 0
        for block in self._blocks(start, end):
            for entry in self._decode(_lines(block, only), block, start, lines_read):
                if entry.seq >= before:
                    return
                if entry.seq >= seq and entry.day >= day:
                    yield entry
            lines_read += block.count(b"\n")

    def backwards(
        self, *, seq: int = 0, before: int = sys.maxsize, only: Filter = EVERY_LINE
    ) -> Iterator[Entry]:
        """What `entries` would give, newest first. Only for a file."""
        first = self._first_line(lambda entry: entry.seq >= seq) if seq > 1 else 0
        for start, block in self._blocks_backwards(first, self._end_of(before)):
            for entry in self._decode(reversed(_lines(block, only)), block, start):
                if seq <= entry.seq < before:
                    yield entry

    def last_day(self) -> int:
        """The last day that opened. It is 0 if none has, or if this is not a file."""
        openings = self.backwards(only=Filter(types=("day_opened",))) if self.is_file else ()
        return next((entry.day for entry in openings), 0)

    def size(self) -> int:
        return os.fstat(self._file.fileno()).st_size

    def _read(self, offset: int, size: int) -> bytes:
        if self.is_file:
            return os.pread(self._file.fileno(), size, offset)
        return self._file.read1(size)

    def _blocks(self, offset: int, end: int) -> Iterator[bytes]:
        """Whole lines. Only the last block may lack its line end."""
        rest = b""
        while len(rest) <= MAX_LINE_BYTES and (
            read := self._read(offset, min(BLOCK_BYTES, end - offset))
        ):
            offset += len(read)
            lines, line_end, rest = (rest + read).rpartition(b"\n")
            if line_end:
                yield lines + line_end
        if rest:
            yield rest

    def _blocks_backwards(self, first: int, end: int) -> Iterator[tuple[int, bytes]]:
        """Whole lines, with the offset at which they start."""
        while end > first:
            start = max(0, end - BLOCK_BYTES)
            # If no line starts in the block, the line is too long, and is refused when decoded.
            if start and (line_start := self._line_start(start)) < end:
                start = line_start
            yield start, self._read(start, end - start)
            end = start

    def _line_start(self, offset: int) -> int:
        """Of the first line that starts at this offset or soon after it."""
        return offset and offset + max(0, self._read(offset - 1, MAX_LINE_BYTES).find(b"\n"))

    def _first_line(self, is_reached: Callable[[Entry], bool], unreadable: bool = True) -> int:
        """Its offset, by bisection. A line that cannot be read counts as `unreadable` says."""

        def probe(offset: int) -> bool:
            line = self._read(self._line_start(offset), MAX_LINE_BYTES).partition(b"\n")[0]
            with suppress(ValueError):
                return is_reached(decode_line(line))
            return unreadable

        return self._line_start(bisect_left(range(self.size()), True, key=probe))

    def _end_of(self, before: int) -> int:
        """An offset that leaves out no line before this seq."""
        if before == sys.maxsize:
            return self.size()
        return self._first_line(lambda entry: entry.seq >= before, unreadable=False)

    def _decode(
        self, lines: Iterable[bytes], block: bytes, start: int, lines_between: int = 0
    ) -> Iterator[Entry]:
        """These lines of the block, which begins `lines_between` lines after the offset `start`."""
        is_first_line = not (start or lines_between or b"\n" in block)
        unfinished = None if is_first_line else block.rpartition(b"\n")[2]
        has_endless_blanks = block.isspace() and block.count(b"\n") > _MOST_BLANK_LINES
        for line in lines:
            try:
                yield decode_line(line)
            except ValueError as error:
                may_skip = len(line) <= MAX_LINE_BYTES and (line == unfinished or not line.strip())
                if has_endless_blanks or not may_skip:
                    number = self._line_at(start) + lines_between + block.split(b"\n").index(line)
                    cause = f"{self.name}:{number}: not a line of an {JSON_LOG}: {error}"
                    raise BadInput(cause) from None

    def _line_at(self, offset: int) -> int:
        sizes = ((at, min(BLOCK_BYTES, offset - at)) for at in range(0, offset, BLOCK_BYTES))
        return 1 + sum(self._read(at, size).count(b"\n") for at, size in sizes)


def _lines(block: bytes, only: Filter) -> list[bytes]:
    """A line that is too long passes any filter, so that it is refused."""
    is_endless = len(block) > MAX_LINE_BYTES and b"\n" not in block
    return [block] if is_endless else only.lines_in(block)
