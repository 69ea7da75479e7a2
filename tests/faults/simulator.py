"""The real services on fakeredis, under a random schedule of faults that one seed replays.

Before and after each Redis command, and in the middle of each write to the log, a process may
crash, lose its connection, or stall while the others go on. Twins of the single services run too,
and workers claim one another's commands at once. An aggregator's crash may take the text log.
"""

import copy
import errno
import json
import random
from operator import itemgetter

import fakeredis
import redis

from barlang.aggregator.folder import LogFolder
from barlang.aggregator.service import AggregatorService
from barlang.coordinator.service import CoordinatorService
from barlang.coordinator.state import DenState
from barlang.dealer.worker import DealerWorker
from barlang.roster.street_entry import feed_in
from barlang.security.service import SecurityService
from barlang_shared.bus.heartbeat import Heartbeat
from barlang_shared.bus.orders import submit
from barlang_shared.bus.runner import Runner
from barlang_shared.bus.watch import read_floor, read_health
from barlang_shared.game.money import from_dollars
from barlang_shared.game.player import Cheater
from barlang_shared.game.rules import Hire
from barlang_shared.log.picture import Picture
from barlang_shared.messages.codec import decoder
from barlang_shared.messages.log import number
from barlang_shared.messages.orders import (
    Ban,
    CloseDay,
    Dismiss,
    Feed,
    HireDealers,
    Unban,
    opening_orders,
)
from barlang_shared.wording.sentences import line
from tests.support.dens import HOUSE_RULES, Played, charter, crowd, fake_bus, honest, rules

ROLES = ("coordinator", "security", "aggregator") * 2 + ("dealer",) * 3
MOST_TURNS = 6000
NEW_SETTINGS = {**HOUSE_RULES, "dealer_wage": 40}

# What the operator does during a (day, tick). The den takes it up after that tick.
ORDERS = {
    (1, 0): [Ban("Vendég 1"), Feed(crowd(3, "Késő"))],
    (1, 1): [HireDealers([Hire("Új", referee=True)]), Dismiss("Gábor")],
    (1, 2): [Unban("Vendég 1")],
    (1, 3): [CloseDay(), Feed(crowd(6, "Másnapi"))],
}

# What other programs add to the street stream then, and its players, unless it is bad.
ENTRIES = {
    (1, 1): [
        ({"name": "Utcai Ubul", "money": "85.50"}, [honest("Utcai Ubul", "85.50")]),
        ({"name": "Rossz Rezső", "money": "-5"}, None),
        ({"file": "Ada,40,no\nBea,7,yes\n"}, [honest("Ada", 40), Cheater("Bea", from_dollars(7))]),
    ],
    (2, 1): [({"name": "Utolsó Ulrik", "money": "3"}, [honest("Utolsó Ulrik", 3)])],
}


class Crash(BaseException):
    """No handler of a service sees it, as none sees a kill."""


STALL = None
FAULTS = (Crash, redis.ConnectionError, redis.TimeoutError, STALL, STALL)


class UnreliableRedis:
    def __init__(self, client, hazard):
        self._client, self._hazard = client, hazard

    def __getattr__(self, name):
        return self._hazardous(getattr(self._client, name))

    def register_script(self, source):
        return self._hazardous(self._client.register_script(source))

    def pipeline(self, transaction):
        assert not transaction
        return Pipeline(self)

    def _hazardous(self, command):
        def call(*args, **options):
            self._hazard()
            reply = command(*args, **options)
            self._hazard()
            return reply

        return call


class Pipeline:
    """Other clients may come between the commands of a pipeline."""

    def __init__(self, client):
        self._client, self._calls = client, []

    def __getattr__(self, name):
        return lambda *args: self._calls.append((name, args)) or self

    def execute(self):
        return [getattr(self._client, name)(*args) for name, args in self._calls]


class UnreliableFolder(LogFolder):
    def __init__(self, path, simulation):
        super().__init__(path)
        self._simulation = simulation

    def _append(self, name, content):
        chance = self._simulation.chance
        cut = chance.randint(0, len(content))
        with (self.path / name).open("ab", buffering=0) as file:
            file.write(content[:cut])
            if chance.random() < 0.1:
                raise chance.choice([Crash(), OSError(errno.ENOSPC, "No space left")])
            file.write(content[cut:])


