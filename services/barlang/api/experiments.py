"""A study and a season."""

from typing import SupportsIndex

from barlang.api.arguments import Number, People, Setting, Vary, warn
from barlang.experiment import premises
from barlang.experiment.findings import Findings
from barlang.experiment.playing import on_cores, play
from barlang.experiment.request import (
    DEFAULT_DAYS,
    DEFAULT_RUNS,
    ExperimentRequest,
    SeasonRequest,
    StudyRequest,
)
from barlang.experiment.results import Season, Study
from barlang.experiment.season import SeasonPresenter
from barlang.experiment.study import StudyPresenter


def run_study(
    players: People,
    dealers: People,
    *,
    days: SupportsIndex = DEFAULT_DAYS,
    vary: Vary | None = None,
    dealer_wage: Number | None = None,
    referee_wage: Number | None = None,
    jobs: SupportsIndex | None = None,
    **settings: Setting,
) -> Study:
    """Do what `barlang study` does, in `jobs` processes: by default, one for each core.

    `vary` gives the values to compare, such as `{"referees": [0, 2], "ante": [5, 10]}`.
    Raises BadInput for a bad file, setting or argument, and BarlangError for a broken strategy.
    """
    given = dict(settings, dealer_wage=dealer_wage, referee_wage=referee_wage, days=days)
    found = _play(StudyRequest, players, dealers, vary=vary, jobs=jobs, **given)
    return StudyPresenter(found, "en").outcome()


def run_season(
    players: People,
    dealers: People,
    *,
    days: SupportsIndex | None = None,
    runs: SupportsIndex = DEFAULT_RUNS,
    income: Number | None = None,
    newcomers: Number | None = None,
    vary: Vary | None = None,
    jobs: SupportsIndex | None = None,
    **settings: Setting,
) -> Season:
    """Do what `barlang season` does: play `days` in a row, `runs` times. See `run_study`."""
    given = dict(settings, income=income, newcomers=newcomers, days=days, runs=runs)
    found = _play(SeasonRequest, players, dealers, vary=vary, jobs=jobs, **given)
    return SeasonPresenter(found, "en").outcome()


def _play(
    kind: type[ExperimentRequest], players: People, dealers: People, /, **given: object
) -> Findings:
    request = kind.of({"player_file": players, "dealer_file": dealers, **given})
    people = request.read_people()
    experiment = request.experiment(people)
    warn([*people.warnings, *premises.warnings(experiment, "en")], depth=2)
    return Findings(request, experiment, play(experiment, on_cores(request.jobs)))
