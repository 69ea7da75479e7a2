"""What a plan finds. The dataclasses are public, and their fields are the keys of its JSON."""

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Literal

from barlang.coordinator.state import RUINS
from barlang.estimates import estimate, margin, sign
from barlang.experiment.runs import honest_return
from barlang.plan.limits import Failure
from barlang.plan.planner import Alternative, Recommendation
from barlang.plan.request import plain_settings
from barlang_shared.game.money import DOLLAR

Loss = Failure | Literal["tie", "too_close"]


@dataclass(frozen=True, kw_only=True)
class WorstCase:
    against: str
    """`best`, `ring` or `liar`."""
    profit_a_day: float
    """After wages."""


@dataclass(frozen=True, kw_only=True)
class RunnerUp:
    settings: Mapping[str, Any]
    profit: float
    honest_return: float | None
    lost_on: Loss


@dataclass(frozen=True, kw_only=True)
class Plan:
    """Money is in dollars. Where the den should not open, it has no settings and no figures."""

    answer: str
    open: bool
    settings: Mapping[str, Any] | None = None
    flags: tuple[str, ...] | None = None
    profit: float | None = None
    profit_margin: float | None = None
    """Half the width of the profit's 95% interval."""
    honest_return: float | None = None
    ruin_chance: float | None = None
    lasting: float | None = None
    worst_case: WorstCase | None = None
    runners_up: tuple[RunnerUp, ...]
    fails: Failure | None = None
    least_change: Mapping[str, object] | None = None
    seed: int
    days: int
    runs: int


def plan_of(recommendation: Recommendation, answer: str) -> Plan:
    den, trials = recommendation.den, recommendation.trials
    scenario, runs = trials.scenario(**den.candidate), den.runs
    runners_up = [
        RunnerUp(
            settings=plain_settings(trials.scenario(**other.trial.candidate)),
            profit=round(den.profit / DOLLAR + other.gain.mean, 2),
            honest_return=honest_return(other.trial.runs),
            lost_on=lost_on(other),
        )
        for other in recommendation.alternatives
    ]
    profit = estimate([run.profit for run in runs])
    size = {**recommendation.request.size(), "runs": len(runs)}
    common: dict[str, Any] = {"answer": answer, "seed": trials.base.seed, **size}
    if den.failure:
        closest = RunnerUp(
            settings=plain_settings(scenario),
            profit=round(float(profit.mean), 2),
            honest_return=honest_return(runs),
            lost_on=den.failure,
        )
        return Plan(
            open=False,
            runners_up=(closest, *runners_up),
            fails=den.failure,
            least_change=recommendation.change or None,
            **common,
        )
    against, worst = recommendation.worst_attack()
    return Plan(
        open=True,
        settings=plain_settings(scenario),
        flags=tuple(scenario.flags),
        profit=round(float(profit.mean), 2),
        profit_margin=round(margin(profit) or 0, 2),
        honest_return=honest_return(runs),
        ruin_chance=fmean(run.outcome in RUINS for run in runs),
        lasting=fmean(run.outcome == "lasted" for run in runs),
        worst_case=WorstCase(against=against, profit_a_day=round(float(worst.mean), 2)),
        runners_up=tuple(runners_up),
        **common,
    )


def lost_on(other: Alternative) -> Loss:
    if not (other.gain.mean or margin(other.gain)):
        return "tie"
    return other.trial.failure or ("profit" if sign(other.gain) < 0 else "too_close")
