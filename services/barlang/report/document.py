"""The report of one day, and that of several, as documents.

`so_far` is the ending of a wording key: `.so_far` while a day is being played, and else empty.
"""

from collections.abc import Sequence
from dataclasses import replace

from barlang.output import Block, Document, Table, Text
from barlang.report.accounts import DayReport, HouseAccount
from barlang.report.charts import day_charts, period_charts
from barlang.report.period import NAMES_LISTED, Period
from barlang.report.records import day_record, day_rows, period_record, period_rows
from barlang.report.tables import table, tiles
from barlang_shared.game.money import Money
from barlang_shared.wording import Lang, Words
from barlang_shared.wording.figures import clock
from barlang_shared.wording.settings import house_rules

_TABLES_IN_A_SUMMARY = 100
_PLAYERS_IN_A_SUMMARY = 3
_WRONG_DAYS_LISTED = 30
_PLAYER_COLUMNS = "name kind left hands brought staked result"


def day_document(report: DayReport, lang: Lang) -> Document:
    say, ranking = Words("report", lang), report.ranking()
    liars = [player for player in ranking if player.lies_told]
    blocks: list[Block] = [
        tiles(report, _so_far(report), say),
        *day_charts(report, say),
        Text(_day_incidents(report, say), say("incidents")),
        _day_tables(report, say),
        table("liars", "name net_result told caught unnoticed gross_prizes", liars, say),
        table("players", _PLAYER_COLUMNS, ranking, say),
    ]
    record = day_record(report)
    return replace(day_summary(report, lang), blocks=blocks, record=record, rows=day_rows(record))


def day_summary(report: DayReport, lang: Lang) -> Document:
    """The short form, for a terminal."""
    say, ranking, so_far = Words("report", lang), report.ranking(), _so_far(report)
    winners = [player for player in ranking if player.profit > 0]
    losers = [player for player in reversed(ranking) if player.profit < 0]
    result, time = ("net" if report.wages_due else "house") + so_far, clock(report.tick)
    lead = [
        # Books that are wrong put every figure in doubt, so that is said first.
        *_discrepancies(report, say),
        say(f"ending.{report.ending or 'in_progress'}", clock=time),
        say("wages.later") if report.has_wages_to_pay else "",
        *_takings(report, so_far, say),
        house_rules(report.opening, lang),
    ]
    return Document(
        lang=lang,
        title=say(f"title{so_far}", day=report.day, seed=report.opening.seed),
        title_in_terminal=True,
        headline=_outcome(result, report.profit_after_wages, say, clock=time),
        lead=[sentence for sentence in lead if sentence],
        blocks=[
            _day_tables(report, say, _TABLES_IN_A_SUMMARY),
            table("winners", _PLAYER_COLUMNS, winners[:_PLAYERS_IN_A_SUMMARY], say),
            table("losers", _PLAYER_COLUMNS, losers[:_PLAYERS_IN_A_SUMMARY], say),
            Text(_day_incidents(report, say)),
        ],
        record={},
    )


def days_document(period: Period, lang: Lang, outcome: str = "") -> Document:
    """`outcome` is how days in a row ended, which only their runner knows."""
    say, house, so_far = Words("report", lang), period.house, _so_far(period.last_day)
    result = ("days.net" if house.wages_due else "days.house") + so_far
    span = {"first": period.lines[0].day, "last": period.last_day.day, "seed": period.opening.seed}
    results = "wages after_wages" if house.wages_due else "result"
    tables = list(period.tables.values())
    incidents = [
        *_lies_and_bans(house, period.banned, period.bans, so_far, say),
        *_mishaps(house, say),
        *([] if period.unbalanced_days else [say(f"days.books{so_far}")]),
    ]
    return Document(
        lang=lang,
        title=say(f"days.title{so_far}", len(period.lines), **span),
        title_in_terminal=True,
        headline=_outcome(result, house.profit_after_wages, say),
        lead=_days_lead(period, outcome, so_far, say),
        blocks=[
            tiles(house, so_far, say),
            *period_charts(period, say),
            table("day_by_day", f"day guests rounds {results} reserve", period.lines, say),
            table("tables", "name rounds staked result edge", tables, say, _TABLES_IN_A_SUMMARY),
            table("winners", "name kind hands result", period.winners, say),
            table("losers", "name kind hands result", period.losers, say),
            Text(incidents, say("incidents")),
        ],
        record=period_record(period),
        rows=period_rows(period),
    )


