"""Best play and a ring, and the plan that stands up to them."""

from typing import SupportsIndex

from barlang.api.arguments import Number, People, Setting, Vary, warn
from barlang.experiment import premises
from barlang.experiment.playing import on_cores, play
from barlang.plan.document import PlanPresenter
from barlang.plan.planner import decide
from barlang.plan.request import DEFAULT_HONEST_LOSS, DEFAULT_RUIN, PlanRequest
from barlang.plan.results import Plan
from barlang.solution.solution import DEFAULT_ROUNDS, Solution, SolveRequest, solve_terms
from barlang_shared.game.rules import Terms
from barlang_shared.wording.words import Words


def solve(*, rounds: SupportsIndex = DEFAULT_ROUNDS, **settings: Setting) -> Solution:
    """Do what `barlang solve` does. Raises BadInput for a bad setting or argument."""
    request = SolveRequest.of({"rounds": rounds, **settings})
    terms = Terms.within(request.scenario().rules)
    return solve_terms(terms, request.rounds, request.settings.seed, Words("solve", "en"))


def make_plan(
    players: People,
    dealers: People,
    *,
    honest_loss: Number = DEFAULT_HONEST_LOSS,
    ruin: Number = DEFAULT_RUIN,
    runs: SupportsIndex | None = None,
    vary: Vary | None = None,
    jobs: SupportsIndex | None = None,
    **settings: Setting,
) -> Plan:
    """Do what `barlang plan` does. It takes and raises what `run_season` does."""
    given: dict[str, object] = {"player_file": players, "dealer_file": dealers, "runs": runs}
    given |= {"honest_loss": honest_loss, "ruin": ruin, "vary": vary, "jobs": jobs}
    request = PlanRequest.of(given | settings)
    people = request.read_people()
    base, backend = request.experiment(people), on_cores(request.jobs)
    warn([*people.warnings, *premises.warnings(base, "en")])
    decision = decide(request, base, lambda experiment, _: play(experiment, backend))
    return PlanPresenter(decision, "en").outcome()
