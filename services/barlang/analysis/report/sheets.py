"""A day's report in tables."""

from collections.abc import Sequence
from typing import TypeVar

from barlang.analysis.render.numbers import count, money, percent, ratio
from barlang.analysis.render.sheet import Sheet
from barlang.analysis.report.accounts import DayReport, PlayerAccount, TableAccount
from barlang_shared.wording.catalogue import Lang, say
from barlang_shared.wording.figures import clock

_Account = TypeVar("_Account", TableAccount, PlayerAccount)


def extremes(accounts: Sequence[_Account], most: int | None) -> Sequence[_Account]:
    """All as they stand, or if there are more than `most`, only the best and the worst."""
    if most is None or len(accounts) <= most:
        return accounts
    ranked = sorted(accounts, key=lambda account: -account.profit)
    return ranked[: most // 2] + ranked[-(most // 2) :]


def heading(key: str, shown: int, total: int, lang: Lang) -> str:
    return say("report", key if shown == total else f"{key}.some", lang, shown=shown, count=total)


def tables_sheet(report: DayReport, lang: Lang, most: int | None = None) -> Sheet:
    rows = [
        (
            table.name,
            say("report", "referee" if table.referee else "dealer", lang),
            say("report", f"closed.{table.closed}", lang, clock=clock(table.closed_at or 0)),
            count(table.rounds, lang),
            money(table.staked, lang),
            money(table.till, lang),
            money(table.profit, lang, signed=True),
            percent(ratio(table.profit, table.staked), lang, decimals=2),
        )
        for table in extremes(report.tables, most)
    ]
    columns = _columns("name role state rounds staked till result edge", lang)
    return Sheet(heading("tables", len(rows), len(report.tables), lang), columns, rows, labels=3)


def players_sheet(report: DayReport, lang: Lang, most: int | None = None) -> Sheet:
    shown = extremes(report.ranking(), most)
    return _players(heading("players", len(shown), len(report.players), lang), shown, lang)


def podium_sheets(report: DayReport, lang: Lang, places: int) -> list[Sheet]:
    ranking = report.ranking()
    winners = [player for player in ranking[:places] if player.profit > 0]
    losers = [player for player in ranking[::-1][:places] if player.profit < 0]
    return [
        _players(say("report", "winners", lang), winners, lang),
        _players(say("report", "losers", lang), losers, lang),
    ]


def lies_sheet(report: DayReport, lang: Lang, most: int | None = None) -> Sheet:
    liars = [player for player in report.players if player.lies.told]
    rows = [
        (
            player.name,
            count(player.lies.told, lang),
            count(player.lies.caught, lang),
            count(player.lies.unnoticed, lang),
            money(player.lies.winnings, lang),
        )
        for player in sorted(liars, key=lambda player: -player.lies.winnings)[:most]
    ]
    title = heading("liars", len(rows), len(liars), lang)
    return Sheet(title, _columns("name told caught unnoticed won", lang), rows)


def _players(title: str, players: Sequence[PlayerAccount], lang: Lang) -> Sheet:
    rows = [
        (
            player.name,
            say("report", "cheater" if player.cheater else "honest", lang),
            say("report", f"left.{player.left}", lang),
            count(player.hands, lang),
            money(player.brought, lang),
            money(player.staked, lang),
            money(player.profit, lang, signed=True),
        )
        for player in players
    ]
    return Sheet(title, _columns("name kind left hands brought staked result", lang), rows, 3)


def _columns(keys: str, lang: Lang) -> list[str]:
    return [say("report", key, lang) for key in keys.split()]
