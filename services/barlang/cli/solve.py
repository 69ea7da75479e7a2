"""`barlang solve`: best play and a ring, under one set of rules or several."""

import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from rich.console import Console
from rich.progress import Progress

from barlang.cli.options import Action, add_settings, add_vary, given_settings, whole_number
from barlang.experiment.combinations import combine, parse_vary
from barlang.output.files import check_targets, save
from barlang.solution.output import print_solutions, solutions_json, solutions_page
from barlang.solution.sheets import RuleSet
from barlang.solution.solution import (
    DEFAULT_ROUNDS,
    DEFAULT_SEED,
    FEWEST_ROUNDS,
    MOST_ROUNDS,
    SOLVED_TERMS,
    solve_terms,
)
from barlang_shared.errors import BadInput
from barlang_shared.game.rules import MIN_PLAYERS, Terms
from barlang_shared.settings import GAME_SETTINGS
from barlang_shared.wording.words import Words


def define_solve(parser: ArgumentParser) -> Action:
    add_vary(parser, SOLVED_TERMS)
    parser.add_argument(
        "--rounds",
        metavar="N",
        type=whole_number(FEWEST_ROUNDS, MOST_ROUNDS),
        default=DEFAULT_ROUNDS,
        help="rounds that the ring plays at each size of table (default: %(default)s)",
    )
    parser.add_argument(
        "--html", metavar="FILE", type=Path, help="also write a page, with the charts in colour"
    )
    parser.add_argument("--json", action="store_true", help="print JSON in place of the tables")
    add_settings(parser, "seed", "lang", *GAME_SETTINGS)
    parser.epilog = (
        f"Only the settings that can be varied count, and the seed is {DEFAULT_SEED} unless given. "
        "Example: barlang solve --vary match_cap=none,20,0"
    )
    return _solve


def _solve(args: Namespace) -> None:
    vary = parse_vary(args.vary)
    if idle := [name for name in vary if name not in SOLVED_TERMS]:
        raise BadInput(
            f"{idle[0]!r} does not change a round's odds: vary {', '.join(SOLVED_TERMS)}"
        )
    combinations = combine(given_settings(args), vary)
    check_targets([args.html], [])
    settings = combinations[0].settings
    say = Words("solve", settings.lang)
    all_terms = [Terms.within(each.settings.rules()) for each in combinations]

    sets = []
    with Progress(
        console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task(say("solving"), total=sum(t.seats + 1 - MIN_PLAYERS for t in all_terms))
        for combination, terms in zip(combinations, all_terms, strict=True):
            solution = solve_terms(
                terms, args.rounds, settings.seed, say, partial(bar.advance, task)
            )
            sets.append(RuleSet(combination.varied, terms, solution))
    try:
        if args.html:
            save(args.html, solutions_page(sets, say))
    finally:  # A full disk must not cost the result.
        if args.json:
            print(solutions_json(sets, say))
        else:
            print_solutions(sets, say)
