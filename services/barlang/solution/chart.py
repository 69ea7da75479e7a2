"""Best play cut down to what a person can take to the table: a move by kind of hand and by seat,
which may change once as the pot grows."""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

import numpy as np

from barlang_shared.game.hand import Cards, Move
from barlang_shared.game.money import Money
from barlang_shared.game.solver.equilibrium import Equilibrium, SeatPlay
from barlang_shared.game.solver.hands import MOST_BOUGHT, ONE, Array, all_hands, follow
from barlang_shared.game.solver.payoffs import expect

# A second move is shown only if it gains this share of the mean stake, each time that it applies.
WORTH_A_MENTION = 0.002
# A hand that is rarer than this in every seat is left out.
RARE = 0.0005

KINDS = ("two", "ten", "eleven", "more")


class Advice(NamedTuple):
    move: Move
    later: tuple[Money, Move] | None = None
    """The move from this pot up, going by the pot as the turn begins."""


class ChartRow(NamedTuple):
    kind: str
    lowest: int
    highest: int
    seats: tuple[Advice, ...]


class StrategyChart(NamedTuple):
    rows: list[ChartRow]
    cost: Fraction
    """The most that a seat loses a round by following it in place of best play."""


def strategy_chart(solved: Equilibrium) -> StrategyChart:
    places: dict[tuple[str, int], list[tuple[int, int]]] = defaultdict(list)
    for bought, stage in enumerate(all_hands().stages):
        for hand, cards in enumerate(stage.examples):
            places[_kind(cards), sum(cards)].append((bought, hand))
    keys = sorted(places, key=lambda key: (KINDS.index(key[0]), key[1]))
    columns, costs, chances = [], [], np.zeros(len(keys))
    for seat, pots in zip(solved.seats, solved.payoffs.pots, strict=False):
        slack = WORTH_A_MENTION * float(seat.stake / solved.payoffs.money(1))
        cells, seen = zip(*(_advice(seat, pots, places[key], slack) for key in keys), strict=True)
        columns.append(cells)
        chances = np.maximum(chances, seen)
        value = _value(seat, pots, zip(map(places.__getitem__, keys), cells, strict=True))
        costs.append(seat.value - solved.payoffs.money(value))
    rows = [
        ChartRow(kind, total, total, cells)
        for (kind, total), chance, cells in zip(
            keys, chances, zip(*columns, strict=True), strict=True
        )
        if chance >= RARE
    ]
    return StrategyChart(_merged(rows), max(Fraction(0), *costs))


def _kind(cards: Cards) -> str:
    """With two cards, a 10 or an 11 gives a swap the chance of a natural."""
    return "more" if len(cards) > 2 else {10: "ten", 11: "eleven"}.get(max(cards), "two")


def _advice(
    seat: SeatPlay, pots: Array, hands: list[tuple[int, int]], slack: float
) -> tuple[Advice, float]:
    """What serves these hands best, and how often the seat holds one of them."""
    reply, worths, chance = seat.reply, np.zeros((len(pots), len(Move))), 0.0
    for bought, hand in hands:
        # Each counts a little even if best play never holds it, since a person might.
        weights = (reply.reached[bought][:, hand] / ONE + 1e-7) * seat.pot_chances / ONE
        worths += weights[:, None] * reply.worths[bought][:, hand]
        chance += weights.sum()
    below = np.cumsum(worths, axis=0)
    above = below[-1] - below
    split = int(np.argmax(below.max(1) + above.max(1)))
    if below[split].max() + above[split].max() - below[-1].max() <= slack * chance:
        return Advice(Move(below[-1].argmax())), chance
    later = (int(pots[split + 1]), Move(above[split].argmax()))
    return Advice(Move(below[split].argmax()), later), chance


def _value(
    seat: SeatPlay, pots: Array, cells: Iterable[tuple[list[tuple[int, int]], Advice]]
) -> int:
    moves = [stage.copy() for stage in seat.reply.moves]
    for hands, cell in cells:
        for bought, hand in hands:
            if bought < MOST_BOUGHT:  # Nothing may be bought at the last stage.
                moves[bought][:, hand] = cell.move
                if cell.later:
                    moves[bought][pots >= cell.later[0], hand] = cell.later[1]
    return expect(seat.pot_chances, follow(moves)[1], seat.worth)


def _merged(rows: list[ChartRow]) -> list[ChartRow]:
    runs = [list(run) for _, run in groupby(rows, lambda row: (row.kind, row.seats))]
    return [run[0]._replace(highest=run[-1].highest) for run in runs]
