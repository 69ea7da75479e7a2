"""The charts. A study's have a row for each scenario, and a season's follow one day by day."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from barlang.coordinator.state import RUINS
from barlang.estimates import Estimate
from barlang.experiment.findings import ENOUGH_RUNS, Findings
from barlang.experiment.results import Result, SeasonResult
from barlang.output import Chart
from barlang.output.charts import (
    FAINT,
    GAIN,
    INK,
    LOSS,
    SERIES,
    count_axis,
    label,
    legend,
    money_axis,
    name_rows,
    percent_axis,
)
from barlang_shared.game.money import to_dollars
from barlang_shared.wording import Words
from barlang_shared.wording.settings import settings_phrase

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BINS = 40
MOST_CHARTED = 12
FAN_INCHES = 3.0

_COLOURS = {1: GAIN, -1: LOSS, 0: FAINT}
_Results = Sequence[Result]
# An estimate, and the side of zero on which it clearly lies.
_Mark = tuple[Estimate, int]
# For each run, a value for each day.
_Runs = Sequence[Sequence[Fraction | int]]


def height_of(results: _Results) -> float:
    return max(2.2, 0.8 + len(results) * max(0.4, 0.22 * len(results[0].varied)))


def intervals(marks: Sequence[_Mark | None], names: list[str], say: Words, axes: "Axes") -> None:
    """A row without a mark is what the others are measured from."""
    for row, mark in enumerate(marks):
        if not mark:
            axes.plot(0, row, "o", color=INK, mfc="white", zorder=3)
            continue
        found, side = mark
        axes.plot(float(found.mean), row, "o", color=_COLOURS[side], ms=5)
        if found.interval:
            axes.plot(found.interval, [row, row], "|-", color=_COLOURS[side], ms=9)
    name_rows(names, axes)
    low, high = axes.get_xlim()
    axes.set_xlim(min(low, -0.5), max(high, 0.5))  # Ties would give an axis of cents.
    money_axis(axes.xaxis, say)


def distributions(results: _Results, say: Words, axes: "Axes") -> None:
    days = [[float(profit) for profit in result.daily_profits] for result in results]
    lowest, highest = min(map(min, days)), max(map(max, days))
    width = (highest - lowest or 1) / min(BINS, 8 + len(days[0]) // 10)
    # Bins are counted from zero, so none holds both winning and losing days.
    histograms = [Counter(profit // width for profit in profits) for profits in days]
    tallest = max(max(histogram.values()) for histogram in histograms)
    for row, (result, histogram) in enumerate(zip(results, histograms, strict=True)):
        axes.bar(
            [place * width for place in histogram],
            [-0.7 * count / tallest for count in histogram.values()],
            width * 0.9,
            bottom=row + 0.25,
            align="edge",
            color=[LOSS if place < 0 else GAIN for place in histogram],
        )
        low, median, high = (float(result.percentiles[rank]) for rank in (5, 50, 95))
        axes.plot([low, high], [row + 0.34] * 2, color=INK, lw=1)
        axes.plot(median, row + 0.34, "o", color=INK, ms=3)
    name_rows(names_of(results, say), axes)
    money_axis(axes.xaxis, say)


def returns(results: _Results, say: Words, axes: "Axes") -> None:
    sides = {
        say("side.house"): [result.house_edge for result in results],
        say("side.honest"): [result.honest_return for result in results],
        say("side.cheaters"): [result.cheater_return for result in results],
    }
    colours = (SERIES[2], SERIES[0], SERIES[1])
    for place, (side, shares) in enumerate(sides.items()):
        rows = [row + (place - 1) * 0.25 for row in range(len(results))]
        axes.barh(rows, [share or 0 for share in shares], 0.23, color=colours[place], label=side)
    name_rows(names_of(results, say), axes)
    percent_axis(axes.xaxis, say)
    legend(axes)


def names_of(results: _Results, say: Words) -> list[str]:
    return [
        "\n".join(label(settings_phrase(dict([each]), say.lang)) for each in result.varied.items())
        for result in results
    ]


def day_by_day(found: Findings, results: Sequence[SeasonResult], say: Words) -> list[Chart]:
    """The reserve and the guests of each scenario in which a round was played."""
    places = [place for place in found.places if results[place].rounds][:MOST_CHARTED]
    shown = [(results[place], to_dollars(found.scenarios[place].reserve)) for place in places]
    days, charts = found.request.size()["days"], []
    for result, founded_with in shown:
        # Charts of one kind share their scale, but a small reserve would vanish beside a large one.
        peers = [other for other, reserve in shown if reserve == founded_with]
        drawings = {
            "reserve": partial(_reserve, result, founded_with, peers),
            "guests": partial(_guests, result, [other for other, _ in shown]),
        }
        for key, draw in drawings.items():
            title = ": ".join([say(f"chart.{key}"), settings_phrase(result.varied, say.lang)])
            draw = partial(draw, days, say)
            charts.append(Chart(title.removesuffix(": "), draw, say(f"caption.{key}"), FAN_INCHES))
    return charts


def _reserve(
    result: SeasonResult,
    founded_with: Fraction,
    peers: list[SeasonResult],
    days: int,
    say: Words,
    axes: "Axes",
) -> None:
    def bands(of: SeasonResult) -> list[list[float]]:
        return _bands([(founded_with, *run) for run in of.reserves], days + 1)

    _fan(bands(result), len(result.reserves), 0, SERIES[0], say, axes)
    axes.axhline(float(founded_with), color=FAINT, lw=1, ls=":")
    runs = zip(result.outcomes, result.reserves, strict=True)
    if ruins := sorted({(len(run), float(run[-1])) for outcome, run in runs if outcome in RUINS}):
        when, left = zip(*ruins, strict=True)
        axes.plot(when, left, "x", color=LOSS, ms=5, clip_on=False, label=say("ruin_chance"))
    values = [value for peer in peers for band in bands(peer) for value in band]
    axes.update_datalim([(0, min(values) - 0.5), (0, max(values) + 0.5)])
    axes.autoscale_view()
    axes.set_ylim(bottom=max(0, axes.get_ylim()[0]))
    money_axis(axes.yaxis, say)
    count_axis(axes.xaxis, say)
    legend(axes)


def _guests(
    result: SeasonResult, peers: list[SeasonResult], days: int, say: Words, axes: "Axes"
) -> None:
    def bands(of: SeasonResult) -> list[list[float]]:
        return _bands([(*run, 0) for run in of.guests], days)

    _fan(bands(result), len(result.guests), 1, SERIES[1], say, axes)
    axes.set_ylim(0, 1.05 * max(1, *(max(bands(peer)[-1]) for peer in peers)))
    count_axis(axes.yaxis, say)
    count_axis(axes.xaxis, say)
    legend(axes)


def _bands(runs: _Runs, days: int) -> list[list[float]]:
    """Five percentiles for each day. Of a few runs, the outer two are the lowest and the highest.
    A run that has ended stays at its last value."""
    import numpy as np

    grid = np.array([[*run, *[run[-1]] * days][:days] for run in runs], dtype=np.float64)
    outer = 5 if len(runs) >= ENOUGH_RUNS else 0
    return list(map(list, np.percentile(grid, (outer, 25, 50, 75, 100 - outer), axis=0)))


def _fan(
    bands: list[list[float]], runs: int, first_day: int, colour: str, say: Words, axes: "Axes"
) -> None:
    lowest, low, median, high, highest = bands
    days = range(first_day, first_day + len(median))
    middle = say("legend.middle", runs)
    axes.plot(days, median, "-" if len(days) > 1 else "o", color=colour, label=middle)
    shade = partial(axes.fill_between, days, color=colour, lw=0)
    if runs >= ENOUGH_RUNS:
        shade(low, high, alpha=0.3, label=say("legend.half"))
        shade(lowest, highest, alpha=0.15, label=say("legend.90"))
    elif runs > 1:
        shade(lowest, highest, alpha=0.15, label=say("legend.all"))
    axes.set_xlabel(say("axis.day"))
