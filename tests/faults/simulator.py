"""The real services on fakeredis, under a random schedule of faults that one seed replays.

Before and after each Redis command, and in the middle of each write to the log, a process may
crash, lose its connection, or stall while the others go on. Twins of the single services run too,
and workers claim one another's commands at once. An aggregator's crash may take the text log.
Redis itself may restart, empty or with the data of an earlier moment.
"""

import copy
import errno
import json
import math
import random
from contextlib import suppress
from operator import itemgetter

import fakeredis
import redis

from barlang.aggregator.checkpoint import read_position
from barlang.aggregator.folder import LogFolder
from barlang.aggregator.service import AggregatorService
from barlang.coordinator.service import CoordinatorService
from barlang.coordinator.town import ONE_DAY, Calendar
from barlang.dealer.worker import DealerWorker
from barlang.local import LocalDen
from barlang.roster.street_entry import feed_in
from barlang.security.service import SecurityService
from barlang_shared.bus.heartbeat import Heartbeat
from barlang_shared.bus.inbox import readable
from barlang_shared.bus.orders import submit
from barlang_shared.bus.service import Runner
from barlang_shared.bus.watch import read_floor, read_health
from barlang_shared.game.money import from_dollars
from barlang_shared.game.player import Cheater
from barlang_shared.game.rules import Hire
from barlang_shared.log.picture import Picture
from barlang_shared.log.reader import JSON_LOG
from barlang_shared.messages.log import encode_lines, number
from barlang_shared.messages.orders import (
    Ban,
    CloseDay,
    Dismiss,
    Feed,
    HireDealers,
    Receipt,
    Unban,
    opening_orders,
)
from barlang_shared.wording.sentences import text_lines
from tests.support import snapshots
from tests.support.dens import HOUSE_RULES, charter, crowd, fake_bus, honest, rules

ROLES = ("coordinator", "security", "aggregator") * 2 + ("dealer",) * 3
MOST_TURNS = 10_000
# Redis restarts at most once in this many turns, so that the den gets on.
TURNS_A_RESTART = 130
NEW_SETTINGS = {**HOUSE_RULES, "dealer_wage": 40}

# What the operator does during a (day, tick). The den takes it up after that tick.
ORDERS = {
    (1, 0): [Ban("Vendég 1")],
    (1, 1): [Feed(crowd(3, "Késő"))],
    (1, 2): [HireDealers([Hire("Új", referee=True)])],
    (1, 3): [Dismiss("Gábor")],
    (1, 5): [Unban("Vendég 1")],
    (1, 6): [CloseDay()],
}
# Where the second day does not open by itself.
WITH_A_FEED = {**ORDERS, (1, 6): [CloseDay(), Feed(crowd(6, "Másnapi"))]}
TWO_DAYS = Calendar(2, from_dollars(15), 3)

# What other programs add to the street stream then, and its players, unless it is bad.
ENTRIES = {
    (1, 4): [
        ({"name": "Rossz Rezső", "money": "-5"}, None),
        ({"name": "Utcai Ubul", "money": "85.50"}, [honest("Utcai Ubul", "85.50")]),
    ],
    (2, 1): [
        ({"file": "Ada,40,no\nBea,7,yes\n"}, [honest("Ada", 40), Cheater("Bea", from_dollars(7))])
    ],
}


class Crash(BaseException):
    """No handler of a service sees it, as none sees a kill."""


STALL, RESTART = "stall", "restart"
FAULTS = (Crash, redis.ConnectionError, redis.TimeoutError, STALL, STALL) * 2 + (RESTART,)