class Simulation:
    def __init__(self, seed, path, faults=FAULTS):
        self.faults = faults
        self.chance, self.path = random.Random(seed), path
        strategy = "ring" if seed % 5 == 4 else "sensible"
        settings = NEW_SETTINGS if seed % 2 else {}
        self.terms, self.rules = charter(seed), rules(ticks=5, strategy=strategy, **settings)
        self.fault_rate = self.chance.choice([0.01, 0.03, 0.06])
        self.server = fakeredis.FakeServer(version=(7, 0))
        self.bus = fake_bus(self.server)
        self.orders, self.reported = copy.deepcopy(ORDERS), set()
        self.entries, self.sent = dict(ENTRIES), []
        self.folders, self.stalled, self.turns = {}, set(), 0
        self.runners = [self._start(process) for process in range(len(ROLES))]

    def check(self):
        """Play both days, and compare all that came out with a den where nothing went wrong."""
        expected = list(number(self._without_faults().batches))
        submit(self.bus, opening_orders(crowd()))
        try:
            while self.reported != {1, 2} or not self._text_is_whole():
                assert self.turns < MOST_TURNS, "the den has come to a halt"
                self._take_a_turn()
        finally:
            for folder in self.folders.values():
                folder.unlock()
        assert (self.path / "events.jsonl").read_bytes() == self._without_faults().log()
        text = (self.path / "events.log").read_text(encoding="utf-8")
        assert text.splitlines() == [line(entry, "en") for entry in expected]
        picture = Picture()
        picture.follow(expected)
        assert read_floor(self.bus) == picture.floor()
        assert read_health(self.bus).dead_letters == 0
        for entry_id, players in self.sent:
            [receipt] = self.bus.redis.lrange(self.bus.keys.street_receipt(entry_id), 0, -1)
            outcome = ("done", len(players)) if players else ("refused", 0)
            assert itemgetter("outcome", "added")(json.loads(receipt)) == outcome

    def _text_is_whole(self):
        ledger = json.loads(self.bus.redis.hget(self.bus.keys.aggregator, "ledger"))
        return (self.path / "events.log").exists() and not ledger["rebuilding_text"]

    def _without_faults(self):
        played = Played(crowd(), self.terms, self.rules)
        while played.state.is_open:
            now = (played.state.day, played.state.tick)
            played.tick().order(*copy.deepcopy(ORDERS.get(now, [])))
            for _, players in copy.deepcopy(ENTRIES.get(now, [])):
                if players:
                    played.order(Feed(players))
        return played

    def _start(self, process):
        bus = fake_bus(self.server)
        bus.redis = UnreliableRedis(bus.redis, self._hazard)
        match ROLES[process]:
            case "coordinator":
                return Runner(
                    CoordinatorService(bus, lambda: self.terms, self.rules, read_entry=feed_in)
                )
            case "security":
                return Runner(SecurityService(bus))
            case "dealer":
                return Runner(DealerWorker(bus, claim_after=0))
        folder = self.folders[process] = UnreliableFolder(self.path, self)
        return Runner(
            AggregatorService(bus, folder, "en", None, lambda _, day: self.reported.add(day))
        )

    def _take_a_turn(self):
        self.turns += 1
        process = self.chance.choice([p for p in range(len(ROLES)) if p not in self.stalled])
        runner = self.runners[process]
        if self.chance.random() < 0.2:  # A heartbeat, which changes how much a worker takes.
            runner.service.peers = [
                Heartbeat("dealer", n) for n in "abc"[: self.chance.randint(0, 3)]
            ]
        self.stalled.add(process)
        try:
            runner.turn(0)
            assert "a fault in the program" not in runner.trouble, runner.trouble
        except Crash:
            if process in self.folders:
                self.folders[process].unlock()
                if self.chance.random() < 0.1 and not self.stalled & self.folders.keys() - {
                    process
                }:
                    (self.path / "events.log").unlink(missing_ok=True)
            self.runners[process] = self._start(process)
        finally:
            self.stalled.remove(process)

    def _hazard(self):
        self._give_orders()
        if self.chance.random() < self.fault_rate:
            fault = self.chance.choice(self.faults)
            if fault:
                raise fault
            for _ in range(self.chance.randint(1, 60) if len(self.stalled) < 3 else 0):
                self._take_a_turn()

    def _give_orders(self):
        """An order lands between two ticks. Giving it while the tables play settles which two."""
        redis, keys = self.bus.redis, self.bus.keys
        if (self.orders or self.entries) and (stored := redis.hget(keys.coordinator, "books")):
            state = decoder(DenState)(stored)
            if state.agenda[:1] == ["show_out"]:
                if orders := self.orders.pop((state.day, state.tick), None):
                    submit(self.bus, orders)
                for fields, players in self.entries.pop((state.day, state.tick), []):
                    self.sent.append((redis.xadd(keys.street, fields).decode(), players))
