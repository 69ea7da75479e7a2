"""Kártyabarlang: a card den that plays a local variant of 21.

The names in `__all__` are public, as are `barlang.audit` and the classes that docs/rules.md names.
Every other module is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "DOLLAR",
    "BadInput",
    "BarlangError",
    "BestPlay",
    "Day",
    "Effect",
    "Estimate",
    "Partner",
    "Plan",
    "Replay",
    "Result",
    "RingPlay",
    "Rival",
    "RunnerUp",
    "Season",
    "SeasonResult",
    "Seat",
    "Solution",
    "SolvedTable",
    "Strategy",
    "StrategyResult",
    "Study",
    "Terms",
    "Turn",
    "WorstCase",
    "make_plan",
    "play_day",
    "register",
    "run_season",
    "run_study",
    "solve",
]

if TYPE_CHECKING:
    from barlang.api import Day, make_plan, play_day, run_season, run_study, solve
    from barlang.estimates import Estimate
    from barlang.experiment.results import (
        Effect,
        Replay,
        Result,
        Season,
        SeasonResult,
        StrategyResult,
        Study,
    )
    from barlang.plan.results import Plan, RunnerUp, WorstCase
    from barlang.solution import BestPlay, RingPlay, Solution, SolvedTable
    from barlang_shared.errors import BadInput, BarlangError
    from barlang_shared.game.money import DOLLAR
    from barlang_shared.game.rules import Terms
    from barlang_shared.game.strategy import Partner, Rival, Seat, Strategy, Turn, register
else:
    # Every command imports this package, so a name is loaded only when it is asked for. The light
    # modules come first: a strategy file then loads nothing that it does not need.
    _HOMES = (
        "barlang_shared.errors",
        "barlang_shared.game.money",
        "barlang_shared.game.rules",
        "barlang_shared.game.strategy",
        "barlang.experiment.results",
        "barlang.solution",
        "barlang.plan.results",
        "barlang.api",
    )

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'barlang' has no attribute {name!r}")
        return next(
            getattr(home, name) for home in map(import_module, _HOMES) if name in vars(home)
        )

    def __dir__():
        return __all__
