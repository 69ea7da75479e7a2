"""One table as the page shows it."""

from typing import Any

from msgspec.structs import asdict

from barlang_shared.game.hand import LOSING, NATURAL, strength
from barlang_shared.game.money import Money
from barlang_shared.game.rules import SEATS
from barlang_shared.log.floor import Floor, FloorTable, Incident
from barlang_shared.log.rounds import Hand
from barlang_shared.messages.events import TableClosed
from barlang_shared.messages.log import TYPE_NAMES
from barlang_shared.wording.figures import clock
from barlang_shared.wording.words import Words

# A part of the page. Its keys are the names that page.html binds, and what is missing is hidden.
View = dict[str, Any]

INCIDENTS = ("lie_told", "cheat_caught", "table_closed")
FRESH_TICKS = 8


def table_view(name: str, table: FloorTable, floor: Floor, say: Words) -> View:
    # One who has just left keeps their place while their hand is on show, unless it is needed.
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
        **change(table.till - table.opening_till, say),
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
    if table.incident and is_fresh(table.incident, floor):
        view |= incident_view(table.incident, say)
    return view


def change(amount: Money, say: Words) -> View:
    if not amount:
        return {}
    return {"change": say.dollars(amount, signed=True), "trend": "up" if amount > 0 else "down"}


def is_fresh(incident: Incident, floor: Floor) -> bool:
    return floor.is_open and floor.tick - incident.tick < FRESH_TICKS


def incident_view(incident: Incident, say: Words) -> View:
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
