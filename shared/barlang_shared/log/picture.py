"""Follows the log, and keeps a `Floor` up to date."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from typing import Any

from barlang_shared.game.names import ban_key
from barlang_shared.game.rules import Terms
from barlang_shared.log import handlers_of
from barlang_shared.log.floor import (
    HISTORY_POINTS,
    INCIDENTS_KEPT,
    NAMES_SHOWN,
    Floor,
    FloorTable,
    Guest,
    Incident,
)
from barlang_shared.log.rounds import ROUND_EVENTS, RoundRecord
from barlang_shared.messages import events as ev
from barlang_shared.messages.log import TYPE_NAMES, Entry
from barlang_shared.tracked_dict import TrackedDict


class Picture:
    """The floor shows only the first names of the street and the ban list. This keeps them all."""

    def __init__(
        self,
        floor: Floor | None = None,
        street: TrackedDict[str] | None = None,
        bans: TrackedDict[str] | None = None,
    ) -> None:
        self._floor = floor or Floor()
        self.street: TrackedDict[str] = TrackedDict() if street is None else street
        self.bans: TrackedDict[str] = TrackedDict() if bans is None else bans
        self._namesakes = Counter(map(ban_key, self.street))
        self._rounds: dict[str, RoundRecord] = {}
        """In progress. They are not stored, since a commit never ends within a round."""

    def follow(self, entries: Iterable[Entry]) -> None:
        """Raises KeyError or ValueError for an event that is out of place."""
        floor, rounds, entry = self._floor, self._rounds, None
        for entry in entries:
            event: Any = entry.event
            if entry.tick != floor.tick:
                self._begin_tick(entry.tick)
            of_the_round, of_the_picture = _HANDLERS[type(event)]
            if of_the_round:
                of_the_round(rounds[event.table], event)
            if of_the_picture:
                of_the_picture(self, event)
        if entry:
            floor.seq, floor.day = entry.seq, entry.day

    def floor(self) -> Floor:
        """The floor as it is now. It is not a copy: it changes as the picture follows on."""
        floor = self._floor
        floor.street, floor.banned = len(self.street), len(self.bans)
        first = islice(self.street, NAMES_SHOWN)
        floor.queue = [(name, ban_key(name) in self.bans) for name in first]
        floor.latest_bans = list(islice(self.bans.newest_first(), NAMES_SHOWN))
        for name, played in self._rounds.items():
            floor.tables[name].pot = played.pot
        return floor

    def _begin_tick(self, tick: int) -> None:
        floor = self._floor
        floor.tick = tick
        if floor.is_open and tick % (floor.ticks // HISTORY_POINTS + 1) == 0:
            floor.history.append((tick, floor.house))

    def _note_incident(self, event: ev.LieTold | ev.CheatCaught | ev.TableClosed) -> None:
        floor, kind = self._floor, TYPE_NAMES[type(event)]
        if last := floor.incidents.get(kind):
            earlier = floor.earlier_incidents.setdefault(kind, [])
            earlier.append(last)
            del earlier[: 1 - INCIDENTS_KEPT]
        incident = Incident(floor.tick, event, last.number + 1 if last else 1)
        floor.incidents[kind] = floor.tables[event.table].incident = incident

    def _count_street(self, name: str, wallet: int, change: int) -> None:
        key = ban_key(name)
        self._namesakes[key] += change
        if not self._namesakes[key]:
            del self._namesakes[key]
        self._floor.street_money += change * wallet
        self._floor.street_banned += change * (key in self.bans)

    def _on_den_founded(self, event: ev.DenFounded) -> None:
        floor = self._floor
        floor.seed = event.seed
        floor.reserve = floor.house = floor.opening_reserve = event.reserve

    def _on_dealer_hired(self, event: ev.DealerHired) -> None:
        self._floor.staff[event.table] = event.referee
        self._floor.obstacle = None

    def _on_dealer_dismissed(self, event: ev.DealerDismissed) -> None:
        del self._floor.staff[event.table]

    def _on_opening_refused(self, event: ev.OpeningRefused) -> None:
        self._floor.obstacle = event.reason

    def _on_day_opened(self, event: ev.DayOpened) -> None:
        floor = self._floor
        floor.is_open, floor.ending, floor.obstacle = True, None, None
        floor.ticks, floor.capacity = event.ticks, event.capacity
        floor.terms = Terms.within(event)
        floor.reserve = floor.house = floor.opening_reserve = event.reserve
        floor.tables, floor.incidents, floor.earlier_incidents = {}, {}, {}
        floor.history, floor.wages = [(0, event.reserve)], None

    def _on_wages_paid(self, event: ev.WagesPaid) -> None:
        self._floor.reserve -= event.amount
        self._floor.house -= event.amount
        self._floor.wages = event

    def _on_day_closed(self, event: ev.DayClosed) -> None:
        floor = self._floor
        floor.is_open, floor.ending = False, event.reason
        if floor.history[-1] != (floor.tick, floor.house):  # The thinning may have skipped it.
            floor.history.append((floor.tick, floor.house))

    def _on_table_opened(self, event: ev.TableOpened) -> None:
        self._floor.reserve -= event.till
        table = FloorTable(event.referee, event.till, event.till)
        if before := self._floor.tables.get(event.table):  # Dismissed, and hired again.
            table.rounds = before.rounds
            table.opening_till -= before.till - before.opening_till
        self._floor.tables[event.table] = table

    def _on_table_closed(self, event: ev.TableClosed) -> None:
        self._floor.reserve += event.till
        table = self._floor.tables[event.table]
        table.closed, table.hands, table.pot, table.joke = event.reason, {}, 0, False
        if event.reason != "closing":
            self._note_incident(event)

    def _on_player_arrived(self, event: ev.PlayerArrived | ev.PlayerEjected) -> None:
        self.street.add(event.player, event.player)
        self._count_street(event.player, event.wallet, +1)

    def _on_player_admitted(self, event: ev.PlayerAdmitted) -> None:
        self.street.take(event.player)
        self._count_street(event.player, event.wallet, -1)
        self._floor.guests[event.player] = Guest(event.wallet, event.cheater)

    def _on_player_ejected(self, event: ev.PlayerEjected) -> None:
        del self._floor.guests[event.player]
        self._on_player_arrived(event)

    def _on_player_left(self, event: ev.PlayerLeft) -> None:
        if event.reason == "gave_up":
            self.street.take(event.player)
            self._count_street(event.player, event.wallet, -1)
        else:
            del self._floor.guests[event.player]

    def _on_player_banned(self, event: ev.PlayerBanned) -> None:
        self.bans.add(ban_key(event.player), event.player)
        self._floor.street_banned += self._namesakes[ban_key(event.player)]

    def _on_player_unbanned(self, event: ev.PlayerUnbanned) -> None:
        self.bans.take(ban_key(event.player))
        self._floor.street_banned -= self._namesakes[ban_key(event.player)]

    def _on_player_sat(self, event: ev.PlayerSat) -> None:
        self._floor.tables[event.table].seats.append(event.player)
        self._floor.guests[event.player].table = event.table

    def _on_player_stood(self, event: ev.PlayerStood) -> None:
        table, guest = self._floor.tables[event.table], self._floor.guests[event.player]
        table.seats.remove(event.player)
        guest.table = None
        if event.player in table.hands:
            table.stood[event.player] = Guest(guest.wallet, guest.cheater)

    def _on_joke_told(self, event: ev.JokeTold) -> None:
        table = self._floor.tables[event.table]
        table.hands, table.pot, table.joke = {}, 0, True

    def _on_round_started(self, event: ev.RoundStarted) -> None:
        played = self._rounds[event.table] = RoundRecord.begin(event)
        table = self._floor.tables[event.table]
        table.hands, table.stood = played.hands, {}
        table.rake, table.joke, table.in_round = 0, False, True

    def _on_lie_told(self, event: ev.LieTold) -> None:
        self._note_incident(event)

    def _on_cheat_caught(self, event: ev.CheatCaught) -> None:
        self._note_incident(event)

    def _on_round_ended(self, event: ev.RoundEnded) -> None:
        floor, played = self._floor, self._rounds.pop(event.table)
        for player, hand in played.hands.items():
            floor.guests[player].wallet += hand.profit
        table = floor.tables[event.table]
        floor.house += event.till - table.till
        table.till, table.pot, table.rake = event.till, event.pot, played.rake
        table.in_round = False
        table.rounds += 1


_LEFT_TO_THE_ROUND = (
    ev.AntePaid, ev.CardDealt, ev.CardSwapped, ev.HandDeclared, ev.RakeTaken, ev.PrizePaid,
)  # fmt: skip
_IGNORED = (
    ev.TableUnfunded, ev.PlayerRefused, ev.SeatOffered, ev.PlayerSatOut, ev.PlayerBored,
    ev.StrategyFailed, ev.DeckEmpty, ev.PlayerStopped, ev.HouseWon, ev.LossReported,
)  # fmt: skip
_OWN_HANDLERS = handlers_of(Picture, (*_LEFT_TO_THE_ROUND, *_IGNORED))
_HANDLERS = {kind: (ROUND_EVENTS.get(kind), _OWN_HANDLERS.get(kind)) for kind in TYPE_NAMES}
