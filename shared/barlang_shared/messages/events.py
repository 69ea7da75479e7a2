"""Everything that can happen in the den. A class's name in snake case is its `type` in the log."""

import re
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING, Literal, Self

import msgspec

from barlang_shared.game.guard import Decision, StrategyError
from barlang_shared.game.money import Money
from barlang_shared.game.rules import Rules

LOG_FORMAT = 1

Obstacle = Literal["too_few_players", "no_dealers", "no_funds"]
Ending = Literal["time", "no_dealers", "too_few_players", "ordered"]
ClosingReason = Literal["low_till", "closing", "dismissed", "fault"]
StandingReason = Literal["bored", "choice", "bankrupt", "cheating", "banned", "closing"]
LeavingReason = Literal["bankrupt", "closing", "choice", "gave_up"]


def snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


class Event(msgspec.Struct, tag=snake_case, gc=False):
    pass


# The den and its staff


class DenFounded(Event):
    format: int
    seed: int
    reserve: Money


class DealerHired(Event):
    """Also when a known dealer's terms change."""

    table: str
    referee: bool


class DealerDismissed(Event):
    table: str


class OpeningRefused(Event):
    reason: Obstacle


class DayOpened(Event, Rules, frozen=True, omit_defaults=True):  # type: ignore[misc]
    format: int
    seed: int
    reserve: Money
    hours: int | float


class TableOpened(Event):
    table: str
    referee: bool
    till: Money
    ante: Money
    card_price: Money
    swap_price: Money


class TableUnfunded(Event):
    """The reserve cannot give this till, so the table stays shut."""

    table: str
    till: Money


class TableClosed(Event):
    table: str
    till: Money
    reason: ClosingReason


class WagesPaid(Event):
    """From the reserve, to the whole staff."""

    amount: Money
    unpaid: Money


class DayClosed(Event):
    reserve: Money
    reason: Ending


# The street and the door


class PlayerArrived(Event):
    player: str
    wallet: Money
    cheater: bool


class PlayerAdmitted(Event):
    player: str
    wallet: Money
    cheater: bool
    strategy: str


class PlayerRefused(Event):
    player: str


class PlayerEjected(Event):
    player: str
    wallet: Money


class PlayerBanned(Event):
    player: str


class PlayerUnbanned(Event):
    player: str


class PlayerLeft(Event):
    player: str
    wallet: Money
    reason: LeavingReason


# Seats


class SeatOffered(Event):
    table: str
    seats: int


class PlayerSat(Event):
    table: str
    player: str


class PlayerStood(Event):
    table: str
    player: str
    reason: StandingReason


class PlayerSatOut(Event):
    table: str
    player: str


class JokeTold(Event):
    table: str


class PlayerBored(Event):
    table: str
    player: str


class StrategyFailed(Event):
    """`error` is the type of what was raised, or None for an illegal answer."""

    table: str
    player: str
    decision: Decision
    error: str | None

    @classmethod
    def of(cls, failure: StrategyError, table: str, player: str) -> Self:
        return cls(table, player, failure.decision, failure.error)


# A round


class RoundStarted(Event):
    table: str
    players: list[str]
    credit: Money


class AntePaid(Event):
    table: str
    player: str
    amount: Money


class CardDealt(Event):
    table: str
    player: str
    card: int
    price: Money


class CardSwapped(Event):
    table: str
    player: str
    old: int
    new: int
    price: Money


class DeckEmpty(Event):
    """A card or a swap was asked for, and declined."""

    table: str
    player: str


class PlayerStopped(Event):
    """The end of a turn, with the true total and all that the player paid in this round."""

    table: str
    player: str
    total: int
    stake: Money


class HandDeclared(Event):
    table: str
    player: str
    total: int


class LieTold(Event):
    table: str
    player: str
    declared: int
    actual: int


class CheatCaught(Event):
    table: str
    player: str
    declared: int
    actual: int


class RakeTaken(Event):
    table: str
    amount: Money


class PrizePaid(Event):
    table: str
    player: str
    amount: Money
    unpaid: Money


class HouseWon(Event):
    table: str
    amount: Money


class LossReported(Event):
    table: str
    amount: Money


class RoundEnded(Event):
    table: str
    pot: Money
    till: Money


EVENT_TYPES: dict[str, type[Event]] = {
    snake_case(kind.__name__): kind for kind in Event.__subclasses__()
}

if TYPE_CHECKING:
    AnyEvent = Event
else:  # The decoder needs each kind named.
    AnyEvent = reduce(or_, EVENT_TYPES.values())


class Batch(msgspec.Struct, gc=False):
    """The events of one step. The coordinator numbers the steps, and the log follows its slots."""

    slot: int
    day: int
    tick: int
    events: list[AnyEvent]
