"""A day's report as one page."""

from barlang.output.page import render
from barlang.report import sentences
from barlang.report.accounts import DayReport
from barlang.report.charts import charts
from barlang.report.sheets import lies_sheet, players_sheet, tables_sheet
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.words import Words

# A browser labours over more. The CSV and the JSON have every row.
MOST_ROWS = 2000


def report_page(report: DayReport, lang: Lang) -> str:
    say = Words("report", lang)
    lead = [*sentences.takings(report, say), sentences.ending(report, say)]
    incidents = sentences.incidents(report, say)
    # Books that are wrong put every figure in doubt, so that is said first.
    (incidents if report.balanced else lead).extend(sentences.books(report, say))
    return render(
        "report/page.html",
        say,
        title=sentences.title(report, say),
        headline=sentences.result(report, say),
        lead=lead,
        tiles=_tiles(report, say),
        charts=charts(report, say),
        incidents=incidents,
        sheets=[each(report, say, MOST_ROWS) for each in (tables_sheet, lies_sheet, players_sheet)],
    )


def _tiles(report: DayReport, say: Words) -> list[tuple[str, str]]:
    lies, result = report.lies, say.money(report.profit, signed=True)
    results = [(say("house"), result)]
    if report.wages_due:
        results = [
            (say("after_wages"), say.money(report.profit_after_wages, signed=True)),
            (say("before_wages"), result),
            (say("wages"), say.money(report.wages_due)),
        ]
    return [
        *results,
        (say("staked"), say.money(report.staked)),
        (say("edge"), say.percent(report.edge, decimals=2)),
        (say("lies_caught"), f"{say.count(lies.caught)} / {say.count(lies.told)}"),
    ]
