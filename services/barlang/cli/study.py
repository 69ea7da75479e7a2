"""`barlang study`: play many days under each combination of settings."""

from argparse import ArgumentParser, Namespace

from barlang.cli.options import Action, given_settings, whole_number
from barlang.cli.plans import add_plan, design_of, play
from barlang.cli.spreadsheets import save_rows
from barlang.experiment.combinations import VARIABLES, combine, parse_vary
from barlang.experiment.design import DEFAULT_DAYS, MOST_DAYS
from barlang.experiment.findings import conclude
from barlang.experiment.records import study_json, study_rows
from barlang.experiment.summary import print_summary, study_summary
from barlang.output.files import save
from barlang_shared.wording.catalogue import say


def define_study(parser: ArgumentParser) -> Action:
    parser.add_argument(
        "--days",
        metavar="N",
        type=whole_number(1, MOST_DAYS),
        default=DEFAULT_DAYS,
        help="days for each combination (default: %(default)s)",
    )
    add_plan(parser, VARIABLES)
    parser.epilog = (
        "Example: barlang study players.csv dealers.csv --vary referees=0,2,4 --vary ante=5,10"
    )
    return _study


def _study(args: Namespace) -> None:
    combinations = combine(given_settings(args), parse_vary(args.vary))
    design, lang = design_of(args, combinations, args.days), combinations[0].settings.lang
    findings = conclude(design, play(args, design, say("study", "playing", lang)), lang)
    try:
        save_rows(args, study_rows(findings))
        if args.html:
            from barlang.experiment.page import study_page  # Loads matplotlib.

            save(args.html, study_page(findings, lang))
    finally:  # A full disk must not cost the result.
        if args.json:
            print(study_json(findings))
        else:
            print_summary(study_summary(findings, lang), lang, args.details)
