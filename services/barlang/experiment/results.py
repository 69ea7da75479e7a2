"""What a study finds. These classes are public: a field may be added, but never changed.

Money is exact dollars. A chance, a share or a return is a float, where 1.0 is 100%, and it is
None where there is nothing to take a share of.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from barlang.estimates import Estimate

Verdict = Literal["better", "worse", "tie", "unclear"]


@dataclass(frozen=True, kw_only=True)
class Replay:
    """A study's day or a season's run, and the `barlang run` command that plays it again."""

    seed: int
    house_profit: Fraction
    """Before wages, as that command shows it."""
    command: str


@dataclass(frozen=True, kw_only=True)
class Effect:
    """What one setting does to the house's profit, while the others stay as they are."""

    setting: str
    against: str
    """The setting's first value."""
    difference: Estimate
    """Its interval is widened, so that those of all pairs of combinations hold together."""
    verdict: Verdict
    needed: int | None
    """If it is unclear: about how many days or runs would show a difference of this size."""


@dataclass(frozen=True, kw_only=True)
class StrategyResult:
    """How the players of one strategy fared."""

    strategy: str
    players: int
    cheaters: int
    profit: Estimate
    """Of them all together, in a day or a run."""
    staked: Fraction
    stake_return: float | None


@dataclass(frozen=True, kw_only=True)
class Result:
    """The days of one combination."""

    varied: Mapping[str, str]
    wages: Fraction
    """Of the whole staff, for a day."""
    house_profit: Estimate
    """A day's, after wages, as are the next four."""
    difference: Estimate | None
    """From the first combination, day by day on the same seeds. None for the first itself."""
    daily_profits: tuple[Fraction, ...] = field(repr=False)
    percentiles: Mapping[int, Fraction]
    losing_day_chance: float
    table_closing_chance: float
    """That a day sees a table closed for a low till."""
    tables_closed_share: float | None
    house_edge: float | None
    """The profit before wages, over the money staked."""
    honest_return: float | None
    """What they gained, over what they staked."""
    cheater_return: float | None
    cheater_profit: Fraction
    """What all the cheaters together gained, in the mean day."""
    lies_caught_share: float | None
    rounds: int
    """In all the days, as are the next three."""
    hands: int
    staked: Fraction
    strategy_failures: int
    best_day: Replay
    worst_day: Replay
    effects: tuple[Effect, ...] = ()
    """Of each setting that is not at its first value."""
    strategies: tuple[StrategyResult, ...] = ()
    guests_money_taken: float | None = None
    """The profit before wages, over the money that the guests brought in."""
    unpaid_wages_chance: float = 0.0


@dataclass(frozen=True, kw_only=True)
class Study:
    seed: int
    days: int
    answer: str
    """For people."""
    results: tuple[Result, ...]
    best: Result | None = field(default=None, repr=False)
    """Only if it is clearly ahead of every other."""
    warnings: tuple[str, ...] = ()
