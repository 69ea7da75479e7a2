"""`barlang solve`: best play and a ring, under one set of rules or several."""

import sys
from functools import partial

from rich.console import Console
from rich.progress import Progress

from barlang.output.files import check_targets, save
from barlang.request import PageOutputs
from barlang.solution.output import print_solutions, solutions_json, solutions_page
from barlang.solution.request import SolveRequest
from barlang.solution.sheets import RuleSet
from barlang.solution.solution import (
    solve_terms,
)
from barlang_shared.game.rules import MIN_PLAYERS, Terms
from barlang_shared.settings import (
    GAME_SETTINGS,
)
from barlang_shared.wording.words import Words


class SolveCommand(SolveRequest, PageOutputs):
    """Only the settings that can be varied count, and the seed is 1 unless given.
    Example: barlang solve --vary match_cap=none,20,0"""

    SETTINGS = ("seed", "lang", *GAME_SETTINGS)


def solve(request: SolveCommand) -> None:
    scenarios = request.scenarios()
    check_targets([request.html], [])
    settings = request.settings
    say = Words("solve", settings.lang)
    all_terms = [Terms.within(each.rules) for each in scenarios]

    sets = []
    with Progress(
        console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task(say("solving"), total=sum(t.seats + 1 - MIN_PLAYERS for t in all_terms))
        for scenario, terms in zip(scenarios, all_terms, strict=True):
            solution = solve_terms(
                terms, request.rounds, settings.seed, say, partial(bar.advance, task)
            )
            sets.append(RuleSet(scenario.varied, terms, solution))
    try:
        if request.html:
            save(request.html, solutions_page(sets, say))
    finally:  # A full disk must not cost the result.
        if request.as_json:
            print(solutions_json(sets, say))
        else:
            print_solutions(sets, say)
