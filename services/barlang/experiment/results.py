"""What a study and a season find. These classes are public: a field may be added, but not changed.

Money is exact dollars. A chance, a share or a return is a float, where 1.0 is 100%, and it is
None where there is nothing to take a share of.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

from barlang.estimates import Estimate

Verdict = Literal["better", "worse", "tie", "unclear"]
Objection = Literal["idle", "ruined", "guests_out", "cleaned_out"]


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
    hands: int
    hand_profit: Estimate | None
    """What they won a hand. None, as is the rank, if they played in too few runs."""
    rank: int | None
    """By that figure, from 1 for the highest."""
    ahead_of: tuple[str, ...]
    """The strategies that win less a hand, by more than chance could explain."""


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
    unpaid_wages_chance: float
    table_closing_chance: float
    """That a day sees a table closed for a low till."""
    tables_closed_share: float | None
    house_edge: float | None
    """The profit before wages, over the money staked."""
    guests_money_taken: float | None
    """The profit before wages, over the money that the guests brought in."""
    guests_bankrupt: float
    """The share of the guests who left unable to pay an ante."""
    honest_return: float | None
    """What they gained, over what they staked."""
    cheater_return: float | None
    cheater_profit: Fraction
    """What all the cheaters together gained, in the mean day."""
    lies_caught_share: float | None
    rounds: int
    """In all the days, as are the next two."""
    hands: int
    staked: Fraction
    best_day: Replay
    worst_day: Replay
    effects: tuple[Effect, ...]
    """Of each setting that is not at its first value."""
    strategies: tuple[StrategyResult, ...]
    objection: Objection | None
    """Why it cannot be the best, whatever it earns."""
    strategy_failures: int = 0
    """Never more, since one failure ends a study."""


@dataclass(frozen=True, kw_only=True)
class Study:
    seed: int
    days: int
    answer: str
    """For people."""
    results: tuple[Result, ...]
    best: Result | None = field(repr=False)
    """Only if it clearly pays, and is clearly ahead of every other that has no objection."""
    warnings: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class SeasonResult:
    """The runs of one combination."""

    varied: Mapping[str, str]
    ruin_chance: float
    ruin_chance_low: float
    ruin_chance_high: float
    ruin_day: int | None
    """The last day that opened, in the median of the runs that were ruined."""
    guests_out_chance: float
    guests_out_chance_low: float
    guests_out_chance_high: float
    guests_out_day: int | None
    """Likewise, of the runs that ran out of guests."""
    lasting_chance: float
    reserve_needed: Fraction
    """With it, 95% of the runs open every table, and pay every prize and wage."""
    reserve_needed_99: Fraction
    funded_lasting_chance: float
    """The share of the runs that would last if the reserve had no end."""
    house_profit: Estimate
    """Over a whole run, after all the wages that fell due, as are the effects."""
    honest_profit: Estimate
    cheater_profit: Estimate
    honest_return: float | None
    effects: tuple[Effect, ...]
    strategies: tuple[StrategyResult, ...]
    outcomes: tuple[str, ...] = field(repr=False)
    """For each run, as are the next three."""
    profits: tuple[Fraction, ...] = field(repr=False)
    reserves: tuple[tuple[Fraction, ...], ...] = field(repr=False)
    """As each day closed."""
    guests: tuple[tuple[int, ...], ...] = field(repr=False)
    """Let in on each day."""
    rounds: int
    hands: int
    best_run: Replay
    worst_run: Replay
    objection: Objection | None
    strategy_failures: int = 0


@dataclass(frozen=True, kw_only=True)
class Season:
    seed: int
    days: int
    runs: int
    answer: str
    """For people."""
    results: tuple[SeasonResult, ...]
    best: SeasonResult | None = field(repr=False)
    warnings: tuple[str, ...]
