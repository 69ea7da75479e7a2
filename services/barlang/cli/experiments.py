"""`barlang study`, `barlang rank` and `barlang season`."""

from typing import Any, Self

from pydantic import model_validator

from barlang.experiment.findings import Findings
from barlang.experiment.playing import Backend, on_cores, play
from barlang.experiment.presenter import Presenter
from barlang.experiment.request import ExperimentRequest, RankRequest, SeasonRequest, StudyRequest
from barlang.experiment.season import SeasonPresenter
from barlang.experiment.study import RankPresenter, StudyPresenter
from barlang.output.delivery import Delivery
from barlang.output.terminal import print_json
from barlang.request import Outputs, option
from barlang_shared.console import tell, warn
from barlang_shared.game.guard import BrokenStrategy
from barlang_shared.settings import BROKER_SETTINGS
from barlang_shared.wording import say


class Queueable(ExperimentRequest):
    queue: bool = option("have the `barlang serve jobs` workers play the days", False)

    def backend(self) -> Backend:
        if not self.queue:
            return on_cores(self.jobs, always_fork=bool(self.settings.strategy_files))
        from barlang.jobs.dispatch import on_workers  # Loads redis.

        return on_workers(self.settings, tell)

    @model_validator(mode="after")
    def _plays_in_one_place(self) -> Self:
        if self.queue and self.jobs:
            raise ValueError("--jobs counts this machine's processes: leave it out with --queue")
        return self


class ExperimentCommand(Queueable, Outputs):
    details: bool = option("print every table, and commands to play again", False)


class StudyCommand(StudyRequest, ExperimentCommand):
    """Example: barlang study players.csv dealers.csv --vary referees=0,2,4 --vary ante=5,10
    (to compare strategies with one another, such as a class's bots, use barlang rank)
    """

    SETTINGS = (*StudyRequest.SETTINGS, "lang", *BROKER_SETTINGS)


class RankCommand(RankRequest, ExperimentCommand):
    """Example: barlang rank players.csv dealers.csv --strategy-file bots --against sensible"""

    SETTINGS = (*RankRequest.SETTINGS, "lang", *BROKER_SETTINGS)


class SeasonCommand(SeasonRequest, ExperimentCommand):
    """Example: barlang season players.csv dealers.csv --dealer-wage 40 --vary newcomers=0,10"""

    SETTINGS = (*SeasonRequest.SETTINGS, "lang", *BROKER_SETTINGS)


def study(request: StudyCommand) -> None:
    _carry_out(request, StudyPresenter)


def rank(request: RankCommand) -> None:
    _carry_out(request, RankPresenter)


def season(request: SeasonCommand) -> None:
    _carry_out(request, SeasonPresenter)


def _carry_out(request: ExperimentCommand, presenter: type[Presenter[Any]]) -> None:
    lang, code = request.settings.lang, request.settings.strategy_files
    delivery = Delivery.checked(presenter.TOPIC, request, [*request.file_names, *code])
    experiment = request.prepare(warn, lang)
    try:
        runs = play(experiment, request.backend(), say(presenter.TOPIC, "playing", lang))
    except BrokenStrategy as error:
        if request.as_json:
            whole = {"answer": str(error), "seed": experiment.seed, **request.size()}
            print_json({**whole, "best": None, "warnings": [str(error)], "results": []})
        raise
    delivery.deliver(presenter(Findings(request, experiment, runs), lang).document())
