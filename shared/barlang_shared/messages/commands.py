"""What the coordinator tells security and the dealers, and what they answer.

Players travel inside these messages, wallets and all. Each command gets exactly one answer and
one batch of events, both under the command's slot.
"""

import msgspec

from barlang_shared.game.money import Money
from barlang_shared.game.person import Question
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Terms
from barlang_shared.messages.events import ClosingReason, StandingReason, snake_case
from barlang_shared.messages.seats import TableView


class Command(msgspec.Struct, tag=snake_case, kw_only=True, gc=False):
    slot: int = 0
    day: int = 0
    tick: int = 0


class Arrive(Command):
    players: list[Player]


class CountWaiting(Command):
    pass


class Admit(Command):
    places: int
    default_strategy: str


class ShowOut(Command):
    ejected: list[Player]
    gone_home: list[str]


class AddBan(Command):
    name: str


class LiftBan(Command):
    name: str


class LeaveStreet(Command):
    name: str


DoorCommand = Arrive | CountWaiting | Admit | ShowOut | AddBan | LiftBan | LeaveStreet


class OpenTable(Command):
    table: str
    referee: bool
    till: Money
    terms: Terms
    seed: int


class PlayRound(Command):
    table: str
    newcomers: list[Player]
    credit: Money
    choices: list[str] = []
    """What the persons at the table have chosen so far, in the order in which they were asked."""


class Unseat(Command):
    table: str
    player: str
    reason: StandingReason = "banned"


class CloseTable(Command):
    table: str
    reason: ClosingReason


TableCommand = PlayRound | OpenTable | Unseat | CloseTable


class DoorAnswer(msgspec.Struct, tag="door", omit_defaults=True, gc=False):
    """Beside the two counts, each field answers the command that it names."""

    slot: int
    queued: int = 0
    """How many on the street the door has yet to deal with."""
    street: int = 0
    """How many are on the street in all."""
    admitted: list[Player] = []
    """Admit: those who were let in."""
    enough: bool = False
    """CountWaiting: enough could come in for a game."""
    changed: bool = False
    """AddBan, LiftBan: whether the ban list changed."""
    added: int = 0
    """Arrive: how many joined the street."""
    present: list[str] = []
    """Arrive: those who were here already, and were not added."""
    banned: list[str] = []
    """Arrive: those who were added, but are banned."""


class TableAnswer(msgspec.Struct, tag="table", gc=False):
    slot: int
    table: str
    till: Money
    stood: list[Player]
    to_eject: list[Player]
    closed: bool


Answer = DoorAnswer | TableAnswer


class Progress(msgspec.Struct, tag=snake_case):
    """How far a round with persons has come. With a question it is put down, and has no answer."""

    command: PlayRound
    question: Question | None
    views: dict[str, TableView]


class Choice(msgspec.Struct, tag=snake_case):
    """An invitee's, from the lobby."""

    token_hash: str
    question_id: str
    choice: str
