"""A season in sentences and tables, for the terminal and the page."""

from barlang.estimates import is_clear
from barlang.experiment.combinations import label
from barlang.experiment.premises import people_and_wages
from barlang.experiment.season.answer import ruin_span
from barlang.experiment.season.findings import SeasonFindings
from barlang.experiment.season.results import SeasonResult
from barlang.experiment.sheets import (
    Cells,
    effect_cells,
    estimate_cells,
    sheet_of,
    strategies_sheet,
)
from barlang.experiment.summary import Summary
from barlang.output.sheet import Sheet
from barlang_shared.game.money import DOLLAR
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.figures import NOTHING
from barlang_shared.wording.words import Words


def season_summary(findings: SeasonFindings, lang: Lang) -> Summary:
    say, season = Words("season", lang), findings.season
    key = "played.each" if len(season.results) > 1 else "played"
    played = [
        say(key, runs=say("runs", season.runs), days=say("days", season.days)),
        people_and_wages(findings.design, lang),
        _overnight(findings, say),
    ]
    replays = [
        (say(f"{which}.with" if result.varied else which, varied=label(result.varied)), run.command)
        for result in season.results
        for which, run in (("best_run", result.best_run), ("worst_run", result.worst_run))
    ]
    return Summary(findings.sentences, " ".join(played), _sheets(findings, say), replays)


def _overnight(findings: SeasonFindings, say: Words) -> str:
    calendars = [setup.calendar for setup in findings.design.plan.setups if setup.calendar]
    incomes = dict.fromkeys(say.dollars(calendar.income) for calendar in calendars)
    newcomers = dict.fromkeys(say.count(calendar.newcomers) for calendar in calendars)
    return say("overnight", income=" / ".join(incomes), newcomers=" / ".join(newcomers))


def _sheets(findings: SeasonFindings, say: Words) -> list[Sheet]:
    results, pays = findings.season.results, findings.comparison.pays
    profits = [
        estimate_cells(say("profit"), result.house_profit, paying != 0, say)
        for result, paying in zip(results, pays, strict=True)
    ]
    fates = [
        [*_fate(result, say), *profit, (say("needed.95"), _need(result, 95, say))]
        for result, profit in zip(results, profits, strict=True)
    ]
    effects = [
        own + more for own, more in zip(profits, effect_cells(results, say.lang), strict=True)
    ]
    return [
        sheet_of(say("sheet.fate"), results, fates),
        *[sheet_of(say("sheet.profit"), results, effects)] * (len(results) > 1),
        sheet_of(say("sheet.reserve"), results, [_reserve(result, say) for result in results]),
        sheet_of(
            say("sheet.guests"),
            results,
            [_guests(result, 2 * len(results), say) for result in results],
        ),
        strategies_sheet(say("sheet.strategies"), results, findings.season.runs, say.lang),
    ]


def _fate(result: SeasonResult, say: Words) -> Cells:
    return [
        (say("ruin_chance"), say.percent(result.ruin_chance)),
        (say("interval"), ruin_span(result, say)),
        (say("guests_out"), say.percent(result.guests_out_chance)),
        (say("after_day"), _day(result.guests_out_day, say)),
    ]


def _reserve(result: SeasonResult, say: Words) -> Cells:
    return [
        (say("ruin_chance"), say.percent(result.ruin_chance)),
        (say("after_day"), _day(result.ruin_day, say)),
        *((say(f"needed.{share}"), _need(result, share, say)) for share in (95, 99)),
    ]


def _guests(result: SeasonResult, figures: int, say: Words) -> Cells:
    sides = {"honest": result.honest_profit, "cheaters": result.cheater_profit}
    return [
        cell
        for side, found in sides.items()
        for cell in estimate_cells(
            say(side), found, is_clear(found, len(result.profits), figures), say
        )
    ]


def _need(result: SeasonResult, share: int, say: Words) -> str:
    return say.money((result.reserve_needed if share == 95 else result.reserve_needed_99) * DOLLAR)


def _day(day: int | None, say: Words) -> str:
    return NOTHING if day is None else say.count(day)
