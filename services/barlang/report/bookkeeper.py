"""Follows one day's events into its report.

Every pot, till, wallet and the reserve is counted afresh from the single payments, and compared
with the amounts that the log states. That comparison is what "the books balance" means.
"""

from typing import Any

from barlang.report.accounts import (
    DayReport,
    Discrepancy,
    Holding,
    Moment,
    PlayAccount,
    PlayedRound,
    PlayerAccount,
    TableAccount,
)
from barlang_shared.game.money import Money
from barlang_shared.game.strategy import PERSON
from barlang_shared.log import handlers_of
from barlang_shared.log.rounds import ROUND_EVENTS, Hand, RoundRecord
from barlang_shared.messages import events as ev
from barlang_shared.messages.log import Entry

MOST_MOMENTS = 1000
MOST_DISCREPANCIES = 20


class Bookkeeper:
    def __init__(self, day: int, opening: ev.DayOpened, street: int, keep_hands: bool) -> None:
        """`street` is how many wait at the opening."""
        self.report = DayReport(day, opening)
        self._opening_street = street
        self._keep_hands = keep_hands
        self._seq = 0
        self._reserve = opening.reserve
        self._tables: dict[str, TableAccount] = {}
        self._players: dict[str, PlayerAccount] = {}
        self._admissions: dict[str, ev.PlayerAdmitted] = {}
        self._wallets: dict[str, Money] = {}
        self._rounds: dict[str, RoundRecord] = {}
        self._most_inside = 0
        self._ticks_apart = 1

    def follow(self, entry: Entry, street: int) -> None:
        """`street` is how many wait before this entry. One that cannot follow from the earlier
        ones raises KeyError or ValueError."""
        event: Any = entry.event
        self._seq = entry.seq
        if entry.tick != self.report.tick:
            self._note_moment(entry.tick, street)
            self.report.tick = entry.tick
        if handler := _HANDLERS.get(type(event)):
            handler(self, event)
        elif handler := ROUND_EVENTS.get(type(event)):
            handler(self._rounds[event.table], event)

    def finish(self, street: int) -> DayReport:
        report = self.report
        # A tick is noted when the next begins, so the last one of an unfinished day is missing.
        if report.in_progress and report.tick < report.opening.ticks:
            self._note_moment(report.tick + 1, street)
        report.cheater_profit = sum(p.profit for p in report.players if p.kind == "cheater")
        report.outsider_profit = sum(p.profit for p in report.players if p.kind == "outsider")
        return report

    def _note_moment(self, tick: int, street: int) -> None:
        """A long day keeps every second tick, then every fourth and so on, and the latest."""
        report = self.report
        moments, tables = report.moments, report.tables
        if not moments:
            tills = tuple(table.opening_till for table in tables)
            moments.append(Moment(0, 0, self._opening_street, 0, tills))
        if moments[-1].tick % self._ticks_apart:
            moments.pop()
        now = tuple(None if table.closed else table.till for table in tables)
        moments.append(Moment(tick, self._most_inside, street, report.profit, now))
        self._most_inside = len(self._wallets)
        if len(moments) > MOST_MOMENTS:
            del moments[1::2]
            self._ticks_apart *= 2

    def _compare(self, what: Holding, owner: str, stated: Money, counted: Money) -> None:
        found = self.report.discrepancies
        if stated == counted or len(found) == MOST_DISCREPANCIES:
            return
        # One wrong payment spoils every later comparison of that amount, so only the first is kept.
        if all((known.what, known.owner) != (what, owner) for known in found):
            found.append(Discrepancy(self._seq, what, owner, stated, counted))

    def _on_round_started(self, event: ev.RoundStarted) -> None:
        self._rounds[event.table] = RoundRecord.begin(event, self._seq)

    def _on_round_ended(self, event: ev.RoundEnded) -> None:
        finished, table = self._rounds.pop(event.table), self._tables[event.table]
        for name, hand in finished.hands.items():
            if len(hand.cards) < 2:
                raise ValueError(f"{name} was dealt no hand")
            self._wallets[name] += hand.profit
            _book_hand(self._players[name], hand, hand.profit)
        for bank in (table, self.report):
            bank.rounds += 1
            bank.rake += finished.rake
            for hand in finished.hands.values():
                bank.unpaid += hand.unpaid
                _book_hand(bank, hand, -hand.profit)
        self._compare("pot", table.name, event.pot, finished.pot)
        self._compare("till", table.name, event.till, table.till)
        if self._keep_hands:
            admissions = [self._admissions[name] for name in finished.hands]
            played = PlayedRound(self.report.tick, table.referee, finished, admissions)
            self.report.played.append(played)

    def _on_house_won(self, event: ev.HouseWon) -> None:
        self._compare("pot", event.table, event.amount, self._rounds[event.table].pot)

    def _on_table_opened(self, event: ev.TableOpened) -> None:
        table = self._tables[event.table] = TableAccount(event.table, event.referee, event.till)
        self.report.tables.append(table)
        self._reserve -= event.till

    def _on_table_unfunded(self, event: ev.TableUnfunded) -> None:
        self.report.unfunded[event.table] = event.till

    def _on_table_closed(self, event: ev.TableClosed) -> None:
        table = self._tables.pop(event.table)
        self._compare("till", table.name, event.till, table.till)
        table.closed, table.closed_at_tick = event.reason, self.report.tick
        self._reserve += table.till

    def _on_wages_paid(self, event: ev.WagesPaid) -> None:
        self._reserve -= event.amount
        self.report.wages, self.report.unpaid_wages = event.amount, event.unpaid

    def _on_day_closed(self, event: ev.DayClosed) -> None:
        self._compare("reserve", "", event.reserve, self._reserve)
        pots = [unfinished.pot for unfinished in self._rounds.values()]
        tills = [table.till for table in self._tables.values()]
        self._compare("unreturned", "", 0, sum(map(abs, (*self._wallets.values(), *pots, *tills))))
        self.report.ending = event.reason

    def _on_player_admitted(self, event: ev.PlayerAdmitted) -> None:
        name = event.player
        if name not in self._players:
            self._players[name] = PlayerAccount(name, event.strategy)
            self.report.players.append(self._players[name])
        player = self._players[name]
        player.cheater |= event.cheater
        player.outsider |= event.strategy == PERSON
        player.brought += event.wallet
        player.left = None
        self._admissions[name], self._wallets[name] = event, event.wallet
        self._most_inside = max(self._most_inside, len(self._wallets))
        self.report.at_home.pop(name, None)

    def _on_player_left(self, event: ev.PlayerLeft) -> None:
        if event.reason == "gave_up":  # They left the street, and were not inside.
            return
        name = event.player
        self._compare("wallet", name, event.wallet, self._wallets.pop(name))
        self._players[name].left = event.reason
        self.report.at_home[name] = (self._admissions[name], event.wallet)

    def _on_player_ejected(self, event: ev.PlayerEjected) -> None:
        self._compare("wallet", event.player, event.wallet, self._wallets.pop(event.player))
        self._players[event.player].left = "ejected"

    def _on_player_refused(self, event: ev.PlayerRefused) -> None:
        self.report.refused.append(event.player)

    def _on_player_banned(self, event: ev.PlayerBanned) -> None:
        self.report.banned.append(event.player)

    def _on_strategy_failed(self, event: ev.StrategyFailed) -> None:
        self.report.strategy_failures += 1


def _book_hand(account: PlayAccount, hand: Hand, profit: Money) -> None:
    account.hands += 1
    account.staked += hand.stake
    account.profit += profit
    if hand.lied:
        account.lies_told += 1
        account.lies_caught += hand.caught
        account.lies_paid += hand.prize is not None
        account.lies_winnings += hand.prize or 0


_IGNORED = (
    ev.DenFounded, ev.DealerHired, ev.DealerDismissed, ev.OpeningRefused, ev.DayOpened,
    ev.PlayerArrived, ev.PlayerUnbanned, ev.SeatOffered, ev.PlayerSat, ev.PlayerStood,
    ev.PlayerSatOut, ev.JokeTold, ev.PlayerBored, ev.DeckEmpty, ev.PlayerStopped, ev.LieTold,
    ev.LossReported,
)  # fmt: skip
_HANDLERS = handlers_of(Bookkeeper, ignored=(*_IGNORED, *ROUND_EVENTS))
