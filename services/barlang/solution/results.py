"""What `solve` finds. These classes are public: a field may be added, but never changed.

Money is dollars a round, as a float, since none of it is a sum that was paid.
"""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class BestPlay:
    """An equilibrium among honest players, with an endless deck."""

    house_gain: float
    house_edge: float | None
    """Over the mean pot. None where nothing is staked."""
    mean_pot: float
    seat_values: tuple[float, ...]
    gap: float
    """The most that any one seat could gain by playing otherwise."""


@dataclass(frozen=True, kw_only=True)
class RingPlay:
    """A whole table of `ring`, as measured, with a 95% confidence interval."""

    house_gain: float
    house_gain_low: float
    house_gain_high: float
    rounds: int
    largest_stake: float
    """The most that one partner paid in one round."""


@dataclass(frozen=True, kw_only=True)
class SolvedTable:
    players: int
    best: BestPlay
    ring: RingPlay


@dataclass(frozen=True, kw_only=True)
class Solution:
    seed: int
    answer: str
    """One sentence, for people."""
    tables: tuple[SolvedTable, ...]
    """From two players up."""
