"""A study in charts, each with a row for every combination."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from barlang.estimates import Estimate, sign
from barlang.experiment.findings import Findings
from barlang.experiment.results import Result
from barlang.experiment.sheets import Compared
from barlang.output.charts import FAINT, GAIN, INK, LOSS, SERIES, Chart, label, money_axis
from barlang_shared.wording.figures import localised
from barlang_shared.wording.words import Words

_Results = Sequence[Result]
# An estimate, and the side of zero on which it clearly lies.
_Mark = tuple[Estimate, int]
_COLOURS = {1: GAIN, -1: LOSS, 0: FAINT}
BINS = 40


def charts(findings: Findings, say: Words) -> list[Chart]:
    """Where no round was played there is nothing to draw."""
    results, found = findings.study.results, findings.comparison
    if not any(result.rounds for result in results):
        return []

    def chart(key: str, draw: Callable[[Axes], None], value: str = "") -> Chart:
        title, caption = say(f"chart.{key}", value=value), say(f"caption.{key}")
        return Chart.drawn(title, draw, height_of(results), caption)

    means = [(each.house_profit, pays) for each, pays in zip(results, found.pays, strict=True)]
    compared = [
        chart(
            "effect",
            partial(draw_intervals, results, _effects(results, model.setting), say),
            value=f"{model.setting}={model.against}",
        )
        for model in results[-1].effects
    ]
    if compared:
        compared.append(chart("means", partial(draw_intervals, results, means, say)))
    return [
        *compared,
        chart("days", partial(_distributions, results, say)),
        chart("gains", partial(_returns, results, say)),
    ]


def height_of(results: Sequence[Compared]) -> float:
    return max(2.2, 0.8 + len(results) * max(0.4, 0.18 * len(results[0].varied)))


def draw_intervals(
    results: Sequence[Compared], marks: Sequence[_Mark | None], say: Words, axes: Axes
) -> None:
    """A row without a mark is what the others are measured from."""
    for row, mark in enumerate(marks):
        if not mark:
            axes.plot(0, row, "o", color=INK, mfc="white", zorder=3)
            continue
        found, side = mark
        axes.plot(float(found.mean), row, "o", color=_COLOURS[side], ms=5)
        if found.interval:
            axes.plot(found.interval, [row, row], "|-", color=_COLOURS[side], ms=9)
    _rows(results, axes)
    low, high = axes.get_xlim()
    axes.set_xlim(min(low, -0.5), max(high, 0.5))  # Ties would give an axis of cents.
    money_axis(axes.xaxis, say)


def _effects(results: _Results, setting: str) -> list[_Mark | None]:
    effects = [{each.setting: each.difference for each in result.effects} for result in results]
    return [(own[setting], sign(own[setting])) if setting in own else None for own in effects]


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


def _rows(results: Sequence[Compared], axes: Axes) -> None:
    names = [
        "\n".join(label(f"{name}={value}") for name, value in result.varied.items())
        for result in results
    ]
    axes.set_yticks(range(len(results)), names, fontsize=9)
    axes.set_ylim(len(results) - 0.45, -0.55)
    axes.axvline(0, color=FAINT, lw=1)
    axes.use_sticky_edges = False
    axes.autoscale(axis="x")
