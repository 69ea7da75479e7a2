"""Best play and a ring."""

from typing import SupportsIndex

from barlang.api.arguments import Setting, flags, whole
from barlang.experiment.combinations import combine
from barlang.solution.results import Solution
from barlang.solution.solution import DEFAULT_ROUNDS, FEWEST_ROUNDS, MOST_ROUNDS, solve_terms
from barlang_shared.game.rules import Terms
from barlang_shared.wording.words import Words


def solve(*, rounds: SupportsIndex = DEFAULT_ROUNDS, **settings: Setting) -> Solution:
    """Do what `barlang solve` does. Raises BadInput for a bad setting or argument."""
    rounds = whole("rounds", rounds, MOST_ROUNDS, least=FEWEST_ROUNDS)
    given = combine(flags(settings), {})[0].settings
    return solve_terms(Terms.within(given.rules()), rounds, given.seed, Words("solve", "en"))
