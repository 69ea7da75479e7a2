"""Follows one day's events into its report.

Every pot, till, wallet and the reserve is counted afresh from the single payments, and compared
with the amounts that the log states. That comparison is what "the books balance" means.
"""

from dataclasses import dataclass, field

from barlang.report.accounts import (
    DayReport,
    Discrepancy,
    Holding,
    Moment,
    PlayerAccount,
    TableAccount,
)
from barlang_shared.game.money import Money
from barlang_shared.log.handlers import handlers_of
from barlang_shared.messages import events as ev
from barlang_shared.messages.log import Entry

MOST_MOMENTS = 1000
MOST_DISCREPANCIES = 20


@dataclass(slots=True)
class _Round:
    stakes: dict[str, Money]
    rake: Money = 0
    prizes: list[ev.PrizePaid] = field(default_factory=list)
    caught: dict[str, bool] = field(default_factory=dict)
    """For each liar."""


class Bookkeeper:
    def __init__(self, day: int, opening: ev.DayOpened) -> None:
        self.report = DayReport(day, opening)
        self._seq = 0
        self._reserve = opening.reserve
        self._tables: dict[str, TableAccount] = {}
        self._players: dict[str, PlayerAccount] = {}
        self._wallets: dict[str, Money] = {}
        self._rounds: dict[str, _Round] = {}
        self._ticks_apart = 1

    def follow(self, entry: Entry, street: int) -> None:
        """`street` is how many wait before this event. Raises KeyError for a name out of place."""
        report = self.report
        if entry.tick != report.tick:
            self._note_moment(entry.tick, street)
            report.tick = entry.tick
        if handler := _HANDLERS.get(type(entry.event)):
            self._seq = entry.seq
            handler(self, entry.event)

    def finish(self, street: int) -> DayReport:
        """The rounds of an unfinished day's last tick would show only at the start of the next."""
        report = self.report
        if not report.ending and report.tick < report.opening.ticks:
            self._note_moment(report.tick + 1, street)
        return report

    def _note_moment(self, tick: int, street: int) -> None:
        report = self.report
        moments, tables = report.moments, report.tables
        if not moments:
            tills = tuple(table.opening_till for table in tables)
            moments.append(Moment(0, len(self._wallets), street, 0, tills))
        if moments[-1].tick % self._ticks_apart:  # It was kept only for being the latest.
            moments.pop()
        now = tuple(None if table.closed else table.till for table in tables)
        moments.append(Moment(tick, len(self._wallets), street, report.profit, now))
        if len(moments) > MOST_MOMENTS:
            del moments[1::2]
            self._ticks_apart *= 2

    def _compare(self, what: Holding, owner: str, stated: Money, counted: Money) -> None:
        found = self.report.discrepancies
        if stated == counted or len(found) == MOST_DISCREPANCIES:
            return
        # A wrong amount stays wrong, and is told once.
        if all((known.what, known.owner) != (what, owner) for known in found):
            found.append(Discrepancy(self._seq, what, owner, stated, counted))

    def _on_table_opened(self, event: ev.TableOpened) -> None:
        table = TableAccount(event.table, event.referee, event.till, event.till)
        self._tables[event.table] = table
        self.report.tables.append(table)
        self._reserve -= event.till

    def _on_table_unfunded(self, event: ev.TableUnfunded) -> None:
        self.report.unfunded[event.table] = event.till

    def _on_table_closed(self, event: ev.TableClosed) -> None:
        table = self._tables.pop(event.table)
        self._compare("till", table.name, event.till, table.till)
        table.closed, table.closed_at = event.reason, self.report.tick
        self._reserve += table.till

    def _on_wages_paid(self, event: ev.WagesPaid) -> None:
        self._reserve -= event.amount
        self.report.wages, self.report.unpaid_wages = event.amount, event.unpaid

    def _on_day_closed(self, event: ev.DayClosed) -> None:
        self._compare("reserve", "", event.reserve, self._reserve)
        pots = [sum(unfinished.stakes.values()) for unfinished in self._rounds.values()]
        tills = [table.till for table in self._tables.values()]
        self._compare("unreturned", "", 0, sum(map(abs, (*self._wallets.values(), *pots, *tills))))
        self.report.ending = event.reason

    def _on_player_admitted(self, event: ev.PlayerAdmitted) -> None:
        name = event.player
        if name not in self._players:
            self._players[name] = PlayerAccount(name, event.cheater, event.strategy)
            self.report.players.append(self._players[name])
        player = self._players[name]
        player.cheater |= event.cheater
        player.brought += event.wallet
        player.left = None
        self._wallets[name] = event.wallet

    def _on_player_left(self, event: ev.PlayerLeft | ev.PlayerEjected) -> None:
        name = event.player
        self._compare("wallet", name, event.wallet, self._wallets.pop(name))
        self._players[name].left = event.reason if isinstance(event, ev.PlayerLeft) else "ejected"

    _on_player_ejected = _on_player_left

    def _on_player_refused(self, event: ev.PlayerRefused) -> None:
        self.report.refused.append(event.player)

    def _on_player_banned(self, event: ev.PlayerBanned) -> None:
        self.report.banned.append(event.player)

    def _on_strategy_failed(self, event: ev.StrategyFailed) -> None:
        self.report.strategy_failures += 1

    def _on_round_started(self, event: ev.RoundStarted) -> None:
        self._rounds[event.table] = _Round(dict.fromkeys(event.players, 0))

    def _on_ante_paid(self, event: ev.AntePaid) -> None:
        self._rounds[event.table].stakes[event.player] += event.amount

    def _on_card_dealt(self, event: ev.CardDealt | ev.CardSwapped) -> None:
        self._rounds[event.table].stakes[event.player] += event.price

    _on_card_swapped = _on_card_dealt

    def _on_lie_told(self, event: ev.LieTold | ev.CheatCaught) -> None:
        self._rounds[event.table].caught[event.player] = isinstance(event, ev.CheatCaught)

    _on_cheat_caught = _on_lie_told

    def _on_rake_taken(self, event: ev.RakeTaken) -> None:
        self._rounds[event.table].rake = event.amount

    def _on_prize_paid(self, event: ev.PrizePaid) -> None:
        self._rounds[event.table].prizes.append(event)

    def _on_house_won(self, event: ev.HouseWon) -> None:
        stakes = self._rounds[event.table].stakes
        self._compare("pot", event.table, event.amount, sum(stakes.values()))

    def _on_round_ended(self, event: ev.RoundEnded) -> None:
        table, played = self._tables[event.table], self._rounds.pop(event.table)
        pot = sum(played.stakes.values())
        table.rounds += 1
        table.staked += pot
        table.rake += played.rake
        table.till += pot
        for name, stake in played.stakes.items():
            self._players[name].hands += 1
            self._players[name].staked += stake
            self._wallets[name] -= stake
        for name, caught in played.caught.items():
            for lies in (table.lies, self._players[name].lies):
                lies.told += 1
                lies.caught += caught
        for prize in played.prizes:
            self._pay(prize, table, by_a_lie=prize.player in played.caught)
        self._compare("pot", table.name, event.pot, pot)
        self._compare("till", table.name, event.till, table.till)

    def _pay(self, prize: ev.PrizePaid, table: TableAccount, by_a_lie: bool) -> None:
        player = self._players[prize.player]
        table.till -= prize.amount
        table.unpaid += prize.unpaid
        player.won += prize.amount
        self._wallets[player.name] += prize.amount
        if by_a_lie:
            for lies in (table.lies, player.lies):
                lies.paid += 1
                lies.winnings += prize.amount


_IGNORED = (
    ev.DenFounded, ev.DealerHired, ev.DealerDismissed, ev.OpeningRefused, ev.DayOpened,
    ev.PlayerArrived, ev.PlayerUnbanned, ev.SeatOffered, ev.PlayerSat, ev.PlayerStood,
    ev.PlayerSatOut, ev.JokeTold, ev.PlayerBored, ev.DeckEmpty, ev.PlayerStopped, ev.HandDeclared,
    ev.LossReported,
)  # fmt: skip
_HANDLERS = handlers_of(Bookkeeper, _IGNORED)
