"""An experiment's results as JSON records, and as the rows of a spreadsheet."""

from dataclasses import fields
from fractions import Fraction
from typing import Any

from barlang.estimates import Estimate, chance_interval
from barlang.experiment.findings import ENOUGH_RUNS, RUNS_FOR_99, Findings
from barlang.experiment.results import Effect, Replay, Result, SeasonResult, StrategyResult

Figures = dict[str, Any]

# With fewer runs, such a figure is merely about the most extreme one seen, so it is null.
_RUNS_NEEDED = {
    "percentiles": ENOUGH_RUNS,
    "reserve_needed": ENOUGH_RUNS,
    "reserve_needed_99": RUNS_FOR_99,
}


def scenario_record(found: Findings, place: int, result: Result | SeasonResult) -> Figures:
    experiment, scenario = found.experiment, found.scenarios[place]
    staff, players = experiment.staff_of(scenario), experiment.players_of(scenario)
    people = {
        "referees": sum(hire.referee for hire in staff),
        "cheaters": sum(player.cheater for player in players) / len(players),
        "dealers": len(staff),
    }
    return {
        "varied": result.varied,
        "settings": scenario.settings | people,
        **figures_of(result, experiment.runs),
        "effects": [figures_of(effect, experiment.runs) for effect in result.effects],
        "strategies": [figures_of(each, experiment.runs) for each in result.strategies],
    }


def figures_of(result: Result | SeasonResult | Effect | StrategyResult, runs: int) -> Figures:
    """Each field under its own name, except those that list a value for every run. Money is a
    number of dollars, and every chance has its interval."""
    record: Figures = {}
    for field in fields(result):
        name, value = field.name, getattr(result, field.name)
        own: Figures = {}
        if field.type in (Estimate, Estimate | None):
            low, high = (value and value.interval) or (None, None)
            own = {f"{name}_mean": value and value.mean, f"{name}_low": low, f"{name}_high": high}
        elif name.endswith("_chance"):
            low, high = chance_interval(round(value * runs), runs)
            own = {name: value, f"{name}_low": low, f"{name}_high": high}
        elif isinstance(value, Replay):
            own = {f"{name}_profit": value.house_profit, f"{name}_seed": value.seed}
            own[f"{name}_command"] = value.command
        elif name == "percentiles":
            own = {f"house_profit_p{rank}": profit for rank, profit in value.items()}
        elif isinstance(value, str | int | float | Fraction | None) or name == "ahead_of":
            own = {name: value}
        record |= own if runs >= _RUNS_NEEDED.get(name, 0) else dict.fromkeys(own)
    return {key: float(each) if type(each) is Fraction else each for key, each in record.items()}


def flat_row(found: Findings, record: Figures) -> Figures:
    """A scenario's record with no nesting. A lone strategy gets no columns."""
    figures, whole = dict(record), {"seed": found.experiment.seed, **found.request.size()}
    varied, settings = figures.pop("varied"), figures.pop("settings")
    groups = [("effect", "setting", each) for each in figures.pop("effects")]
    if len(strategies := figures.pop("strategies")) > 1:
        groups += [("strategy", "strategy", each) for each in strategies]
    nested = {
        f"{kind}_{each[name]}_{key}": ", ".join(value) if key == "ahead_of" else value
        for kind, name, each in groups
        for key, value in each.items()
        if key != name
    }
    return {**{name: settings[name] for name in varied}, **figures, **whole, **settings, **nested}
