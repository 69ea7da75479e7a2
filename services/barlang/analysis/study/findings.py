"""From the tallies to the results."""

from collections.abc import Iterable

from barlang.analysis.study.answer import answer
from barlang.analysis.study.combinations import Combination
from barlang.analysis.study.design import Design
from barlang.analysis.study.estimates import estimate, paired_difference, percentile
from barlang.analysis.study.plan import Part
from barlang.analysis.study.results import Replay, Result, Study
from barlang.analysis.study.tally import Tally, gather
from barlang_shared.game.money import Money, to_dollars
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.figures import ratio
from barlang_shared.wording.words import Words

PERCENTILES = (5, 25, 50, 75, 95)


def conclude(design: Design, played: Iterable[tuple[Part, Tally]], lang: Lang = "en") -> Study:
    plan = design.plan
    results: list[Result] = []
    first: list[Money] = []
    for combination, tally in zip(design.combinations, gather(plan, played), strict=True):
        payroll = design.payroll(combination.setup)
        profits = [profit - payroll for profit in tally.profits]
        results.append(_result(design, combination, tally, profits, first))
        first = first or profits
    said = answer(plan, results, Words("study", lang))
    return Study(seed=plan.seed, days=plan.days, answer=said, results=tuple(results))


def _result(
    design: Design, combination: Combination, tally: Tally, profits: list[Money], first: list[Money]
) -> Result:
    days, ordered = len(profits), sorted(profits)
    house = sum(tally.profits)
    cheaters = tally.cheaters_won - tally.cheaters_staked

    def replay(profit: Money) -> Replay:
        day = profits.index(profit)
        seed = design.plan.day_seed(day)
        command = design.replay_command(combination, seed)
        return Replay(seed=seed, house_profit=to_dollars(tally.profits[day]), command=command)

    return Result(
        varied=combination.varied,
        wages=to_dollars(design.payroll(combination.setup)),
        house_profit=estimate(profits),
        difference=paired_difference(profits, first) if first else None,
        daily_profits=tuple(map(to_dollars, profits)),
        percentiles={percent: percentile(ordered, percent) for percent in PERCENTILES},
        losing_day_chance=sum(profit < 0 for profit in profits) / days,
        table_closing_chance=tally.days_with_a_bust / days,
        tables_closed_share=ratio(tally.busts, tally.tables),
        house_edge=ratio(house, tally.staked),
        # Money only moves, so the honest lose what the house and the cheaters gain.
        honest_return=ratio(-house - cheaters, tally.staked - tally.cheaters_staked),
        cheater_return=ratio(cheaters, tally.cheaters_staked),
        cheater_profit=to_dollars(cheaters) / days,
        lies_caught_share=ratio(tally.caught, tally.lies),
        rounds=tally.rounds,
        hands=tally.hands,
        staked=to_dollars(tally.staked),
        strategy_failures=tally.strategy_failures,
        best_day=replay(ordered[-1]),
        worst_day=replay(ordered[0]),
    )
