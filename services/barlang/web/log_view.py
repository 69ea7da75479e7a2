"""The log as the page shows it: its latest lines, and earlier ones a page at a time."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple
from urllib.parse import urlencode

from starlette.datastructures import QueryParams
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from barlang.output import unbroken
from barlang.web.room_view import INCIDENTS, View, moment_shown
from barlang_shared.bus.lines import LinesMissing
from barlang_shared.game.names import name_key
from barlang_shared.log.floor import Floor
from barlang_shared.log.reader import EVERY_LINE, Filter
from barlang_shared.messages.log import TYPE_NAMES, Entry
from barlang_shared.wording import Lang, Words
from barlang_shared.wording.figures import clock
from barlang_shared.wording.sentences import sentence, stamp

LINES_SHOWN = 150
LINES_A_PAGE = 1000

# One search goes through no more lines than this, so that it answers within a second.
LINES_SEARCHED = 500_000

# Gives the entries with these seqs that pass the filter, newest first.
Source = Callable[[range, Filter], Iterator[Entry]]


class Excerpt(NamedTuple):
    """Every entry that passes a filter from the seq `start` on, oldest first."""

    entries: list[Entry]
    start: int = 1
    is_cut: bool = False
    """The lines before `start` cannot be read."""

    def extended(self, later: "Excerpt", later_start: int) -> "Excerpt":
        """The latest lines of both. `later` was searched for from `later_start` on."""
        if later.start > later_start:
            return later
        entries = self.entries + later.entries
        if len(entries) > LINES_SHOWN:
            return Excerpt(entries[-LINES_SHOWN:], entries[-LINES_SHOWN].seq)
        return self._replace(entries=entries)


def search(source: Source, seqs: range, only: Filter, most: int = LINES_SHOWN) -> Excerpt:
    seqs, found = seqs[-LINES_SEARCHED:], []
    try:
        for entry in islice(source(seqs, only), most):
            found.append(entry)
    except LinesMissing as missing:
        return Excerpt(found[::-1], missing.seqs.stop, is_cut=True)
    return Excerpt(found[::-1], found[-1].seq if len(found) == most else seqs.start)


def filter_in(query: QueryParams) -> Filter:
    fields = ("player", "table", "type")
    return Filter(*(tuple(filter(name_key, query.getlist(field))) for field in fields))


def log_view(latest: Callable[[], Excerpt], only: Filter, floor: Floor, lang: Lang) -> View:
    """It names its own filter, so that the label cannot stand over another filter's lines."""
    say, (day, _) = Words("web", lang), moment_shown(floor)
    kind = name_key(only.types[0]) if only.types and only == Filter(types=only.types[:1]) else ""
    if kind in INCIDENTS:
        view = _incidents(kind, floor, day, say)
        return view | {"label": say(kind), "chosen": {"type": [kind]}}
    label = " · ".join(", ".join(names) for names in _by_field(only).values() if names)
    chosen = {"player": only.players, "table": only.tables}
    return _page(latest(), only, day, say) | {"label": label or None, "chosen": chosen}


def earlier_lines_route(source: Source, lang: Lang) -> Route:
    def earlier(request: Request) -> Response:
        only, path = filter_in(request.query_params), request.path_params
        found = search(source, range(1, path["before"]), only, LINES_A_PAGE)
        return JSONResponse(_page(found, only, path["day"], Words("web", lang)))

    return Route("/lines/{day:int}/{before:int}", earlier)


def _by_field(only: Filter) -> dict[str, tuple[str, ...]]:
    return {"player": only.players, "table": only.tables, "type": only.types}


def _page(found: Excerpt, only: Filter, day: int, say: Words) -> View:
    """The page shows `note` above any lines, and `none` if it has no lines at all."""
    view: View = {"lines": _lines(found.entries, day, say.lang)}
    if found.is_cut:
        return view | dict.fromkeys(("note", "none"), say("lines.cut"))
    if found.start > 1:
        view["earlier"] = f"lines/{day}/{found.start}?{urlencode(_by_field(only), doseq=True)}"
    if only == EVERY_LINE:
        return view
    if found.start > 1:
        return view | {"note": say("lines.latest"), "none": say("lines.none_lately")}
    return view | {"none": say("lines.none")}


def _incidents(kind: str, floor: Floor, day: int, say: Words) -> View:
    """What a tile counts, numbered as it counts them."""
    if not (latest := floor.incidents.get(kind)):
        return {"lines": [], "none": say("none_yet" if floor.is_open else "none")}
    kept = [*floor.earlier_incidents.get(kind, ()), latest]
    entries = [Entry(incident.number, day, incident.tick, incident.event) for incident in kept]
    note = say("lines.some", latest.number, shown=len(kept)) if len(kept) < latest.number else None
    return {"lines": _lines(entries, day, say.lang), "note": note}


def _lines(entries: list[Entry], day_shown: int, lang: Lang) -> list[View]:
    return [
        {
            "key": entry.seq,
            "day": entry.day,
            "tick": entry.tick,
            "table": getattr(entry.event, "table", None),
            "at": clock(entry.tick)
            if entry.day == day_shown
            else stamp(entry.day, entry.tick, lang),
            "kind": TYPE_NAMES[type(entry.event)],
            "text": unbroken(sentence(entry.event, lang)),
        }
        for entry in entries
    ]
