"""A log made ready for a slider: it is read once, and each tick's floor is kept in a spool file."""

import os
import zlib
from array import array
from collections.abc import Iterator
from typing import BinaryIO

import msgspec

from barlang_shared.errors import BadInput
from barlang_shared.game.names import printable
from barlang_shared.log.floor import Floor
from barlang_shared.log.picture import Picture
from barlang_shared.messages.events import DayClosed, DayOpened
from barlang_shared.messages.log import lines_of, read_entries

# How far back a filter looks for its lines.
LOOK_BACK_BYTES = 128 << 20

# Of one kind. On a longer day than this many ticks, the marks are thinned.
MOST_MARKS = 2500

_BLOCK_BYTES = 1 << 18


class ReplayIndex:
    """A frame is the floor after one tick. Only its two offsets stay in memory."""

    def __init__(self, log: BinaryIO, spool: BinaryIO, only_day: int | None = None) -> None:
        self.days: dict[int, range] = {}
        """The frames of each day."""
        self.marks: dict[int, dict[str, list[int]]] = {}
        """For each day and each kind of incident, the ticks that have one."""
        self._log, self._spool = log, spool
        self._log_ends, self._spool_ends = array("q"), array("q", [0])
        self._read_bytes = 0
        last_day = self._wind(only_day)
        spool.flush()
        if not last_day:
            raise BadInput(printable(f"no day has opened in {log.name}: there is nothing to show"))
        if not self.days:
            raise BadInput(f"the log has no day {only_day}: its last is day {last_day}")

    def floor(self, frame: int) -> Floor:
        start, end = self._spool_ends[frame : frame + 2]
        packed = os.pread(self._spool.fileno(), end - start, start)
        return msgspec.json.decode(zlib.decompress(packed), type=Floor)

    def blocks(self, frame: int) -> Iterator[bytes]:
        """The lines up to the frame's last, newest block first."""
        end, torn = self._log_ends[frame], b""
        limit = max(0, end - LOOK_BACK_BYTES)
        while end > limit:
            start = max(0, end - _BLOCK_BYTES)
            block = os.pread(self._log.fileno(), end - start, start) + torn
            if start:
                torn, _, block = block.partition(b"\n")
            yield block
            end = start

    def _wind(self, only_day: int | None) -> int:
        """Returns the last day that was seen to open."""
        picture, opened, day, tick, end = Picture(), 0, 1, 0, 0

        def end_tick() -> None:
            for tracked in (picture.street, picture.bans):
                tracked.drain_changes()  # Nobody stores them, so they would pile up.
            if day == opened and only_day in (None, day):
                self._keep(picture.floor(), end)

        for seq, entry in enumerate(read_entries(self._lines(), self._log.name), 1):
            if entry.seq != seq:
                raise _damaged(f"line {seq} holds event {entry.seq}")
            if entry.tick != tick or entry.day != day:
                end_tick()
                day, tick = entry.day, entry.tick
            if type(entry.event) is DayOpened:
                opened = day
            try:
                picture.follow((entry,))
            except (LookupError, ValueError, ArithmeticError):
                raise _damaged(f"event {seq} does not follow from those before it") from None
            end = self._read_bytes
            if day == only_day and type(entry.event) is DayClosed:
                break
        end_tick()
        return opened

    def _lines(self) -> Iterator[bytes]:
        for line in lines_of(self._log):
            self._read_bytes += len(line)
            yield line

    def _keep(self, floor: Floor, log_end: int) -> None:
        frame = len(self._log_ends)
        first = self.days[floor.day].start if floor.day in self.days else frame
        self.days[floor.day] = range(first, frame + 1)
        self._log_ends.append(log_end)
        size = self._spool.write(zlib.compress(msgspec.json.encode(floor), 1))
        self._spool_ends.append(self._spool_ends[-1] + size)
        marks = self.marks.setdefault(floor.day, {})
        for kind, incident in floor.incidents.items():
            ticks = marks.setdefault(kind, [])
            if not ticks or incident.tick - ticks[-1] > floor.ticks // MOST_MARKS:
                ticks.append(incident.tick)


def _damaged(sign: str) -> BadInput:
    return BadInput(
        f"{sign}: the log is damaged or lacks its beginning, and `barlang audit` can tell more"
    )
