"""A study as JSON and as CSV. These are statistics, so money is a number of dollars."""

from barlang.analysis.render.records import to_csv, to_json
from barlang.analysis.study.combinations import Combination
from barlang.analysis.study.design import Design
from barlang.analysis.study.results import Estimate, Replay, Result, Study
from barlang_shared.settings import GAME_SETTINGS

_Record = dict[str, object]


def study_json(design: Design, study: Study) -> str:
    return to_json(
        {
            "answer": study.answer,
            "seed": study.seed,
            "days": study.days,
            "rounds": sum(result.rounds for result in study.results),
            "hands": sum(result.hands for result in study.results),
            "results": [
                {"varied": result.varied, "settings": _settings(design, each), **_figures(result)}
                for each, result in zip(design.combinations, study.results, strict=True)
            ],
        }
    )


def study_csv(design: Design, study: Study) -> str:
    records = []
    for combination, result in zip(design.combinations, study.results, strict=True):
        settings = _settings(design, combination)
        varied = {name: settings[name] for name in result.varied}
        whole = {"seed": study.seed, "days": study.days}
        records.append({**varied, **_figures(result), **whole, **settings})
    return to_csv(records)


def _settings(design: Design, combination: Combination) -> _Record:
    """All that held, whether or not it was varied."""
    plan, setup = design.plan, combination.setup
    settings: _Record = {
        name: value if isinstance(value, str | int | None) else float(value)
        for name in GAME_SETTINGS
        for value in [getattr(combination.settings, name)]
    }
    settings["referees"] = sum(hire.referee for hire in plan.staff_of(setup))
    settings["cheaters"] = sum(p.cheater for p in plan.players_of(setup)) / len(plan.players)
    return settings


def _figures(result: Result) -> _Record:
    return {
        **_estimate("house_profit", result.house_profit),
        **_estimate("difference", result.difference),
        **{f"house_profit_p{rank}": float(value) for rank, value in result.percentiles.items()},
        "wages": float(result.wages),
        "losing_day_chance": result.losing_day_chance,
        "table_closing_chance": result.table_closing_chance,
        "tables_closed_share": result.tables_closed_share,
        "house_edge": result.house_edge,
        "honest_return": result.honest_return,
        "cheater_return": result.cheater_return,
        "cheater_profit": float(result.cheater_profit),
        "lies_caught_share": result.lies_caught_share,
        "rounds": result.rounds,
        "hands": result.hands,
        "staked": float(result.staked),
        "strategy_failures": result.strategy_failures,
        **_replay("best_day", result.best_day),
        **_replay("worst_day", result.worst_day),
    }


def _estimate(name: str, found: Estimate | None) -> _Record:
    low, high = (found and found.interval) or (None, None)
    return {f"{name}_mean": found and float(found.mean), f"{name}_low": low, f"{name}_high": high}


def _replay(name: str, day: Replay) -> _Record:
    return {
        f"{name}_profit": float(day.house_profit),
        f"{name}_seed": day.seed,
        f"{name}_command": day.command,
    }
