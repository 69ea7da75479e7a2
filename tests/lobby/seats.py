"""A den with invited guests, whose services take turns in this process."""

import json

from barlang.audit import audit
from barlang.lobby.service import LobbyService
from barlang_shared.bus.inbox import readable
from barlang_shared.bus.runner import Runner
from barlang_shared.game.money import from_dollars
from barlang_shared.game.person import SAFE_CHOICES
from barlang_shared.messages.commands import Choice
from barlang_shared.messages.orders import Invite, Receipt
from barlang_shared.messages.seats import hash_of, seat_json
from tests.support.in_process import InProcessDen


class DenWithSeats(InProcessDen):
    """Each guest's token is their name."""

    def __init__(self, bus, path, *arguments, **named):
        super().__init__(bus, path, *arguments, **named)
        self.lobby = LobbyService(bus, lambda: "http://lobby")
        self.runners["lobby"] = Runner(self.lobby)

    def turn(self):
        worked = super().turn()
        assert not [r.trouble for r in self.runners.values() if "a fault" in r.trouble]
        return worked

    def invite(self, *names, dollars=100):
        for name in names:
            self.order(Invite(name, from_dollars(dollars), hash_of(name)))
        return self

    def receipt(self):
        return readable(self.settle().bus.redis.xrange(self.bus.keys.receipts), Receipt)[-1]

    def seat(self, name):
        return seat_json(self.lobby.seats[hash_of(name)], self.lobby.now)

    def asked(self):
        """The names of those who have a question, once the den can do no more."""
        return [seat.name for seat in self.settle().lobby.seats.values() if seat.asked]

    def choose(self, name, choice):
        self.lobby.send_choice(Choice(hash_of(name), self.seat(name)["question"]["id"], choice))
        return self

    def play(self, choose, until=lambda: False):
        while (names := self.asked()) and not until():
            self.choose(names[0], choose(self.seat(names[0])))
        return self

    def events(self, *types, player=None):
        events = map(json.loads, self.log().splitlines())
        return [e for e in events if e["type"] in types and player in (None, e.get("player"))]

    def audit(self):
        return audit(self.path / "events.jsonl")


def plainly(seat):
    question = seat["question"]
    if question["total"] < 17 and "buy" in question["choices"]:
        return "buy"
    return "play" if question["kind"] == "join" else SAFE_CHOICES[question["kind"]]