class UnreliableRedis:
    def __init__(self, client, simulation, is_pinned=False):
        self._client, self._simulation = client, simulation
        self._connected_after = simulation.restarts if is_pinned else None

    def __getattr__(self, name):
        return self._hazardous(getattr(self._client, name))

    def client(self):
        """Unlike a pool, this one connection ends with a restart of Redis."""
        return UnreliableRedis(self._client, self._simulation, is_pinned=True)

    def register_script(self, source):
        return self._hazardous(self._client.register_script(source))

    def pipeline(self, transaction):
        if not transaction:
            return Pipeline(self)
        atomic = self._client.pipeline()
        atomic.execute = self._hazardous(atomic.execute)
        return atomic

    def _hazardous(self, command):
        def call(*args, **options):
            self._simulation.hazard()
            if self._connected_after not in (None, self._simulation.restarts):
                raise redis.ConnectionError
            reply = command(*args, **options)
            self._simulation.hazard()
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

    def replace(self, name, *parts):
        self._simulation.hazard()
        super().replace(name, *parts)
        self._simulation.hazard()

    def _append(self, name, content):
        chance = self._simulation.chance
        cut = chance.randint(0, len(content))
        with (self.path / name).open("ab", buffering=0) as file:
            file.write(content[:cut])
            if chance.random() < 0.1:
                raise chance.choice([Crash(), OSError(errno.ENOSPC, "No space left")])
            file.write(content[cut:])


class Operator:
    """Gives each order under an id, and again if Redis restarts before it is confirmed."""

    def __init__(self, bus, folder, orders):
        self._bus, self._folder = bus, folder
        self._to_do = [((0, 0), "order", opening_orders(crowd())[0])]
        for moment in sorted(orders.keys() | ENTRIES.keys()):
            self._to_do += [(moment, "order", order) for order in orders.get(moment, [])]
            self._to_do += [(moment, "entry", entry) for entry in ENTRIES.get(moment, [])]
        self._given, self.is_waiting = 0, False

    @property
    def last_tick_allowed(self):
        """The den's clock waits for the operator, which settles where each order lands."""
        return self._to_do[0][0] if self._to_do else (math.inf, 0)

    def act(self):
        if not self._to_do:
            return
        moment, kind, what = self._to_do[0]
        entry_id = f"{self._given + 1}-0"
        if self.is_waiting:
            if self._is_confirmed(kind, entry_id, what):
                self._given, self.is_waiting = self._given + 1, False
                del self._to_do[0]
        elif not self._given or self._has_logged(moment):
            self.is_waiting = True
            if kind == "order":
                submit(self._bus, [copy.deepcopy(what)], entry_id)
            else:
                with suppress(redis.ResponseError):  # Redis has had this entry already.
                    self._bus.redis.xadd(self._bus.keys.street, what[0], entry_id)

    def _has_logged(self, moment):
        """A day's opening is logged at tick 0 too, so look for a round."""
        lines = self._folder.read(JSON_LOG, 0, -1)
        return b'"day":%d,"tick":%d,"type":"round_started"' % moment in lines

    def _is_confirmed(self, kind, entry_id, what):
        redis, keys = self._bus.redis, self._bus.keys
        if kind == "order":
            receipts = readable(redis.xrange(keys.receipts), Receipt)
            return any(receipt.order == f"order:{entry_id}" for receipt in receipts)
        if receipt := redis.lindex(keys.street_receipt(entry_id), 0):
            outcome = ("done", len(what[1])) if what[1] else ("refused", 0)
            assert itemgetter("outcome", "added")(json.loads(receipt)) == outcome
        return bool(receipt)


class PacedCoordinator(CoordinatorService):
    @property
    def _tick_due(self):
        state = self.coordinator.state
        return 0 if (state.day, state.tick) <= self.operator.last_tick_allowed else math.inf

    @_tick_due.setter
    def _tick_due(self, _):
        pass


