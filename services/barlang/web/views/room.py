"""The floor as the page shows it. Only the tables are listed in full."""

import shlex

from barlang.analysis.render.numbers import count, money
from barlang.web.views.table import View, change, incident_view, is_fresh, table_view
from barlang_shared.game.rules import MIN_PLAYERS
from barlang_shared.messages.events import DayClosed, OpeningRefused
from barlang_shared.picture.floor import NAMES_SHOWN, Floor
from barlang_shared.wording.catalogue import Lang, say
from barlang_shared.wording.figures import clock, dollars
from barlang_shared.wording.sentences import sentence

INCIDENTS = ("lie_told", "cheat_caught", "table_closed")

# With more tables than this, a plan of the floor shows where something happens.
ROOMY_TABLES = 12

# The chart's viewBox is this wide and this high.
_CHART = 1000


def room_view(floor: Floor, lang: Lang, feed_command: str | None = None) -> View:
    """Without a `feed_command` the den is in the past, and the page gives no advice."""
    standing = [(name, guest) for name, guest in floor.guests.items() if guest.table is None]
    strollers = [
        {"name": name, "wallet": money(guest.wallet, lang), "cheater": guest.cheater}
        for name, guest in standing[:NAMES_SHOWN]
    ]
    queue = [{"name": name, "banned": banned} for name, banned in floor.queue]
    bans = [{"name": name} for name in floor.latest_bans]
    day, tick = moment_shown(floor)
    return {
        "seq": floor.seq,
        "open": floor.is_open,
        "state": say("web", "open" if floor.is_open else "closed", lang),
        "day": say("web", "day", lang, day=day),
        "clock": clock(tick),
        "tick": tick,
        "ticks": floor.ticks or 1,
        "closing_time": clock(floor.ticks) if floor.ticks else None,
        "inside": count(len(floor.guests), lang),
        "capacity": count(floor.capacity, lang) if floor.capacity else None,
        "reserve": dollars(floor.reserve, lang),
        "tills": dollars(floor.house - floor.reserve, lang),
        "house": dollars(floor.house, lang),
        **change(floor.house - floor.opening_reserve, lang),
        "chart": _chart(floor, lang),
        "notice": None if floor.is_open else _notice(floor, lang, feed_command),
        "played": bool(floor.tables),
        "crowded": len(floor.tables) > ROOMY_TABLES,
        "incidents": [_incident(kind, floor, lang) for kind in INCIDENTS],
        "tables": [table_view(name, table, floor, lang) for name, table in floor.tables.items()],
        "lobby": [
            _people("standing", strollers, len(standing), lang),
            _people("street", queue, floor.street, lang),
            _people("bans", bans, floor.banned, lang),
        ],
    }


def moment_shown(floor: Floor) -> tuple[int, int]:
    """A closed den's lines bear the coming day, but its tables and chart are the last day's."""
    if floor.ending and floor.tick < (closing_tick := floor.history[-1][0]):
        return floor.day - 1, closing_tick
    return floor.day, floor.tick


def _people(key: str, shown: list[View], total: int, lang: Lang) -> View:
    view = {
        "key": key,
        "title": say("web", key, lang),
        "count": count(total, lang),
        "people": shown,
    }
    if more := total - len(shown):
        return view | {"rest": say("web", "more", lang, count=count(more, lang))}
    return view if total else view | {"rest": say("web", "nobody", lang)}


def _incident(kind: str, floor: Floor, lang: Lang) -> View:
    view = {"kind": kind, "title": say("web", kind, lang)}
    if not (incident := floor.incidents.get(kind)):
        return view | {"count": "0", "story": say("web", "none_yet", lang)}
    return {
        **view,
        **incident_view(incident, lang),
        "count": count(incident.number, lang),
        "table": incident.event.table,
        "fresh": is_fresh(incident, floor),
    }


def _notice(floor: Floor, lang: Lang, feed_command: str | None) -> View:
    view = {"title": say("web", "notice.over" if floor.ending else "notice.first", lang)}
    if floor.obstacle:
        view["cause"] = sentence(OpeningRefused(floor.obstacle), lang)
    elif floor.ending:
        view["cause"] = sentence(DayClosed(floor.reserve, floor.ending), lang)
    if feed_command is None or floor.obstacle == "no_funds":
        return view
    if floor.seq and not floor.staff:
        advice, command = "hire", _reworded(feed_command, "hire", "DEALERS")
    elif floor.street - floor.street_banned >= MIN_PLAYERS:
        advice, command = "open", _reworded(feed_command, "open")
    else:
        advice, command = "feed", feed_command
    return view | {"advice": say("web", f"notice.{advice}", lang), "command": command}


def _reworded(feed_command: str, *order: str) -> str:
    """Another order to the same den: `feed FILE` is replaced, and the program and flags stay."""
    words = shlex.split(feed_command)
    place = words.index("feed")
    return shlex.join([*words[:place], *order, *words[place + 2 :]])


def _chart(floor: Floor, lang: Lang) -> View | None:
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
        "high": dollars(high, lang),
        "low": dollars(low, lang),
    }
