"""What `solve` is asked, from the command line or from Python."""

from barlang.request import option
from barlang.scenario_request import VariedRequest
from barlang.solution.solution import DEFAULT_ROUNDS, FEWEST_ROUNDS, MOST_ROUNDS, SOLVED_TERMS
from barlang_shared.settings import GAME_SETTINGS, Count


class SolveRequest(VariedRequest):
    SETTINGS = ("seed", *GAME_SETTINGS, "strategy_file")
    VARIABLES = SOLVED_TERMS

    rounds: Count = option(
        "rounds that the ring plays at each size of table",
        DEFAULT_ROUNDS,
        "N",
        ge=FEWEST_ROUNDS,
        le=MOST_ROUNDS,
    )
