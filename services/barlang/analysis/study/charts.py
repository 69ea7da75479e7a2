"""A study in charts, each with a row for every combination."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from barlang.analysis.render.charts import FAINT, GAIN, INK, LOSS, SERIES, Chart, label, money_axis
from barlang.analysis.study.estimates import sign
from barlang.analysis.study.results import Estimate, Result, Study
from barlang_shared.wording.figures import localised
from barlang_shared.wording.words import Words

_Results = Sequence[Result]
_COLOURS = {1: GAIN, -1: LOSS, 0: FAINT}
BINS = 40


def charts(study: Study, say: Words) -> list[Chart]:
    results = study.results
    height = max(2.2, 0.8 + len(results) * max(0.4, 0.18 * len(results[0].varied)))
    drawings = {"days": _distributions, "means": _means, "gaps": _differences, "gains": _returns}
    return [
        Chart.drawn(say(f"chart.{key}"), partial(draw, results, say), height, say(f"caption.{key}"))
        for key, draw in drawings.items()
        if len(results) > 1 or key in ("days", "gains")
    ]


def _distributions(results: _Results, say: Words, axes: Axes) -> None:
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
    _rows(results, axes)
    money_axis(axes.xaxis, say)


def _means(results: _Results, say: Words, axes: Axes) -> None:
    _intervals([result.house_profit for result in results], say, axes)
    _rows(results, axes)


def _differences(results: _Results, say: Words, axes: Axes) -> None:
    _intervals([result.difference for result in results], say, axes)
    axes.plot(0, 0, "o", color=INK, mfc="white", zorder=3)
    _rows(results, axes)


def _intervals(estimates: Sequence[Estimate | None], say: Words, axes: Axes) -> None:
    for row, found in enumerate(estimates):
        if found:
            colour = _COLOURS[sign(found)]
            axes.plot(float(found.mean), row, "o", color=colour, ms=5)
            if found.interval:
                axes.plot(found.interval, [row, row], "|-", color=colour, ms=9)
    money_axis(axes.xaxis, say)


def _returns(results: _Results, say: Words, axes: Axes) -> None:
    sides = {
        say("side.house"): [result.house_edge for result in results],
        say("side.honest"): [result.honest_return for result in results],
        say("side.cheaters"): [result.cheater_return for result in results],
    }
    colours = (SERIES[2], SERIES[0], SERIES[1])
    for place, (side, shares) in enumerate(sides.items()):
        rows = [row + (place - 1) * 0.25 for row in range(len(results))]
        axes.barh(rows, [share or 0 for share in shares], 0.23, color=colours[place], label=side)
    axes.figure.legend(loc="outside lower center", ncols=3)
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(lambda share, _: localised(f"{100 * share:g}%", say.lang))
    axes.xaxis.grid(True)
    _rows(results, axes)


def _rows(results: _Results, axes: Axes) -> None:
    names = [
        "\n".join(label(f"{name}={value}") for name, value in result.varied.items())
        for result in results
    ]
    axes.set_yticks(range(len(results)), names, fontsize=9)
    axes.set_ylim(len(results) - 0.45, -0.55)
    axes.axvline(0, color=FAINT, lw=1)
    axes.use_sticky_edges = False
    axes.autoscale(axis="x")
