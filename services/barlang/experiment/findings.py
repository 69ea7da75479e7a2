"""An experiment's runs, compared. A study, a season and a plan all judge by this.

The best keeps its den open, clearly pays, and is clearly ahead of every other that stays open.
"""

import shlex
from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from math import comb

from barlang.coordinator.state import RUINS
from barlang.estimates import (
    Amount,
    Estimate,
    estimate,
    paired_difference,
    ratio_sample,
    sign,
    size_to_tell,
)
from barlang.experiment import Experiment
from barlang.experiment.request import ExperimentRequest
from barlang.experiment.results import Effect, Objection, Replay, StrategyResult, Verdict
from barlang.experiment.runs import Run, Takings, share_taken
from barlang.scenario import as_word
from barlang_shared.game.money import to_dollars

GUESTS_OUT_ACCEPTED = 0.05
# One day cleans the guests out if the house takes this share of their money, or if this share of
# them leave bankrupt. Such a den is empty within days, so its first day says little of it.
MOST_TAKEN = 0.25
MOST_BANKRUPT = 0.75

_VERDICTS: dict[int, Verdict] = {1: "better", -1: "worse", 0: "unclear"}

# With fewer runs, nothing that happens once in twenty has been seen. People are then shown no
# chance and no percentile.
ENOUGH_RUNS = 20
# With fewer, the reserve that 99% needed is merely the largest that was seen.
RUNS_FOR_99 = 100


def objection(runs: Sequence[Run], ruin: float = 0.0) -> Objection | None:
    """Why a scenario cannot be the best, whatever it earns. `ruin` is the chance that is accepted.

    A den that closes early stops paying wages, which may well give it the highest result.
    """
    outcomes = [run.outcome for run in runs]
    if not any(run.rounds for run in runs):
        return "idle"
    if sum(outcome in RUINS for outcome in outcomes) / len(runs) > ruin:
        return "ruined"
    if outcomes.count("no_guests") / len(runs) > GUESTS_OUT_ACCEPTED:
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


class Findings:
    """A `place` is the index of a scenario in the experiment."""

    def __init__(
        self, request: ExperimentRequest, experiment: Experiment, runs: list[list[Run]]
    ) -> None:
        self.request, self.experiment, self.runs = request, experiment, runs
        self.scenarios = experiment.scenarios
        self.places = range(len(runs))
        self.is_idle = not any(run.rounds for each in runs for run in each)
        self.is_small = experiment.runs < ENOUGH_RUNS
        self.objections = {place: why for place in self.places if (why := objection(runs[place]))}
        self.profits = Comparison([[run.profit for run in each] for each in runs], self.objections)
        self.compared = [name for name, values in request.vary.items() if len(values) > 1]
        """The settings that have more than one value."""
        self.effects = self._effects()
        self.strategies = [self._strategies(place) for place in self.places]

    def best(self, among: Iterable[int] | None = None) -> int | None:
        """None if the top earner cleans its guests out, since only a season can judge that one."""
        top, *others = ranked = self.profits.ranked(among)
        if not others or self.objections.get(top) == "cleaned_out":
            return None
        return self.profits.best(ranked)

    def ranking(self, place: int) -> list[StrategyResult]:
        """The strategies from the best down, and then those that have no rank."""
        field = self.strategies[place]
        return sorted(field, key=lambda each: each.rank or len(field))

    def best_strategy(self, place: int) -> str | None:
        """The one that is clearly ahead of every other that has a rank."""
        leader, *others = self.ranking(place)
        rivals = {each.strategy for each in others if each.rank}
        return leader.strategy if rivals and rivals <= set(leader.ahead_of) else None

    def alike_but_for(self, name: str) -> list[list[int]]:
        """The groups of scenarios that differ in this setting alone."""
        groups: dict[tuple[str, ...], list[int]] = {}
        for place, scenario in enumerate(self.scenarios):
            rest = tuple(value for other, value in scenario.varied.items() if other != name)
            groups.setdefault(rest, []).append(place)
        return list(groups.values())

    def replay(self, place: int, pick: Callable[..., int]) -> Replay:
        """How to replay the run with the lowest (`min`) or the highest (`max`) profit."""
        runs, scenario = self.runs[place], self.scenarios[place]
        number = pick(range(len(runs)), key=lambda number: runs[number].profit)
        seed, files = self.experiment.run_seed(number), map(as_word, self.request.file_names)
        words = ["barlang", "run", *files, "--seed", str(seed), *scenario.flags]
        if scenario.calendar:
            words += ["--days", str(scenario.calendar.days)]
        profit = to_dollars(runs[number].before_wages)
        return Replay(seed=seed, house_profit=profit, command=shlex.join(words))

    def _effects(self) -> list[tuple[Effect, ...]]:
        """For each scenario: what each setting does, against its first value."""
        effects: list[list[Effect]] = [[] for _ in self.places]
        for name in self.compared:
            for first, *others in self.alike_but_for(name):
                for place in others:
                    verdict = self.profits.verdict(place, first)
                    effect = Effect(
                        setting=name,
                        against=self.scenarios[first].varied[name],
                        difference=self.profits.difference(place, first),
                        verdict=verdict,
                        needed=self.profits.needed(place, first) if verdict == "unclear" else None,
                    )
                    effects[place].append(effect)
        return list(map(tuple, effects))

    def _strategies(self, place: int) -> tuple[StrategyResult, ...]:
        scenario = self.scenarios[place]
        field = Counter(
            (player.strategy or scenario.rules.strategy, player.cheater)
            for player in self.experiment.players_of(scenario)
        )
        takings = {
            name: [run.strategies.get(name) or Takings() for run in self.runs[place]]
            for name in sorted({name for name, _ in field})
        }
        # A few runs with hands among many without would give too narrow a margin.
        samples = {
            name: ratio_sample([each.profit for each in runs], [each.hands for each in runs])
            for name, runs in takings.items()
            if sum(each.hands > 0 for each in runs) >= min(ENOUGH_RUNS, len(runs) // 2 + 1)
        }
        names, by_hand = list(samples), Comparison(list(samples.values()))
        ranking = {names[this]: this for this in by_hand.ranked()}

        def result(name: str) -> StrategyResult:
            total, is_ranked = Takings.total(takings[name]), name in ranking
            return StrategyResult(
                strategy=name,
                players=field[name, False] + field[name, True],
                cheaters=field[name, True],
                profit=estimate([each.profit for each in takings[name]]),
                staked=to_dollars(total.staked),
                stake_return=total.stake_return,
                hands=total.hands,
                hand_profit=estimate(samples[name]) if is_ranked else None,
                rank=list(ranking).index(name) + 1 if is_ranked else None,
                ahead_of=tuple(
                    other
                    for other, that in ranking.items()
                    if is_ranked and by_hand.verdict(ranking[name], that) == "better"
                ),
            )

        return tuple(map(result, takings))
