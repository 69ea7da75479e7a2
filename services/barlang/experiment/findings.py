"""From the tallies to the results."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from barlang.estimates import estimate, paired_difference, percentile
from barlang.experiment.answer import answer, objection
from barlang.experiment.combinations import Combination
from barlang.experiment.comparison import Comparison
from barlang.experiment.design import Design
from barlang.experiment.plan import Part, Plan, Setup
from barlang.experiment.premises import setup_remarks, strategy_warnings
from barlang.experiment.results import Effect, Replay, Result, StrategyResult, Study
from barlang.experiment.tally import Tally, gather
from barlang_shared.game.money import Money, to_dollars
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.figures import ratio
from barlang_shared.wording.words import Words

PERCENTILES = (5, 25, 50, 75, 95)


class Findings(NamedTuple):
    design: Design
    study: Study
    comparison: Comparison
    sentences: list[str]
    """The answer, with its headline first."""


def conclude(design: Design, played: Iterable[tuple[Part, Tally]], lang: Lang = "en") -> Findings:
    plan, say = design.plan, Words("study", lang)
    tallies = gather(plan, played)
    varied = [combination.varied for combination in design.combinations]
    profits, objections = [], {}
    for place, (setup, tally) in enumerate(zip(plan.setups, tallies, strict=True)):
        payroll = design.payroll(setup)
        profits.append([profit - payroll for profit in tally.profits])
        if cause := objection(varied[place], tally, profits[place], say):
            objections[place] = cause
    found = Comparison(varied, profits, objections)
    results = tuple(
        _result(design, *each, profits[0])
        for each in zip(design.combinations, tallies, profits, found.effects(), strict=True)
    )
    warnings, best = strategy_warnings(tallies, lang), found.best()
    headline, *rest = answer(design, results, found, say)
    sentences = [headline, *warnings, *setup_remarks(design, tallies, lang), *rest]
    study = Study(
        seed=plan.seed,
        days=plan.days,
        answer=" ".join(sentences),
        results=results,
        best=None if best is None else results[best],
        warnings=tuple(warnings),
    )
    return Findings(design, study, found, sentences)


def strategy_results(plan: Plan, setup: Setup, tally: Tally) -> tuple[StrategyResult, ...]:
    field = [(p.strategy or setup.rules.strategy, p.cheater) for p in plan.players_of(setup)]
    players = Counter(strategy for strategy, _ in field)
    cheaters = Counter(strategy for strategy, cheater in field if cheater)
    return tuple(
        StrategyResult(
            strategy=name,
            players=players[name],
            cheaters=cheaters[name],
            profit=estimate(takings.profits),
            staked=to_dollars(takings.staked),
            stake_return=ratio(sum(takings.profits), takings.staked),
        )
        for name, takings in tally.strategies.items()
    )


def replay_of(design: Design, combination: Combination, tally: Tally, place: int) -> Replay:
    seed = design.plan.day_seed(place)
    command = design.replay_command(combination, seed)
    return Replay(seed=seed, house_profit=to_dollars(tally.profits[place]), command=command)


def _result(
    design: Design,
    combination: Combination,
    tally: Tally,
    profits: list[Money],
    effects: tuple[Effect, ...],
    first: list[Money],
) -> Result:
    days, ordered = len(profits), sorted(profits)
    house, cheaters = sum(tally.profits), sum(tally.cheaters.profits)
    return Result(
        varied=combination.varied,
        wages=to_dollars(design.payroll(combination.setup)),
        house_profit=estimate(profits),
        difference=None if profits is first else paired_difference(profits, first),
        daily_profits=tuple(map(to_dollars, profits)),
        percentiles={percent: percentile(ordered, percent) for percent in PERCENTILES},
        losing_day_chance=sum(profit < 0 for profit in profits) / days,
        table_closing_chance=tally.days_with_a_bust / days,
        tables_closed_share=ratio(tally.busts, tally.tables),
        house_edge=ratio(house, tally.staked),
        # Money only moves, so the honest lose what the house and the cheaters gain.
        honest_return=ratio(-house - cheaters, tally.staked - tally.cheaters.staked),
        cheater_return=ratio(cheaters, tally.cheaters.staked),
        cheater_profit=to_dollars(cheaters) / days,
        lies_caught_share=ratio(tally.caught, tally.lies),
        rounds=tally.rounds,
        hands=tally.hands,
        staked=to_dollars(tally.staked),
        strategy_failures=tally.strategy_failures,
        best_day=replay_of(design, combination, tally, profits.index(ordered[-1])),
        worst_day=replay_of(design, combination, tally, profits.index(ordered[0])),
        effects=effects,
        strategies=strategy_results(design.plan, combination.setup, tally),
        guests_money_taken=ratio(house, tally.brought),
        unpaid_wages_chance=tally.days_with_unpaid_wages / days,
    )
