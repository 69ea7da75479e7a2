"""Kártyabarlang: a card den that plays a local variant of 21.

The names in `__all__` are the whole public interface. Every module below is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "DOLLAR",
    "BadInput",
    "BarlangError",
    "Day",
    "Estimate",
    "Replay",
    "Result",
    "Seat",
    "Strategy",
    "Study",
    "Turn",
    "play_day",
    "register",
    "run_study",
]

if TYPE_CHECKING:
    from barlang.analysis.study.results import Estimate, Replay, Result, Study
    from barlang.api import Day, play_day, run_study
    from barlang_shared.errors import BadInput, BarlangError
    from barlang_shared.game.money import DOLLAR
    from barlang_shared.game.strategy import Seat, Strategy, Turn, register
else:
    # Every command imports this package, so a name is loaded only when it is asked for. The light
    # modules come first: a strategy file then loads nothing that it does not need.
    _HOMES = (
        "barlang_shared.errors",
        "barlang_shared.game.money",
        "barlang_shared.game.strategy",
        "barlang.analysis.study.results",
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
