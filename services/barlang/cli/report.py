"""`barlang report`: sum up a logged day, in the terminal or in files."""

import sys
from collections import deque
from pathlib import Path

from barlang.aggregator.folder import JSON_LOG, TEXT_LOG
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
from barlang.request import Outputs, option, positional
from barlang.roster import write_players
from barlang_shared.errors import BadInput, BarlangError
from barlang_shared.messages.log import read_entries
from barlang_shared.settings import Count

STANDARD_STREAM = "-"


class ReportRequest(Outputs):
    """Exit status: 1 if the day's books do not balance."""

    SETTINGS = ("lang",)

    log: str = positional("LOG", "an events.jsonl, its folder, or - for standard input")
    day: Count | None = option("the day (default: the last that opened)", None, "N", ge=1)
    players: str | None = option(
        "write those who went home, with their exact wallets; - prints that alone", metavar="FILE"
    )
    hands: str | None = option("write a CSV row for each hand; - prints that alone", metavar="FILE")
    all_days: bool = option("give --hands the days before this one too", False)


def report(request: ReportRequest) -> None:
    lang, log = request.settings.lang, Path(request.log)
    if log.is_dir():
        log /= JSON_LOG
    lists = [request.players, request.hands]
    if (printed := lists.count(STANDARD_STREAM)) + request.as_json > 1:
        raise BadInput("only one of --json, --players and --hands can go to standard output")
    if request.all_days and not request.hands:
        raise BadInput("--all-days is about the hands: add --hands FILE")
    files = [Path(name) for name in lists if name and name != STANDARD_STREAM]
    check_targets([request.html, request.csv, request.xlsx, *files], [log, log.parent / TEXT_LOG])

    homegoers, hands = LatestDay(Homegoers), LatestDay(HandRows, request.all_days)
    wanted: list[Follower] = [homegoers] if request.players else []
    if request.hands:
        wanted.append(hands)
    report = _read(request, log, wanted)

    save_rows(request, report_records(report))
    if request.html:
        from barlang.report.page import report_page  # Loads matplotlib.

        save(request.html, report_page(report, lang))
    if request.hands:
        _write(request.hands, hands_csv(hands.follower.rows))
    if request.players and report.balanced:  # Wallets that do not add up must not be fed again.
        _write(request.players, write_players(homegoers.follower.players.values()))
    if request.as_json:
        print(report_json(report))
    elif not printed:
        print_report(report, lang)
    if not report.balanced:
        raise BarlangError(
            f"the books of day {report.day} do not balance: `barlang audit` can tell more"
        )


def _read(request: ReportRequest, log: Path, followers: list[Follower]) -> DayReport:
    """A stream can be read but once. In a file, the day is found first and then read again."""
    if request.log == STANDARD_STREAM:
        return sum_up_day(
            followed(read_entries(sys.stdin.buffer, "<stdin>"), followers), request.day
        )
    if log.is_fifo():
        with log.open("rb") as pipe:
            return sum_up_day(followed(read_entries(pipe, log), followers), request.day)
    report = read_day(log, request.day)
    if followers:
        entries = entries_from(log, None if request.all_days else report.day, report.day)
        deque(followed(entries, followers), maxlen=0)
    return report


def _write(target: str, text: str) -> None:
    if target == STANDARD_STREAM:
        sys.stdout.write(text)
    else:
        save(Path(target), text)
