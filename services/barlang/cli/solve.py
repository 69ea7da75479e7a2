"""`barlang solve`: best play and a ring, under one set of rules or several."""

import sys

from rich.console import Console
from rich.progress import track

from barlang.output.delivery import Delivery
from barlang.request import PageOutputs
from barlang.solution import SolveRequest
from barlang.solution.document import Solved, solve_document
from barlang_shared.wording import Words


class SolveCommand(SolveRequest, PageOutputs):
    """The prices and the house rules can be varied, and the seed is 1 unless given.
    Example: barlang solve --vary match_cap=none,20,0"""

    SETTINGS = (*SolveRequest.SETTINGS, "lang")


def solve(request: SolveCommand) -> None:
    delivery = Delivery.checked("solve", request, request.settings.strategy_files)
    say, console = Words("solve", request.settings.lang), Console(stderr=True)
    scenarios = track(
        request.scenarios(),
        say("solving"),
        console=console,
        transient=True,
        disable=not sys.stderr.isatty(),
    )
    delivery.deliver(solve_document([Solved.of(each, request, say) for each in scenarios], say))
