"""What a season finds. These classes are public: a field may be added, but never changed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction

from barlang.estimates import Estimate
from barlang.experiment.results import Effect, Replay, StrategyResult


@dataclass(frozen=True, kw_only=True)
class SeasonResult:
    """The runs of one combination. Money is exact dollars."""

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
    house_profit: Estimate
    """Over a whole run, after all the wages that fell due, as are the effects."""
    honest_profit: Estimate
    cheater_profit: Estimate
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
    strategy_failures: int
    best_run: Replay
    worst_run: Replay


@dataclass(frozen=True, kw_only=True)
class Season:
    seed: int
    days: int
    runs: int
    answer: str
    """For people."""
    results: tuple[SeasonResult, ...]
    best: SeasonResult | None = field(repr=False)
    """Only if it clearly earns the most, and was never ruined."""
    warnings: tuple[str, ...]
