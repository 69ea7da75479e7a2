"""What `study` and `season` share: their arguments, and the playing of their plan."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from contextlib import closing

from barlang.cli.options import (
    ROSTER_SETTINGS,
    add_outputs,
    add_people,
    add_settings,
    add_vary,
    whole_number,
)
from barlang.cli.rosters import players_and_dealers
from barlang.experiment.combinations import Combination
from barlang.experiment.cores import play_on_cores, usable_cores
from barlang.experiment.design import Design, design_study
from barlang.experiment.plan import Part
from barlang.experiment.summary import with_progress
from barlang.experiment.tally import Tally
from barlang.output.files import check_targets
from barlang_shared.settings import BROKER_SETTINGS, GAME_SETTINGS


def add_plan(parser: ArgumentParser, variables: Sequence[str]) -> None:
    parser.add_argument("players", metavar="PLAYERS", help="the player file")
    parser.add_argument("dealers", metavar="DEALERS", help="the dealer file")
    add_vary(parser, variables)
    add_people(parser)
    where = parser.add_mutually_exclusive_group()
    where.add_argument(
        "--jobs", metavar="N", type=whole_number(1, 1024), help="processes (default: one a core)"
    )
    where.add_argument(
        "--queue", action="store_true", help="have the `barlang serve jobs` workers play the days"
    )
    parser.add_argument(
        "--details", action="store_true", help="print every table, and commands to play again"
    )
    add_outputs(parser)
    add_settings(parser, "seed", "lang", *GAME_SETTINGS, *ROSTER_SETTINGS, *BROKER_SETTINGS)


def design_of(args: Namespace, combinations: list[Combination], days: int) -> Design:
    settings, files = combinations[0].settings, (args.players, args.dealers)
    check_targets([args.html, args.csv, args.xlsx], [*files, settings.strategy_file])
    design = design_study(combinations, files, *players_and_dealers(*files, settings), days)
    for warning in design.warnings(settings.lang):
        _tell(f"warning: {warning}")
    return design


def play(args: Namespace, design: Design, task: str) -> list[tuple[Part, Tally]]:
    """`task` is what the progress bar says."""
    if args.queue:
        from barlang.jobs.dispatch import play_on_workers  # Loads redis.

        played = play_on_workers(design.plan, design.combinations[0].settings, _tell)
    else:
        played = play_on_cores(design.plan, args.jobs or usable_cores())
    with closing(played):
        return with_progress(design.plan, played, task)


def _tell(news: str) -> None:
    print(f"barlang: {news}", file=sys.stderr)
