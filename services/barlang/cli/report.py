"""`barlang report`: sum up a logged day, in the terminal or in files."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from barlang.aggregator.folder import JSON_LOG, TEXT_LOG
from barlang.analysis.render.files import check_targets, save
from barlang.analysis.report.day import sum_up_day
from barlang.analysis.report.logfile import read_day
from barlang.analysis.report.records import report_csv, report_json
from barlang.analysis.report.summary import print_report
from barlang.cli.options import Action, add_outputs, add_settings, settings_of, whole_number
from barlang_shared.errors import BarlangError
from barlang_shared.messages.log import read_entries


def define_report(parser: ArgumentParser) -> Action:
    parser.add_argument(
        "log", metavar="LOG", help="an events.jsonl, its folder, or - for standard input"
    )
    parser.add_argument(
        "--day", metavar="N", type=whole_number(1), help="the day (default: the last that opened)"
    )
    add_outputs(parser)
    add_settings(parser, "lang")
    parser.epilog = "Exit status: 1 if the day's books do not balance."
    return _report


def _report(args: Namespace) -> None:
    lang = settings_of(args).lang
    log = Path(args.log)
    if log.is_dir():
        log /= JSON_LOG
    check_targets([args.html, args.csv], [log, log.parent / TEXT_LOG])
    if args.log == "-":
        report = sum_up_day(read_entries(sys.stdin.buffer, "<stdin>"), args.day)
    else:
        report = read_day(log, args.day)

    if args.csv:
        save(args.csv, report_csv(report))
    if args.html:
        from barlang.analysis.report.page import report_page  # Loads matplotlib.

        save(args.html, report_page(report, lang))
    if args.json:
        print(report_json(report))
    else:
        print_report(report, lang)
    if not report.balanced:
        raise BarlangError(
            f"the books of day {report.day} do not balance: `barlang audit` can tell more"
        )
