"""From the tallies to the results."""

from collections.abc import Container, Iterable
from typing import NamedTuple

from barlang.embedded.town import RUINS
from barlang.estimates import chance_interval, enough_for, estimate
from barlang.experiment.combinations import Combination
from barlang.experiment.comparison import Comparison
from barlang.experiment.design import Design
from barlang.experiment.findings import replay_of, strategy_results
from barlang.experiment.plan import Part
from barlang.experiment.premises import setup_remarks, strategy_warnings
from barlang.experiment.results import Effect
from barlang.experiment.season.answer import answer
from barlang.experiment.season.results import Season, SeasonResult
from barlang.experiment.tally import Tally, gather
from barlang_shared.game.money import Money, to_dollars
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.words import Words


class SeasonFindings(NamedTuple):
    design: Design
    season: Season
    comparison: Comparison
    sentences: list[str]
    """The answer, with its headline first."""


def conclude_season(
    design: Design, days: int, played: Iterable[tuple[Part, Tally]], lang: Lang = "en"
) -> SeasonFindings:
    plan, say = design.plan, Words("season", lang)
    tallies = gather(plan, played)
    profits, objections = [], {}
    for place, (setup, tally) in enumerate(zip(plan.setups, tallies, strict=True)):
        payroll, runs = design.payroll(setup), zip(tally.profits, tally.runs, strict=True)
        profits.append([profit - payroll * len(run.reserves) for profit, run in runs])
        # A ruined den stops losing, which may well give it the highest result.
        if ruined := len(_last_days(tally, RUINS)):
            objections[place] = say("objection", plan.days, ruined=say.count(ruined))
        elif not tally.rounds:
            objections[place] = Words("study", lang)("objection.idle")
    found = Comparison([each.varied for each in design.combinations], profits, objections)
    results = tuple(
        _result(design, *each)
        for each in zip(design.combinations, tallies, profits, found.effects(), strict=True)
    )
    warnings, best = strategy_warnings(tallies, lang), found.best()
    headline, *rest = answer(design, days, results, found, say)
    sentences = [headline, *warnings, *setup_remarks(design, tallies, lang), *rest]
    season = Season(
        seed=plan.seed,
        days=days,
        runs=plan.days,
        answer=" ".join(sentences),
        results=results,
        best=None if best is None else results[best],
        warnings=tuple(warnings),
    )
    return SeasonFindings(design, season, found, sentences)


def _result(
    design: Design,
    combination: Combination,
    tally: Tally,
    profits: list[Money],
    effects: tuple[Effect, ...],
) -> SeasonResult:
    runs, cheaters = len(profits), tally.cheaters.profits
    ruined, emptied = _last_days(tally, RUINS), _last_days(tally, ["no_guests"])
    ruin, guests_out = chance_interval(len(ruined), runs), chance_interval(len(emptied), runs)
    needs = sorted(run.reserve_needed for run in tally.runs)
    honest = [-house - theirs for house, theirs in zip(tally.profits, cheaters, strict=True)]
    return SeasonResult(
        varied=combination.varied,
        ruin_chance=len(ruined) / runs,
        ruin_chance_low=ruin[0],
        ruin_chance_high=ruin[1],
        ruin_day=enough_for(ruined, 50) if ruined else None,
        guests_out_chance=len(emptied) / runs,
        guests_out_chance_low=guests_out[0],
        guests_out_chance_high=guests_out[1],
        guests_out_day=enough_for(emptied, 50) if emptied else None,
        lasting_chance=(runs - len(ruined) - len(emptied)) / runs,
        reserve_needed=to_dollars(enough_for(needs, 95)),
        reserve_needed_99=to_dollars(enough_for(needs, 99)),
        house_profit=estimate(profits),
        honest_profit=estimate(honest),
        cheater_profit=estimate(cheaters),
        effects=effects,
        strategies=strategy_results(design.plan, combination.setup, tally),
        outcomes=tuple(run.outcome for run in tally.runs),
        profits=tuple(map(to_dollars, profits)),
        reserves=tuple(tuple(map(to_dollars, run.reserves)) for run in tally.runs),
        guests=tuple(tuple(run.guests) for run in tally.runs),
        rounds=tally.rounds,
        hands=tally.hands,
        strategy_failures=tally.strategy_failures,
        best_run=replay_of(design, combination, tally, profits.index(max(profits))),
        worst_run=replay_of(design, combination, tally, profits.index(min(profits))),
    )


def _last_days(tally: Tally, outcomes: Container[str]) -> list[int]:
    return sorted(len(run.reserves) for run in tally.runs if run.outcome in outcomes)
