"""`barlang run`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from barlang.aggregator.folder import JSON_LOG, TEXT_LOG, LogFolder
from barlang.analysis.report.day import sum_up_day
from barlang.analysis.report.summary import print_summary
from barlang.cli.options import ROSTER_SETTINGS, Action, add_settings, settings_of, whole_number
from barlang.cli.rosters import names_from, players_and_dealers
from barlang.cli.screen import show_while_read
from barlang.embedded.direct import DirectDen, opening_orders
from barlang.embedded.on_fakeredis import run_day
from barlang.embedded.overrides import with_cheaters, with_referees
from barlang_shared.settings import GAME_SETTINGS


def define_run(parser: ArgumentParser) -> Action:
    parser.add_argument("players", metavar="PLAYERS", help="the player file; - is standard input")
    parser.add_argument("dealers", metavar="DEALERS", help="the dealer file")
    parser.add_argument("--banned", metavar="FILE", help="names banned beforehand, one a line")
    parser.add_argument(
        "--referees", metavar="N", type=whole_number(0), help="make just N of the dealers referees"
    )
    parser.add_argument(
        "--cheaters",
        metavar="SHARE",
        type=float,
        help="make this share of the players cheat, 0 to 1",
    )
    add_settings(
        parser, "seed", *GAME_SETTINGS, "tick_seconds", "log_dir", "lang", "quiet", *ROSTER_SETTINGS
    )
    return _run


def _run(args: Namespace) -> int:
    settings = settings_of(args)
    players, staff = players_and_dealers(args.players, args.dealers, settings)
    banned = names_from(args.banned, settings) if args.banned else []
    if args.referees is not None:
        staff = with_referees(staff, args.referees)
    if args.cheaters is not None:
        players = with_cheaters(players, args.cheaters)
    charter, rules = settings.charter(staff), settings.rules()
    # A rehearsal, so that a day that cannot open is refused before the log folder is touched.
    DirectDen(charter, rules).open(opening_orders(players, banned))

    folder = LogFolder(settings.log_dir or Path("logs", "run"))
    try:
        report = sum_up_day(
            run_day(
                charter,
                rules,
                opening_orders(players, banned),
                folder,
                settings.lang,
                settings.tick_seconds or 0,
                None if settings.quiet else show_while_read,
            )
        )
    finally:
        folder.unlock()
    print_summary(report, settings.lang)
    print(f"{folder.path / TEXT_LOG}  {folder.path / JSON_LOG}")
    return 0 if report.balanced else 1
