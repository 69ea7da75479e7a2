"""A day's report in tables."""

from collections.abc import Sequence
from typing import TypeVar

from barlang.output.sheet import Sheet
from barlang.report.accounts import DayReport, PlayerAccount, TableAccount
from barlang_shared.wording.figures import clock, ratio
from barlang_shared.wording.words import Words

_Account = TypeVar("_Account", TableAccount, PlayerAccount)


def extremes(accounts: Sequence[_Account], most: int | None) -> Sequence[_Account]:
    """All as they stand, or if there are more than `most`, only the best and the worst."""
    if most is None or len(accounts) <= most:
        return accounts
    ranked = sorted(accounts, key=lambda account: -account.profit)
    return ranked[: most // 2] + ranked[-(most // 2) :]


def heading(key: str, shown: int, total: int, say: Words) -> str:
    return say(key if shown == total else f"{key}.some", total, shown=shown)


def tables_sheet(report: DayReport, say: Words, most: int | None = None) -> Sheet:
    raked = "rake" if report.opening.rake else ""
    rows = [
        (
            table.name,
            say("referee" if table.referee else "dealer"),
            say(f"closed.{table.closed}", clock=clock(table.closed_at or 0)),
            say.count(table.rounds),
            say.money(table.staked),
            *([say.money(table.rake)] if raked else []),
            say.money(table.till),
            say.money(table.profit, signed=True),
            say.percent(ratio(table.profit, table.staked), decimals=2),
        )
        for table in extremes(report.tables, most)
    ]
    columns = _columns(f"name role state rounds staked {raked} till result edge", say)
    return Sheet(heading("tables", len(rows), len(report.tables), say), columns, rows, labels=3)


def players_sheet(report: DayReport, say: Words, most: int | None = None) -> Sheet:
    shown = extremes(report.ranking(), most)
    return _players(heading("players", len(shown), len(report.players), say), shown, say)


def podium_sheets(report: DayReport, say: Words, places: int) -> list[Sheet]:
    ranking = report.ranking()
    winners = [player for player in ranking[:places] if player.profit > 0]
    losers = [player for player in ranking[::-1][:places] if player.profit < 0]
    return [_players(say("winners"), winners, say), _players(say("losers"), losers, say)]


def lies_sheet(report: DayReport, say: Words, most: int | None = None) -> Sheet:
    liars = [player for player in report.ranking() if player.lies.told]
    rows = [
        (
            player.name,
            say.money(player.profit, signed=True),
            say.count(player.lies.told),
            say.count(player.lies.caught),
            say.count(player.lies.unnoticed),
            say.money(player.lies.winnings),
        )
        for player in liars[:most]
    ]
    title = heading("liars", len(rows), len(liars), say)
    return Sheet(title, _columns("name net_result told caught unnoticed gross_prizes", say), rows)


def _players(title: str, players: Sequence[PlayerAccount], say: Words) -> Sheet:
    rows = [
        (
            player.name,
            say("cheater" if player.cheater else "honest"),
            say(f"left.{player.left}"),
            say.count(player.hands),
            say.money(player.brought),
            say.money(player.staked),
            say.money(player.profit, signed=True),
        )
        for player in players
    ]
    return Sheet(title, _columns("name kind left hands brought staked result", say), rows, 3)


def _columns(keys: str, say: Words) -> list[str]:
    return [say(key) for key in keys.split()]
