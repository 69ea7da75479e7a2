"""A study in tables, each with a row for every combination."""

from barlang.analysis.render.sheet import Sheet
from barlang.analysis.study.answer import span
from barlang.analysis.study.combinations import label
from barlang.analysis.study.results import Result, Study
from barlang_shared.game.money import DOLLAR
from barlang_shared.wording.figures import NOTHING
from barlang_shared.wording.words import Words


def sheets(study: Study, say: Words) -> list[Sheet]:
    def profit(result: Result) -> dict[str, str]:
        paid = any(each.wages for each in study.results)
        cells = {say("wages"): say.money(result.wages * DOLLAR)} if paid else {}
        cells[say("mean")] = say.money(result.house_profit.mean * DOLLAR, signed=True)
        cells[say("interval")] = span(result.house_profit, say)
        if len(study.results) > 1:
            gap = result.difference
            cells[say("gap")] = say.money(gap.mean * DOLLAR, signed=True) if gap else NOTHING
            cells[say("gap.interval")] = span(gap, say)
        return cells

    def spread(result: Result) -> dict[str, str]:
        return {
            say("median") if rank == 50 else f"{rank}%": say.money(value * DOLLAR)
            for rank, value in result.percentiles.items()
        }

    def risks(result: Result) -> dict[str, str]:
        return {
            say("risk.losing"): say.percent(result.losing_day_chance),
            say("risk.bust"): say.percent(result.table_closing_chance),
            say("risk.table"): say.percent(result.tables_closed_share, decimals=2),
        }

    def returns(result: Result) -> dict[str, str]:
        return {
            say("edge"): say.percent(result.house_edge, decimals=2, signed=True),
            say("return.honest"): say.percent(result.honest_return, decimals=2, signed=True),
            say("return.cheaters"): say.percent(result.cheater_return, decimals=2, signed=True),
            say("their_gain"): say.money(result.cheater_profit * DOLLAR, signed=True),
            say("lies_caught"): say.percent(result.lies_caught_share),
        }

    first = study.results[0]
    parts = {"profit": profit, "spread": spread, "risks": risks, "returns": returns}
    return [
        Sheet(
            say(f"sheet.{key}"),
            [*first.varied, *cells(first)],
            [[*result.varied.values(), *cells(result).values()] for result in study.results],
            labels=len(first.varied),
        )
        for key, cells in parts.items()
    ]


def replays(study: Study, say: Words) -> list[tuple[str, str]]:
    """What each notable day was, and its command."""
    found = []
    for result in study.results:
        for which, day in (("best_day", result.best_day), ("worst_day", result.worst_day)):
            name, amount = say(which), say.money(day.house_profit * DOLLAR, signed=True)
            if result.varied:
                name = say("day_with", day=name, combination=label(result.varied))
            if result.wages:
                amount = say("before_wages", amount=amount)
            found.append((f"{name}: {amount}", day.command))
    return found
