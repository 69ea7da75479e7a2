"""What a den must achieve to be worth opening, and the reserve that it needs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import ceil, sqrt
from statistics import fmean, stdev
from typing import Literal, get_args

from barlang.coordinator.state import RUINS
from barlang.estimates import MISS, ratio_sample, student
from barlang.experiment.findings import GUESTS_OUT_ACCEPTED, objection
from barlang.experiment.runs import Run
from barlang.solution import (
    DEFAULT_ROUNDS,
    DEFAULT_SEED,
    FEWEST_ROUNDS,
    bank_never_pays,
    ring_play,
    solve_table,
    table_sizes,
    verdict,
)
from barlang_shared.game.money import CENT, DOLLAR, Money
from barlang_shared.game.rules import Hire, Rules, Terms

# In the order in which they are checked. A den that fails on a later one came closer.
Failure = Literal["honest_loss", "guests_out", "beatable", "profit", "ruin"]
FAILURES: tuple[Failure, ...] = get_args(Failure)

# A plan stays under what a season accepts. It cannot ask for none: even with no rake, one guest
# now and then wins all the others' money.
MOST_EMPTIED = 0.7 * GUESTS_OUT_ACCEPTED
# In a quick look, a single run whose guests ran out is put down to chance if so many others lasted.
_ONE_MAY_BE_CHANCE = 9


@dataclass(frozen=True)
class Limits:
    honest_loss: float
    ruin: float

    def failure(
        self, rules: Rules, staff: Sequence[Hire], runs: Sequence[Run], headroom: float
    ) -> Failure | None:
        """The first limit that these runs do not keep with `headroom` to spare."""
        if honest_loss(runs, headroom) > self.honest_loss:
            return "honest_loss"
        lasting = [run for run in runs if run.outcome != "no_guests"]
        if headroom <= 0 and len(runs) - 1 == len(lasting) >= _ONE_MAY_BE_CHANCE:
            runs = lasting
        why = objection(runs, self.ruin)
        emptied = fmean(run.outcome == "no_guests" for run in runs)
        if why not in (None, "ruined") or emptied > MOST_EMPTIED:
            return "guests_out"
        if is_beatable(rules, staff):
            return "beatable"
        if high([-run.profit for run in runs], headroom) >= 0:
            return "profit"
        if why or high([run.outcome in RUINS for run in runs], headroom) > self.ruin:
            return "ruin"
        return None


def high(sample: Sequence[float | Fraction], headroom: float) -> float:
    """The mean, plus `headroom` standard deviations of one run."""
    return fmean(sample) + headroom * stdev(map(float, sample))


def confident_headroom(runs: int) -> float:
    """With this much, a limit that so many runs keep holds with 95% confidence."""
    return student(runs - 1, 2 * MISS) / sqrt(runs)


def honest_loss(runs: Sequence[Run], headroom: float = 0) -> float:
    stakes = [run.honest.staked for run in runs]
    if not any(stakes):
        return 0
    return high(ratio_sample([-run.honest.profit for run in runs], stakes), headroom)


def is_beatable(rules: Rules, staff: Iterable[Hire]) -> bool:
    """Whether any table is not shown to hold against best play, a ring and liars."""
    return any(
        _is_beatable(Terms.within(rules, ante=hire.ante, card_price=hire.card_price), hire.referee)
        for hire in staff
    )


@cache
def _is_beatable(terms: Terms, has_referee: bool) -> bool:
    if bank_never_pays(terms):
        return False
    if not has_referee and _liars_gain(terms) > 0:
        return True
    if ring_play(terms, terms.seats, FEWEST_ROUNDS, DEFAULT_SEED).house_gain_high < 0:
        return True  # Most rules fall to this quick look.
    return any(  # The fullest table is the likeliest to be beaten, so it comes first.
        verdict(terms, [solve_table(terms, size, DEFAULT_ROUNDS, DEFAULT_SEED)]) != "holds"
        for size in reversed(table_sizes(terms))
    )


def _liars_gain(terms: Terms) -> Money:
    """What a table takes from the house if all claim a natural.

    If that pays with any pot, it pays with the smallest: the rake grows with the pot, and the
    bank's match grows no faster.
    """
    pot = terms.seats * terms.ante or terms.card_price or terms.swap_price
    rake = terms.rake_of(pot)
    return (terms.seats - 1) * terms.match_of(pot - rake) - rake


def ample_reserve(runs: Sequence[Run]) -> Money:
    """The most that a run needed, with a cushion for one that is worse than all of them."""
    needs = [run.reserve_needed for run in runs]
    days_wages = max(run.wages / len(run.reserves) for run in runs)
    dollars = ceil(max(2 * max(needs) - min(needs) + days_wages, CENT) / DOLLAR)
    step: int = 10 ** max(0, len(str(dollars)) - 2)
    return ceil(dollars / step) * step * DOLLAR
