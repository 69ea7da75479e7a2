"""A study's answer: the finding first, and then what an owner must know before acting on it."""

from collections.abc import Sequence
from math import ceil

from barlang.experiment.comparison import Comparison
from barlang.experiment.design import Design
from barlang.experiment.premises import assuming, no_round
from barlang.experiment.results import Result
from barlang.experiment.tally import Tally
from barlang.experiment.verdict import Verdicts, listed, with_margin
from barlang_shared.game.money import DOLLAR, Money, to_dollars
from barlang_shared.wording.words import Words

# Guests who lose this share of their money in a day are gone within the week.
CLEANED_OUT = 0.25


def objection(varied: dict[str, str], tally: Tally, profits: list[Money], say: Words) -> str:
    """Why a combination may not be named best, or nothing."""
    if not tally.rounds:
        return say("objection.idle")
    if unpaid := tally.days_with_unpaid_wages:
        return say("objection.unpaid", share=say.percent(unpaid / len(profits)))
    return say("objection.losing") if "reserve" in varied and sum(profits) < 0 else ""


def answer(design: Design, results: Sequence[Result], found: Comparison, say: Words) -> list[str]:
    if not any(result.rounds for result in results):
        return no_round(design.plan, say.lang)
    edges: list[str] = []
    after: list[str] = []
    if len(results) == 1:
        clause = say("with_takings", verdict=pays(found, say), takings=_takings(results[0], say))
    else:
        verdicts = Verdicts(design, found, "day", say.lang)
        (clause, after), edges = verdicts.finding(), verdicts.edges()
        after += [_overall(results, found, say), *edges]
    return [
        assuming(design.plan, clause, say.lang),
        *after,
        *_reserve(design, results, found, say),
        *_guests(design, results, bool(edges), say),
    ]


def pays(found: Comparison, say: Words) -> str:
    paying, losing, total = found.pays.count(1), found.pays.count(-1), len(found.pays)
    if 0 < paying < total:
        return say("verdict.some", total, paying=paying)
    verdict = "pays" if paying else "loses" if losing == total else "unclear"
    return say(f"verdict.{verdict}{'.two' if total == 2 else ''}", total)


def _takings(result: Result, say: Words) -> str:
    mean = result.house_profit.mean
    takings = say("loses" if mean < 0 else "makes", amount=say.money(abs(mean) * DOLLAR))
    if result.wages:
        takings = say("after_wages", amount=takings)
    return with_margin(takings, result.house_profit, say.lang)


def _overall(results: Sequence[Result], found: Comparison, say: Words) -> str:
    """A leader that chance may have picked flatters the den, so it is not quoted alone."""
    means = [result.house_profit.mean * DOLLAR for result in results]
    if (best := found.best()) is not None:
        chosen = listed([found.varied[best]], say.lang)
        takings = say("with", combination=chosen, clause=_takings(results[best], say))
    elif min(means) == max(means):
        takings = _takings(results[0], say)
    else:
        takings = say("range", low=say.money(min(means)), high=say.money(max(means)))
        if any(result.wages for result in results):
            takings = say("after_wages", amount=takings)
    return sentence(say("with_takings", verdict=pays(found, say), takings=takings))


def _reserve(design: Design, results: Sequence[Result], found: Comparison, say: Words) -> list[str]:
    """No day of a study feels the one before it, so a reserve that could not last goes unseen."""
    said = []
    if unpaid := [dict(result.varied) for result in results if result.unpaid_wages_chance]:
        said.append(_about(unpaid, say("unpaid"), say))
    is_varied = "reserve" in found.compared()
    reserves = [combination.setup.reserve for combination in design.combinations]
    lives = {
        place: to_dollars(reserves[place]) / -results[place].house_profit.mean
        for place in found.places
        if found.pays[place] < 0
    }
    if lives and (is_varied or len(results) == 1):
        place = min(lives, key=lives.__getitem__)
        gone = say("gone", ceil(lives[place]), reserve=say.dollars(reserves[place]))
        said.append(_about([found.varied[place]], gone, say))
    return [*said, say("reserve.season")] if is_varied else said


def _guests(design: Design, results: Sequence[Result], at_an_edge: bool, say: Words) -> list[str]:
    advice = say("try.season" if "best" in design.plan.strategies() else "try.both")
    greediest = max(results, key=lambda result: result.guests_money_taken or 0)
    share = greediest.guests_money_taken or 0
    if share >= CLEANED_OUT:
        clause = say("cleaned_out", share=say.percent(share, decimals=0))
        return [_about([dict(greediest.varied)], clause, say), advice]
    if at_an_edge:
        return [advice]
    return [say("try.season")] if any(each.house_profit.mean > 0 for each in results) else []


def _about(varied: list[dict[str, str]], clause: str, say: Words) -> str:
    if varied[0]:
        clause = say("with", combination=listed(varied, say.lang), clause=clause)
    return sentence(clause)


def sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."
