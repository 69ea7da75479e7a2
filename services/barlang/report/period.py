"""The accounts of several days.

Guests keep coming, so what is known of each goes into a temporary database on disk. Memory holds
only a line for each day and for each table.
"""

import sqlite3
import weakref
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import msgspec

from barlang.report.accounts import (
    BankAccount,
    DayReport,
    HouseAccount,
    PlayAccount,
    PlayerAccount,
    add_figures,
)
from barlang_shared.errors import BarlangError
from barlang_shared.game.money import Money

NAMES_LISTED = 30
_PLAYERS_LISTED = 10


@dataclass(slots=True)
class DayLine(HouseAccount):
    day: int
    guests: int
    reserve: Money
    balanced: bool
    in_progress: bool


@dataclass(slots=True)
class TableTotal(BankAccount):
    name: str


class Period:
    def __init__(
        self, days: Iterable[DayReport], to_record: Callable[[DayReport], object] | None = None
    ) -> None:
        """There must be a day. What `to_record` makes of each is stored, for `record_of`."""
        self.house = HouseAccount()
        self.lines: list[DayLine] = []
        self.tables: dict[str, TableTotal] = {}
        self.banned: list[str] = []
        """Only the first few of the `bans`."""
        self.bans = 0
        self._disk = sqlite3.connect("")
        weakref.finalize(self, self._disk.close)
        try:
            self._disk.execute("CREATE TABLE guests (name TEXT PRIMARY KEY, profit REAL, account)")
            self._disk.execute("CREATE TABLE days (day INTEGER PRIMARY KEY, record)")
            for day in days:
                self._add(day)
                if to_record:
                    record = msgspec.json.encode(to_record(day))
                    self._disk.execute("INSERT INTO days VALUES (?, ?)", (day.day, record))
        except sqlite3.OperationalError as error:
            raise BarlangError(
                f"a temporary file cannot be written ({error}): make room, or set TMPDIR"
            ) from None
        self.guests: int = self._disk.execute("SELECT count(*) FROM guests").fetchone()[0]
        self.winners = self._guests(
            "profit > 0 ORDER BY profit DESC, name LIMIT ?", _PLAYERS_LISTED
        )
        self.losers = self._guests("profit < 0 ORDER BY profit, name LIMIT ?", _PLAYERS_LISTED)
        self.unbalanced_days = [line.day for line in self.lines if not line.balanced]

    def record_of(self, day: int) -> object:
        [record] = self._disk.execute("SELECT record FROM days WHERE day = ?", (day,)).fetchone()
        return msgspec.json.decode(record)

    def _add(self, day: DayReport) -> None:
        if not self.lines:
            self.opening = day.opening
        self.last_day = day
        line = DayLine(day.day, len(day.players), day.reserve, day.balanced, day.in_progress)
        self.lines.append(line)
        add_figures(line, day, HouseAccount)
        add_figures(self.house, day, HouseAccount)
        self.bans += len(day.banned)
        self.banned = (self.banned + day.banned)[:NAMES_LISTED]
        for table in day.tables:
            total = self.tables.setdefault(table.name, TableTotal(table.name))
            add_figures(total, table, BankAccount)
        for player in day.players:
            self._add_guest(player)

    def _add_guest(self, player: PlayerAccount) -> None:
        known = self._guests("name = ?", player.name)
        total = known[0] if known else PlayerAccount(player.name, player.strategy)
        total.cheater |= player.cheater
        total.outsider |= player.outsider
        add_figures(total, player, PlayAccount)
        row = (total.name, float(total.profit), msgspec.json.encode(total))
        self._disk.execute("REPLACE INTO guests VALUES (?, ?, ?)", row)

    def _guests(self, condition: str, value: object) -> list[PlayerAccount]:
        rows = self._disk.execute(f"SELECT account FROM guests WHERE {condition}", (value,))
        return [msgspec.json.decode(account, type=PlayerAccount) for [account] in rows]
