"""The charts of one day, and of several."""

from collections.abc import Sequence
from functools import partial
from itertools import chain, count
from typing import TYPE_CHECKING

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
)
from barlang.report.accounts import DayReport, PlayerAccount, TableAccount
from barlang.report.period import DayLine, Period
from barlang.report.tables import extremes, selection
from barlang_shared.game.money import DOLLAR
from barlang_shared.game.rules import TICK_MINUTES
from barlang_shared.wording import Words
from barlang_shared.wording.figures import clock

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

_PLAYERS_SHOWN = 14
_TICKS_AN_HOUR = 60 // TICK_MINUTES
_MOST_CLOCK_MARKS = 6
_MOST_BARS_APART = 60
_COLOURS = {"honest": SERIES[0], "cheater": SERIES[1], "outsider": SERIES[3]}


def day_charts(report: DayReport, say: Words) -> list[Chart]:
    if not report.rounds:
        return []
    tables = extremes(report.tables, len(SERIES))
    players = extremes(report.ranking(), _PLAYERS_SHOWN)
    no_wages = say("chart.no_wages") if report.wages_due else ""
    some_tables = selection("tables", len(tables), len(report.tables), say)
    return [
        Chart(say("chart.house"), partial(_house, report, say), no_wages),
        Chart(say("chart.tills"), partial(_tills, report, tables, say), some_tables, 4.2),
        Chart(say("chart.room"), partial(_room, report, say)),
        _players_chart(players, len(report.players), say),
    ]


def period_charts(period: Period, say: Words) -> list[Chart]:
    if not period.house.rounds:
        return []
    half = _PLAYERS_SHOWN // 2
    players = [*period.winners[:half], *reversed(period.losers[:half])]
    title = say("chart.days.net" if period.house.wages_due else "chart.days")
    unfinished = say("chart.last_day") if period.last_day.in_progress else ""
    return [
        Chart(title, partial(_results, period.lines, say), unfinished),
        Chart(say("chart.reserve"), partial(_reserve, period, say), unfinished),
        Chart(say("chart.guests"), partial(_guests, period.lines, say), unfinished),
        *([_players_chart(players, period.guests, say)] if players else []),
    ]


def _house(report: DayReport, say: Words, axes: "Axes") -> None:
    ticks = _clock_axis(report, say, axes)
    profits = [moment.profit / DOLLAR for moment in report.moments]
    axes.plot(ticks, profits, color=INK)
    axes.fill_between(ticks, [max(profit, 0) for profit in profits], color=GAIN, alpha=0.2, lw=0)
    axes.fill_between(ticks, [min(profit, 0) for profit in profits], color=LOSS, alpha=0.2, lw=0)
    money_axis(axes.yaxis, say)


def _tills(report: DayReport, shown: Sequence[TableAccount], say: Words, axes: "Axes") -> None:
    ticks = _clock_axis(report, say, axes)
    lines: list[Artist] = []
    for table, colour in zip(shown, SERIES, strict=False):
        place = report.tables.index(table)
        tills = [m.tills[place] if place < len(m.tills) else None for m in report.moments]
        dollars = [float("nan") if till is None else till / DOLLAR for till in tills]
        lines += axes.plot(ticks, dollars, color=colour)
        if table.closed == "low_till" and table.closed_at_tick is not None:
            axes.plot(table.closed_at_tick, table.till / DOLLAR, "x", color=colour, mew=2)
    lines.append(axes.axhline(report.opening.min_till / DOLLAR, color=LOSS, ls=":", lw=1))
    legend(axes, lines, [*(label(table.name) for table in shown), say("min_till")])
    money_axis(axes.yaxis, say)


def _room(report: DayReport, say: Words, axes: "Axes") -> None:
    ticks, moments = _clock_axis(report, say, axes), report.moments
    axes.step(ticks, [moment.inside for moment in moments], color=SERIES[0], label=say("inside"))
    axes.step(ticks, [moment.street for moment in moments], color=SERIES[1], label=say("street"))
    legend(axes)
    axes.set_ylim(bottom=0)
    count_axis(axes.yaxis, say)


def _clock_axis(report: DayReport, say: Words, axes: "Axes") -> list[int]:
    """Returns the tick of each moment."""
    ticks = [moment.tick for moment in report.moments]
    last = ticks[-1]
    steps = chain((1, 5), count(_TICKS_AN_HOUR, _TICKS_AN_HOUR))
    marks = range(0, last + 1, next(step for step in steps if last // step < _MOST_CLOCK_MARKS))
    axes.set_xticks(marks, map(clock, marks))
    axes.set_xlim(-0.02 * last, 1.02 * last)
    axes.set_xlabel(say("hours"))
    return ticks


def _players_chart(players: Sequence[PlayerAccount], total: int, say: Words) -> Chart:
    def draw(axes: "Axes") -> None:
        kinds: dict[str, Artist] = {}
        for place, player in enumerate(players):
            colour = _COLOURS[player.kind]
            bars = axes.barh(place, player.profit / DOLLAR, color=colour, height=0.7)
            kinds[say(player.kind)] = bars[0]
        name_rows([label(player.name) for player in players], axes)
        legend(axes, list(kinds.values()), list(kinds))
        money_axis(axes.xaxis, say)

    caption = selection("players", len(players), total, say)
    return Chart(say("chart.players"), draw, caption, 1.2 + 0.21 * len(players))


def _results(lines: list[DayLine], say: Words, axes: "Axes") -> None:
    profits = [line.profit_after_wages / DOLLAR for line in lines]
    _bars(lines, [max(profit, 0) for profit in profits], GAIN, axes)
    _bars(lines, [min(profit, 0) for profit in profits], LOSS, axes)
    _day_axis(lines[0].day, lines[-1].day, say, axes)
    money_axis(axes.yaxis, say)


def _reserve(period: Period, say: Words, axes: "Axes") -> None:
    """A day's mark stands for its close, so the line begins a day before the first."""
    reserves = [period.opening.reserve, *(line.reserve for line in period.lines)]
    days = range(period.lines[0].day - 1, period.lines[-1].day + 1)
    axes.plot(days, [reserve / DOLLAR for reserve in reserves], color=SERIES[0])
    axes.axhline(reserves[0] / DOLLAR, color=FAINT, lw=1, ls=":")
    _day_axis(days[0], days[-1], say, axes)
    money_axis(axes.yaxis, say)


def _guests(lines: list[DayLine], say: Words, axes: "Axes") -> None:
    _bars(lines, [line.guests for line in lines], SERIES[0], axes)
    _day_axis(lines[0].day, lines[-1].day, say, axes)
    count_axis(axes.yaxis, say)


def _bars(lines: list[DayLine], heights: Sequence[float], colour: str, axes: "Axes") -> None:
    """Too many to tell apart are drawn as one shape, which keeps the page small."""
    days = [line.day for line in lines]
    if len(days) <= _MOST_BARS_APART:
        axes.bar(days, heights, color=colour)
    else:
        axes.stairs(heights, [day - 0.5 for day in (*days, days[-1] + 1)], color=colour, fill=True)


def _day_axis(first: int, last: int, say: Words, axes: "Axes") -> None:
    axes.set_xlim(first - 0.6, last + 0.6)
    axes.set_xlabel(say("day"))
    count_axis(axes.xaxis, say)
    axes.xaxis.grid(False)
