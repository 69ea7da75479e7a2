"""An experiment's runs, compared: the figures that a study and a season have in common."""

import shlex
from collections import Counter
from collections.abc import Callable, Iterable

from barlang.estimates import estimate, ratio_sample
from barlang.experiment.experiment import Experiment
from barlang.experiment.judgement import Comparison, objection
from barlang.experiment.request import ExperimentRequest
from barlang.experiment.results import Effect, Replay, StrategyResult
from barlang.experiment.runs import Run, Takings
from barlang.scenario import as_word
from barlang_shared.game.money import to_dollars

# With fewer runs, nothing that happens once in twenty has been seen. People are then shown no
# chance and no percentile.
ENOUGH_RUNS = 20
# With fewer, the reserve that 99% needed is merely the largest that was seen.
RUNS_FOR_99 = 100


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
        """Of the run that `min` or `max` picks by its profit."""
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
