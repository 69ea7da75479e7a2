"""What a study or a season is asked, from the command line or from Python."""

import shlex
from collections.abc import Mapping
from math import prod
from typing import ClassVar, Self

from pydantic import model_validator

from barlang.experiment.experiment import Experiment
from barlang.request import option
from barlang.scenario import PEOPLE, as_flags, as_typed, as_word
from barlang.scenario_request import DenRequest, People, VariedRequest
from barlang_shared.errors import BadInput
from barlang_shared.settings import OVERNIGHT_SETTINGS, ROSTER_SETTINGS, Count

DEFAULT_DAYS = 200
MOST_DAYS = 1_000_000
DEFAULT_DAYS_IN_A_ROW = 30
DEFAULT_RUNS = 100
MOST_RUNS = 100_000
# Each day's reserve is kept, for the chart.
MOST_DAYS_IN_ALL = 10_000_000


class ExperimentRequest(DenRequest, VariedRequest):
    jobs: Count | None = option("processes (default: one a core)", None, "N", ge=1, le=1024)

    def size(self) -> dict[str, int]:
        """Its `days`, and its `runs` if those days come in a row."""
        raise NotImplementedError

    def experiment(self, people: People) -> Experiment:
        """Raises BadInput for a scenario under which no day could open."""
        size, seed = self.size(), self.settings.charter(people.staff).seed
        experiment = Experiment(
            seed,
            people.players,
            people.staff,
            self.scenarios(),
            runs=size.get("runs", size["days"]),
            find_reserve="runs" in size,
        )
        experiment.check()
        return experiment

    def command(self, name: str, changes: Mapping[str, object] = {}, vary: bool = True) -> str:
        """A command on the same files and settings, but for the `changes`."""
        given = {name: value for name in PEOPLE if (value := getattr(self, name)) is not None}
        for setting in (*self.VARIABLES, *ROSTER_SETTINGS):
            if setting in self.settings.model_fields_set and setting not in self.vary:
                given[setting] = getattr(self.settings, setting)
        words = ["barlang", name, *map(as_word, self.file_names), *as_flags({**given, **changes})]
        for setting, values in self.vary.items():
            if vary and setting not in changes:
                words += ["--vary", f"{setting}={','.join(map(as_typed, values))}"]
        return shlex.join(words)


class StudyRequest(ExperimentRequest):
    days: Count = option("days for each combination", DEFAULT_DAYS, "N", ge=1, le=MOST_DAYS)

    def size(self) -> dict[str, int]:
        return {"days": self.days}


class SeasonRequest(ExperimentRequest):
    SETTINGS = (*DenRequest.SETTINGS, "days", *OVERNIGHT_SETTINGS)
    VARIABLES = (*VariedRequest.VARIABLES, *OVERNIGHT_SETTINGS)
    DAYS_IN_A_ROW: ClassVar[int] = DEFAULT_DAYS_IN_A_ROW

    runs: Count = option(
        "how many times those days are played, for each combination",
        DEFAULT_RUNS,
        "N",
        ge=1,
        le=MOST_RUNS,
    )

    def size(self) -> dict[str, int]:
        return {"days": self.settings.days or self.DAYS_IN_A_ROW, "runs": self.runs}

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        total = prod([*self.size().values(), *map(len, self.vary.values())])
        if total > MOST_DAYS_IN_ALL:
            raise BadInput(
                f"that makes {total:,} days in all: keep to {MOST_DAYS_IN_ALL:,}, "
                "with fewer days, runs or combinations"
            )
        return self
