"""Solutions in the terminal, as JSON, and as a page."""

from collections.abc import Sequence
from dataclasses import asdict

from barlang.output.records import to_json
from barlang.output.terminal import print_heading, print_lines, print_sheet
from barlang.solution.sheets import RuleSet, answer, charts, remarks, sheets
from barlang.solution.solution import SOLVED_TERMS
from barlang_shared.game.money import DOLLAR
from barlang_shared.game.rules import MIN_PLAYERS
from barlang_shared.messages.events import DayOpened
from barlang_shared.messages.log import MONEY_FIELDS
from barlang_shared.wording.words import Words


def print_solutions(sets: Sequence[RuleSet], say: Words) -> None:
    print_heading(answer(sets, say))
    for sheet in sheets(sets, say):
        print_sheet(sheet)
    print_lines("", *remarks(sets, say))
    for chart in charts(sets[0].terms, _chart_sizes(sets), say):
        print_sheet(chart.sheet)
        print_lines(f"  {chart.note}")
    if len(sets) == 1:
        print_lines("", say("chart.key"))


def solutions_json(sets: Sequence[RuleSet], say: Words) -> str:
    if not sets[0].varied:
        return to_json(_record(sets[0]))
    results = [{"varied": each.varied, **_record(each)} for each in sets]
    return to_json({"answer": answer(sets, say), "results": results})


def solutions_page(sets: Sequence[RuleSet], say: Words) -> str:
    from barlang.output.page import render  # Loads Jinja2.

    prices, *assumptions = remarks(sets, say)
    return render(
        "solution/page.html",
        say,
        title=say("title"),
        headline=answer(sets, say),
        lead=[prices],
        assumptions=assumptions,
        sheets=sheets(sets, say),
        charts=charts(sets[0].terms, _chart_sizes(sets), say),
    )


def _chart_sizes(sets: Sequence[RuleSet]) -> range:
    """The full table first. A chart is for one set of rules, so a comparison has none."""
    return range(sets[0].terms.seats, MIN_PLAYERS - 1, -1) if len(sets) == 1 else range(0)


def _record(solved: RuleSet) -> dict[str, object]:
    settings = {name: getattr(solved.terms, name) for name in SOLVED_TERMS}
    for name in settings.keys() & MONEY_FIELDS[DayOpened]:
        settings[name] = settings[name] and settings[name] / DOLLAR
    return {"settings": settings, **asdict(solved.solution)}
