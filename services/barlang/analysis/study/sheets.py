"""A study in tables, each with a row for every combination."""

from collections.abc import Callable

from barlang.analysis.render.numbers import NOTHING, percent
from barlang.analysis.render.sheet import Sheet
from barlang.analysis.study.answer import span, usd
from barlang.analysis.study.combinations import label
from barlang.analysis.study.findings import PERCENTILES
from barlang.analysis.study.results import Result, Study

_Columns = dict[str, Callable[[Result], str]]


def sheets(study: Study) -> list[Sheet]:
    profit: _Columns = {
        "mean": lambda r: usd(r.house_profit.mean, signed=True),
        "95% interval": lambda r: span(r.house_profit),
    }
    if any(result.wages for result in study.results):
        profit = {"wages": lambda r: usd(r.wages), **profit}
    if len(study.results) > 1:
        profit["against the first"] = lambda r: (
            usd(r.difference.mean, signed=True) if r.difference else NOTHING
        )
        profit["its 95% interval"] = lambda r: span(r.difference) if r.difference else NOTHING
    spread: _Columns = {
        "median" if rank == 50 else f"{rank}%": _percentile(rank) for rank in PERCENTILES
    }
    risks: _Columns = {
        "a losing day": lambda r: percent(r.losing_day_chance),
        "a day with a bust table": lambda r: percent(r.table_closing_chance),
        "a table going bust": lambda r: percent(r.tables_closed_share, decimals=2),
    }
    returns: _Columns = {
        "house edge": lambda r: percent(r.house_edge, decimals=2, signed=True),
        "honest return": lambda r: percent(r.honest_return, decimals=2, signed=True),
        "cheaters' return": lambda r: percent(r.cheater_return, decimals=2, signed=True),
        "their gain a day": lambda r: usd(r.cheater_profit, signed=True),
        "lies caught": lambda r: percent(r.lies_caught_share),
    }
    return [
        _sheet(study, "The house's profit a day", profit),
        _sheet(study, "Percentiles of a day's profit", spread),
        _sheet(study, "The chance of…", risks),
        _sheet(study, "Returns on the money staked, before wages", returns),
    ]


def replays(study: Study) -> list[tuple[str, str]]:
    """What each notable day was, and its command."""
    return [
        (
            f"The {which} day{f' with {label(result.varied)}' if result.varied else ''}: "
            f"{usd(day.house_profit, signed=True)}{' before wages' if result.wages else ''}",
            day.command,
        )
        for result in study.results
        for which, day in (("best", result.best_day), ("worst", result.worst_day))
    ]


def _percentile(rank: int) -> Callable[[Result], str]:
    return lambda result: usd(result.percentiles[rank])


def _sheet(study: Study, title: str, columns: _Columns) -> Sheet:
    varied = study.results[0].varied
    rows = [
        [*result.varied.values(), *(cell(result) for cell in columns.values())]
        for result in study.results
    ]
    return Sheet(title, [*varied, *columns], rows, labels=len(varied))
