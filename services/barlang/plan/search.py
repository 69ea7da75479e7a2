"""Finds the candidate that earns most within the limits.

A higher rake earns more until it breaks a limit, so the rake is not searched but *tuned*: each
*layout*, which is a candidate without its rake, gets the highest that it can bear. The search
changes one setting of the leading layout at a time, on a few runs each, until no change helps. It
then plays the front-runners more often, until the leader has had the most runs.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import ceil, sqrt
from operator import attrgetter
from statistics import fmean
from typing import Any

from barlang.experiment.runs import Run
from barlang.plan.limits import Limits, honest_loss
from barlang.plan.trials import Candidate, Trial, Trials

# The values that each setting may take, with the most promising one first. Counts and rakes rise.
Choices = Mapping[str, Sequence[Any]]

# A quiet den's runs are both quick and uneven, so it gets more of them: enough for so many hands.
FIRST_HANDS, FINAL_HANDS = 80_000, 1_200_000
FEWEST_FIRST_RUNS, MOST_FIRST_RUNS = 2, 12
FEWEST_FINAL_RUNS, MOST_FINAL_RUNS = 8, 150
# Two runs say little about whether a den lasts, so where that is in doubt all get at least these.
FIRST_RUNS_IN_DOUBT = 6
# After this many times its first runs, the search settles for the first den that holds up.
BUDGET = 250
# In standard deviations of a run.
MOST_HEADROOM = 0.6
# The first runs may be off by this share, so a layout that is less far behind gets a second look.
CLOSE = 0.07
FINALISTS = 3
# If the guests run out in more than this share of a few runs, more runs will not save the den.
HOPELESS = 0.25
QUICK_PROBES, FULL_PROBES = 4, 8

# The failures of a den that is too hard on its guests.
_TOO_HARD = ("honest_loss", "guests_out")

_rank = attrgetter("rank")


class Search:
    def __init__(self, trials: Trials, choices: Choices, limits: Limits) -> None:
        self._trials, self.choices, self.limits = trials, choices, limits
        self._rakes = choices["rake"]
        self._tuned: dict[Candidate, Trial] = {}
        """The best trial of each layout."""
        self._twins: set[Candidate] = set()
        """Layouts whose change made no difference at all."""
        self._emptying: dict[Candidate, set[float]] = defaultdict(set)
        """For each layout, the rakes at which the guests ran out too often to try again."""
        self._first_runs, self._runs_played = FEWEST_FIRST_RUNS, 0

    def find(self, start: Candidate) -> Trial:
        """The best candidate. If none keeps the limits, the one that came closest."""
        (runs,) = self._trials.explore([start], FEWEST_FIRST_RUNS)
        in_doubt = any(run.outcome == "no_guests" for run in runs)
        fewest = FIRST_RUNS_IN_DOUBT if in_doubt else FEWEST_FIRST_RUNS
        self._first_runs = _runs_for(FIRST_HANDS, runs, fewest, MOST_FIRST_RUNS)
        self._tune([start], self._first_runs)
        while True:
            while self._sweep():
                pass
            self._play_finals()
            leader = self._finish()
            if not self._sweep():  # More runs may have brought a new leader, with new neighbours.
                return leader

    def finalists(self) -> list[Trial]:
        """The best of those that kept the limits over more than their first runs."""
        played = [each for each in self._ranked() if len(each.runs) > self._first_runs]
        return [each for each in played if not each.failure][:FINALISTS]

    def _ranked(self) -> list[Trial]:
        """The first few seeds may be lucky for all, which the most played layout shows."""
        longest = max(self._tuned.values(), key=lambda each: (len(each.runs), each.rank))

        def standing(trial: Trial) -> tuple[int, float]:
            stage, merit = trial.rank
            luck = fmean(run.profit for run in longest.runs[: len(trial.runs)]) - longest.profit
            return stage, merit if trial.failure else merit - luck

        return sorted(self._tuned.values(), key=standing, reverse=True)

    def retreat(self, failed: Trial, attempt: int) -> Trial | None:
        """What to propose after a candidate has failed on unseen seeds."""
        rake = failed.candidate["rake"]
        if failed.failure in _TOO_HARD and rake > self._rakes[0]:
            if failed.failure == "honest_loss":
                lower = rake + self._slack(failed, _headroom(len(failed.runs)))
            else:
                lower = rake * (1 - attempt / 10)
            place = min(self._place(lower), self._place(rake) - 1)
            return Trial(failed.candidate.but(rake=self._rakes[place]), failed.runs, None)
        self._tuned.pop(_layout(failed.candidate), None)
        return self._finish() if self._tuned else None

    def _has_budget(self) -> bool:
        return self._runs_played < BUDGET * self._first_runs

    def _sweep(self) -> bool:
        """Change each setting in turn, and tell whether that led to any new layout."""
        known = len(self._tuned)
        for name in self.choices:
            if name != "rake":
                self._climb(name)
        return len(self._tuned) > known

    def _climb(self, name: str) -> None:
        while (leader := self._ranked()[0]).failure or self._has_budget():
            untried = [
                each
                for each in self._neighbours(leader, name)
                if _layout(each) not in {*self._tuned, *self._twins}
            ]
            if not untried:
                return
            for each, runs in zip(
                untried, self._trials.explore(untried, self._first_runs), strict=True
            ):
                if runs == leader.runs[: self._first_runs] and leader.failure != "beatable":
                    self._twins.add(_layout(each))
            self._tune(
                [each for each in untried if _layout(each) not in self._twins], self._first_runs
            )

    def _neighbours(self, leader: Trial, name: str) -> list[Candidate]:
        candidate = leader.candidate
        values, now, dealers = self.choices[name], candidate[name], candidate["dealers"]
        if name == "match_cap" and now == 0:
            return []  # A cap above 0 earns no more, and may let a ring beat the house.
        if isinstance(values, range):
            steps = [now - 1, now + 1, now // 2, now - now // 4]
            full_room = self._trials.scenario(**candidate).rules.capacity / candidate["seats"]
            if name == "referees":
                steps += [0, 1, dealers]
            elif now < full_room:
                steps += [min(2 * now, ceil(full_room), values[-1]), now + now // 4]
            if leader.failure:  # The smallest den is the cheapest, and the gentlest on its guests.
                steps.append(1)
            values = [step for step in steps if step in values]
        found = [with_value(candidate, name, value, self.choices) for value in values]
        if name == "seats":  # Smaller tables may take more of them.
            for each in list(found):
                enough = min(ceil(dealers * now / each["seats"]), self.choices["dealers"][-1])
                if enough in self.choices["dealers"]:
                    found.append(with_value(each, "dealers", enough, self.choices))
        return [each for each in dict.fromkeys(found) if each["referees"] <= each["dealers"]]

    def _play_finals(self) -> None:
        leader, *_ = ranked = self._ranked()
        runs = max(final_runs(leader) // 2, 2 * self._first_runs)
        close = [each for each in ranked[:FINALISTS] if _is_close(each, leader)]
        self._tune([each.candidate for each in close if len(each.runs) < 0.7 * runs], runs)

    def _finish(self) -> Trial:
        """A leader may owe its place to a few lucky runs, so it has to keep it over more."""
        while not _is_final(leader := self._ranked()[0]):
            if not self._has_budget():
                proven = [each for each in self._ranked() if _is_final(each) and not each.failure]
                if proven or leader.failure:
                    return (proven or [leader])[0]
            self._tune([leader.candidate], min(final_runs(leader), 4 * len(leader.runs)))
        return leader

    def _tune(self, starts: Iterable[Candidate], runs: int) -> None:
        """All the layouts take each step together, so that their runs are played side by side."""
        is_quick = runs == self._first_runs
        # A challenger with fewer runs is held to no more headroom than the leader.
        headroom = 0 if is_quick else _headroom(final_runs(self._ranked()[0]))
        due = list(starts)
        probes: dict[Candidate, list[Trial]] = {_layout(each): [] for each in due}
        for _ in range(QUICK_PROBES if is_quick else FULL_PROBES):
            self._runs_played += runs * len(due)
            for candidate, played in zip(due, self._trials.explore(due, runs), strict=True):
                own = probes[_layout(candidate)]
                own.append(self._trials.judge(candidate, played, self.limits, headroom))
                self._tuned[_layout(candidate)] = max(own, key=_rank)
                if fmean(run.outcome == "no_guests" for run in played) > HOPELESS:
                    self._emptying[_layout(candidate)].add(candidate["rake"])
            due = [
                own[-1].candidate.but(rake=rake)
                for own in (probes[_layout(each)] for each in due)
                if (rake := self._next_rake(own, headroom)) is not None
                and self._is_promising(own[-1], rake)
            ]

    def _is_promising(self, trial: Trial, rake: float) -> bool:
        """Whether that rake might matter, supposing that the guests' money lasts as well."""
        leader, rise = self._ranked()[0], float(rake - trial.candidate["rake"])
        staked = fmean(run.honest.staked + run.cheaters.staked for run in trial.runs)
        most = trial.profit + max(0, rise) * staked
        if not (trial.failure or _is_final(trial)) and most < trial.profit * (1 + CLOSE / 2):
            return False
        if leader.failure or len(leader.runs) < len(trial.runs):
            return True
        return most > leader.profit * (1 - CLOSE / 2)

    def _next_rake(self, probes: Sequence[Trial], headroom: float) -> float | None:
        """One between the highest that was bearable and the lowest that was not, if any is left."""
        failures = {self._place(each.candidate["rake"]): each.failure for each in probes}
        for emptying in self._emptying[_layout(probes[0].candidate)]:
            failures.setdefault(self._place(emptying), "guests_out")
        too_high = [at for at, why in failures.items() if why in _TOO_HARD]
        high = min(too_high, default=len(self._rakes))
        low = max((at for at in failures if at < high), default=-1)
        if high - low <= 1:
            return None
        # Honest guests lose about a point more for each point of rake.
        last = probes[-1]
        place = self._place(last.candidate["rake"] + self._slack(last, headroom))
        if failures.get(high) == "guests_out":
            # If halving has not helped, see whether any rake would.
            place = 0 if low < 0 and len(probes) > 1 else min(place, (low + high) // 2)
        if place <= low and last.failure != "honest_loss":
            return None
        rake: float = self._rakes[min(max(place, low + 1), high - 1)]
        return rake

    def _slack(self, trial: Trial, headroom: float) -> float:
        return self.limits.honest_loss - honest_loss(trial.runs, headroom)

    def _place(self, rake: float) -> int:
        return max(0, bisect_right(self._rakes, rake) - 1)


def first_candidate(choices: Choices, limits: Limits, capacity: int) -> Candidate:
    """A full room, a referee at every table, and a rake that leaves honest guests some slack."""
    first = Candidate({name: values[0] for name, values in choices.items()})
    tables = max(ceil(capacity / first["seats"]), first["referees"])
    dealers = min(choices["dealers"], key=lambda n: (n < first["referees"], abs(n - tables)))
    return first.but(
        dealers=dealers,
        referees=_most_referees(choices, dealers),
        rake=min(choices["rake"], key=lambda rake: abs(rake - 0.7 * limits.honest_loss)),
    )


def with_value(candidate: Candidate, name: str, value: object, choices: Choices) -> Candidate:
    """A staff of nothing but referees stays one when its size changes."""
    changed = candidate.but(**{name: value})
    all_referee = candidate["referees"] >= min(candidate["dealers"], changed["dealers"])
    if name == "dealers" and all_referee:
        return changed.but(referees=_most_referees(choices, changed["dealers"]))
    return changed


def final_runs(trial: Trial) -> int:
    return _runs_for(FINAL_HANDS, trial.runs, FEWEST_FINAL_RUNS, MOST_FINAL_RUNS)


def _runs_for(hands: int, like: Sequence[Run], fewest: int, most: int) -> int:
    return min(max(int(hands / max(1, fmean(run.hands for run in like))), fewest), most)


def _headroom(runs: int) -> float:
    """Half as much again as a confirmation of that size asks, so that few plans fail theirs."""
    return min(2.4 / sqrt(runs), MOST_HEADROOM)


def _is_final(trial: Trial) -> bool:
    """The goal moves a little with each run that is played, so most of it will do."""
    return len(trial.runs) >= 0.7 * final_runs(trial)


def _most_referees(choices: Choices, dealers: int) -> int:
    counts = choices["referees"]
    return int(max((count for count in counts if count <= dealers), default=counts[0]))


def _layout(candidate: Candidate) -> Candidate:
    return candidate.but(rake=None)


def _is_close(trial: Trial, leader: Trial) -> bool:
    return trial is leader or (not trial.failure and trial.profit > leader.profit * (1 - CLOSE))
