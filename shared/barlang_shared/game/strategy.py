"""How a player decides: what they can see, and the five questions that they answer."""

import warnings
from collections.abc import Callable
from typing import TypeVar, get_args

import msgspec

from barlang_shared.errors import BadInput, BarlangError
from barlang_shared.game.guard import Decision, Guard
from barlang_shared.game.hand import LOWEST_WINNING
from barlang_shared.game.money import Money
from barlang_shared.game.rules import Terms


class Seat(msgspec.Struct, frozen=True, gc=False):
    """A table as one player sees it between rounds. Money is in units of `DOLLAR`."""

    wallet: Money
    brought: Money
    """The wallet at the door."""
    ante: Money
    card_price: Money
    others: int
    """How many others sit here."""
    referee: bool
    whim: float
    """From 0 up to 1, given by the seed: the only chance that a strategy may use."""
    terms: Terms | None = None
    """All the table's prices and house rules. The den always gives them."""
    partners: int = 0
    """How many of the others share this strategy, if it `sees_partners`."""


class Partner(msgspec.Struct, frozen=True, gc=False):
    """A player of the same team, in the same round."""

    cards: tuple[int, ...]
    wallet: Money
    has_played: bool


class Turn(msgspec.Struct, frozen=True, gc=False):
    """A round as one player sees it in their turn. Money is in units of `DOLLAR`."""

    cards: tuple[int, ...]
    total: int
    wallet: Money
    pot: Money
    card_price: Money
    swap_price: Money
    rivals: int
    """How many others joined the round."""
    to_play: int
    """How many of them have yet to take their turn."""
    whim: float
    terms: Terms | None = None
    partners: tuple[Partner, ...] = ()
    """In seat order. Only a strategy that `sees_partners` is given this and the next."""
    cards_left: int | None = None


class Strategy:
    """Always joins, buys below 17, never swaps and never leaves. Override what should differ.

    One instance answers for every player in every process, so an answer must follow from the
    argument alone. A player is only asked about what they can pay for.
    """

    sees_partners = False
    """Set it to make a team of all who play by this strategy: they see one another's cards."""

    def sits(self, seat: Seat) -> bool:
        return True

    def joins(self, seat: Seat) -> bool:
        return True

    def buys(self, turn: Turn) -> bool:
        return turn.total < LOWEST_WINNING

    def swaps(self, turn: Turn) -> int | None:
        """The value of the card to give up, or None to keep the hand."""
        return None

    def leaves(self, seat: Seat) -> bool:
        return False


class UnknownStrategy(BarlangError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"the strategy {name!r} is not known here: name the file that defines it in "
            "BARLANG_STRATEGY_FILE, and start this process again"
        )


class _Registry(dict[str, Strategy]):
    def __missing__(self, name: str) -> Strategy:
        raise UnknownStrategy(name)


# Rosters and messages carry only these names, so neither can make a process import code.
STRATEGIES = _Registry()
strategy_named = STRATEGIES.__getitem__

# What the log calls the strategy of whoever took a seat with `barlang play`.
PERSON = "person"


def team_of(strategy: str) -> str:
    return strategy if strategy and strategy_named(strategy).sees_partners else ""


class Guarded(Strategy):
    """A user's strategy. Those that are shipped are tested instead, which spares a call."""

    def __init__(self, strategy: Strategy) -> None:
        self.origin = _origin(type(strategy))
        self.sees_partners = getattr(strategy, "sees_partners", False)
        methods = {decision: getattr(strategy, decision) for decision in get_args(Decision)}
        self.guards = {decision: Guard(decision, method) for decision, method in methods.items()}
        for decision, guard in self.guards.items():
            setattr(self, decision, guard.ask)
        self.overrides_nothing = all(
            getattr(method, "__func__", None) is getattr(Strategy, decision)
            for decision, method in methods.items()
        )


# The first release left these names free, so a user's own strategy may take their place.
_REPLACEABLE = ("best", "ring")

_S = TypeVar("_S", bound=type[Strategy])


def register(name: str) -> Callable[[_S], _S]:
    """Make a `Strategy` class known by a name of lower-case letters, digits, `-` and `_`."""
    if not (name.replace("-", "_").isidentifier() and name == name.lower()):
        raise BadInput(f"the strategy name {name!r} may hold only small letters, digits, - and _")

    def add(kind: _S) -> _S:
        known = STRATEGIES.get(name)
        own = known if isinstance(known, Guarded) else None
        if known and not (own.origin == _origin(kind) if own else name in _REPLACEABLE):
            raise BadInput(f"the strategy name {name!r} is taken: choose another")
        STRATEGIES[name] = added = Guarded(kind())
        # A strategy file is run again for each combination, and one warning is enough.
        if added.overrides_nothing and not (own and own.overrides_nothing):
            warnings.warn(
                f"the strategy {name!r} overrides none of {', '.join(added.guards)}, "
                "so it plays as 'threshold': check the names of its methods",
                stacklevel=2,
            )
        return kind

    return add


def _origin(kind: type) -> tuple[str, str]:
    return kind.__module__, kind.__qualname__
