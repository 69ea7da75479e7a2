"""A day in the terminal: the summary that ends `barlang run`, and the whole report."""

from collections.abc import Iterable

from barlang.output.sheet import Sheet
from barlang.output.terminal import print_heading, print_lines, print_sheet
from barlang.report import sentences
from barlang.report.accounts import DayReport
from barlang.report.sheets import lies_sheet, players_sheet, podium_sheets, tables_sheet
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.words import Words

TABLES_IN_A_SUMMARY = 100
PODIUM_PLACES = 3


def print_summary(report: DayReport, lang: Lang) -> None:
    say = Words("report", lang)
    tables = tables_sheet(report, say, TABLES_IN_A_SUMMARY)
    _print(report, say, [tables, *podium_sheets(report, say, PODIUM_PLACES)])


def print_report(report: DayReport, lang: Lang) -> None:
    say = Words("report", lang)
    sheets = (tables_sheet, players_sheet, lies_sheet)
    _print(report, say, [sheet(report, say) for sheet in sheets])


def _print(report: DayReport, say: Words, sheets: Iterable[Sheet]) -> None:
    print_heading(sentences.title(report, say))
    print_lines(sentences.ending(report, say), sentences.result(report, say))
    print_lines(*sentences.takings(report, say))
    for sheet in sheets:
        print_sheet(sheet)
    print_lines("", *sentences.incidents(report, say), *sentences.books(report, say))
