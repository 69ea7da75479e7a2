"""A study in tables, each with a row for every combination. A season borrows the builders."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from barlang.estimates import Estimate, is_clear, margin
from barlang.experiment.combinations import label
from barlang.experiment.findings import Findings
from barlang.experiment.results import Effect, Result, StrategyResult
from barlang.output.sheet import Sheet
from barlang_shared.game.money import DOLLAR
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.figures import NOTHING
from barlang_shared.wording.words import Words

# Each cell with its column's heading.
Cells = list[tuple[str, str]]

DOUBT = " ?"


class Compared(Protocol):
    @property
    def varied(self) -> Mapping[str, str]: ...
    @property
    def effects(self) -> tuple[Effect, ...]: ...
    @property
    def strategies(self) -> tuple[StrategyResult, ...]: ...


def sheet_of(title: str, results: Sequence[Compared], rows: list[Cells], labels: int = 0) -> Sheet:
    """Each row stands behind what was varied. `labels` more of its cells are words."""
    names = list(results[0].varied)
    return Sheet(
        title,
        [*names, *(heading for heading, _ in rows[0])],
        [
            [*result.varied.values(), *(cell for _, cell in cells)]
            for result, cells in zip(results, rows, strict=True)
        ],
        labels=len(names) + labels,
    )


def figure(found: Estimate, clear: bool, say: Words) -> str:
    """A mean whose sign could be chance is marked, which also keeps a page from colouring it."""
    is_exact = margin(found) == 0
    return say.money(found.mean * DOLLAR, signed=True) + ("" if clear or is_exact else DOUBT)


def estimate_cells(heading: str, found: Estimate, clear: bool, say: Words) -> Cells:
    width = margin(found)
    reach = NOTHING if width is None else say.money(width * DOLLAR)
    return [(heading, figure(found, clear, say)), ("±", reach)]


def effect_cells(results: Sequence[Compared], lang: Lang) -> list[Cells]:
    """The last combination has no setting at its first value, so it has every effect."""
    say = Words("comparison", lang)

    def cells(result: Compared, model: Effect) -> Cells:
        heading = say("against", value=label({model.setting: model.against}))
        effect = next((each for each in result.effects if each.setting == model.setting), None)
        if effect and effect.verdict != "tie":
            return estimate_cells(heading, effect.difference, effect.verdict != "unclear", say)
        return [(heading, say("tied") if effect else NOTHING), ("±", NOTHING)]

    return [
        [cell for model in results[-1].effects for cell in cells(result, model)]
        for result in results
    ]


def strategies_sheet(title: str, results: Sequence[Compared], days: int, lang: Lang) -> Sheet:
    """It has no rows unless the field is mixed."""
    say = Words("study", lang)
    shown = [(result, each) for result in results for each in result.strategies]
    rows = [
        [
            (say("plays"), each.strategy),
            (say("players"), say.count(each.players)),
            (say("side.cheaters"), say.count(each.cheaters)),
            *estimate_cells(
                say("together"), each.profit, is_clear(each.profit, days, len(shown)), say
            ),
            (say("return"), say.percent(each.stake_return, decimals=2)),
        ]
        for _, each in shown
    ]
    sheet = sheet_of(title, [result for result, _ in shown], rows, labels=1)
    return sheet if len(shown) > len(results) else sheet._replace(rows=[])


def legend(sheets: Sequence[Sheet], lang: Lang) -> str:
    """Of the marks that these sheets have."""
    say = Words("comparison", lang)
    against = say("against", value="")
    compared = any(heading.startswith(against) for sheet in sheets for heading in sheet.columns)
    doubts = any(cell.endswith(DOUBT) for sheet in sheets for row in sheet.rows for cell in row)
    keys = ["legend", *["legend.compared"] * compared, *["legend.doubt"] * doubts]
    return " ".join(map(say, keys))


def sheets(findings: Findings, say: Words) -> list[Sheet]:
    """The one that answers the question comes first."""
    results, pays = findings.study.results, findings.comparison.pays
    paid = any(result.wages for result in results)
    profits = [
        [
            *[(say("wages"), say.money(result.wages * DOLLAR))] * paid,
            *estimate_cells(say("profit"), result.house_profit, paying != 0, say),
            *effects,
            (say("taken"), say.percent(result.guests_money_taken)),
        ]
        for result, paying, effects in zip(
            results, pays, effect_cells(results, say.lang), strict=True
        )
    ]
    profit = sheet_of(say("sheet.profit"), results, profits)
    field = strategies_sheet(say("sheet.strategies"), results, findings.study.days, say.lang)
    details = {"spread": _spread, "risks": _risks, "returns": _returns}
    return [
        *((field, profit) if field.rows and len(results) == 1 else (profit, field)),
        *(
            sheet_of(say(f"sheet.{key}"), results, [cells(result, say) for result in results])
            for key, cells in details.items()
        ),
    ]


def replays(findings: Findings, say: Words) -> list[tuple[str, str]]:
    """What each notable day was, and its command."""
    found = []
    for result in findings.study.results:
        for which, day in (("best_day", result.best_day), ("worst_day", result.worst_day)):
            name, amount = say(which), say.money(day.house_profit * DOLLAR, signed=True)
            if result.varied:
                name = say("day_with", day=name, combination=label(result.varied))
            if result.wages:
                amount = say("before_wages", amount=amount)
            found.append((f"{name}: {amount}", day.command))
    return found


def _spread(result: Result, say: Words) -> Cells:
    return [
        (say("median") if rank == 50 else f"{rank}%", say.money(value * DOLLAR))
        for rank, value in result.percentiles.items()
    ]


def _risks(result: Result, say: Words) -> Cells:
    return [
        (say("risk.losing"), say.percent(result.losing_day_chance)),
        (say("risk.bust"), say.percent(result.table_closing_chance)),
        (say("risk.table"), say.percent(result.tables_closed_share, decimals=2)),
    ]


def _returns(result: Result, say: Words) -> Cells:
    """These have no interval, so none has the plus sign that would colour it as a gain."""
    return [
        (say("edge"), say.percent(result.house_edge, decimals=2)),
        (say("return.honest"), say.percent(result.honest_return, decimals=2)),
        (say("return.cheaters"), say.percent(result.cheater_return, decimals=2)),
        (say("their_gain"), say.money(result.cheater_profit * DOLLAR)),
        (say("lies_caught"), say.percent(result.lies_caught_share)),
    ]
