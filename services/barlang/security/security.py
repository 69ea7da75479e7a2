"""Security: who waits, who may come in, and who is banned."""

from collections.abc import Iterator
from itertools import chain, islice

from barlang_shared.game.names import ban_key, name_key
from barlang_shared.game.player import Player
from barlang_shared.game.rules import MIN_PLAYERS
from barlang_shared.messages import commands
from barlang_shared.messages import events as ev
from barlang_shared.tracked_dict import TrackedDict


class Security:
    """BiztonsagiSzolgalat: keeps the door.

    The street has two parts: `passed_over`, whom the door has refused, and behind them `queue`.
    """

    def __init__(
        self,
        queue: TrackedDict[Player],
        passed_over: TrackedDict[Player],
        inside: TrackedDict[str],
        bans: TrackedDict[str],
    ) -> None:
        self.queue, self.passed_over, self.inside, self.bans = queue, passed_over, inside, bans
        self._pardoned = self._find_pardoned()

    def handle(self, command: commands.DoorCommand, log: list[ev.Event]) -> commands.DoorAnswer:
        answer = commands.DoorAnswer(command.slot)
        match command:
            case commands.Arrive():
                for player in command.players:
                    if not self.add_to_street(player, log):
                        answer.present.append(player.name)
                        continue
                    answer.added += 1
                    if self.is_banned(player):
                        answer.banned.append(player.name)
            case commands.CountWaiting():
                answer.enough = len(list(islice(self._admissible(), MIN_PLAYERS))) == MIN_PLAYERS
            case commands.Admit():
                while len(answer.admitted) < command.places and (
                    guest := self.admit_next(command.default_strategy, log)
                ):
                    answer.admitted.append(guest)
            case commands.ShowOut():
                for player in command.ejected:
                    self.eject(player, log)
                for name in command.gone_home:
                    self.inside.take(name_key(name))
            case commands.AddBan():
                answer.changed = self.add_ban(command.name, log)
            case commands.LiftBan():
                answer.changed = self.lift_ban(command.name, log)
            case commands.LeaveStreet():
                self._let_go(command.name, log)
        answer.queued = len(self.queue) + len(self._pardoned)
        answer.street = len(self.queue) + len(self.passed_over)
        return answer

    def is_banned(self, player: Player) -> bool:
        return ban_key(player.name) in self.bans

    def add_to_street(self, player: Player, log: list[ev.Event]) -> bool:
        """jatekosHozzaad. Put a player at the end of the queue, unless they are here already."""
        key = name_key(player.name)
        if key in self.queue or key in self.passed_over or key in self.inside:
            return False
        self.queue.add(key, player)
        log.append(ev.PlayerArrived(player.name, player.wallet, player.cheater))
        return True

    def admit_next(self, default_strategy: str, log: list[ev.Event]) -> Player | None:
        """jatekosBelephet. Let in whoever has waited longest and is not banned."""
        player = self._next_in_line(log)
        if player:
            player.admit(default_strategy)
            self.inside.add(name_key(player.name), player.name)
            log.append(
                ev.PlayerAdmitted(player.name, player.wallet, player.cheater, player.strategy)
            )
        return player

    def eject(self, player: Player, log: list[ev.Event]) -> None:
        """kitilt. Put a player back on the street, and ban their name."""
        key = name_key(player.name)
        self.inside.take(key)
        self.queue.add(key, player)
        log.append(ev.PlayerEjected(player.name, player.wallet))
        self.add_ban(player.name, log)

    def add_ban(self, name: str, log: list[ev.Event]) -> bool:
        """kitiltasHozzaad. Ban a name. False if it was banned already."""
        if ban_key(name) in self.bans:
            return False
        self.bans.add(ban_key(name), name)
        self._pardoned = [player for player in self._pardoned if not self.is_banned(player)]
        log.append(ev.PlayerBanned(name))
        return True

    def lift_ban(self, name: str, log: list[ev.Event]) -> bool:
        if ban_key(name) not in self.bans:
            return False
        log.append(ev.PlayerUnbanned(self.bans.take(ban_key(name))))
        self._pardoned = self._find_pardoned()
        return True

    def _let_go(self, name: str, log: list[ev.Event]) -> None:
        key = name_key(name)
        player = (self.queue if key in self.queue else self.passed_over).take(key)
        self._pardoned = [other for other in self._pardoned if other is not player]
        log.append(ev.PlayerLeft(player.name, player.send_home(), "gave_up"))

    def _find_pardoned(self) -> list[Player]:
        """Those who were passed over keep their place, for when their ban is lifted."""
        return [player for player in self.passed_over if not self.is_banned(player)]

    def _admissible(self) -> Iterator[Player]:
        return chain(self._pardoned, (p for p in self.queue if not self.is_banned(p)))

    def _next_in_line(self, log: list[ev.Event]) -> Player | None:
        if self._pardoned:
            return self.passed_over.take(name_key(self._pardoned.pop(0).name))
        while self.queue:
            key = name_key(next(iter(self.queue)).name)
            player = self.queue.take(key)
            if not self.is_banned(player):
                return player
            self.passed_over.add(key, player)
            log.append(ev.PlayerRefused(player.name))
        return None
