"""What the coordinator must remember, beside its staff and the players who are standing."""

from typing import Literal

import msgspec

from barlang_shared.game.money import Money
from barlang_shared.game.player import AnyPlayer
from barlang_shared.game.rules import Rules
from barlang_shared.messages.events import Ending

Step = Literal[
    "close_low_tables",
    "let_in",
    "play",
    "show_out",
    "next_tick",
    "close_tables",
    "send_home",
    "close_day",
    "count_waiting",
    "open_day",
    "ban",
    "confirm_ban",
    "confirm_unban",
    "confirm_feed",
    "reply",
]


class TableSummary(msgspec.Struct, gc=False):
    """An open table as management knows it, from its dealer's last answer."""

    name: str
    referee: bool
    till: Money
    ante: Money
    card_price: Money
    seated: list[str] = []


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
    to_eject: list[AnyPlayer] = []
    ending: Ending = "time"
    agenda: list[Step] = []
    """The steps left of the tick or the order in hand: where a restart carries on."""
    pending_order: PendingOrder = msgspec.field(default_factory=PendingOrder, name="errand")
    next_slot: int = 1
    awaited: list[int] = []
    """The slots of the commands that are not answered yet."""
