"""A study as JSON and as a spreadsheet's rows. These are statistics, so money is a number of
dollars. A season borrows the builders."""

from barlang.estimates import Estimate
from barlang.experiment.combinations import Combination
from barlang.experiment.design import Design
from barlang.experiment.findings import Findings
from barlang.experiment.results import Replay, Result
from barlang.experiment.sheets import Compared
from barlang.output.records import to_json
from barlang_shared.game.money import DOLLAR
from barlang_shared.game.rules import FIRST_SETTINGS
from barlang_shared.settings import GAME_SETTINGS

Record = dict[str, object]


def study_json(findings: Findings) -> str:
    design, study = findings.design, findings.study
    return to_json(
        {
            "answer": study.answer,
            "seed": study.seed,
            "days": study.days,
            "rounds": sum(result.rounds for result in study.results),
            "hands": sum(result.hands for result in study.results),
            "best": study.best and study.best.varied,
            "warnings": study.warnings,
            "results": [
                nested(design, combination, result, _figures(result) | _later_figures(result))
                for combination, result in zip(design.combinations, study.results, strict=True)
            ],
        }
    )


def study_rows(findings: Findings) -> list[Record]:
    """Formulas count on the first release's places, so every later column follows those."""
    design, study, rows = findings.design, findings.study, []
    for combination, result in zip(design.combinations, study.results, strict=True):
        settings = settings_record(design, combination)
        first = (*FIRST_SETTINGS, "referees", "cheaters")
        rows.append(
            {name: settings[name] for name in result.varied}
            | _figures(result)
            | {"seed": study.seed, "days": study.days}
            | {name: settings[name] for name in first if name in settings}
            | settings
            | _later_figures(result)
            | flattened(result)
        )
    return rows


def nested(design: Design, combination: Combination, result: Compared, figures: Record) -> Record:
    return {
        "varied": result.varied,
        "settings": settings_record(design, combination),
        **figures,
        "effects": _effects(result),
        "strategies": _strategies(result),
    }


def flattened(result: Compared) -> Record:
    """The effects as columns, and the strategies too if there are several."""
    groups = [(f"effect_{each.pop('setting')}", each) for each in _effects(result)]
    if len(result.strategies) > 1:
        groups += [(f"strategy_{each.pop('strategy')}", each) for each in _strategies(result)]
    return {f"{group}_{key}": value for group, record in groups for key, value in record.items()}


def settings_record(design: Design, combination: Combination) -> Record:
    """All that held, whether or not it was varied."""
    plan, setup = design.plan, combination.setup
    settings: Record = {
        name: value if isinstance(value, str | int | None) else float(value)
        for name in GAME_SETTINGS
        for value in [getattr(combination.settings, name)]
    }
    settings["referees"] = sum(hire.referee for hire in plan.staff_of(setup))
    settings["cheaters"] = sum(p.cheater for p in plan.players_of(setup)) / len(plan.players)
    settings["dealers"] = len(plan.staff_of(setup))
    if setup.calendar:
        settings["income"] = setup.calendar.income / DOLLAR
        settings["newcomers"] = setup.calendar.newcomers
    return settings


def estimate_record(name: str, found: Estimate | None) -> Record:
    low, high = (found and found.interval) or (None, None)
    return {f"{name}_mean": found and float(found.mean), f"{name}_low": low, f"{name}_high": high}


def replay_record(name: str, replay: Replay) -> Record:
    return {
        f"{name}_profit": float(replay.house_profit),
        f"{name}_seed": replay.seed,
        f"{name}_command": replay.command,
    }


def _figures(result: Result) -> Record:
    return {
        **estimate_record("house_profit", result.house_profit),
        **estimate_record("difference", result.difference),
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
        **replay_record("best_day", result.best_day),
        **replay_record("worst_day", result.worst_day),
    }


def _later_figures(result: Result) -> Record:
    return {
        "guests_money_taken": result.guests_money_taken,
        "unpaid_wages_chance": result.unpaid_wages_chance,
    }


def _effects(result: Compared) -> list[Record]:
    return [
        {
            "setting": effect.setting,
            "against": effect.against,
            **estimate_record("difference", effect.difference),
            "verdict": effect.verdict,
            "needed": effect.needed,
        }
        for effect in result.effects
    ]


def _strategies(result: Compared) -> list[Record]:
    return [
        {
            "strategy": each.strategy,
            "players": each.players,
            "cheaters": each.cheaters,
            **estimate_record("profit", each.profit),
            "staked": float(each.staked),
            "stake_return": each.stake_return,
        }
        for each in result.strategies
    ]