class Simulation:
    def __init__(self, seed, path, faults=FAULTS):
        self.faults = faults
        self.chance, self.path = random.Random(seed), path
        strategy = "ring" if seed % 5 == 4 else "sensible"
        settings = NEW_SETTINGS if seed % 2 else {}
        self.terms, self.rules = charter(seed), rules(ticks=8, strategy=strategy, **settings)
        self.calendar, self.orders = (ONE_DAY, WITH_A_FEED) if seed % 3 else (TWO_DAYS, ORDERS)
        self.fault_rate = self.chance.choice([0.005, 0.015, 0.03])
        self.server = fakeredis.FakeServer(version=(7, 0))
        self.bus = fake_bus(self.server)
        self.operator, self.reported = Operator(self.bus, LogFolder(path), self.orders), set()
        self.restarts, self.saved = 0, {}
        self.folders, self.stalled, self.turns = {}, set(), 0
        self.runners = [self._start(process) for process in range(len(ROLES))]

    def check(self):
        """Play both days, and compare all that came out with a den where nothing went wrong."""
        expected = list(number(self._without_faults()))
        try:
            while not self._is_over():
                assert self.turns < MOST_TURNS, "the den has come to a halt"
                self._take_a_turn()
        finally:
            for folder in self.folders.values():
                folder.unlock()
        assert (self.path / "events.jsonl").read_bytes() == encode_lines(expected)
        text = (self.path / "events.log").read_text(encoding="utf-8")
        assert text.splitlines() == text_lines(expected, "en")
        assert not (self.path / "earlier").exists(), "a logged line was taken back"
        picture = Picture()
        picture.follow(expected)
        assert read_floor(self.bus) == picture.floor()
        assert read_health(self.bus).dead_letters == 0

    def _is_over(self):
        if self.reported != {1, 2} or not (position := read_position(self.bus)):
            return False
        floor, lengths = read_floor(self.bus), LogFolder(self.path).lengths()
        has_closed = floor and floor.day == 2 and floor.ending and not floor.is_open
        return has_closed and position.lengths == lengths and not position.rebuilding_text

    def _without_faults(self):
        den = LocalDen(self.terms, self.rules, crowd(), (), self.calendar)
        state = den.coordinator.state
        yield from den.opening
        while den.coordinator.has_more_to_play:
            now = (state.day, state.tick) if state.is_open else None
            yield from den.play_tick()
            feeds = [Feed(players) for _, players in ENTRIES.get(now, []) if players]
            yield from den.take(*copy.deepcopy(self.orders.get(now, []) + feeds))

    def _start(self, process):
        bus = fake_bus(self.server)
        bus.redis = UnreliableRedis(bus.redis, self)
        match ROLES[process]:
            case "coordinator":
                service = PacedCoordinator(
                    bus, lambda: self.terms, self.rules, read_entry=feed_in, calendar=self.calendar
                )
                service.operator = self.operator
                return Runner(service)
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
        self.operator.act()
        process = self.chance.choice([p for p in range(len(ROLES)) if p not in self.stalled])
        runner = self.runners[process]
        if self.chance.random() < 0.2:  # A heartbeat, which changes how much a worker takes.
            runner.service.peers = [
                Heartbeat("dealer", n) for n in "abc"[: self.chance.randint(0, 3)]
            ]
        if process in self.folders and self.chance.random() < 0.1:  # Some seconds have passed.
            runner.service._checkpoint_due = 0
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

    def hazard(self):
        if self.chance.random() >= self.fault_rate:
            return
        fault = self.chance.choice(self.faults)
        if fault == STALL:
            for _ in range(self.chance.randint(1, 60) if len(self.stalled) < 3 else 0):
                self._take_a_turn()
        elif fault == RESTART:
            self._save_or_restart_redis()
        else:
            raise fault

    def _save_or_restart_redis(self):
        """As with its stock settings, Redis comes back with what it last saved, or with nothing."""
        if self.restarts > self.turns / TURNS_A_RESTART:
            if self.chance.random() < 0.1:
                self.saved = snapshots.dump(self.bus)
            return
        if self.chance.random() < 0.4:
            self.saved = {}
        snapshots.restore(self.bus, self.saved)
        self.restarts, self.operator.is_waiting = self.restarts + 1, False
