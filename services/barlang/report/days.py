"""The report of several days as a document."""

from collections.abc import Sequence
from functools import partial

from barlang.output.document import Block, Document, Table, Text
from barlang.report import parts
from barlang.report.accounts import PlayerAccount
from barlang.report.charts import period_charts
from barlang.report.period import DayLine, Period
from barlang.report.records import Dollars, Record, cents, figures
from barlang_shared.game.money import exact
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.figures import clock
from barlang_shared.wording.words import Words

_PLAYERS_LISTED = 10
_TABLES_LISTED = 100
_WRONG_DAYS_LISTED = 30


def days_document(period: Period, lang: Lang, outcome: str = "") -> Document:
    """`outcome` is how days in a row ended, which only their runner knows."""
    say, house, last = Words("report", lang), period.house, period.last_day
    so_far = ".so_far" if period.in_progress else ""
    winners, losers = period.winners(_PLAYERS_LISTED), period.losers(_PLAYERS_LISTED)
    incidents = [
        *parts.lies(house, so_far, say),
        parts.bans(period.banned, period.bans, so_far, say),
        *parts.mishaps(house, say),
        *([] if period.unbalanced_days else [say(f"days.books{so_far}")]),
    ]
    blocks: list[Block] = [
        parts.tiles(house, so_far, say),
        *period_charts(period, winners, losers, say),
        _day_by_day(period, say),
        _tables(period, say),
        _players(say("winners"), winners, say),
        _players(say("losers"), losers, say),
        Text(incidents, say("incidents")),
    ]
    result = ("days.net" if house.wages_due else "days.house") + so_far
    span = {"first": period.lines[0].day, "last": last.day, "seed": period.opening.seed}
    return Document(
        lang=lang,
        title=say(f"days.title{so_far}", len(period.lines), **span),
        title_in_terminal=True,
        headline=parts.outcome(result, house.profit_after_wages, say),
        lead=_lead(period, outcome, so_far, say),
        blocks=blocks,
        record=_record(period, winners, losers),
        rows=_rows(period, [*winners, *reversed(losers)]),
    )


def _lead(period: Period, outcome: str, so_far: str, say: Words) -> list[str]:
    house, last, lead = period.house, period.last_day, []
    if wrong := [str(day) for day in period.unbalanced_days]:
        listed = ", ".join(wrong[:_WRONG_DAYS_LISTED]) + "…" * (len(wrong) > _WRONG_DAYS_LISTED)
        lead.append(say("days.books.wrong", days=listed))
    if period.in_progress:
        lead.append(say("days.in_progress", day=last.day, clock=clock(last.tick)))
        if (last.opening.dealer_wage or last.opening.referee_wage) and not last.wages_due:
            lead.append(say("days.wages.later"))
    if outcome:
        lead.append(say(f"outcome.{outcome}", day=last.day, unpaid=say.money(house.unpaid_wages)))
    start, end = say.money(period.opening.reserve), say.money(last.reserve)
    honest = say.money(house.honest_profit, signed=True)
    return [
        *lead,
        *parts.takings(house, so_far, say),
        say(f"days.reserve{so_far}", start=start, end=end),
        say("days.guests", period.guests(), honest=honest),
    ]


def _day_by_day(period: Period, say: Words) -> Table:
    wages = period.house.wages_due
    rows: list[parts.Row] = [
        {
            "day": say("day.so_far", day=line.day) if line.in_progress else str(line.day),
            "guests": say.count(line.guests),
            "rounds": say.count(line.rounds),
            **({"wages": say.money(line.wages_due)} if wages else {}),
            "after_wages" if wages else "result": parts.gain(line.profit_after_wages, say),
            "reserve": say.money(line.reserve),
        }
        for line in period.lines
    ]
    return parts.table_of(say("day_by_day"), rows, 1, say)


def _tables(period: Period, say: Words) -> Table:
    rows: list[parts.Row] = [
        {
            "name": table.name,
            "rounds": say.count(table.rounds),
            "staked": say.money(table.staked),
            "result": parts.gain(table.profit, say),
            "edge": say.percent(table.edge, decimals=2),
        }
        for table in parts.extremes(list(period.tables.values()), _TABLES_LISTED)
    ]
    note = parts.selection("tables", len(rows), len(period.tables), say)
    return parts.table_of(say("tables"), rows, 1, say, note)


def _players(title: str, players: Sequence[PlayerAccount], say: Words) -> Table:
    rows: list[parts.Row] = [
        {
            "name": player.name,
            "kind": say(player.kind),
            "hands": say.count(player.hands),
            "result": parts.gain(player.profit, say),
        }
        for player in players
    ]
    return parts.table_of(title, rows, 2, say)


def _record(period: Period, winners: list[PlayerAccount], losers: list[PlayerAccount]) -> Record:
    return {
        "first_day": period.lines[0].day,
        "last_day": period.last_day.day,
        "seed": period.opening.seed,
        "in_progress": period.in_progress,
        "balanced": not period.unbalanced_days,
        "house": _total(period, exact),
        "tables": [
            {"name": name, **figures(table, exact)} for name, table in period.tables.items()
        ],
        "winners": [_player(player, exact) for player in winners],
        "losers": [_player(player, exact) for player in losers],
        "days": [partial(period.record_of, line.day) for line in period.lines],
    }


def _rows(period: Period, players: list[PlayerAccount]) -> list[Record]:
    """Only the house has a row for each day. The other rows are of all the days together."""
    tables = period.tables.items()
    return [
        *map(_day_row, period.lines),
        {"kind": "total", **_total(period, cents), "in_progress": period.in_progress},
        *({"kind": "table", "name": name, **figures(table, cents)} for name, table in tables),
        *({"kind": "player", **_player(player, cents)} for player in players),
    ]


def _day_row(line: DayLine) -> Record:
    return {
        "day": line.day,
        "kind": "house",
        "name": "",
        **figures(line, cents),
        "guests": line.guests,
        "reserve": cents(line.reserve),
        "in_progress": line.in_progress,
    }


def _total(period: Period, dollars: Dollars) -> Record:
    return {
        **figures(period.house, dollars),
        "guests": period.guests(),
        "opening_reserve": dollars(period.opening.reserve),
        "reserve": dollars(period.last_day.reserve),
    }


def _player(player: PlayerAccount, dollars: Dollars) -> Record:
    kind = {"cheater": player.cheater, "outsider": player.outsider}
    return {"name": player.name, **kind, **figures(player, dollars)}
