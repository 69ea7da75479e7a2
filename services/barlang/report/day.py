"""One day's report as a document."""

from collections.abc import Sequence

from barlang.output.document import Block, Document, Record, Table, Text
from barlang.report import parts
from barlang.report.accounts import DayReport, PlayerAccount, TableAccount
from barlang.report.charts import day_charts
from barlang.report.records import day_record, day_rows
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.figures import clock
from barlang_shared.wording.house_rules import house_rules
from barlang_shared.wording.words import Words

_TABLES_IN_A_SUMMARY = 100
_PLAYERS_IN_A_SUMMARY = 3


def day_document(report: DayReport, lang: Lang) -> Document:
    say, ranking = Words("report", lang), report.ranking()
    blocks: list[Block] = [
        parts.tiles(report, _so_far(report), say),
        *day_charts(report, say),
        Text(_incidents(report, say), say("incidents")),
        _tables(report, report.tables, say),
        _liars([player for player in ranking if player.lies_told], say),
        _players(say("players"), ranking, say),
    ]
    return _document(report, blocks, day_record(report), day_rows(report), say)


def day_summary(report: DayReport, lang: Lang) -> Document:
    """The short form, for a terminal."""
    say, ranking = Words("report", lang), report.ranking()
    winners = [player for player in ranking if player.profit > 0]
    losers = [player for player in reversed(ranking) if player.profit < 0]
    blocks: list[Block] = [
        _tables(report, parts.extremes(report.tables, _TABLES_IN_A_SUMMARY), say),
        _players(say("winners"), winners[:_PLAYERS_IN_A_SUMMARY], say),
        _players(say("losers"), losers[:_PLAYERS_IN_A_SUMMARY], say),
        Text(_incidents(report, say)),
    ]
    return _document(report, blocks, {}, [], say)


def _document(
    report: DayReport, blocks: list[Block], record: Record, rows: Sequence[Record], say: Words
) -> Document:
    so_far, opening, time = _so_far(report), report.opening, clock(report.tick)
    result = ("net" if report.wages_due else "house") + so_far
    wages_to_come = (opening.dealer_wage or opening.referee_wage) and not report.wages_due
    lead = [
        # Books that are wrong put every figure in doubt, so that is said first.
        *_discrepancies(report, say),
        say(f"ending.{report.ending or 'in_progress'}", clock=time),
        say("wages.later") if wages_to_come and report.in_progress else "",
        *parts.takings(report, so_far, say),
        house_rules(opening, say.lang),
    ]
    return Document(
        lang=say.lang,
        title=say(f"title{so_far}", day=report.day, seed=opening.seed),
        title_in_terminal=True,
        headline=parts.outcome(result, report.profit_after_wages, say, clock=time),
        lead=[sentence for sentence in lead if sentence],
        blocks=blocks,
        record=record,
        rows=rows,
    )


def _so_far(report: DayReport) -> str:
    return ".so_far" if report.in_progress else ""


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


def _incidents(report: DayReport, say: Words) -> list[str]:
    so_far = _so_far(report)
    lines = parts.lies(report, so_far, say)
    lines.append(parts.bans(report.banned, len(report.banned), so_far, say))
    if report.refused:
        lines.append(say("refused", names=say.some(report.refused, parts.NAMES_LISTED)))
    if shut := [f"{name} ({say.dollars(till)})" for name, till in report.unfunded.items()]:
        lines.append(say("unfunded", names=say.some(shut, parts.NAMES_LISTED)))
    lines += parts.mishaps(report, say)
    if report.balanced:
        lines.append(say(f"books{so_far}", reserve=say.money(report.reserve)))
    return lines


def _tables(report: DayReport, shown: Sequence[TableAccount], say: Words) -> Table:
    rows: list[parts.Row] = [
        {
            "name": table.name,
            "role": say("referee" if table.referee else "dealer"),
            "state": say(f"closed.{table.closed}", clock=clock(table.closed_at or 0)),
            "rounds": say.count(table.rounds),
            "staked": say.money(table.staked),
            **({"rake": say.money(table.rake)} if report.opening.rake else {}),
            "till": say.money(table.till),
            "result": parts.gain(table.profit, say),
            "edge": say.percent(table.edge, decimals=2),
        }
        for table in shown
    ]
    note = parts.selection("tables", len(shown), len(report.tables), say)
    return parts.table_of(say("tables"), rows, 3, say, note)


def _players(title: str, players: Sequence[PlayerAccount], say: Words) -> Table:
    rows: list[parts.Row] = [
        {
            "name": player.name,
            "kind": say(player.kind),
            "left": say(f"left.{player.left}"),
            "hands": say.count(player.hands),
            "brought": say.money(player.brought),
            "staked": say.money(player.staked),
            "result": parts.gain(player.profit, say),
        }
        for player in players
    ]
    return parts.table_of(title, rows, 3, say)


def _liars(players: Sequence[PlayerAccount], say: Words) -> Table:
    rows: list[parts.Row] = [
        {
            "name": player.name,
            "net_result": parts.gain(player.profit, say),
            "told": say.count(player.lies_told),
            "caught": say.count(player.lies_caught),
            "unnoticed": say.count(player.lies_unnoticed),
            "gross_prizes": say.money(player.lies_winnings),
        }
        for player in players
    ]
    return parts.table_of(say("liars"), rows, 1, say)
