"""The person's result, and where it came from."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from barlang.play.advice import Adviser, Option
from barlang.play.round_record import RoundRecord
from barlang_shared.game.hand import Cards
from barlang_shared.game.money import CENT, Money


class Departure(NamedTuple):
    """A move that was worth less than the advised one, by `cost`."""

    cost: Money
    cards: Cards
    chosen: Option
    advised: Option


class Split(NamedTuple):
    """Whole cents, so that the first four add up to the last as they are shown."""

    expected: Money
    departures: Money
    lying: Money
    luck: Money
    result: Money


@dataclass
class Score:
    name: str
    brought: Money
    result: Money = 0
    rounds: int = 0
    expected: Money = 0
    departures: list[Departure] = field(default_factory=list)
    lies: int = 0
    won_by_lying: Money = 0

    @property
    def wallet(self) -> Money:
        """Between rounds."""
        return self.brought + self.result

    def add_round(self, played: RoundRecord, adviser: Adviser) -> None:
        hand, players = played.hands[self.name], list(played.hands)
        self.rounds += 1
        self.result += hand.prize - hand.paid
        self.expected += adviser.seat_value(played.terms, len(players), players.index(self.name))
        if hand.declared != sum(hand.cards):
            self.lies += 1
            self.won_by_lying += hand.prize - played.prize_for_the_truth(self.name)

    def split(self) -> Split:
        cost = sum(departure.cost for departure in self.departures)
        *parts, result = (
            round(Fraction(amount, CENT)) * CENT
            for amount in (self.expected, -cost, self.won_by_lying, self.result)
        )
        return Split._make((*parts, result - sum(parts), result))
