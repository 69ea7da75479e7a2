"""What a plan is asked, and which settings that leaves it to choose."""

from math import ceil
from typing import Any, Self

from pydantic import model_validator

from barlang.experiment import Experiment
from barlang.experiment.request import SeasonRequest
from barlang.plan.limits import Limits
from barlang.plan.search import Choices, first_candidate
from barlang.request import option
from barlang.roster import People
from barlang.scenario import PEOPLE, Scenario
from barlang_shared.errors import BadInput
from barlang_shared.game.rules import MIN_PLAYERS, SEATS
from barlang_shared.settings import Count, Share

DEFAULT_HONEST_LOSS = DEFAULT_RUIN = 0.05
FEWEST_RUNS, DEFAULT_RUNS, MOST_DEFAULT_RUNS, MOST_RUNS = 20, 60, 600, 10_000

_RAKES = [thousandths / 1000 for thousandths in range(1001)]


class PlanRequest(SeasonRequest):
    VARIABLES = tuple(name for name in SeasonRequest.VARIABLES if name != "reserve")

    honest_loss: Share = option(
        "the most that honest guests may lose, of all that they stake", DEFAULT_HONEST_LOSS, "SHARE"
    )
    ruin: Share = option("the highest chance of ruin that you accept", DEFAULT_RUIN, "SHARE")
    runs: Count = option(
        f"runs that confirm the plan (default: {DEFAULT_RUNS}, more for a quiet den or low --ruin)",
        None,
        "N",
        ge=FEWEST_RUNS,
        le=MOST_RUNS,
    )

    @property
    def limits(self) -> Limits:
        return Limits(self.honest_loss, self.ruin)

    def size(self) -> dict[str, int]:
        # What never happens in n runs has a chance under 3 / n, with 95% confidence.
        enough = max(ceil(3 / max(self.ruin, 3 / MOST_DEFAULT_RUNS)), DEFAULT_RUNS)
        return {"days": self.settings.days or self.DAYS_IN_A_ROW, "runs": self.runs or enough}

    def choices(self, staff: int) -> Choices:
        """A setting that is given has one value, and a varied one has those of `vary`."""
        choices = dict(free_choices(staff))
        for name in choices:
            is_given = name in (self if name in PEOPLE else self.settings).model_fields_set
            if is_given:
                choices[name] = [plain_settings(self.scenario())[name]]
        for name, values in self.vary.items():
            read = [plain_settings(self.scenario(**{name: value}))[name] for value in values]
            is_ordered = name in ("dealers", "referees", "rake")
            choices[name] = sorted(set(read)) if is_ordered else list(dict.fromkeys(read))
        if isinstance(choices["referees"], range):
            choices["referees"] = range(choices["dealers"][-1] + 1)
        return choices

    def _experiment(self, people: People) -> Experiment:
        """Of the search's first candidate."""
        if not people.staff:
            raise BadInput("there is nobody to hire: list at least one dealer")
        choices, capacity = self.choices(len(people.staff)), self.settings.game["capacity"]
        first = self.scenario(**first_candidate(choices, self.limits, capacity))
        seed = self.settings.charter(people.staff).seed
        return Experiment(seed, people.players, people.staff, [first], 1, find_reserve=True)

    @model_validator(mode="after")
    def _check_size(self) -> Self:
        """Replaces a season's check, since a plan does not play every combination."""
        return self


def free_choices(staff: int) -> Choices:
    """What a plan searches unless it is told otherwise."""
    return {
        "dealers": range(1, staff + 1),
        "referees": range(staff + 1),
        "seats": list(range(SEATS, MIN_PLAYERS - 1, -1)),
        "stop_at_bust": [False, True],
        "match_cap": [0, None],
        "rake": _RAKES,
    }


def plain_settings(scenario: Scenario) -> dict[str, Any]:
    """The head counts and every setting, with whole numbers as such."""
    people = {name: count for name in PEOPLE if (count := getattr(scenario, name)) is not None}
    return {
        name: int(value) if isinstance(value, float) and value.is_integer() else value
        for name, value in {**people, **scenario.settings}.items()
    }
