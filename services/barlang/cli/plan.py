"""`barlang plan`: how to run the den."""

from collections import Counter
from pathlib import Path

from barlang.cli.experiments import Queueable
from barlang.experiment import Experiment
from barlang.experiment.playing import play
from barlang.experiment.runs import Run
from barlang.output.delivery import Delivery
from barlang.output.targets import Input, check_targets
from barlang.plan.den_files import den_targets, write_den
from barlang.plan.document import PlanPresenter
from barlang.plan.planner import decide
from barlang.plan.request import PlanRequest
from barlang.plan.trials import Phase
from barlang.request import PageOutputs, option
from barlang_shared.console import warn
from barlang_shared.settings import BROKER_SETTINGS
from barlang_shared.wording import Words


class PlanCommand(PlanRequest, Queueable, PageOutputs):
    """A setting that you give is fixed, and --reserve is the most that you can put in.
    Example: barlang plan players.csv dealers.csv --dealer-wage 40 --newcomers 3 --write den"""

    SETTINGS = (*PlanRequest.SETTINGS, "lang", *BROKER_SETTINGS)

    write: Path | None = option("write the den's .env and dealers.csv here", metavar="DIR")


def plan(request: PlanCommand) -> None:
    say, folder = Words("plan", request.settings.lang), request.write
    base = request.prepare(warn, say.lang)
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
    targets = den_targets(folder) if folder else []
    inputs: list[Input] = [*request.file_names, *request.settings.strategy_files]
    delivery = Delivery.checked("plan", request, inputs, targets)
    backend, played = request.backend(), Counter[Phase]()

    def play_with_progress(experiment: Experiment, phase: Phase) -> list[list[Run]]:
        title = say(f"phase.{phase}", played[phase])
        played[phase] += experiment.runs * len(experiment.scenarios)
        return play(experiment, backend, title)

    recommendation = decide(request, base, play_with_progress)
    try:
        if folder and recommendation.den.failure:
            warn(say("not_written", folder=folder))
        elif folder:
            check_targets(targets, inputs, request.force)  # A file may have come during the work.
            write_den(recommendation, folder)
    finally:  # A full disk must not cost the result.
        delivery.deliver(PlanPresenter(recommendation, say.lang).document())
