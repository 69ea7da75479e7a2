"""A season in charts: for each combination, the reserve and the guests day by day."""

from collections.abc import Sequence
from fractions import Fraction
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from barlang.embedded.town import RUINS
from barlang.experiment.combinations import label
from barlang.experiment.season.findings import SeasonFindings
from barlang.experiment.season.results import SeasonResult
from barlang.output.charts import FAINT, LOSS, SERIES, Chart, money_axis
from barlang_shared.game.money import DOLLAR
from barlang_shared.wording.words import Words

MOST_CHARTED = 12
HEIGHT_INCHES = 2.8

_Grid = NDArray[np.float64]
"""A row for each run, and a column for each day."""


def charts(findings: SeasonFindings, say: Words) -> list[Chart]:
    """Charts of one kind share their scale. Where no round was played there is nothing to draw."""
    season = findings.season
    pairs = zip(season.results, findings.design.plan.setups, strict=True)
    shown = [(result, setup) for result, setup in pairs if result.rounds][:MOST_CHARTED]
    if not shown:
        return []
    reserves = [
        _grid([(Fraction(setup.reserve, DOLLAR), *run) for run in result.reserves], season.days + 1)
        for result, setup in shown
    ]
    guests = [_grid([(*run, 0) for run in result.guests], season.days) for result, _ in shown]
    # A small reserve would vanish on the scale of a large one.
    same_start = len({setup.reserve for _, setup in shown}) == 1
    drawn = []
    for (result, _), own, visits in zip(shown, reserves, guests, strict=True):
        drawings = {
            "reserve": partial(_reserve, result, own, reserves if same_start else [own], say),
            "guests": partial(_guests, visits, guests, say),
        }
        for key, draw in drawings.items():
            title = say(f"chart.{key}") + f": {label(result.varied)}" * bool(result.varied)
            drawn.append(Chart.drawn(title, draw, HEIGHT_INCHES, say(f"caption.{key}")))
    return drawn


def _grid(runs: Sequence[Sequence[Fraction | int]], days: int) -> _Grid:
    """A run that has ended stays at its last value."""
    return np.array([[*run, *[run[-1]] * days][:days] for run in runs], dtype=np.float64)


def _reserve(result: SeasonResult, grid: _Grid, scale: list[_Grid], say: Words, axes: Axes) -> None:
    _fan(grid, 0, SERIES[0], say, axes)
    axes.axhline(grid[0, 0], color=FAINT, lw=1, ls=":")
    runs = zip(result.outcomes, result.reserves, strict=True)
    if ruins := sorted({(len(run), float(run[-1])) for outcome, run in runs if outcome in RUINS}):
        days, left = zip(*ruins, strict=True)
        axes.plot(days, left, "x", color=LOSS, ms=5, clip_on=False, label=say("legend.ruin"))
    ends = [end for each in scale for end in _extent(each)]
    axes.update_datalim([(0, min(ends) - 0.5), (0, max(ends) + 0.5)])
    axes.autoscale_view()
    axes.set_ylim(bottom=max(0, axes.get_ylim()[0]))
    money_axis(axes.yaxis, say)
    axes.figure.legend(loc="outside lower center", ncols=4, columnspacing=1, handlelength=1.2)


def _guests(grid: _Grid, scale: list[_Grid], say: Words, axes: Axes) -> None:
    _fan(grid, 1, SERIES[1], say, axes)
    axes.set_ylim(0, 1.05 * max(1, *(_extent(each)[1] for each in scale)))
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.yaxis.set_major_formatter(lambda guests, _: say.count(round(guests)))
    axes.yaxis.grid(True)
    axes.figure.legend(loc="outside lower center", ncols=3, columnspacing=1, handlelength=1.2)


def _fan(grid: _Grid, first_day: int, colour: str, say: Words, axes: Axes) -> None:
    days = np.arange(first_day, first_day + grid.shape[1])
    lowest, low, median, high, highest = np.percentile(grid, (5, 25, 50, 75, 95), axis=0)
    axes.plot(days, median, "-" if len(days) > 1 else "o", color=colour, label=say("legend.median"))
    axes.fill_between(days, low, high, color=colour, alpha=0.3, lw=0, label=say("legend.half"))
    axes.fill_between(days, lowest, highest, color=colour, alpha=0.15, lw=0, label=say("legend.90"))
    axes.set_xlabel(say("axis.day"))
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))


def _extent(grid: _Grid) -> tuple[float, float]:
    return np.percentile(grid, 5, axis=0).min(), np.percentile(grid, 95, axis=0).max()
