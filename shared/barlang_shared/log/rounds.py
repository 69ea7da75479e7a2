"""A round, put together from its events. It knows every card and every lie."""

import msgspec

from barlang_shared.game.money import Money
from barlang_shared.log import handlers_of
from barlang_shared.messages import events as ev


class Swap(msgspec.Struct, gc=False):
    old: int
    new: int
    cards_before: list[int]


class Hand(msgspec.Struct, omit_defaults=True, gc=False):
    cards: list[int] = []
    """As they are held. A swap takes the old card out and puts the new one last, as in the game."""
    swap: Swap | None = None
    stake: Money = 0
    """The sum of the single payments."""
    declared: int | None = None
    caught: bool = False
    prize: Money | None = None
    """What was paid, or None unless the hand won."""
    unpaid: Money = 0

    @property
    def dealt(self) -> list[int]:
        """The two first cards and those that were bought, before any swap."""
        return self.swap.cards_before if self.swap else self.cards

    @property
    def total(self) -> int:
        return sum(self.cards)

    @property
    def lied(self) -> bool:
        return self.declared not in (None, self.total)

    @property
    def profit(self) -> Money:
        return (self.prize or 0) - self.stake


class RoundRecord(msgspec.Struct, omit_defaults=True, gc=False):
    """It may be in progress. An event that is out of place raises KeyError or ValueError."""

    table: str
    hands: dict[str, Hand]
    """In seat order."""
    seq: int = 0
    """Of its first line in the log."""
    rake: Money = 0

    @classmethod
    def begin(cls, event: ev.RoundStarted, seq: int = 0) -> "RoundRecord":
        return cls(event.table, {player: Hand() for player in event.players}, seq)

    @property
    def pot(self) -> Money:
        return sum(hand.stake for hand in self.hands.values())

    def follow(self, event: ev.Event) -> None:
        """Takes any event of this round's table."""
        if handler := ROUND_EVENTS.get(type(event)):
            handler(self, event)

    def _on_ante_paid(self, event: ev.AntePaid) -> None:
        self.hands[event.player].stake += event.amount

    def _on_card_dealt(self, event: ev.CardDealt) -> None:
        hand = self.hands[event.player]
        hand.cards.append(event.card)
        hand.stake += event.price

    def _on_card_swapped(self, event: ev.CardSwapped) -> None:
        hand = self.hands[event.player]
        hand.swap = Swap(event.old, event.new, hand.cards.copy())
        hand.cards.remove(event.old)
        hand.cards.append(event.new)
        hand.stake += event.price

    def _on_hand_declared(self, event: ev.HandDeclared) -> None:
        self.hands[event.player].declared = event.total

    def _on_cheat_caught(self, event: ev.CheatCaught) -> None:
        self.hands[event.player].caught = True

    def _on_rake_taken(self, event: ev.RakeTaken) -> None:
        self.rake = event.amount

    def _on_prize_paid(self, event: ev.PrizePaid) -> None:
        hand = self.hands[event.player]
        hand.prize, hand.unpaid = event.amount, event.unpaid


_OUTSIDE_A_ROUND = (
    ev.DenFounded, ev.DealerHired, ev.DealerDismissed, ev.OpeningRefused, ev.DayOpened,
    ev.TableOpened, ev.TableUnfunded, ev.TableClosed, ev.WagesPaid, ev.DayClosed,
    ev.PlayerArrived, ev.PlayerAdmitted, ev.PlayerRefused, ev.PlayerEjected, ev.PlayerBanned,
    ev.PlayerUnbanned, ev.PlayerLeft, ev.SeatOffered, ev.PlayerSat, ev.PlayerStood,
    ev.PlayerSatOut, ev.JokeTold, ev.PlayerBored, ev.RoundStarted,
)  # fmt: skip
_CHANGING_NOTHING = (
    ev.StrategyFailed, ev.DeckEmpty, ev.PlayerStopped, ev.LieTold, ev.HouseWon, ev.LossReported,
    ev.RoundEnded,
)  # fmt: skip

# The events that change a round, each with its handler.
ROUND_EVENTS = handlers_of(RoundRecord, ignored=(*_OUTSIDE_A_ROUND, *_CHANGING_NOTHING))
