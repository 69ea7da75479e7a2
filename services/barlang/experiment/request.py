"""What a study, a ranking or a season is asked, from the command line or from Python."""

import shlex
from collections.abc import Mapping
from math import prod
from typing import ClassVar, Self

from msgspec.structs import replace
from pydantic import Field, model_validator

from barlang.experiment import Experiment, premises
from barlang.request import option
from barlang.roster import People
from barlang.scenario import PEOPLE, as_flags, as_typed, as_word
from barlang.scenario_request import DenRequest, VariedRequest, Warn
from barlang_shared.errors import BadInput
from barlang_shared.game.strategy import STRATEGIES, Guarded
from barlang_shared.settings import OVERNIGHT_SETTINGS, ROSTER_SETTINGS, Count
from barlang_shared.wording import Lang

DEFAULT_DAYS = 200
MOST_DAYS = 1_000_000
DEFAULT_DAYS_IN_A_ROW = 30
DEFAULT_RUNS = 100
MOST_RUNS = 100_000
# Each day's reserve is kept, for the chart.
MOST_DAYS_IN_ALL = 10_000_000


def users_strategies() -> list[str]:
    return [name for name, strategy in STRATEGIES.items() if isinstance(strategy, Guarded)]


class ExperimentRequest(DenRequest, VariedRequest):
    jobs: Count | None = option("processes (default: one a core)", None, "N", ge=1, le=1024)

    def size(self) -> dict[str, int]:
        """Its `days`, and its `runs` if those days come in a row."""
        raise NotImplementedError

    def prepare(self, warn: Warn, lang: Lang) -> Experiment:
        """Raises BadInput for a bad file, or for a scenario under which no day could open."""
        experiment = self._experiment(self.read_people(warn))
        experiment.check()
        warn(*premises.warnings(experiment, lang))
        return experiment

    def _experiment(self, people: People) -> Experiment:
        size, seed = self.size(), self.settings.charter(people.staff).seed
        return Experiment(
            seed,
            people.players,
            people.staff,
            self.scenarios(),
            runs=size.get("runs", size["days"]),
            find_reserve="runs" in size,
        )

    def command(self, name: str, changes: Mapping[str, object] = {}, vary: bool = True) -> str:
        """A command on the same files and settings, but for the `changes`. One that is None is
        left out."""
        given = {name: value for name in PEOPLE if (value := getattr(self, name)) is not None}
        for setting in (*self.VARIABLES, *ROSTER_SETTINGS):
            # Among the settings, `dealers` is the served den's file, and not a number.
            if setting in self.settings.model_fields_set - {*PEOPLE, *self.vary}:
                given[setting] = getattr(self.settings, setting)
        given = {key: value for key, value in given.items() if key not in changes}
        given |= {key: value for key, value in changes.items() if value is not None}
        words = ["barlang", name, *map(as_word, self.file_names), *as_flags(given)]
        for setting, values in self.vary.items():
            if vary and setting not in changes:
                words += ["--vary", f"{setting}={','.join(map(as_typed, values))}"]
        return shlex.join(words)


class StudyRequest(ExperimentRequest):
    days: Count = option("days for each combination", DEFAULT_DAYS, "N", ge=1, le=MOST_DAYS)

    def size(self) -> dict[str, int]:
        return {"days": self.days}


class RankRequest(StudyRequest):
    SETTINGS = tuple(name for name in StudyRequest.SETTINGS if name != "strategy")
    REFUSED: ClassVar = {"strategy": "is not used here: enter a built-in one with --against"}

    vary: dict[str, list[object]] = Field({})  # Without a description it has no flag.
    days: Count = option("days to play", DEFAULT_DAYS, "N", ge=1, le=MOST_DAYS)
    against: list[str] = option("built-in strategies that take part too", [], "NAME,NAME")

    def _experiment(self, people: People) -> Experiment:
        named = {name.strip().lower() for names in self.against for name in names.split(",")}
        if unknown := sorted(named - STRATEGIES.keys()):
            raise BadInput(f"--against: {unknown[0]!r} is not one of {', '.join(STRATEGIES)}")
        own = {player.strategy for player in people.players if player.strategy}
        contestants = sorted({*users_strategies(), *own, *named})
        if len(contestants) < 2:
            raise BadInput("a ranking needs two strategies: give --strategy-file or --against")
        if len(contestants) > len(people.players):
            raise BadInput(
                f"there are {len(contestants)} strategies, but only {len(people.players)} players: "
                "list more, as `barlang sample` does"
            )
        return replace(super()._experiment(people), contestants=contestants)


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
