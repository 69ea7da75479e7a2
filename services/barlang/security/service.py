"""Security as a process on Redis."""

from barlang.security.security import Security
from barlang_shared.bus.commit import load_tracked
from barlang_shared.bus.inbox import Inbox
from barlang_shared.bus.service import SingleService
from barlang_shared.game.player import Player
from barlang_shared.messages.commands import DoorCommand
from barlang_shared.messages.events import Batch


class SecurityService(SingleService):
    role = "security"

    def load(self) -> None:
        self.find_den()
        bus, keys = self.bus, self.keys
        self._inbox: Inbox[DoorCommand] = Inbox(keys, keys.door_commands, DoorCommand)
        self._last_slot = int(bus.redis.hget(keys.security, "slot") or 0)
        self._security = Security(
            load_tracked(bus, keys.queue, Player),
            load_tracked(bus, keys.passed_over, Player),
            load_tracked(bus, keys.inside, str),
            load_tracked(bus, keys.bans, str),
        )

    def step(self, patience: float) -> bool:
        inbox, keys, security = self._inbox, self.keys, self._security
        self.read([inbox], 16, patience)
        if not (inbox.letters or inbox.unsettled):
            return False
        commit = self.begin()
        for letter in inbox.take_all():
            command = letter.message
            if command.slot <= self._last_slot:
                inbox.reject(letter, "its slot is past")
                continue
            self._last_slot = command.slot
            batch = Batch(command.slot, command.day, command.tick, [])
            commit.send(keys.answers, [security.handle(command, batch.events)])
            commit.send(keys.events, [batch])
            inbox.finish(letter.id)
        commit.put(keys.security, {"slot": self._last_slot})
        commit.save(keys.queue, security.queue)
        commit.save(keys.passed_over, security.passed_over)
        commit.save(keys.inside, security.inside)
        commit.save(keys.bans, security.bans)
        inbox.settle(commit)
        commit.apply()
        return True
