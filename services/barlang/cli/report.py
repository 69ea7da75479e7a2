"""`barlang report`: sum up a logged day, in the terminal or in files."""

import sys
from argparse import ArgumentParser, Namespace
from collections import deque
from pathlib import Path

from barlang.aggregator.folder import JSON_LOG, TEXT_LOG
from barlang.cli.options import Action, add_outputs, add_settings, settings_of, whole_number
from barlang.cli.spreadsheets import save_rows
from barlang.output.files import check_targets, save
from barlang.report.accounts import DayReport
from barlang.report.day import sum_up_day
from barlang.report.following import Follower, LatestDay, entries_from, followed
from barlang.report.hands import HandRows, hands_csv
from barlang.report.homegoers import Homegoers
from barlang.report.logfile import read_day
from barlang.report.records import report_json, report_records
from barlang.report.summary import print_report
from barlang.roster import write_players
from barlang_shared.errors import BadInput, BarlangError
from barlang_shared.messages.log import read_entries

STANDARD_STREAM = "-"


def define_report(parser: ArgumentParser) -> Action:
    parser.add_argument(
        "log", metavar="LOG", help="an events.jsonl, its folder, or - for standard input"
    )
    parser.add_argument(
        "--day", metavar="N", type=whole_number(1), help="the day (default: the last that opened)"
    )
    add_outputs(parser)
    parser.add_argument(
        "--players",
        metavar="FILE",
        help="write those who went home, with their exact wallets; - prints that alone",
    )
    parser.add_argument(
        "--hands", metavar="FILE", help="write a CSV row for each hand; - prints that alone"
    )
    parser.add_argument(
        "--all-days", action="store_true", help="give --hands the days before this one too"
    )
    add_settings(parser, "lang")
    parser.epilog = "Exit status: 1 if the day's books do not balance."
    return _report


def _report(args: Namespace) -> None:
    lang, log = settings_of(args).lang, Path(args.log)
    if log.is_dir():
        log /= JSON_LOG
    lists = [args.players, args.hands]
    if (printed := lists.count(STANDARD_STREAM)) + args.json > 1:
        raise BadInput("only one of --json, --players and --hands can go to standard output")
    if args.all_days and not args.hands:
        raise BadInput("--all-days is about the hands: add --hands FILE")
    files = [Path(name) for name in lists if name not in (None, STANDARD_STREAM)]
    check_targets([args.html, args.csv, args.xlsx, *files], [log, log.parent / TEXT_LOG])

    homegoers, hands = LatestDay(Homegoers), LatestDay(HandRows, args.all_days)
    wanted: list[Follower] = [homegoers] if args.players else []
    if args.hands:
        wanted.append(hands)
    report = _read(args, log, wanted)

    save_rows(args, report_records(report))
    if args.html:
        from barlang.report.page import report_page  # Loads matplotlib.

        save(args.html, report_page(report, lang))
    if args.hands:
        _write(args.hands, hands_csv(hands.follower.rows))
    if args.players and report.balanced:  # Wallets that do not add up must not be fed again.
        _write(args.players, write_players(homegoers.follower.players.values()))
    if args.json:
        print(report_json(report))
    elif not printed:
        print_report(report, lang)
    if not report.balanced:
        raise BarlangError(
            f"the books of day {report.day} do not balance: `barlang audit` can tell more"
        )


def _read(args: Namespace, log: Path, followers: list[Follower]) -> DayReport:
    """A stream can be read but once. In a file, the day is found first and then read again."""
    if args.log == STANDARD_STREAM:
        return sum_up_day(followed(read_entries(sys.stdin.buffer, "<stdin>"), followers), args.day)
    if log.is_fifo():
        with log.open("rb") as pipe:
            return sum_up_day(followed(read_entries(pipe, log), followers), args.day)
    report = read_day(log, args.day)
    if followers:
        entries = entries_from(log, None if args.all_days else report.day, report.day)
        deque(followed(entries, followers), maxlen=0)
    return report


def _write(target: str, text: str) -> None:
    if target == STANDARD_STREAM:
        sys.stdout.write(text)
    else:
        save(Path(target), text)
