"""The floor as the page shows it. Only the tables are listed in full."""

import shlex
from typing import Any

from msgspec.structs import asdict

from barlang.output import unbroken
from barlang_shared.game.hand import LOSING, NATURAL, strength
from barlang_shared.game.money import Money
from barlang_shared.game.rules import MIN_PLAYERS, SEATS
from barlang_shared.log.floor import NAMES_SHOWN, Floor, FloorTable, Incident
from barlang_shared.log.rounds import Hand
from barlang_shared.messages.events import DayClosed, TableClosed
from barlang_shared.messages.log import TYPE_NAMES
from barlang_shared.wording import Lang, Words
from barlang_shared.wording.figures import clock
from barlang_shared.wording.sentences import sentence
from barlang_shared.wording.settings import house_rules

# A part of the page. Its keys are the names that page.html binds, and what is missing is hidden.
View = dict[str, Any]

INCIDENTS = ("lie_told", "cheat_caught", "table_closed")

# An incident colours its table for this long.
FRESH_TICKS = 8

# With more tables than this, a plan of the floor shows where something happens.
ROOMY_TABLES = 12

# The chart's viewBox is this wide and this high.
_CHART = 1000


def room_view(floor: Floor, lang: Lang, feed_command: str | None = None) -> View:
    """A replay has no `feed_command`, and gets no advice on how to open the next day."""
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
        **_change(floor.house - floor.opening_reserve, say),
        "house_rules": floor.terms and (house_rules(floor.terms, lang) or None),
        "chart": _chart(floor, say),
        "notice": None if floor.is_open else _notice(floor, say, feed_command),
        "played": bool(floor.tables),
        "crowded": len(floor.tables) > ROOMY_TABLES,
        "incidents": [_tile(kind, floor, say) for kind in INCIDENTS],
        "tables": [table_view(name, table, floor, say) for name, table in floor.tables.items()],
        "unseated": [
            _people("standing", strollers, len(standing), say),
            _people("street", queue, floor.street, say),
            _people("bans", bans, floor.banned, say),
        ],
    }


def moment_shown(floor: Floor) -> tuple[int, int]:
    """The clock's day and tick. A closed den logs under the coming day, but shows the last."""
    if floor.ending and floor.tick < (closing_tick := floor.history[-1][0]):
        return floor.day - 1, closing_tick
    return floor.day, floor.tick


def _people(key: str, shown: list[View], total: int, say: Words) -> View:
    view = {"key": key, "title": say(key), "count": say.count(total), "people": shown}
    if more := total - len(shown):
        return view | {"rest": say("more", more)}
    return view if total else view | {"rest": say("nobody")}


def _tile(kind: str, floor: Floor, say: Words) -> View:
    view = {"kind": kind, "title": say(kind)}
    if not (incident := floor.incidents.get(kind)):
        return view | {"count": "0", "story": say("none_yet" if floor.is_open else "none")}
    return {
        **view,
        **_incident_view(incident, say),
        "count": say.count(incident.number),
        "table": incident.event.table,
        "fresh": _is_fresh(incident, floor),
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
    # The money is as it stands after this tick, so it is drawn at the start of the next.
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


def table_view(name: str, table: FloorTable, floor: Floor, say: Words) -> View:
    # A player who has stood up is still shown with their last hand, if there is room for all.
    places = floor.terms.seats if floor.terms else SEATS
    players = list(dict.fromkeys([*table.hands, *table.seats]))
    seats = [
        _seat(player, table, floor, say)
        for player in (players if len(players) <= places else table.seats)
    ]
    view = {
        "name": name,
        "referee": table.referee,
        "till": say.dollars(table.till),
        **_change(table.till - table.opening_till, say),
        "places": places,
        "seats": seats + [{"state": "free"}] * (places - len(seats)),
    }
    if table.closed:
        reason = "unplayed" if table.closed == "closing" and not table.rounds else table.closed
        why = say(f"closed.{reason}", table.rounds)
        view |= {"closed": table.closed, "sign": say("closed"), "why": why}
    elif table.joke:
        view["remark"] = say("joke")
    elif table.hands:
        view |= {"pot": say.dollars(table.pot), "deal": table.rounds % 2}
        if table.rake:
            view["rake"] = say.dollars(table.rake)
        won = table.in_round or any(hand.prize is not None for hand in table.hands.values())
        view["remark"] = say("rounds", table.rounds + table.in_round) if won else say("house_won")
    if table.incident and _is_fresh(table.incident, floor):
        view |= _incident_view(table.incident, say)
    return view


def _change(amount: Money, say: Words) -> View:
    if not amount:
        return {}
    return {"change": say.dollars(amount, signed=True), "trend": "up" if amount > 0 else "down"}


def _is_fresh(incident: Incident, floor: Floor) -> bool:
    return floor.is_open and floor.tick - incident.tick < FRESH_TICKS


def _incident_view(incident: Incident, say: Words) -> View:
    event, kind = incident.event, TYPE_NAMES[type(incident.event)]
    if isinstance(event, TableClosed):
        story = say(f"closed.{event.reason}")
    else:
        story = say(f"{kind}.story", **asdict(event))
    return {"incident": kind, "at": clock(incident.tick), "story": story}


def _seat(player: str, table: FloorTable, floor: Floor, say: Words) -> View:
    view: View = {"name": player, "gone": player not in table.seats}
    hand = table.hands.get(player)
    if guest := table.stood.get(player) or floor.guests.get(player):
        view |= {"wallet": say.money(guest.wallet), "cheater": guest.cheater}
    if hand:
        view |= _hand(hand, say)
    elif table.hands:
        view["remark"] = say("sits_out")
    return view


def _hand(hand: Hand, say: Words) -> View:
    view: View = {"cards": [{"value": card} for card in hand.cards], "total": hand.declared}
    if hand.declared is None:
        return view
    if hand.lied:
        view |= {"actual": hand.total, "lie": "caught" if hand.caught else "believed"}
    if hand.prize is not None:
        view |= {"state": "won", "prize": say.money(hand.prize, signed=True)}
    view["rank"] = {LOSING: "losing", NATURAL: "natural"}.get(
        strength(hand.declared, len(hand.cards))
    )
    return view
