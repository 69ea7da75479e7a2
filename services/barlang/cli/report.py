"""`barlang report`: sum up one logged day or several, in the terminal or in files."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from barlang.output.delivery import Delivery
from barlang.output.spreadsheets import BYTE_ORDER_MARK, csv_lines
from barlang.output.targets import Target, csv_target, saving
from barlang.report.accounts import DayReport
from barlang.report.document import day_document, days_document
from barlang.report.period import Period
from barlang.report.reading import read_day, read_days
from barlang.report.records import HAND_COLUMNS, day_record, hand_rows, players_at_home
from barlang.request import Outputs, option, positional
from barlang.roster import write_players
from barlang_shared.errors import BadInput, BarlangError
from barlang_shared.log.reader import STANDARD_INPUT, log_path, open_log
from barlang_shared.wording import Lang

_STANDARD_OUTPUT = Path("-")
_DAYS = re.compile(r"([1-9][0-9]{0,8})(?: *[-–] *([1-9][0-9]{0,8}))?")


class ReportRequest(Outputs):
    """Exit status: 1 if the books do not balance."""

    SETTINGS = ("lang",)

    log: str = positional("LOG", "an events.jsonl, its folder, or - for standard input")
    day: str | None = option(
        "a day, or several such as 1-7 (default: the last that opened)", metavar="N|A-B"
    )
    all_days: bool = option("one report over all the days, or all up to --day N", False)
    players: Path | None = option(
        "write those who went home, with their exact wallets; - prints that alone", metavar="FILE"
    )
    hands: Path | None = option("write a CSV row for each hand; - prints it alone", metavar="FILE")


def report(request: ReportRequest) -> None:
    lang, (first, last) = request.settings.lang, _days(request)
    lists = [request.players, request.hands]
    if lists.count(_STANDARD_OUTPUT) + request.as_json > 1:
        raise BadInput("only one of --json, --players and --hands can go to standard output")
    source = request.log if request.log == STANDARD_INPUT else log_path(request.log)
    delivery = Delivery.checked("report", request, [source], _list_targets(request))

    with open_log(request.log) as log:
        keep_hands = bool(request.hands)
        days: Iterable[DayReport] = (
            read_days(log, first, last, keep_hands)
            if first
            else [read_day(log, last, keep_hands, count_street=bool(request.html))]
        )
        if request.hands:
            days = _writing_hands(days, request.hands, lang)
        if first:
            period = Period(days, day_record if request.as_json else None)
            day, document = period.last_day, days_document(period, lang)
            unbalanced = period.unbalanced_days
        else:
            [day] = days
            document, unbalanced = day_document(day, lang), [] if day.balanced else [day.day]

    if request.players and not unbalanced:  # Wallets that do not add up must not be fed again.
        with _writer(request.players) as write:
            write(write_players(players_at_home(day), lang))
    if _STANDARD_OUTPUT in lists:
        delivery.write(document)
    else:
        delivery.deliver(document)
    if unbalanced:
        raise BarlangError(
            f"the books of day {unbalanced[0]} do not balance: `barlang audit` can tell more"
        )


def _days(request: ReportRequest) -> tuple[int | None, int | None]:
    """The first and the last. The first is None for a report of one day, and the last is None
    for the log's latest."""
    start = 1 if request.all_days else None
    if request.day is None:
        return start, None
    if not (found := _DAYS.fullmatch(request.day.strip())):
        raise BadInput(f"--day: {request.day!r} is no day: give one such as 3, or several as 1-7")
    if not found[2]:
        return start, int(found[1])
    first, last = int(found[1]), int(found[2])
    if first > last:
        raise BadInput(f"--day: the earlier day comes first, as in {last}-{first}")
    if request.all_days:
        raise BadInput(f"--all-days and --day {request.day} each choose the days: give one of them")
    return first, last


def _list_targets(request: ReportRequest) -> Iterator[Target]:
    if request.players and request.players != _STANDARD_OUTPUT:
        # Nothing tells a player file that we wrote from the owner's own list.
        yield Target(request.players)
    if request.hands and request.hands != _STANDARD_OUTPUT:
        yield csv_target(request.hands, "hands")


def _writing_hands(days: Iterable[DayReport], target: Path, lang: Lang) -> Iterator[DayReport]:
    """Passes each day on once its hands are written, so that only one day's are in memory."""
    with _writer(target) as write:
        for number, day in enumerate(days):
            if not number:
                write(*csv_lines([HAND_COLUMNS], lang))
            # pandas reads True and False as what they are, but not yes and no.
            rows = (
                [str(v) if type(v) is bool else v for v in row.values()] for row in hand_rows(day)
            )
            for line in csv_lines(rows, lang):
                write(line)
            yield day


@contextmanager
def _writer(target: Path) -> Iterator[Callable[[str], object]]:
    """A file begins with the mark that Excel needs. A program on a pipe would stumble over it."""
    if target == _STANDARD_OUTPUT:
        yield sys.stdout.write
        return
    with saving(target) as file:
        file.write(BYTE_ORDER_MARK.encode())
        yield lambda text: file.write(text.encode())
