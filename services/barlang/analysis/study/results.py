"""What a study finds. These classes are public: a field may be added, but never changed.

Money is exact dollars. A chance, a share or a return is a float, where 1.0 is 100%, and it is
None where there is nothing to take a share of.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """A mean over the days, and its 95% confidence interval. A single day gives no interval."""

    mean: Fraction
    interval: tuple[float, float] | None


@dataclass(frozen=True, kw_only=True)
class Replay:
    """One of a study's days, and the `barlang run` command that plays it again."""

    seed: int
    house_profit: Fraction
    """Before wages, as that command shows it."""
    command: str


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


@dataclass(frozen=True, kw_only=True)
class Study:
    seed: int
    days: int
    answer: str
    """One sentence, for people."""
    results: tuple[Result, ...]
