"""Candidates for a plan, and the runs that are played of them."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from statistics import fmean
from typing import Any, Literal

from msgspec.structs import replace

from barlang.coordinator.state import RUINS
from barlang.experiment import Experiment
from barlang.experiment.runs import Run
from barlang.plan.limits import FAILURES, Failure, Limits, honest_loss
from barlang.scenario import Scenario

Phase = Literal["searching", "confirming", "comparing", "attacking"]
Play = Callable[[Experiment, Phase], list[list[Run]]]

# The search plays the runs numbered below this, and every reported figure comes from later ones.
FIRST_UNSEEN_RUN = 1000


class Candidate(dict[str, Any]):
    """A value for each setting that a plan chooses. It is never changed, so it can be a key."""

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def but(self, **changes: object) -> "Candidate":
        return Candidate({**self, **changes})


@dataclass(frozen=True)
class Trial:
    candidate: Candidate
    runs: Sequence[Run]
    failure: Failure | None
    first_run: int = 0

    @cached_property
    def profit(self) -> float:
        return fmean(run.profit for run in self.runs)

    @cached_property
    def rank(self) -> tuple[int, float]:
        """Higher is better: by profit if it keeps every limit, or else by how close it came."""
        days = fmean(len(run.reserves) for run in self.runs)
        match self.failure:
            case None:
                return len(FAILURES), self.profit
            case "honest_loss":
                closeness = -honest_loss(self.runs)
            case "guests_out":
                closeness = days
            case "ruin":
                closeness = -fmean(run.outcome in RUINS for run in self.runs)
            case "beatable" | "profit":
                closeness = self.profit / days  # Closing early saves wages, which is no merit.
        return FAILURES.index(self.failure), closeness


class Trials:
    """Plays candidates on common seeds, and none of them twice on the same one."""

    def __init__(self, base: Experiment, scenario: Callable[..., Scenario], play: Play) -> None:
        self.base, self.scenario, self._play = base, cache(scenario), play
        self.seen: dict[Candidate, list[Run]] = defaultdict(list)
        """All that the search has played."""
        self._unseen_run = FIRST_UNSEEN_RUN

    def explore(self, candidates: Sequence[Candidate], runs: int) -> list[list[Run]]:
        """The first of the search's runs, for each candidate."""
        for played in {len(self.seen[each]) for each in candidates if len(self.seen[each]) < runs}:
            due = [each for each in dict.fromkeys(candidates) if len(self.seen[each]) == played]
            more = self.play(due, played, runs - played, "searching")
            for candidate, own in zip(due, more, strict=True):
                self.seen[candidate] += own
        return [self.seen[each][:runs] for each in candidates]

    def take_unseen(self, runs: int) -> int:
        """The number of the first of so many runs, on seeds that nothing has been played on."""
        self._unseen_run += runs
        return self._unseen_run - runs

    def play(
        self, candidates: Sequence[Candidate], first_run: int, runs: int, phase: Phase
    ) -> list[list[Run]]:
        scenarios = [self.scenario(**each) for each in candidates]
        experiment = replace(self.base, scenarios=scenarios, first_run=first_run, runs=runs)
        return self._play(experiment, phase) if candidates else []

    def judge(
        self, candidate: Candidate, runs: Sequence[Run], limits: Limits, headroom: float
    ) -> Trial:
        scenario = self.scenario(**candidate)
        failure = limits.failure(scenario.rules, self.base.staff_of(scenario), runs, headroom)
        return Trial(candidate, runs, failure)
