"""How a player decides: what they can see, and the six questions that they answer."""

import warnings
from collections.abc import Callable
from functools import partial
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
    table: str = ""
    """The dealer's name."""


class Partner(msgspec.Struct, frozen=True, gc=False):
    """A player of the same team, in the same round."""

    cards: tuple[int, ...]
    wallet: Money
    has_played: bool


class Rival(msgspec.Struct, frozen=True, gc=False):
    """Another player in the round, as anybody at the table sees them."""

    name: str
    wallet: Money
    card_count: int
    has_swapped: bool
    has_played: bool
    declared: int | None
    """None until they have declared, which all do in seat order after the last turn."""
    caught: bool
    shown: tuple[int, ...]
    """Their cards, once a referee has turned them over."""


class Turn(msgspec.Struct, frozen=True, gc=False):
    """A round as a player sees it, in their turn or when they declare. Money is as in `Seat`."""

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
    others: tuple[Rival, ...] = ()
    """All the rivals, partners included, in seat order."""
    referee: bool = False
    may_lie: bool = False
    """Whether this player is a cheater, and so will be asked `lies`."""


class Strategy:
    """Always joins, buys below 17, never swaps and never leaves. Override what should differ.

    One instance answers for every player in every process, so an answer must follow from the
    argument alone. A player is only asked about what they can pay for.
    """

    sees_partners = False
    """Set it to make a team of all who play by this strategy: they see one another's cards."""

    # Off, these two save time. A built-in strategy sets its own, and `Guarded` sets a user's.
    sees_rivals = False
    """Whether `Turn.others` is filled in."""
    chooses_lies = False
    """Whether `lies` is asked, where otherwise the cheat rate decides."""

    def sits(self, seat: Seat) -> bool:
        return True

    def joins(self, seat: Seat) -> bool:
        return True

    def buys(self, turn: Turn) -> bool:
        return turn.total < LOWEST_WINNING

    def swaps(self, turn: Turn) -> int | None:
        """The value of the card to give up, or None to keep the hand."""
        return None

    def lies(self, turn: Turn) -> bool:
        """Whether a cheater declares 21 or 22 in place of a worse hand."""
        assert turn.terms is not None
        return turn.whim < turn.terms.cheat_rate

    def leaves(self, seat: Seat) -> bool:
        return False


class UnknownStrategy(BarlangError):
    def __init__(self, name: str) -> None:
        super().__init__(
            f"the strategy {name!r} is not known here: name the file that defines it in "
            "BARLANG_STRATEGY_FILE, and start this process again"
        )


# Rosters and messages carry only these names, so neither can make a process import code.
STRATEGIES: dict[str, Strategy] = {}

# The strategy of a `Person`, who answers for themselves.
PERSON = "person"


class Guarded(Strategy):
    """A user's strategy, whose own methods are asked through a `Guard`."""

    sees_rivals = True

    def __init__(self, strategy: Strategy, name: str = "") -> None:
        self.origin = _origin(type(strategy))
        self.sees_partners = bool(getattr(strategy, "sees_partners", False))
        self.overridden = [
            decision
            for decision in get_args(Decision)
            if getattr(getattr(strategy, decision), "__func__", None)
            is not getattr(Strategy, decision)
        ]
        self.chooses_lies = "lies" in self.overridden
        guard = Guard(name or type(strategy).__name__, strategy)
        for decision in self.overridden:
            setattr(self, decision, partial(guard.ask, decision))


# A user's strategy may take the place of these.
_REPLACEABLE = ("best", "ring", "liar")

_S = TypeVar("_S", bound=type[Strategy])


def register(name: str) -> Callable[[_S], _S]:
    """Make a `Strategy` class known by a name of lower-case letters, digits, `-` and `_`."""
    if not (name.replace("-", "_").isidentifier() and name == name.lower()):
        raise BadInput(f"the strategy name {name!r} may hold only small letters, digits, - and _")

    def add(kind: _S) -> _S:
        known = STRATEGIES.get(name)
        # The same class comes again when a file or a notebook's cell is run again.
        is_again = isinstance(known, Guarded) and known.origin == _origin(kind)
        is_replaceable = name in _REPLACEABLE and not isinstance(known, Guarded)
        if name == PERSON or (known and not (is_again or is_replaceable)):
            raise BadInput(f"the strategy name {name!r} is taken: choose another")
        STRATEGIES[name] = added = Guarded(kind(), name)
        was_warned_of = isinstance(known, Guarded) and not known.overridden
        if not (added.overridden or was_warned_of):
            warnings.warn(
                f"the strategy {name!r} overrides none of {', '.join(get_args(Decision))}, "
                "so it plays as 'threshold': check the names of its methods",
                stacklevel=2,
            )
        return kind

    return add


def _origin(kind: type) -> tuple[str, str]:
    return kind.__module__, kind.__qualname__
