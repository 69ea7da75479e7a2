"""A day's report in charts."""

from functools import partial

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, MaxNLocator, MultipleLocator

from barlang.output.charts import (
    FAINT,
    GAIN,
    INK,
    LOSS,
    SERIES,
    Chart,
    label,
    legend,
    money_axis,
)
from barlang.report.accounts import DayReport
from barlang.report.sheets import extremes, heading
from barlang_shared.game.money import DOLLAR
from barlang_shared.game.rules import TICK_MINUTES
from barlang_shared.wording.figures import clock
from barlang_shared.wording.words import Words

PLAYERS_SHOWN = 14
TICKS_AN_HOUR = 60 // TICK_MINUTES


def charts(report: DayReport, say: Words) -> list[Chart]:
    if not report.rounds:
        return []
    return [
        Chart.drawn(say(f"chart.{key}"), partial(draw, report, say), 3.5, caption)
        for key, draw, caption in (
            ("house", _house, say("chart.no_wages") if report.wages_due else ""),
            ("tills", _tills, _selection("tables", len(SERIES), len(report.tables), say)),
            ("room", _room, ""),
            ("players", _players, _selection("players", PLAYERS_SHOWN, len(report.players), say)),
        )
    ]


def _house(report: DayReport, say: Words, axes: Axes) -> None:
    ticks = _clock_axis(report, say, axes)
    profits = [moment.profit / DOLLAR for moment in report.moments]
    axes.plot(ticks, profits, color=INK)
    axes.fill_between(ticks, [max(profit, 0) for profit in profits], color=GAIN, alpha=0.2, lw=0)
    axes.fill_between(ticks, [min(profit, 0) for profit in profits], color=LOSS, alpha=0.2, lw=0)
    money_axis(axes.yaxis, say)


def _tills(report: DayReport, say: Words, axes: Axes) -> None:
    ticks = _clock_axis(report, say, axes)
    shown = extremes(report.tables, len(SERIES))
    lines: list[Artist] = []
    for table, colour in zip(shown, SERIES, strict=False):
        place = report.tables.index(table)
        tills = [m.tills[place] if place < len(m.tills) else None for m in report.moments]
        dollars = [float("nan") if till is None else till / DOLLAR for till in tills]
        lines += axes.plot(ticks, dollars, color=colour)
        if table.closed == "low_till" and table.closed_at is not None:
            axes.plot(table.closed_at, table.till / DOLLAR, "x", color=colour, mew=2)
    lines.append(axes.axhline(report.opening.min_till / DOLLAR, color=LOSS, ls=":", lw=1))
    legend(axes, lines, [*(label(table.name) for table in shown), say("min_till")])
    money_axis(axes.yaxis, say)


def _room(report: DayReport, say: Words, axes: Axes) -> None:
    ticks = _clock_axis(report, say, axes)
    lines = [
        *axes.step(ticks, [m.inside for m in report.moments], where="post", color=SERIES[0]),
        *axes.step(ticks, [m.street for m in report.moments], where="post", color=SERIES[1]),
    ]
    legend(axes, lines, [say("inside"), say("street")])
    axes.set_ylim(bottom=0)
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True, steps=[1, 2, 5, 10]))
    axes.yaxis.grid(True)


def _players(report: DayReport, say: Words, axes: Axes) -> None:
    shown = extremes(report.ranking(), PLAYERS_SHOWN)
    kinds: dict[str, Artist] = {}
    for place, player in enumerate(shown):
        colour = SERIES[1] if player.cheater else SERIES[0]
        bars = axes.barh(place, player.profit / DOLLAR, color=colour, height=0.7)
        kinds[say("cheater" if player.cheater else "honest")] = bars[0]
    axes.set_yticks(range(len(shown)), [label(player.name) for player in shown])
    axes.set_ylim(len(shown) - 0.4, -0.6)
    axes.axvline(0, color=FAINT, lw=1)
    legend(axes, list(kinds.values()), list(kinds))
    money_axis(axes.xaxis, say)


def _clock_axis(report: DayReport, say: Words, axes: Axes) -> list[int]:
    ticks = [moment.tick for moment in report.moments]
    hours = ticks[-1] // TICKS_AN_HOUR
    axes.xaxis.set_major_locator(MultipleLocator(TICKS_AN_HOUR * (hours // 5 + 1) if hours else 5))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda tick, _: clock(int(tick))))
    axes.set_xlim(0, max(ticks[-1], 1) * 1.02)
    axes.set_xlabel(say("hours"))
    return ticks


def _selection(key: str, most: int, total: int, say: Words) -> str:
    return heading(key, most, total, say) if total > most else ""
