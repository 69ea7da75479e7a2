"""A season as JSON and as a spreadsheet's rows, with money as a number of dollars."""

from fractions import Fraction

from barlang.estimates import Estimate
from barlang.experiment.records import (
    Record,
    estimate_record,
    flattened,
    nested,
    replay_record,
    settings_record,
)
from barlang.experiment.results import Replay
from barlang.experiment.season.findings import SeasonFindings
from barlang.experiment.season.results import SeasonResult
from barlang.output.records import to_json


def season_json(findings: SeasonFindings) -> str:
    design, season = findings.design, findings.season
    return to_json(
        {
            "answer": season.answer,
            "seed": season.seed,
            "days": season.days,
            "runs": season.runs,
            "best": season.best and season.best.varied,
            "warnings": season.warnings,
            "results": [
                nested(design, combination, result, _figures(result))
                for combination, result in zip(design.combinations, season.results, strict=True)
            ],
        }
    )


def season_rows(findings: SeasonFindings) -> list[Record]:
    design, season, rows = findings.design, findings.season, []
    for combination, result in zip(design.combinations, season.results, strict=True):
        settings = settings_record(design, combination)
        varied = {name: settings[name] for name in result.varied}
        whole = {"seed": season.seed, "days": season.days, "runs": season.runs}
        rows.append({**varied, **_figures(result), **whole, **settings, **flattened(result)})
    return rows


def _figures(result: SeasonResult) -> Record:
    """Every field that is not a collection, under its own name."""
    record: Record = {}
    for name, value in vars(result).items():
        match value:
            case Estimate():
                record |= estimate_record(name, value)
            case Replay():
                record |= replay_record(name, value)
            case Fraction():
                record[name] = float(value)
            case int() | float() | None:
                record[name] = value
    return record
