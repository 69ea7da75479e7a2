"""The functions that `barlang` offers: each does what its command does, from the same request."""

import os
import sys
import traceback
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, SupportsFloat, SupportsIndex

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
from barlang.plan.document import PlanPresenter
from barlang.plan.planner import decide
from barlang.plan.request import DEFAULT_HONEST_LOSS, DEFAULT_RUIN, PlanRequest
from barlang.plan.results import Plan
from barlang.report.reading import sum_up_day
from barlang.report.records import hand_rows
from barlang.scenario_request import DayRequest
from barlang.solution import DEFAULT_ROUNDS, Solution, SolveRequest, solve_terms
from barlang_shared.game.money import to_dollars
from barlang_shared.game.rules import Terms
from barlang_shared.messages.log import number
from barlang_shared.wording import Words

File = str | os.PathLike[str]
PeopleSource = File | Iterable[Mapping[Any, object]]
Number = SupportsFloat | str
SettingValue = Number | File | None
Vary = Mapping[str, Iterable[Number | None]]


@dataclass(frozen=True, kw_only=True)
class Day:
    """How a day went. Money is exact dollars."""

    seed: int
    ending: str
    """The `reason` of the log's `day_closed`."""
    house_profit: Fraction
    """Before wages."""
    staked: Fraction
    rounds: int
    hands: int
    lies_told: int
    lies_caught: int
    strategy_failures: int
    table_profits: Mapping[str, Fraction]
    player_profits: Mapping[str, Fraction]
    """Of all who were let in, the biggest winner first."""
    banned: tuple[str, ...]
    wages: Fraction = Fraction(0)
    """Paid or not."""
    hand_rows: tuple[dict[str, Any], ...] = field(default=(), repr=False)
    """The rows of `barlang report --hands`, if they were asked for."""


def play_day(
    players: PeopleSource,
    dealers: PeopleSource,
    *,
    banned: File | Iterable[str] = (),
    referees: Number | None = None,
    cheaters: Number | None = None,
    hands: bool = False,
    **settings: SettingValue,
) -> Day:
    """Play the day that `barlang run` would, from files or records. Nothing is printed or written.

    A setting that is left out comes from the environment or `.env`, as it does for the command.
    Raises BadInput for a bad file or setting, and another BarlangError for a broken strategy.
    """
    people = {"player_file": players, "dealer_file": dealers, "banned": banned}
    request = DayRequest.of({**people, "referees": referees, "cheaters": cheaters, **settings})
    report = sum_up_day(number(request.open_den(_warn).batches()), keep_hands=hands)
    return Day(
        seed=report.opening.seed,
        ending=str(report.ending),
        house_profit=to_dollars(report.profit),
        staked=to_dollars(report.staked),
        rounds=report.rounds,
        hands=report.hands,
        lies_told=report.lies_told,
        lies_caught=report.lies_caught,
        strategy_failures=report.strategy_failures,
        table_profits={table.name: to_dollars(table.profit) for table in report.tables},
        player_profits={player.name: to_dollars(player.profit) for player in report.ranking()},
        banned=tuple(report.banned),
        wages=to_dollars(report.wages_due),
        hand_rows=tuple(hand_rows(report)),
    )


def run_study(
    players: PeopleSource,
    dealers: PeopleSource,
    *,
    days: SupportsIndex = DEFAULT_DAYS,
    vary: Vary | None = None,
    dealer_wage: Number | None = None,
    referee_wage: Number | None = None,
    jobs: SupportsIndex | None = None,
    **settings: SettingValue,
) -> Study:
    """Do what `barlang study` does, in `jobs` processes: by default, one for each core.

    `vary` gives the values to compare, such as `{"referees": [0, 2], "ante": [5, 10]}`.
    Raises BadInput for a bad file, setting or argument, and BarlangError for a broken strategy.
    """
    given = dict(settings, dealer_wage=dealer_wage, referee_wage=referee_wage, days=days)
    found = _play(StudyRequest, players, dealers, vary=vary, jobs=jobs, **given)
    return Study(**StudyPresenter(found, "en").summary())


def run_season(
    players: PeopleSource,
    dealers: PeopleSource,
    *,
    days: SupportsIndex | None = None,
    runs: SupportsIndex = DEFAULT_RUNS,
    income: Number | None = None,
    newcomers: Number | None = None,
    vary: Vary | None = None,
    jobs: SupportsIndex | None = None,
    **settings: SettingValue,
) -> Season:
    """Do what `barlang season` does: play `days` in a row, `runs` times. See `run_study`."""
    given = dict(settings, income=income, newcomers=newcomers, days=days, runs=runs)
    found = _play(SeasonRequest, players, dealers, vary=vary, jobs=jobs, **given)
    return Season(**SeasonPresenter(found, "en").summary())


def solve(*, rounds: SupportsIndex = DEFAULT_ROUNDS, **settings: SettingValue) -> Solution:
    """Do what `barlang solve` does. Raises BadInput for a bad setting or argument."""
    request = SolveRequest.of({"rounds": rounds, **settings})
    terms = Terms.within(request.scenario().rules)
    return solve_terms(terms, request.rounds, request.settings.seed, Words("solve", "en"))


def make_plan(
    players: PeopleSource,
    dealers: PeopleSource,
    *,
    honest_loss: Number = DEFAULT_HONEST_LOSS,
    ruin: Number = DEFAULT_RUIN,
    runs: SupportsIndex | None = None,
    vary: Vary | None = None,
    jobs: SupportsIndex | None = None,
    **settings: SettingValue,
) -> Plan:
    """Do what `barlang plan` does. It takes and raises what `run_season` does."""
    given: dict[str, object] = {"player_file": players, "dealer_file": dealers, "runs": runs}
    given |= {"honest_loss": honest_loss, "ruin": ruin, "vary": vary, "jobs": jobs}
    request = PlanRequest.of(given | settings)
    base, backend = request.prepare(_warn, "en"), on_cores(request.jobs)
    recommendation = decide(request, base, lambda experiment, _: play(experiment, backend))
    return PlanPresenter(recommendation, "en").plan()


def _play(
    kind: type[ExperimentRequest], players: PeopleSource, dealers: PeopleSource, /, **given: object
) -> Findings:
    request = kind.of({"player_file": players, "dealer_file": dealers, **given})
    experiment = request.prepare(_warn, "en")
    return Findings(request, experiment, play(experiment, on_cores(request.jobs)))


def _warn(*doubts: str) -> None:
    """At the line of the user's program that called into this package."""
    modules = [
        str(frame.f_globals.get("__name__")) for frame, _ in traceback.walk_stack(sys._getframe())
    ]
    depth = next(at for at, name in enumerate(modules) if not name.startswith("barlang."))
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=depth + 1)