def _so_far(report: DayReport) -> str:
    return ".so_far" if report.in_progress else ""


def _day_tables(report: DayReport, say: Words, most: int = 0) -> Table:
    rake = "rake" if report.opening.rake else ""
    columns = f"name role state rounds staked {rake} till result edge"
    return table("tables", columns, report.tables, say, most)


def _discrepancies(report: DayReport, say: Words) -> list[str]:
    found = [
        say(
            "discrepancy",
            seq=each.seq,
            what=say(f"holding.{each.what}", owner=each.owner),
            stated=say.dollars(each.stated),
            counted=say.dollars(each.counted),
        )
        for each in report.discrepancies
    ]
    return [say("books.wrong"), *found] if found else []


def _day_incidents(report: DayReport, say: Words) -> list[str]:
    so_far = _so_far(report)
    lines = _lies_and_bans(report, report.banned, len(report.banned), so_far, say)
    if report.refused:
        lines.append(say("refused", names=say.some(report.refused, NAMES_LISTED)))
    if shut := [f"{name} ({say.dollars(till)})" for name, till in report.unfunded.items()]:
        lines.append(say("unfunded", names=say.some(shut, NAMES_LISTED)))
    lines += _mishaps(report, say)
    if report.balanced:
        lines.append(say(f"books{so_far}", reserve=say.money(report.reserve)))
    return lines


def _days_lead(period: Period, outcome: str, so_far: str, say: Words) -> list[str]:
    house, last, lead = period.house, period.last_day, []
    if wrong := [str(day) for day in period.unbalanced_days]:
        listed = ", ".join(wrong[:_WRONG_DAYS_LISTED]) + "…" * (len(wrong) > _WRONG_DAYS_LISTED)
        lead.append(say("days.books.wrong", days=listed))
    if last.in_progress:
        lead.append(say("days.in_progress", day=last.day, clock=clock(last.tick)))
    if last.has_wages_to_pay:
        lead.append(say("days.wages.later"))
    if outcome:
        lead.append(say(f"outcome.{outcome}", day=last.day, unpaid=say.money(house.unpaid_wages)))
    start, end = say.money(period.opening.reserve), say.money(last.reserve)
    return [
        *lead,
        *_takings(house, so_far, say),
        say(f"days.reserve{so_far}", start=start, end=end),
        say("days.guests", period.guests, honest=say.money(house.honest_profit, signed=True)),
    ]


def _outcome(key: str, profit: Money, say: Words, **fields: object) -> str:
    side = "won" if profit > 0 else "lost" if profit < 0 else "even"
    return say(f"{key}.{side}", 0, amount=say.money(abs(profit)), **fields)


def _takings(house: HouseAccount, so_far: str, say: Words) -> list[str]:
    """What the result is made of."""
    lines = []
    if house.wages_due:
        due, unpaid = say.money(house.wages_due), say.money(house.unpaid_wages)
        wages = say("wages.short" if house.unpaid_wages else "wages.full", due=due, unpaid=unpaid)
        lines.append(f"{_outcome('gross', house.profit, say)} {wages}")
    staked, edge = say.money(house.staked), say.percent(house.edge, decimals=2)
    key = "stakes" if house.staked else "stakes.none"
    lines.append(say(key + so_far, house.rounds, staked=staked, edge=edge))
    if house.rake:
        lines.append(say("rake.total", amount=say.money(house.rake)))
    return lines


def _lies_and_bans(
    house: HouseAccount, banned: Sequence[str], bans: int, so_far: str, say: Words
) -> list[str]:
    """The net gain of those who may lie comes first: the gross prizes would overstate it."""
    gains = {"cheaters": house.cheater_profit, "outsiders": house.outsider_profit}
    return [
        *(_outcome(who + so_far, net, say) for who, net in gains.items() if net),
        say(
            "lies" if house.lies_told else f"lies.none{so_far}",
            told=say.count(house.lies_told),
            caught=say.count(house.lies_caught),
            unnoticed=say.count(house.lies_unnoticed),
            amount=say.money(house.lies_winnings),
        ),
        say(
            "banned" if bans else f"banned.none{so_far}", names=say.some(banned, NAMES_LISTED, bans)
        ),
    ]


def _mishaps(house: HouseAccount, say: Words) -> list[str]:
    lines = [say("unpaid", amount=say.money(house.unpaid))] if house.unpaid else []
    if house.strategy_failures:
        lines.append(say("failures", house.strategy_failures))
    return lines
