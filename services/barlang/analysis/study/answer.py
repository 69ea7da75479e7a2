"""A study in sentences: the answer, and what a reader must know to trust it."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from barlang.analysis.render.numbers import NOTHING, money
from barlang.analysis.study.combinations import label
from barlang.analysis.study.design import Design
from barlang.analysis.study.estimates import paired_difference, sign
from barlang.analysis.study.plan import Plan
from barlang.analysis.study.results import Estimate, Result, Study
from barlang_shared.game.money import DOLLAR, from_dollars


def usd(dollars: Fraction | float, signed: bool = False) -> str:
    return money(dollars * DOLLAR, signed=signed)


def span(found: Estimate, signed: bool = False) -> str:
    return " to ".join(usd(end, signed) for end in found.interval) if found.interval else NOTHING


def ranked(results: Sequence[Result]) -> list[Result]:
    return sorted(results, key=lambda result: -result.house_profit.mean)


def answer(plan: Plan, results: Sequence[Result]) -> str:
    best = ranked(results)[0]
    profit = best.house_profit
    takings = f"the house {'loses' if profit.mean < 0 else 'makes'} {usd(abs(profit.mean))} a day"
    if best.wages:
        takings += " after wages"
    if profit.interval:
        takings += f" (±{usd(profit.interval[1] - profit.mean)}, at 95% confidence)"
    signs = [sign(result.house_profit) for result in results]
    if len(results) == 1:
        verdict = {1: "the den pays", -1: "the den does not pay", 0: "it is too close to call"}
        return f"{_assumption(plan)}, {verdict[signs[0]]}: {takings}."
    return f"{_assumption(plan)}, {_verdict(signs)}: at best, with {label(best.varied)}, {takings}."


def remarks(design: Design, study: Study) -> list[str]:
    plan, wages = design.plan, design.wages
    days = f"{study.days:,} independent {'day' if study.days == 1 else 'days'}"
    said = [
        f"Played {days}{' for each combination' if len(study.results) > 1 else ''}, with "
        f"{len(plan.players):,} players and a staff of {len(plan.staff):,} (seed {study.seed}).",
        f"A dealer is paid {money(wages.dealer)} a day, and a referee {money(wages.referee)}."
        if any(wages)
        else "No wages are counted.",
    ]
    if len(study.results) > 1 and study.days > 1:
        said.insert(0, _lead(*ranked(study.results)[:2]))
    if idle := [label(result.varied) for result in study.results if not result.rounds]:
        said.append(
            f"Beware: not one round was played ({'; '.join(idle)}). Replay a day to see why."
        )
    if failures := sum(result.strategy_failures for result in study.results):
        said.append(
            f"Beware: a strategy failed in {failures:,} decisions, each taken as no. "
            "Replay a day to see which."
        )
    return said


def _assumption(plan: Plan) -> str:
    own = Counter(player.strategy for player in plan.players)
    defaults = (
        dict.fromkeys(setup.rules.strategy for setup in plan.setups) if own.pop("", 0) else {}
    )
    theirs = ", ".join(f"{players} ‘{name}’" for name, players in own.most_common())
    if not defaults:
        return f"If the players follow the strategies in their file ({theirs})"
    names = " or ".join(", ".join(f"‘{name}’" for name in defaults).rsplit(", ", 1))
    return f"If the players follow the {names} strategy" + (f" (but for {theirs})" if own else "")


def _verdict(signs: list[int]) -> str:
    paying, losing, total = signs.count(1), signs.count(-1), len(signs)
    every = "both combinations" if total == 2 else f"all {total} combinations"
    if paying == total:
        return f"the den pays under {every}"
    if losing == total:
        return f"the den loses under {every}"
    if paying:
        return f"the den clearly pays under {paying} of {total} combinations"
    none = "neither combination" if total == 2 else f"none of the {total} combinations"
    return f"{none} clearly pays"


def _lead(best: Result, second: Result) -> str:
    lead = paired_difference(*([*map(from_dollars, r.daily_profits)] for r in (best, second)))
    verdict = "which is more than chance" if sign(lead) else "which could be chance"
    return (
        f"The next best is {label(second.varied)}, behind by {usd(lead.mean)} a day "
        f"({span(lead)}), {verdict}."
    )
