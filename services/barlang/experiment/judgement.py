"""Which scenario is best. A study, a season and a plan all judge by this.

The best keeps its den open, clearly pays, and is clearly ahead of every other that stays open.
"""

from collections.abc import Container, Iterable, Sequence
from math import comb

from barlang.coordinator.state import RUINS
from barlang.estimates import Amount, Estimate, estimate, paired_difference, sign, size_to_tell
from barlang.experiment.results import Objection, Verdict
from barlang.experiment.runs import Run, share_taken

GUESTS_OUT_ACCEPTED = 0.05
# One day cleans the guests out if the house takes this share of their money, or if this share of
# them leave bankrupt. Such a den is empty within days, so its first day says little of it.
MOST_TAKEN = 0.25
MOST_BANKRUPT = 0.75

_VERDICTS: dict[int, Verdict] = {1: "better", -1: "worse", 0: "unclear"}


def objection(runs: Sequence[Run], ruin: float = 0.0) -> Objection | None:
    """Why a scenario cannot be the best, whatever it earns. `ruin` is the chance that is accepted.

    A den that closes early stops paying wages, which may well give it the highest result.
    """
    endings = [run.ending for run in runs]
    if not any(run.rounds for run in runs):
        return "idle"
    if sum(ending in RUINS for ending in endings) / len(runs) > ruin:
        return "ruined"
    if endings.count("no_guests") / len(runs) > GUESTS_OUT_ACCEPTED:
        return "guests_out"
    if all(len(run.guests) == 1 for run in runs) and is_cleaned_out(runs):
        return "cleaned_out"
    return None


def is_cleaned_out(days: Sequence[Run]) -> bool:
    return (share_taken(days) or 0) >= MOST_TAKEN or share_bankrupt(days) >= MOST_BANKRUPT


def share_bankrupt(runs: Sequence[Run]) -> float:
    return sum(run.bankrupt for run in runs) / sum(sum(run.guests) for run in runs)


class Comparison:
    """Of samples that pair up, such as the profits of several scenarios on the same seeds. Each
    goes by its place in the list.

    The leader is picked after the figures are seen, so any pair could end up being compared. Every
    interval here is therefore widened for all the pairs.
    """

    def __init__(self, samples: Sequence[Sequence[Amount]], ruled_out: Container[int] = ()) -> None:
        self.samples, self.ruled_out = samples, ruled_out
        self.places = range(len(samples))
        distinct = len(set(map(tuple, samples)))  # Identical samples count as one.
        self.pairs = max(1, comb(distinct, 2))
        self.pays = [sign(estimate(each, distinct)) for each in samples]
        """For each: 1 if it clearly pays, -1 if it clearly loses, and otherwise 0."""
        self._totals = [sum(each) for each in samples]

    def difference(self, this: int, that: int) -> Estimate:
        return paired_difference(self.samples[this], self.samples[that], self.pairs)

    def verdict(self, this: int, that: int) -> Verdict:
        if self.samples[this] == self.samples[that]:
            return "tie"
        return _VERDICTS[sign(self.difference(this, that))]

    def needed(self, this: int, that: int) -> int | None:
        """About how large a sample would tell these two apart."""
        return size_to_tell(self.difference(this, that), len(self.samples[this]), self.pairs)

    def ranked(self, among: Iterable[int] | None = None) -> list[int]:
        """From the highest mean down, including those that are ruled out."""
        places = self.places if among is None else among
        return sorted(places, key=lambda place: -self._totals[place])

    def contenders(self, among: Iterable[int] | None = None) -> list[int]:
        return [place for place in self.ranked(among) if place not in self.ruled_out]

    def best(self, among: Iterable[int] | None = None) -> int | None:
        if not (contenders := self.contenders(among)):
            return None
        leader, *others = contenders
        ahead = all(self.verdict(leader, other) == "better" for other in others)
        return leader if ahead and self.pays[leader] > 0 else None
