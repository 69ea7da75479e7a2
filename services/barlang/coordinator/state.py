"""What the coordinator must remember, beside its staff and the players who are standing."""

from typing import Literal

import msgspec

from barlang_shared.game.money import Money
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Rules
from barlang_shared.messages.commands import PlayRound
from barlang_shared.messages.events import Ending
from barlang_shared.messages.orders import Lang
from barlang_shared.messages.seats import Invitee

# These names are stored, so renaming one takes a migration.
Step = Literal[
    "close_low_tables", "let_in", "play", "show_out", "next_tick",
    "close_tables", "send_home", "pay_wages", "close_day", "count_waiting", "open_next_day",
    "open_day", "confirm_feed", "ban", "confirm_ban", "confirm_unban", "reply",
    "confirm_invite", "see_off",
]  # fmt: skip

# How a run of days has ended, or "lasted" while nothing has ended it early.
Outcome = Literal["lasted", "unpaid_wages", "no_funds", "no_guests"]
RUINS: tuple[Outcome, ...] = ("unpaid_wages", "no_funds")


class TableSummary(msgspec.Struct, omit_defaults=True, gc=False):
    """An open table as management knows it, from its dealer's last answer."""

    name: str
    referee: bool
    till: Money
    ante: Money
    card_price: Money
    seated: list[str] = []
    teams: dict[str, str] = {}
    """Of those who are seated and in one."""


class Mention(msgspec.Struct):
    """How many, and the first few by name."""

    count: int = 0
    names: list[str] = []


class PendingOrder(msgspec.Struct):
    """The order in hand, and what is known so far for its receipt."""

    order: str = ""
    name: str = ""
    notes: list[str] = []
    added: int = 0
    present: Mention = msgspec.field(default_factory=Mention)
    banned: Mention = msgspec.field(default_factory=Mention)
    lang: Lang = "en"
    refused: bool = False
    invitee: Invitee | None = None


class DenState(msgspec.Struct):
    seed: int
    reserve: Money
    rules: Rules
    """Those of the day in play, or of the last one."""
    is_open: bool = False
    day: int = 1
    tick: int = 0
    tables: dict[str, TableSummary] = {}
    inside: int = 0
    queued: int = 0
    street: int = 0
    to_eject: list[Player] = []
    ending: Ending = "time"
    days_in_a_row: int = 0
    """The days that have closed since an operator last opened one, if the calendar has several."""
    outcome: Outcome = "lasted"
    last_newcomer: int = 0
    """The number in the latest newcomer's name."""
    agenda: list[Step] = []
    """The steps that are left of the tick or the order in hand."""
    pending_order: PendingOrder = msgspec.field(default_factory=PendingOrder)
    next_slot: int = 1
    awaited: list[int] = []
    """The slots of the commands that are not answered yet."""
    rounds_with_persons: dict[int, PlayRound] = {}
    """This tick's, by slot, as they were last sent."""
