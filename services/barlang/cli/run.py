"""`barlang run`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from barlang.aggregator.folder import JSON_LOG, TEXT_LOG, LogFolder
from barlang.cli.options import (
    ROSTER_SETTINGS,
    Action,
    add_overnight,
    add_people,
    add_settings,
    given_settings,
    whole_number,
)
from barlang.cli.rosters import names_from, players_and_dealers
from barlang.cli.screen import show_while_read
from barlang.embedded.direct import DirectDen, opening_orders
from barlang.embedded.on_fakeredis import run_days
from barlang.embedded.town import MOST_DAYS_IN_A_ROW, Calendar, Town
from barlang.experiment.combinations import combine
from barlang.report.day import sum_up_day
from barlang.report.days import print_days, sum_up_days
from barlang.report.summary import print_summary
from barlang_shared.settings import GAME_SETTINGS


def define_run(parser: ArgumentParser) -> Action:
    parser.add_argument("players", metavar="PLAYERS", help="the player file; - is standard input")
    parser.add_argument("dealers", metavar="DEALERS", help="the dealer file")
    parser.add_argument("--banned", metavar="FILE", help="names banned beforehand, one a line")
    add_people(parser)
    parser.add_argument(
        "--days",
        metavar="N",
        type=whole_number(1, MOST_DAYS_IN_A_ROW),
        default=1,
        help="days in a row, in one log (default: %(default)s)",
    )
    add_overnight(parser)
    add_settings(
        parser, "seed", *GAME_SETTINGS, "tick_seconds", "log_dir", "lang", "quiet", *ROSTER_SETTINGS
    )
    return _run


def _run(args: Namespace) -> int:
    [(_, settings, setup)] = combine(given_settings(args), {}, args.days)
    players, staff = players_and_dealers(args.players, args.dealers, settings)
    banned = names_from(args.banned, settings) if args.banned else []
    players, charter = setup.players_from(players), settings.charter(setup.staff_from(staff))
    # A rehearsal, so that a day that cannot open is refused before the log folder is touched.
    DirectDen(charter, setup.rules).open(opening_orders(players, banned))

    town = Town(charter, setup.rules, setup.calendar or Calendar(), players, banned)
    folder = LogFolder(settings.log_dir or Path("logs", "run"))
    show = None if settings.quiet else show_while_read
    pace = settings.tick_seconds or 0
    entries = run_days(charter, setup.rules, town, folder, settings.lang, pace, show)
    try:
        if args.days == 1:
            print_summary(day := sum_up_day(entries), settings.lang)
            balanced = day.balanced
        else:
            print_days(days := sum_up_days(entries), town.outcome, settings.lang)
            balanced = days.balanced
    finally:
        folder.unlock()
    print(f"{folder.path / TEXT_LOG}  {folder.path / JSON_LOG}")
    return 0 if balanced else 1
