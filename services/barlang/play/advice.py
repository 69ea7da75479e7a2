"""What the solver makes of a seat and of each move, and where the person's result came from."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from barlang.dealer.round import share_out
from barlang_shared.game.deck import CARDS
from barlang_shared.game.hand import BEST_TOTAL, LOSING, Move, strength
from barlang_shared.game.money import CENT, Money
from barlang_shared.game.rules import Terms
from barlang_shared.game.solver.equilibrium import Equilibrium, equilibrium
from barlang_shared.game.solver.hands import MOST_BOUGHT, STRENGTHS
from barlang_shared.game.strategy import Turn
from barlang_shared.messages.seats import TableView


class Option(NamedTuple):
    move: Move
    card: int | None = None
    """The one that a swap gives up."""


HOLD, BUY = Option(Move.HOLD), Option(Move.BUY)


class Adviser:
    def __init__(self, before_solving: Callable[[int], None]) -> None:
        """Solving takes a moment, so it is announced, with the number of players."""
        self._before_solving = before_solving
        self._solved: dict[tuple[Terms, int], Equilibrium] = {}

    def seat_value(self, terms: Terms, players: list[str], player: str) -> Money:
        """What best play expects from a round, before the deal."""
        return round(self._equilibrium(terms, len(players)).seats[players.index(player)].value)

    def worths(self, view: TableView, options: list[Option]) -> dict[Option, Money]:
        """The round's expected result after each option. Empty where the solver cannot tell."""
        terms, hand, turn = view.terms, view.hands[view.you], _turn_of(view)
        if len(hand.cards) - 2 >= MOST_BOUGHT:
            if turn.total - max(turn.cards) < BEST_TOTAL:
                return {}
            # No swap can save this hand, so all that was paid is lost, and so is any more.
            prices = {Move.HOLD: 0, Move.BUY: terms.card_price, Move.SWAP: terms.swap_price}
            return {option: -hand.stake - prices[option.move] for option in options}
        solved = self._equilibrium(terms, len(view.hands))
        moves = solved.worths(turn)
        return {
            option: _swapping(solved, turn, option.card)
            if option.card
            else round(moves[option.move])
            for option in options
        }

    def _equilibrium(self, terms: Terms, players: int) -> Equilibrium:
        if (terms, players) not in self._solved:
            self._before_solving(players)
            self._solved[terms, players] = equilibrium(terms, players)
        return self._solved[terms, players]


def best_of(options: list[Option], worths: dict[Option, Money]) -> Option:
    """The first of those that are worth most."""
    return max(options, key=lambda option: worths.get(option, 0))


def _turn_of(view: TableView) -> Turn:
    terms, cards, rivals = view.terms, tuple(view.hands[view.you].cards), len(view.hands) - 1
    to_play = rivals - list(view.hands).index(view.you)
    prices = terms.card_price, terms.swap_price
    return Turn(cards, sum(cards), view.me.wallet, view.pot, *prices, rivals, to_play, 0.0, terms)


def _swapping(solved: Equilibrium, turn: Turn, card: int) -> Money:
    """`Equilibrium.worths` values a swap with one card alone, but a person may give up any."""
    seat, bought, pot, _ = solved.locate(turn)
    endings = [strength(turn.total - card + new, len(turn.cards)) for new in CARDS]
    worth = sum(seat.worth[pot, bought, 1, STRENGTHS.index(ending)] for ending in endings)
    return round(solved.payoffs.money(worth) / len(CARDS))


class Departure(NamedTuple):
    """A move that was worth less than the advised one, by `cost`."""

    cost: Money
    cards: list[int]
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

    def add_round(self, view: TableView, adviser: Adviser) -> None:
        hand = view.hands[view.you]
        self.rounds += 1
        self.result += hand.profit
        self.expected += adviser.seat_value(view.terms, list(view.hands), view.you)
        if hand.declared != sum(hand.cards):
            self.lies += 1
            self.won_by_lying += (hand.prize or 0) - _prize_for_the_truth(view)

    def split(self) -> Split:
        cost = sum(departure.cost for departure in self.departures)
        *parts, result = (
            round(Fraction(amount, CENT)) * CENT
            for amount in (self.expected, -cost, self.won_by_lying, self.result)
        )
        return Split._make((*parts, result - sum(parts), result))


def _prize_for_the_truth(view: TableView) -> Money:
    """What the true total would have been owed, had the others declared as they did."""
    strengths = [
        LOSING if hand.caught else strength(hand.declared or 0, hand.card_count)
        for hand in view.hands.values()
    ]
    place, cards = list(view.hands).index(view.you), view.hands[view.you].cards
    strengths[place] = strength(sum(cards), len(cards))
    _, prizes = share_out(view.terms, view.pot, strengths)
    return dict(prizes).get(place, 0)
