"""A season's answer: whether the den lasts, what it earns, and what reserve it needs."""

from collections.abc import Container, Sequence
from fractions import Fraction

from barlang.embedded.town import RUINS
from barlang.estimates import Estimate, enough_for, happens_more, sign
from barlang.experiment.answer import pays, sentence
from barlang.experiment.comparison import Comparison
from barlang.experiment.design import Design
from barlang.experiment.premises import assuming, no_round
from barlang.experiment.season.results import SeasonResult
from barlang.experiment.verdict import Verdicts, listed, with_margin
from barlang_shared.game.money import DOLLAR
from barlang_shared.wording.words import Words

_Results = Sequence[SeasonResult]

# With fewer, the reserve that 99% needed is merely the largest that was seen.
RUNS_FOR_99 = 100


def answer(
    design: Design, days: int, results: _Results, found: Comparison, say: Words
) -> list[str]:
    if not any(result.rounds for result in results):
        return no_round(design.plan, say.lang)
    if len(results) == 1:
        clause, after = _alone(days, results[0], say)
    else:
        clause, after = _compared(design, days, results, found, say)
    said = [assuming(design.plan, clause, say.lang), *after, _reserve(results, say)]
    if design.plan.days < RUNS_FOR_99:
        said[-1] += " " + say("few_runs")
    calendars = [setup.calendar for setup in design.plan.setups if setup.calendar]
    refilled = any(calendar.income or calendar.newcomers for calendar in calendars)
    if any(result.guests_out_chance for result in results) and not refilled:
        said.append(say("try.overnight"))
    return said


def ruin_span(result: SeasonResult, say: Words) -> str:
    low, high = map(say.percent, (result.ruin_chance_low, result.ruin_chance_high))
    return say("span", low=low, high=high)


def _alone(days: int, result: SeasonResult, say: Words) -> tuple[str, list[str]]:
    profit = result.house_profit
    verdict = {1: "makes", -1: "loses", 0: "unclear"}[sign(profit)]
    said = [
        *map(sentence, _ends(result, say)),
        say("ruin", chance=say.percent(result.ruin_chance), span=ruin_span(result, say)),
        say(f"profit.{verdict}", amount=_amount(profit, say, signed=not sign(profit))),
        say(
            "guests",
            honest=_amount(result.honest_profit, say, signed=True),
            cheaters=_amount(result.cheater_profit, say, signed=True),
        ),
    ]
    return _lasting(days, [result], say), said


def _compared(
    design: Design, days: int, results: _Results, found: Comparison, say: Words
) -> tuple[str, list[str]]:
    """A clear difference in lasting matters more than one in profit, so it leads."""
    verdicts = Verdicts(design, found, "run", say.lang)
    on_profit, after = verdicts.finding()
    on_lasting = _contrast("contrast.ruin", RUINS, results, found, say) or _contrast(
        "contrast.end", (*RUINS, "no_guests"), results, found, say
    )
    said = [say("also", clause=on_profit)] if on_lasting else []
    said += [*after, *verdicts.edges()]
    if (best := found.best()) is not None:
        chosen = listed([found.varied[best]], say.lang)
        said += [say("with", combination=chosen, clause=end) for end in _ends(results[best], say)]
    said += [
        say("overall", clause=_lasting(days, results, say)),
        sentence(pays(found, Words("study", say.lang))),
    ]
    return on_lasting or on_profit, said


def _ends(result: SeasonResult, say: Words) -> list[str]:
    """How often and when the runs end early."""
    clauses = []
    for key, outcomes in (("ruined", RUINS), ("emptied", ("no_guests",))):
        runs = zip(result.outcomes, result.reserves, strict=True)
        if ends := sorted(len(reserves) for outcome, reserves in runs if outcome in outcomes):
            low, middle, high = (say.count(enough_for(ends, rank)) for rank in (5, 50, 95))
            when = say("when" if low == high else "when.spread", day=middle, low=low, high=high)
            clauses.append(say(key, len(ends), when=when))
    return clauses


def _contrast(
    key: str, outcomes: Container[str], results: _Results, found: Comparison, say: Words
) -> str:
    """Those that end so least often, against the one that does most, if that is no chance."""
    ends = [[outcome in outcomes for outcome in result.outcomes] for result in results]
    counts = [sum(each) for each in ends]
    worst = counts.index(max(counts))
    safest = [
        found.varied[place]
        for place, count in enumerate(counts)
        if count == min(counts) and happens_more(ends[worst], ends[place], found.pairs)
    ]
    if not safest:
        return ""
    return say(
        key,
        len(ends[0]),
        safest=listed(safest, say.lang),
        fewest=say.count(min(counts)),
        worst=listed([found.varied[worst]], say.lang),
        most=say.count(max(counts)),
    )


def _lasting(days: int, results: _Results, say: Words) -> str:
    lasted, runs = [each.outcomes.count("lasted") for each in results], len(results[0].outcomes)
    low, high = min(lasted), max(lasted)
    key = "always" if low == runs else "never" if not high else "some" if low == high else "range"
    counts = {"low": say.count(low), "high": say.count(high)}
    return say(f"lasts.{key}", runs, days=say("days", days), **counts)


def _reserve(results: _Results, say: Words) -> str:
    def amounts(needs: list[Fraction]) -> str:
        low, high = (say.dollars(need * DOLLAR) for need in (min(needs), max(needs)))
        return low if low == high else say("span", low=low, high=high)

    return say(
        "needed",
        most=amounts([result.reserve_needed for result in results]),
        nearly_all=amounts([result.reserve_needed_99 for result in results]),
    )


def _amount(found: Estimate, say: Words, signed: bool) -> str:
    mean = found.mean if signed else abs(found.mean)
    return with_margin(say.money(mean * DOLLAR, signed=signed), found, say.lang)
