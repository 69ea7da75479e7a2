"""What a study or a season is asked, from the command line or from Python."""

from barlang.experiment.design import DEFAULT_DAYS, MOST_DAYS
from barlang.experiment.season.limits import DEFAULT_DAYS_IN_A_ROW, DEFAULT_RUNS, MOST_RUNS
from barlang.request import option
from barlang.scenario_request import DenRequest, VariedRequest
from barlang_shared.settings import OVERNIGHT_SETTINGS, Count


class ExperimentRequest(DenRequest, VariedRequest):
    jobs: Count | None = option("processes (default: one a core)", None, "N", ge=1, le=1024)


class StudyRequest(ExperimentRequest):
    days: Count = option("days for each combination", DEFAULT_DAYS, "N", ge=1, le=MOST_DAYS)


class SeasonRequest(ExperimentRequest):
    SETTINGS = (*DenRequest.SETTINGS, "days", *OVERNIGHT_SETTINGS)
    VARIABLES = (*VariedRequest.VARIABLES, *OVERNIGHT_SETTINGS)
    DAYS_IN_A_ROW = DEFAULT_DAYS_IN_A_ROW

    runs: Count = option(
        "how many times those days are played, for each combination",
        DEFAULT_RUNS,
        "N",
        ge=1,
        le=MOST_RUNS,
    )
