"""A study in sentences: the answer, and what a reader must know to trust it."""

from collections import Counter
from collections.abc import Sequence

from barlang.analysis.study.combinations import label
from barlang.analysis.study.design import Design
from barlang.analysis.study.estimates import paired_difference, sign
from barlang.analysis.study.plan import Plan
from barlang.analysis.study.results import Estimate, Result, Study
from barlang_shared.game.money import DOLLAR, from_dollars
from barlang_shared.game.rules import Hire
from barlang_shared.wording.figures import NOTHING
from barlang_shared.wording.words import Words


def span(found: Estimate | None, say: Words) -> str:
    if not (found and found.interval):
        return NOTHING
    low, high = (say.money(end * DOLLAR) for end in found.interval)
    return say("span", low=low, high=high)


def ranked(results: Sequence[Result]) -> list[Result]:
    return sorted(results, key=lambda result: -result.house_profit.mean)


def answer(plan: Plan, results: Sequence[Result], say: Words) -> str:
    best = ranked(results)[0]
    mean, interval = best.house_profit.mean, best.house_profit.interval
    takings = say("loses" if mean < 0 else "makes", amount=say.money(abs(mean) * DOLLAR))
    if best.wages:
        takings = say("after_wages", amount=takings)
    if interval:
        takings = say("margin", takings=takings, margin=say.money((interval[1] - mean) * DOLLAR))
    return say(
        "answer" if len(results) == 1 else "answer.best",
        assumption=_assumption(plan, say),
        verdict=_verdict([sign(result.house_profit) for result in results], say),
        best=label(best.varied),
        takings=takings,
    )


def remarks(design: Design, study: Study, say: Words) -> list[str]:
    plan, rules = design.plan, design.plan.setups[0].rules
    wages = [rules.payroll([Hire("", referee)]) for referee in (False, True)]
    said = [
        say(
            "played.each" if len(study.results) > 1 else "played",
            days=say("days", study.days),
            players=say.count(len(plan.players)),
            staff=say.count(len(plan.staff)),
            seed=study.seed,
        ),
        say("paid", dealer=say.money(wages[0]), referee=say.money(wages[1]))
        if any(wages)
        else say("paid.none"),
    ]
    if len(study.results) > 1 and study.days > 1:
        best, second, *_ = ranked(study.results)
        said.insert(0, _lead(best, second, say))
    if idle := [label(each.varied) or say("as_given") for each in study.results if not each.rounds]:
        said.append(say("idle", combinations="; ".join(idle)))
    if failures := sum(result.strategy_failures for result in study.results):
        said.append(say("failures", failures))
    return said


def _assumption(plan: Plan, say: Words) -> str:
    own = Counter(player.strategy for player in plan.players)
    defaults = [setup.rules.strategy for setup in plan.setups] if own.pop("", 0) else []
    theirs = ", ".join(f"{n} {say('quoted', name=name)}" for name, n in own.most_common())
    if not defaults:
        return say("if.own", theirs=theirs)
    quoted = ", ".join(say("quoted", name=name) for name in dict.fromkeys(defaults))
    names = f" {say('or')} ".join(quoted.rsplit(", ", 1))
    return say("if.but" if own else "if", names=names, theirs=theirs)


def _verdict(signs: list[int], say: Words) -> str:
    paying, total = signs.count(1), len(signs)
    verdict = "pays" if paying == total else "loses" if signs.count(-1) == total else "unclear"
    if 0 < paying < total:
        return say("verdict.some", total, paying=paying)
    return say(f"verdict.{verdict}{'.two' if total == 2 else ''}", total)


def _lead(best: Result, second: Result, say: Words) -> str:
    lead = paired_difference(*([*map(from_dollars, r.daily_profits)] for r in (best, second)))
    return say(
        "lead",
        second=label(second.varied),
        amount=say.money(lead.mean * DOLLAR),
        span=span(lead, say),
        verdict=say("lead.clear" if sign(lead) else "lead.chance"),
    )
