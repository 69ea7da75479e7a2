"""The floor as the page shows it. Only the tables are listed in full."""

import shlex

from barlang.output.page import unbroken
from barlang.web.views.table import INCIDENTS, View, change, incident_view, is_fresh, table_view
from barlang_shared.game.rules import MIN_PLAYERS
from barlang_shared.log.floor import NAMES_SHOWN, Floor
from barlang_shared.messages.events import DayClosed
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.figures import clock
from barlang_shared.wording.house_rules import house_rules
from barlang_shared.wording.sentences import sentence
from barlang_shared.wording.words import Words

# With more tables than this, a plan of the floor shows where something happens.
ROOMY_TABLES = 12

# The chart's viewBox is this wide and this high.
_CHART = 1000


def room_view(floor: Floor, lang: Lang, feed_command: str | None = None) -> View:
    """Without a `feed_command` the den is in the past, and the page gives no advice."""
    say = Words("web", lang)
    standing = [(name, guest) for name, guest in floor.guests.items() if guest.table is None]
    strollers = [
        {"name": name, "wallet": say.money(guest.wallet), "cheater": guest.cheater}
        for name, guest in standing[:NAMES_SHOWN]
    ]
    queue = [{"name": name, "banned": banned} for name, banned in floor.queue]
    bans = [{"name": name} for name in floor.latest_bans]
    day, tick = moment_shown(floor)
    return {
        "seq": floor.seq,
        "founded": floor.seq > 0,
        "open": floor.is_open,
        "state": say("open" if floor.is_open else "closed"),
        "day": say("day", day=day),
        "clock": clock(tick),
        "tick": tick,
        "ticks": floor.ticks or 1,
        "closing_time": clock(floor.ticks) if floor.ticks else None,
        "inside": say.count(len(floor.guests)),
        "capacity": say.count(floor.capacity) if floor.capacity else None,
        "reserve": say.dollars(floor.reserve),
        "tills": say.dollars(floor.house - floor.reserve),
        "house": say.dollars(floor.house),
        **change(floor.house - floor.opening_reserve, say),
        "house_rules": floor.terms and (house_rules(floor.terms, lang) or None),
        "chart": _chart(floor, say),
        "notice": None if floor.is_open else _notice(floor, say, feed_command),
        "played": bool(floor.tables),
        "crowded": len(floor.tables) > ROOMY_TABLES,
        "incidents": [_incident(kind, floor, say) for kind in INCIDENTS],
        "tables": [table_view(name, table, floor, say) for name, table in floor.tables.items()],
        "lobby": [
            _people("standing", strollers, len(standing), say),
            _people("street", queue, floor.street, say),
            _people("bans", bans, floor.banned, say),
        ],
    }


def moment_shown(floor: Floor) -> tuple[int, int]:
    """A closed den's lines bear the coming day, but its tables and chart are the last day's."""
    if floor.ending and floor.tick < (closing_tick := floor.history[-1][0]):
        return floor.day - 1, closing_tick
    return floor.day, floor.tick


def _people(key: str, shown: list[View], total: int, say: Words) -> View:
    view = {"key": key, "title": say(key), "count": say.count(total), "people": shown}
    if more := total - len(shown):
        return view | {"rest": say("more", more)}
    return view if total else view | {"rest": say("nobody")}


def _incident(kind: str, floor: Floor, say: Words) -> View:
    view = {"kind": kind, "title": say(kind)}
    if not (incident := floor.incidents.get(kind)):
        return view | {"count": "0", "story": say("none_yet" if floor.is_open else "none")}
    return {
        **view,
        **incident_view(incident, say),
        "count": say.count(incident.number),
        "table": incident.event.table,
        "fresh": is_fresh(incident, floor),
    }


def _notice(floor: Floor, say: Words, feed_command: str | None) -> View:
    need = _need(floor)
    heading = "over" if floor.ending else need if floor.seq else "no_den"
    view = {"title": say(f"notice.{heading}")}
    if floor.ending:
        closing = [floor.wages, DayClosed(floor.reserve, floor.ending)]
        view["cause"] = unbroken(" ".join(sentence(event, say.lang) for event in closing if event))
    if feed_command is None:
        return view
    view["advice"] = say(f"advice.{need}")
    if order := {"dealers": ("hire", "DEALERS"), "opening": ("open",)}.get(need):
        view["command"] = _reworded(feed_command, *order)
    elif need == "players":
        view["command"] = feed_command
    return view


def _need(floor: Floor) -> str:
    """What a closed den lacks for its next day."""
    if floor.seq and not floor.staff:
        return "dealers"
    if floor.obstacle == "no_funds":
        return "funds"
    return "players" if floor.street - floor.street_banned < MIN_PLAYERS else "opening"


def _reworded(feed_command: str, *order: str) -> str:
    """Another order to the same den: `feed FILE` is replaced, and the program and flags stay."""
    words = shlex.split(feed_command)
    place = words.index("feed")
    return shlex.join([*words[:place], *order, *words[place + 2 :]])


def _chart(floor: Floor, say: Words) -> View | None:
    if not floor.history:
        return None
    # What happens in a tick has happened by the start of the next.
    now = [(min(floor.tick + 1, floor.ticks), floor.house)] if floor.is_open else []
    history = floor.history + now
    low, high = (pick(amount for _, amount in history) for pick in (min, max))

    def place(tick: int, amount: int) -> tuple[int, int]:
        height = _CHART * (high - amount) // (high - low) if high > low else _CHART // 2
        return _CHART * tick // max(floor.ticks, 1), height

    points = [place(*point) for point in history]
    line = "M" + " ".join(f"{x},{y}" for x, y in points)
    opening = points[0][1]
    return {
        "line": line,
        "area": f"{line} V{opening} Z",
        "opening": f"M0,{opening} H{_CHART}",
        "high": say.dollars(high),
        "low": say.dollars(low),
    }
