"""`barlang season`: play many runs of days in a row."""

from argparse import ArgumentParser, Namespace

from barlang.cli.options import Action, add_overnight, given_settings, whole_number
from barlang.cli.plans import add_plan, design_of, play
from barlang.cli.spreadsheets import save_rows
from barlang.embedded.town import MOST_DAYS_IN_A_ROW
from barlang.experiment.combinations import OVERNIGHT, VARIABLES, combine, parse_vary
from barlang.experiment.season.findings import conclude_season
from barlang.experiment.season.limits import (
    DEFAULT_DAYS_IN_A_ROW,
    DEFAULT_RUNS,
    MOST_RUNS,
    check_size,
)
from barlang.experiment.season.records import season_json, season_rows
from barlang.experiment.season.summary import season_summary
from barlang.experiment.summary import print_summary
from barlang.output.files import save
from barlang_shared.wording.catalogue import say


def define_season(parser: ArgumentParser) -> Action:
    parser.add_argument(
        "--days",
        metavar="N",
        type=whole_number(1, MOST_DAYS_IN_A_ROW),
        default=DEFAULT_DAYS_IN_A_ROW,
        help="days in a row (default: %(default)s)",
    )
    parser.add_argument(
        "--runs",
        metavar="N",
        type=whole_number(1, MOST_RUNS),
        default=DEFAULT_RUNS,
        help="how many times those days are played, for each combination (default: %(default)s)",
    )
    add_overnight(parser)
    add_plan(parser, (*VARIABLES, *OVERNIGHT))
    parser.epilog = (
        "Example: barlang season players.csv dealers.csv --dealer-wage 40 --vary newcomers=0,10"
    )
    return _season


def _season(args: Namespace) -> None:
    combinations = combine(given_settings(args), parse_vary(args.vary), args.days)
    check_size(args.days, args.runs, len(combinations))
    design, lang = design_of(args, combinations, args.runs), combinations[0].settings.lang
    played = play(args, design, say("season", "playing", lang))
    findings = conclude_season(design, args.days, played, lang)
    try:
        save_rows(args, season_rows(findings))
        if args.html:
            from barlang.experiment.season.page import season_page  # Loads matplotlib.

            save(args.html, season_page(findings, lang))
    finally:  # A full disk must not cost the result.
        if args.json:
            print(season_json(findings))
        else:
            print_summary(season_summary(findings, lang), lang, args.details)
