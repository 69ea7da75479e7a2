"""A study and a season."""

from contextlib import closing
from typing import SupportsIndex

from barlang.api.arguments import Number, People, Setting, Vary, warn
from barlang.experiment.combinations import combine
from barlang.experiment.cores import play_on_cores, usable_cores
from barlang.experiment.design import DEFAULT_DAYS, Design, design_study
from barlang.experiment.findings import conclude
from barlang.experiment.plan import Part
from barlang.experiment.request import ExperimentRequest, SeasonRequest, StudyRequest
from barlang.experiment.results import Study
from barlang.experiment.season.findings import conclude_season
from barlang.experiment.season.limits import (
    DEFAULT_DAYS_IN_A_ROW,
    DEFAULT_RUNS,
    check_size,
)
from barlang.experiment.season.results import Season
from barlang.experiment.tally import Tally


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
    Raises BadInput for a bad file, setting or argument.
    """
    given: dict[str, object] = {
        "player_file": players,
        "dealer_file": dealers,
        "days": days,
        "vary": vary,
    }
    given |= {"dealer_wage": dealer_wage, "referee_wage": referee_wage, "jobs": jobs}
    request = StudyRequest.of(given | settings)
    study = conclude(*_play(request, request.days)).study
    warn(study.warnings)
    return study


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
    given: dict[str, object] = {
        "player_file": players,
        "dealer_file": dealers,
        "days": days,
        "runs": runs,
    }
    given |= {"income": income, "newcomers": newcomers, "vary": vary, "jobs": jobs}
    request = SeasonRequest.of(given | settings)
    days_in_a_row = request.settings.days or DEFAULT_DAYS_IN_A_ROW
    check_size(days_in_a_row, request.runs, len(request.scenarios()))
    design, played = _play(request, request.runs)
    season = conclude_season(design, days_in_a_row, played).season
    warn(season.warnings)
    return season


def _play(request: ExperimentRequest, days: int) -> tuple[Design, list[tuple[Part, Tally]]]:
    combinations, processes = combine(request), request.jobs or usable_cores()
    guests, staff, doubts = request.read_people()
    design = design_study(combinations, request.file_names, guests, staff, days)
    warn([*doubts, *design.warnings()], depth=2)
    with closing(play_on_cores(design.plan, processes)) as played:
        return design, list(played)
