"""The den at one line of its log. It grows with the room and the staff, but not with the street.

The aggregator stores this in Redis, so a new field needs a default.
"""

import msgspec

from barlang_shared.game.money import Money
from barlang_shared.game.rules import Terms
from barlang_shared.log.rounds import Hand
from barlang_shared.messages import events as ev

NAMES_SHOWN = 50
HISTORY_POINTS = 500
INCIDENTS_KEPT = 200


class Guest(msgspec.Struct, omit_defaults=True, gc=False):
    """A player who is inside."""

    wallet: Money
    cheater: bool = False
    table: str | None = None


class Incident(msgspec.Struct, gc=False):
    """A lie, a catch or an early closing. It stays on show after its tick."""

    tick: int
    event: ev.LieTold | ev.CheatCaught | ev.TableClosed
    number: int
    """Its place among the day's incidents of its type, from 1."""


class FloorTable(msgspec.Struct, omit_defaults=True, gc=False):
    """A table of this day, or of the last one, with its latest round."""

    referee: bool
    opening_till: Money
    """If the table has reopened, this is adjusted so that `till` less it is the day's result."""
    till: Money
    closed: ev.ClosingReason | None = None
    seats: list[str] = []
    hands: dict[str, Hand] = {}
    """In seat order. A hand stays on show after its player has stood up."""
    stood: dict[str, Guest] = {}
    """Such players, as they were when they stood up."""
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
    """The day's prices and house rules."""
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
    """Those before it, oldest first, so that the page can list them without the log."""
    guests: dict[str, Guest] = {}
    street: int = 0
    street_banned: int = 0
    street_money: Money = 0
    queue: list[tuple[str, bool]] = []
    """The first on the street, and whether each is banned."""
    banned: int = 0
    latest_bans: list[str] = []
