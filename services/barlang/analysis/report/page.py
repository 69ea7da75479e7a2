"""A day's report as one page."""

from barlang.analysis.render.numbers import count, money, percent
from barlang.analysis.render.page import key_figures, page, prose, table
from barlang.analysis.report import sentences
from barlang.analysis.report.accounts import DayReport
from barlang.analysis.report.charts import charts
from barlang.analysis.report.sheets import lies_sheet, players_sheet, tables_sheet
from barlang_shared.wording.catalogue import Lang, say

# A browser labours over more. The CSV and the JSON have every row.
MOST_ROWS = 2000


def report_page(report: DayReport, lang: Lang) -> str:
    lies = report.lies
    figures = {
        "house": money(report.profit, lang, signed=True),
        "staked": money(report.staked, lang),
        "edge": percent(report.edge, lang, decimals=2),
        "lies.caught": f"{count(lies.caught, lang)} / {count(lies.told, lang)}",
    }
    lead = [f"{sentences.ending(report, lang)} {sentences.stakes(report, lang)}"]
    incidents, books = sentences.incidents(report, lang), sentences.books(report, lang)
    # Books that are wrong put every figure in doubt, so that is said first.
    (incidents if report.balanced else lead).extend(books)
    sheets = (tables_sheet, lies_sheet, players_sheet)
    parts = [
        key_figures((say("report", key, lang), value) for key, value in figures.items()),
        *charts(report, lang),
        prose(say("report", "incidents", lang), incidents),
        *(table(sheet(report, lang, MOST_ROWS)) for sheet in sheets),
    ]
    return page(sentences.title(report, lang), sentences.result(report, lang), lead, parts, lang)
