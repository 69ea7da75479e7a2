"""The latest lines of the log, in a capped stream for `tail` and the page."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import msgspec

from barlang_shared.bus.commit import Commit
from barlang_shared.bus.connection import Bus
from barlang_shared.bus.inbox import RawEntry

LINES_KEPT = 20_000
LINES_PER_CHUNK = 500
CHUNKS_KEPT = 1000

_PAGE = 20


class Chunk(msgspec.Struct):
    """Consecutive lines of one den's `events.jsonl`, without their line ends."""

    den: str
    first_seq: int
    lines: list[bytes]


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
    """Reads without a trace, so that no reader can slow the den. A gap shows in `first_seq`."""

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


def _chunks(entries: Iterable[RawEntry]) -> list[Chunk]:
    """Less whatever something else has written to the stream."""
    chunks = []
    for _, fields in entries:
        with suppress(KeyError, ValueError):
            if fields and fields[b"lines"].startswith(b'{"seq":%b,' % fields[b"seq"]):
                den, first_seq = fields[b"den"].decode(), int(fields[b"seq"])
                chunks.append(Chunk(den, first_seq, fields[b"lines"].split(b"\n")))
    return chunks
