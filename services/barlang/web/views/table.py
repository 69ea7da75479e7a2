"""One table as the page shows it."""

from typing import Any

from msgspec.structs import asdict

from barlang.analysis.render.numbers import count, money
from barlang_shared.game.hand import LOSING, NATURAL, strength
from barlang_shared.game.money import Money
from barlang_shared.game.rules import SEATS
from barlang_shared.messages.events import TableClosed
from barlang_shared.messages.log import TYPE_NAMES
from barlang_shared.picture.floor import Floor, FloorTable, Incident, ShownHand
from barlang_shared.wording.catalogue import Lang, say
from barlang_shared.wording.figures import clock, dollars

# A part of the page. Its keys are the names that page.html binds, and what is missing is hidden.
View = dict[str, Any]

FRESH_TICKS = 8


def table_view(name: str, table: FloorTable, floor: Floor, lang: Lang) -> View:
    # One who has just left keeps their place while their hand is on show, unless it is needed.
    players = list(dict.fromkeys([*table.hands, *table.seats]))
    seats = [
        _seat(player, table, floor, lang)
        for player in (players if len(players) <= SEATS else table.seats)
    ]
    view = {
        "name": name,
        "referee": table.referee,
        "till": dollars(table.till, lang),
        **change(table.till - table.opening_till, lang),
        "seats": seats + [{"state": "free"}] * (SEATS - len(seats)),
    }
    if table.closed:
        reason = "unplayed" if table.closed == "closing" and not table.rounds else table.closed
        why = say("web", f"closed.{reason}", lang, count=count(table.rounds, lang))
        view |= {"closed": table.closed, "sign": say("web", "closed", lang), "why": why}
    elif table.joke:
        view["remark"] = say("web", "joke", lang)
    elif table.hands:
        view |= {"pot": dollars(table.pot, lang), "deal": table.rounds % 2}
        won = table.in_round or any(hand.prize is not None for hand in table.hands.values())
        number = count(table.rounds + table.in_round, lang)
        view["remark"] = (
            say("web", "rounds", lang, count=number) if won else say("web", "house_won", lang)
        )
    if table.incident and is_fresh(table.incident, floor):
        view |= incident_view(table.incident, lang)
    return view


def change(amount: Money, lang: Lang) -> View:
    if not amount:
        return {}
    sign, trend = ("+", "up") if amount > 0 else ("", "down")
    return {"change": sign + dollars(amount, lang), "trend": trend}


def is_fresh(incident: Incident, floor: Floor) -> bool:
    return floor.is_open and floor.tick - incident.tick < FRESH_TICKS


def incident_view(incident: Incident, lang: Lang) -> View:
    event, kind = incident.event, TYPE_NAMES[type(incident.event)]
    if isinstance(event, TableClosed):
        story = say("web", f"closed.{event.reason}", lang)
    else:
        story = say("web", f"{kind}.story", lang, **asdict(event))
    return {"incident": kind, "at": clock(incident.tick), "story": story}


def _seat(player: str, table: FloorTable, floor: Floor, lang: Lang) -> View:
    view: View = {"name": player, "gone": player not in table.seats}
    if guest := floor.guests.get(player):
        view |= {"wallet": money(guest.wallet, lang), "cheater": guest.cheater}
    if hand := table.hands.get(player):
        view |= _hand(hand, lang)
    elif table.hands:
        view["remark"] = say("web", "sits_out", lang)
    return view


def _hand(hand: ShownHand, lang: Lang) -> View:
    view: View = {"cards": [{"value": card} for card in hand.cards], "total": hand.declared}
    if hand.declared is None:
        return view
    if hand.declared != sum(hand.cards):
        view |= {"actual": sum(hand.cards), "lie": "caught" if hand.caught else "believed"}
    if hand.prize is not None:
        view |= {"state": "won", "prize": money(hand.prize, lang, signed=True)}
    view["rank"] = {LOSING: "losing", NATURAL: "natural"}.get(
        strength(hand.declared, len(hand.cards))
    )
    return view
