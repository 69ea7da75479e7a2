"""A den with invited guests, in this process or as real ones."""

import json
from contextlib import suppress
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from barlang.audit import audit
from barlang.lobby.service import LobbyService
from barlang_shared.bus.inbox import readable
from barlang_shared.bus.service import Runner
from barlang_shared.game.money import from_dollars
from barlang_shared.game.person import SAFE_CHOICES
from barlang_shared.messages.commands import Choice
from barlang_shared.messages.orders import Invite, Receipt
from barlang_shared.messages.seats import hash_of, seat_json
from tests.support.in_process import InProcessDen
from tests.support.served import SERVICES
from tests.support.waiting import free_port, wait_until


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


class Seat:
    """One invited guest of a den of real processes, as a client of the lobby."""

    def __init__(self, served, name):
        self.invitation = json.loads(served.command("invite", name, "--json").stdout)
        self.link, self.token = self.invitation["url"], self.invitation["token"]

    def request(self, path, body=None, token=None):
        """The status, and the JSON or the text."""
        data = json.dumps(body).encode() if isinstance(body, dict) else body
        headers = {"Authorization": f"Bearer {token or self.token}"}
        request = Request(self.link.partition("/seat")[0] + path, data, headers)
        try:
            reply = urlopen(request, timeout=60)
        except HTTPError as refusal:
            reply = refusal
        with reply:
            is_json = reply.headers.get_content_type() == "application/json"
            return reply.status, json.load(reply) if is_json else reply.read().decode()

    def wait_for(self, condition):
        """Outlasts a restart of any process."""
        query = ""

        def poll():
            nonlocal query
            with suppress(OSError):
                status, seat = self.request("/api/seat" + query)
                query = f"?after={seat['version']}&wait=1" if status == 200 else ""
                return status == 200 and condition(seat) and seat

        return wait_until(poll, "the seat")

    def question(self):
        return self.wait_for(lambda seat: seat["question"])["question"]

    def answer(self, question, choice):
        return self.request("/api/seat/answer", {"id": question["id"], "choice": choice})[0]


def start_with_lobby(served, **settings):
    (served.folder / "staff.csv").write_text("name,role\nGábor,dealer\n", encoding="utf-8")
    served.settings |= {"dealers": "staff.csv", "lobby_port": free_port(), "move_seconds": 600}
    served.settings |= settings
    return served.start((*SERVICES, "lobby"))
