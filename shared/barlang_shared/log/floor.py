"""The den at one line of its log. Its size follows the room and the staff, never the street."""

import msgspec

from barlang_shared.game.money import Money
from barlang_shared.game.rules import Terms
from barlang_shared.messages import events as ev

NAMES_SHOWN = 50
HISTORY_POINTS = 500
INCIDENTS_KEPT = 200


class Guest(msgspec.Struct, omit_defaults=True, gc=False):
    """A player who is inside."""

    wallet: Money
    cheater: bool = False
    table: str | None = None


class ShownHand(msgspec.Struct, omit_defaults=True, gc=False):
    cards: list[int] = []
    declared: int | None = None
    caught: bool = False
    prize: Money | None = None
    stood: Guest | None = None
    """Its player, as they were when they stood up."""


class Incident(msgspec.Struct, gc=False):
    """What passes in one tick, and should stay in sight for longer."""

    tick: int
    event: ev.LieTold | ev.CheatCaught | ev.TableClosed
    number: int
    """How many of its kind the day has seen, with this one."""


class FloorTable(msgspec.Struct, omit_defaults=True, gc=False):
    """A table of this day, or of the last one, with its latest round."""

    referee: bool
    opening_till: Money
    """Less the result so far, if the table has opened before on this day."""
    till: Money
    ante: Money
    closed: ev.ClosingReason | None = None
    seats: list[str] = []
    hands: dict[str, ShownHand] = {}
    """In seat order. A hand stays on show after its player has stood up."""
    pot: Money = 0
    rake: Money = 0
    in_round: bool = False
    joke: bool = False
    rounds: int = 0
    incident: Incident | None = None
    """The latest at this table."""


class Floor(msgspec.Struct):
    seq: int = 0
    day: int = 1
    tick: int = 0
    ticks: int = 0
    is_open: bool = False
    ending: ev.Ending | None = None
    """Why the last day ended."""
    obstacle: ev.Obstacle | None = None
    """Why the last attempt to open failed."""
    seed: int | None = None
    capacity: int = 0
    terms: Terms | None = None
    """The day's own, with its house rules."""
    reserve: Money = 0
    opening_reserve: Money = 0
    house: Money = 0
    """The reserve and the tills."""
    wages: ev.WagesPaid | None = None
    history: list[tuple[int, Money]] = []
    """The house's money by tick, thinned on a long day."""
    staff: dict[str, bool] = {}
    """Whether each dealer is a referee."""
    tables: dict[str, FloorTable] = {}
    incidents: dict[str, Incident] = {}
    """The day's latest of each type of event."""
    earlier_incidents: dict[str, list[Incident]] = {}
    """Those before it, oldest first. Redis keeps too few lines to find a day's in the log."""
    guests: dict[str, Guest] = {}
    street: int = 0
    street_banned: int = 0
    street_money: Money = 0
    queue: list[tuple[str, bool]] = []
    """The first on the street, and whether each is banned."""
    banned: int = 0
    latest_bans: list[str] = []
