"""A study and a season."""

from contextlib import closing
from typing import SupportsIndex

from barlang.api.arguments import (
    Number,
    People,
    Setting,
    Vary,
    file_names,
    flags,
    people,
    varied,
    warn,
    whole,
)
from barlang.embedded.town import MOST_DAYS_IN_A_ROW
from barlang.experiment.combinations import OVERNIGHT, Combination, combine
from barlang.experiment.cores import play_on_cores, usable_cores
from barlang.experiment.design import DEFAULT_DAYS, MOST_DAYS, Design, design_study
from barlang.experiment.findings import conclude
from barlang.experiment.plan import Part
from barlang.experiment.results import Study
from barlang.experiment.season.findings import conclude_season
from barlang.experiment.season.limits import (
    DEFAULT_DAYS_IN_A_ROW,
    DEFAULT_RUNS,
    MOST_RUNS,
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
    days = whole("days", days, MOST_DAYS)
    given = flags(settings | {"dealer_wage": dealer_wage, "referee_wage": referee_wage})
    study = conclude(*_play(players, dealers, combine(given, varied(vary)), days, jobs)).study
    warn(study.warnings)
    return study


def run_season(
    players: People,
    dealers: People,
    *,
    days: SupportsIndex = DEFAULT_DAYS_IN_A_ROW,
    runs: SupportsIndex = DEFAULT_RUNS,
    income: Number | None = None,
    newcomers: Number | None = None,
    vary: Vary | None = None,
    jobs: SupportsIndex | None = None,
    **settings: Setting,
) -> Season:
    """Do what `barlang season` does: play `days` in a row, `runs` times. See `run_study`."""
    days, runs = whole("days", days, MOST_DAYS_IN_A_ROW), whole("runs", runs, MOST_RUNS)
    given = flags(settings | {"income": income, "newcomers": newcomers}, *OVERNIGHT)
    combinations = combine(given, varied(vary), days)
    check_size(days, runs, len(combinations))
    design, played = _play(players, dealers, combinations, runs, jobs)
    season = conclude_season(design, days, played).season
    warn(season.warnings)
    return season


def _play(
    players: People,
    dealers: People,
    combinations: list[Combination],
    days: int,
    jobs: SupportsIndex | None,
) -> tuple[Design, list[tuple[Part, Tally]]]:
    processes = usable_cores() if jobs is None else whole("jobs", jobs)
    guests, staff, doubts = people(players, dealers, combinations[0].settings)
    design = design_study(combinations, file_names(players, dealers), guests, staff, days)
    warn([*doubts, *design.warnings()], depth=2)
    with closing(play_on_cores(design.plan, processes)) as played:
        return design, list(played)
