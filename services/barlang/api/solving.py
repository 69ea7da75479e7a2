"""Best play and a ring."""

from typing import SupportsIndex

from barlang.api.arguments import Setting
from barlang.solution.solution import DEFAULT_ROUNDS, Solution, SolveRequest, solve_terms
from barlang_shared.game.rules import Terms
from barlang_shared.wording.words import Words


def solve(*, rounds: SupportsIndex = DEFAULT_ROUNDS, **settings: Setting) -> Solution:
    """Do what `barlang solve` does. Raises BadInput for a bad setting or argument."""
    request = SolveRequest.of({"rounds": rounds, **settings})
    terms = Terms.within(request.scenario().rules)
    return solve_terms(terms, request.rounds, request.settings.seed, Words("solve", "en"))
