"""The real services in this process, taking turns on a bus."""

from barlang.aggregator.folder import LogFolder
from barlang.aggregator.service import AggregatorService
from barlang.coordinator.service import CoordinatorService
from barlang.coordinator.town import ONE_DAY
from barlang.dealer.worker import DealerWorker
from barlang.roster.street_entry import feed_in
from barlang.security.service import SecurityService
from barlang_shared.bus.orders import submit
from barlang_shared.bus.service import Runner
from barlang_shared.bus.watch import read_floor
from barlang_shared.messages.orders import opening_orders
from tests.support.dens import charter, rules


class InProcessDen:
    def __init__(self, bus, path, terms=None, day_rules=None, calendar=ONE_DAY):
        self.bus, self.path, self.calendar = bus, path, calendar
        self.terms, self.rules = terms or charter(), day_rules or rules()
        self.reported, self.folders = [], []
        self.runners = {}
        for role in ("coordinator", "security", "dealer", "aggregator"):
            self.start(role)

    def start(self, role):
        """Start a service, in place of the one that ran."""
        if role == "coordinator":
            service = CoordinatorService(
                self.bus, lambda: self.terms, self.rules, read_entry=feed_in, calendar=self.calendar
            )
        elif role == "security":
            service = SecurityService(self.bus)
        elif role == "dealer":
            service = DealerWorker(self.bus, claim_after=0)
        else:
            self.close()
            self.folders.append(LogFolder(self.path))
            service = AggregatorService(
                self.bus, self.folders[-1], "en", None, lambda _, day: self.reported.append(day)
            )
        self.runners[role] = Runner(service)
        return self.runners[role]

    def feed(self, players):
        return self.order(*opening_orders(players))

    def order(self, *parts):
        submit(self.bus, list(parts))
        return self

    def turn(self):
        worked = [runner.turn(0) for runner in self.runners.values()]
        return any(worked)

    def settle(self):
        """Take turns until there is nothing to do. A service that reloads needs more than one."""
        while self.turn() or self.turn() or self.turn():
            pass
        return self

    def run_to_tick(self, tick):
        while not (floor := read_floor(self.bus)) or floor.tick < tick:
            assert self.turn()
        return self

    def log(self):
        return (self.path / "events.jsonl").read_bytes()

    def close(self):
        for folder in self.folders:
            folder.unlock()
