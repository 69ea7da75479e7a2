"""A served den's lines, for `tail` and the page: the latest in a capped stream, all in its file."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from barlang_shared.bus.commit import Commit
from barlang_shared.bus.connection import Bus
from barlang_shared.bus.inbox import RawEntry
from barlang_shared.console import printable
from barlang_shared.errors import BadInput
from barlang_shared.log.reader import Filter, Log, den_in, open_log
from barlang_shared.logger import logger
from barlang_shared.messages.log import Entry, decode_line

LINES_KEPT = 20_000
LINES_PER_CHUNK = 500
CHUNKS_KEPT = 1000

_PAGE = 20


class Chunk(msgspec.Struct):
    """Consecutive lines of one den's `events.jsonl`, without their line ends."""

    den: str
    first_seq: int
    lines: list[bytes]

    @property
    def next_seq(self) -> int:
        return self.first_seq + len(self.lines)

    def entries(self, seqs: range, only: Filter) -> list[Entry]:
        lines = self.lines[max(0, seqs.start - self.first_seq) : max(0, seqs.stop - self.first_seq)]
        entries = []
        for line in only.lines_in(b"\n".join(lines)) if lines else ():
            try:
                entries.append(decode_line(line))
            except ValueError as error:
                logger.warning(
                    "a line that is not the den's is left out: %s", printable(str(error))
                )
        return entries


def publish(
    commit: Commit, stream: str, den: str, first_seq: int, blocks: list[bytes], sizes: list[int]
) -> None:
    """Each block is a chunk's lines, with their line ends. All but the last are full.

    `sizes` holds the number of lines in each chunk of the stream, and is kept up to date.
    """
    kept, passed = sum(sizes), max(0, len(blocks) - 1 - LINES_KEPT // LINES_PER_CHUNK)
    for place, block in enumerate(blocks[passed:], passed):
        sizes.append(LINES_PER_CHUNK if place < len(blocks) - 1 else block.count(b"\n"))
        kept += sizes[-1]
        while kept - sizes[0] >= LINES_KEPT or len(sizes) > CHUNKS_KEPT:
            kept -= sizes.pop(0)
        fields = ("den", den, "seq", first_seq + place * LINES_PER_CHUNK, "lines", block[:-1])
        commit.append(stream, fields, keep=len(sizes))


class LineReader:
    """It acknowledges nothing, so the den never waits for it. A gap shows in `first_seq`."""

    def __init__(self, bus: Bus) -> None:
        self._redis, self._stream = bus.redis, bus.keys.lines
        self._position = b"0"

    def look_back(self) -> Iterator[Chunk]:
        """What is kept, newest chunk first. `follow` then goes on after the newest."""
        entries = self._redis.xrevrange(self._stream, count=_PAGE)
        self._position = entries[0][0] if entries else b"0"
        while entries:
            yield from _chunks(entries)
            entries = self._redis.xrevrange(self._stream, b"(" + entries[-1][0], count=_PAGE)

    def follow(self, patience: float) -> list[Chunk]:
        """The next chunks, waiting up to `patience` seconds for one."""
        block_ms = int(1000 * patience) or None
        for _, entries in self._redis.xread({self._stream: self._position}, _PAGE, block_ms) or ():
            self._position = entries[-1][0]
            return _chunks(entries)
        return []


class LinesMissing(Exception):
    """Redis has dropped these lines, and the den's file cannot be read from here."""

    def __init__(self, seqs: range) -> None:
        self.seqs = seqs


class ServedLog:
    """One den's lines. Its file is read from the first of the folders that is this den's."""

    def __init__(self, den: str | None, folders: list[Path | None]) -> None:
        self.den, self._folders = den, folders

    def from_file(self, seqs: range, only: Filter) -> Iterator[Entry]:
        with self._file_with(seqs) as log:
            yield from log.entries(seq=seqs.start, before=seqs.stop, only=only)

    def backwards(self, chunks: Iterable[Chunk], seqs: range, only: Filter) -> Iterator[Entry]:
        """From the chunks, which come newest first, and from the file where they end."""
        for chunk in chunks:
            if not seqs or chunk.next_seq < seqs.stop:
                break
            yield from reversed(chunk.entries(seqs, only))
            seqs = range(seqs.start, min(seqs.stop, chunk.first_seq))
        if seqs:
            with self._file_with(seqs) as log:
                yield from log.backwards(seq=seqs.start, before=seqs.stop, only=only)

    @contextmanager
    def _file_with(self, seqs: range) -> Iterator[Log]:
        for folder in self._folders:
            if folder and self.den and den_in(folder) == self.den:
                try:
                    with open_log(folder) as log:
                        if any(log.entries(seq=seqs[-1])):  # An older copy would lack it.
                            yield log
                            return
                except BadInput as error:
                    logger.warning("%s", error)
                    break
        raise LinesMissing(seqs)


def _chunks(entries: Iterable[RawEntry]) -> list[Chunk]:
    """Skips any entry that the aggregator did not write."""
    chunks = []
    for _, fields in entries:
        with suppress(KeyError, ValueError):
            if fields and fields[b"lines"].startswith(b'{"seq":%b,' % fields[b"seq"]):
                den, first_seq = fields[b"den"].decode(), int(fields[b"seq"])
                chunks.append(Chunk(den, first_seq, fields[b"lines"].split(b"\n")))
    return chunks
