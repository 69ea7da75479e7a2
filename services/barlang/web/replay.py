"""A log made ready for a slider. The browser keeps the position, so viewers are independent."""

import os
import zlib
from array import array
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO

import msgspec
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from barlang.web.log_view import earlier_lines_route, filter_in, log_view, search
from barlang.web.room_view import room_view
from barlang_shared.bus.lines import LinesMissing
from barlang_shared.errors import BadInput
from barlang_shared.log import out_of_place
from barlang_shared.log.floor import Floor
from barlang_shared.log.picture import Picture
from barlang_shared.log.reader import Filter, Log
from barlang_shared.messages.events import DayClosed, DayOpened
from barlang_shared.messages.log import Entry
from barlang_shared.wording import Lang, Words
from barlang_shared.wording.figures import clock

# Of one kind. On a day with more ticks than this, the marks are thinned.
MOST_MARKS = 2500


class ReplayIndex:
    """Reads the log once. A frame is the floor after one tick, and is kept in the `spool` file."""

    def __init__(self, log: Log, spool: BinaryIO, only_day: int | None = None) -> None:
        self.days: dict[int, range] = {}
        """The frames of each day."""
        self.marks: defaultdict[int, list[tuple[int, str, str]]] = defaultdict(list)
        """Each day's incidents in order: the tick, the kind and the table."""
        self._last_marked: dict[tuple[int, str], int] = {}
        self._log, self._spool, self._frame_ends = log, spool, array("q", [0])
        last_day = self._read(only_day)
        spool.flush()
        if not last_day:
            raise BadInput(f"no day has opened in {log.name}: there is nothing to show")
        if not self.days:
            raise BadInput(f"the log has no day {only_day}: its last is day {last_day}")

    def floor(self, frame: int) -> Floor:
        start, end = self._frame_ends[frame : frame + 2]
        packed = os.pread(self._spool.fileno(), end - start, start)
        return msgspec.json.decode(zlib.decompress(packed), type=Floor)

    def backwards(self, seqs: range, only: Filter) -> Iterator[Entry]:
        """The file may have been written over since it was read. Its lines are then not shown."""
        with suppress(BadInput):
            if next(self._log.entries(seq=self._last.seq), None) == self._last:
                return self._log.backwards(seq=seqs.start, before=seqs.stop, only=only)
        raise LinesMissing(seqs)

    def _read(self, only_day: int | None) -> int:
        """Returns the last day that was seen to open."""
        picture, opened, day, tick = Picture(), 0, 1, 0

        def end_tick() -> None:
            for tracked in (picture.street, picture.bans):
                tracked.drain_changes()  # Nobody stores them, so they would pile up.
            if day == opened and only_day in (None, day):
                self._keep(picture.floor())

        for seq, entry in enumerate(self._log.entries(), 1):
            if entry.seq != seq:
                raise BadInput(
                    f"line {seq} holds event {entry.seq}: the log is damaged or lacks its "
                    "beginning, and `barlang audit` can tell more"
                )
            if entry.tick != tick or entry.day != day:
                end_tick()
                day, tick = entry.day, entry.tick
            if type(entry.event) is DayOpened:
                opened = day
            try:
                picture.follow((entry,))
            except (LookupError, ValueError, ArithmeticError):
                raise out_of_place(entry) from None
            self._last = entry
            if day == only_day and type(entry.event) is DayClosed:
                break
        end_tick()
        return opened

    def _keep(self, floor: Floor) -> None:
        frame = len(self._frame_ends) - 1
        first = self.days[floor.day].start if floor.day in self.days else frame
        self.days[floor.day] = range(first, frame + 1)
        size = self._spool.write(zlib.compress(msgspec.json.encode(floor), 1))
        self._frame_ends.append(self._frame_ends[-1] + size)
        for kind, incident in floor.incidents.items():
            last = self._last_marked.get((floor.day, kind))
            if last is None or incident.tick - last > floor.ticks // MOST_MARKS:
                self._last_marked[floor.day, kind] = incident.tick
                self.marks[floor.day].append((incident.tick, kind, incident.event.table))


def replay_routes(index: ReplayIndex, lang: Lang) -> list[Route]:
    say, marks = Words("web", lang), index.marks
    listed = [
        {"day": day, "name": say("day", day=day), "last": len(frames) - 1, "marks": marks[day]}
        for day, frames in index.days.items()
    ]

    def scene(request: Request) -> Response:
        day, only = request.path_params["day"], filter_in(request.query_params)
        try:
            frames = index.days[day]
            frame = frames[request.path_params["tick"]]
        except LookupError:
            return PlainTextResponse("The log has no such tick.\n", 404)
        floor, last = index.floor(frame), index.floor(frames[-1])
        room = room_view(floor, lang)
        for tile in room["incidents"]:
            if latest := last.incidents.get(tile["kind"]):
                tile["of"] = say("of_the_day", latest.number)
        if last.is_open:
            room["unfinished"] = say("unfinished", day=day, clock=clock(last.tick))
        seqs = range(1, floor.seq + 1)
        log = log_view(lambda: search(index.backwards, seqs, only), only, floor, lang)
        parts = msgspec.json.encode({"room": room, "log": log})
        return Response(parts, media_type="application/json")

    return [
        Route("/days", lambda _: JSONResponse(listed)),
        Route("/days/{day:int}/{tick:int}", scene),
        earlier_lines_route(index.backwards, lang),
    ]
