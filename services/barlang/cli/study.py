"""`barlang study`: play many days under each combination of settings."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import closing

from barlang.analysis.render.files import check_targets, save
from barlang.analysis.study.combinations import VARIABLES, combine, parse_vary
from barlang.analysis.study.cores import play_on_cores, usable_cores
from barlang.analysis.study.design import DEFAULT_DAYS, MOST_DAYS, design_study
from barlang.analysis.study.findings import conclude
from barlang.analysis.study.records import study_csv, study_json
from barlang.analysis.study.summary import print_study, with_progress
from barlang.cli.options import (
    ROSTER_SETTINGS,
    Action,
    add_outputs,
    add_settings,
    given_settings,
    whole_number,
)
from barlang.cli.rosters import players_and_dealers
from barlang_shared.settings import BROKER_SETTINGS, GAME_SETTINGS


def define_study(parser: ArgumentParser) -> Action:
    parser.add_argument("players", metavar="PLAYERS", help="the player file")
    parser.add_argument("dealers", metavar="DEALERS", help="the dealer file")
    parser.add_argument(
        "--days",
        metavar="N",
        type=whole_number(1, MOST_DAYS),
        default=DEFAULT_DAYS,
        help="days for each combination (default: %(default)s)",
    )
    parser.add_argument(
        "--vary",
        metavar="NAME=A,B",
        action="append",
        default=[],
        help=f"values to compare; repeat it to combine several. NAME is one of "
        f"{', '.join(VARIABLES)}: the last two are a number and a share",
    )
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--jobs", metavar="N", type=whole_number(1, 1024), help="processes (default: one a core)"
    )
    where.add_argument(
        "--queue", action="store_true", help="have the `barlang serve jobs` workers play the days"
    )
    add_outputs(parser)
    add_settings(parser, "seed", "lang", *GAME_SETTINGS, *ROSTER_SETTINGS, *BROKER_SETTINGS)
    parser.epilog = (
        "Example: barlang study players.csv dealers.csv --vary referees=0,2,4 --vary ante=5,10"
    )
    return _study


def _study(args: Namespace) -> None:
    combinations = combine(given_settings(args), parse_vary(args.vary))
    settings, files = combinations[0].settings, (args.players, args.dealers)
    check_targets([args.html, args.csv], [*files, settings.strategy_file])
    players, staff = players_and_dealers(*files, settings)
    design = design_study(combinations, files, players, staff, args.days)
    for warning in design.warnings(settings.lang):
        _tell(f"warning: {warning}")

    if args.queue:
        from barlang.jobs.dispatch import play_on_workers  # Loads redis.

        played = play_on_workers(design.plan, settings, _tell)
    else:
        played = play_on_cores(design.plan, args.jobs or usable_cores())
    with closing(played):
        study = conclude(design, with_progress(design.plan, played), settings.lang)

    try:
        if args.csv:
            save(args.csv, study_csv(design, study))
        if args.html:
            from barlang.analysis.study.page import study_page  # Loads matplotlib.

            save(args.html, study_page(design, study, settings.lang))
    finally:  # A full disk must not cost the result.
        if args.json:
            print(study_json(design, study))
        else:
            print_study(design, study, settings.lang)


def _tell(news: str) -> None:
    print(f"barlang: {news}", file=sys.stderr)
