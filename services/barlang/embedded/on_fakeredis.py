"""The four services in one process, taking turns on a fakeredis: what `barlang run` plays on."""

from collections.abc import Callable, Iterator

import fakeredis

from barlang.aggregator.folder import LogFolder
from barlang.aggregator.service import AggregatorService
from barlang.coordinator.service import CoordinatorService
from barlang.dealer.worker import DealerWorker
from barlang.embedded.town import Town
from barlang.security.service import SecurityService
from barlang_shared.bus.connection import Bus
from barlang_shared.bus.orders import submit
from barlang_shared.game.rules import Charter, Rules
from barlang_shared.messages.log import Entry
from barlang_shared.wording.catalogue import Lang

# Unpaced, the aggregator takes its turn after this many ticks: it saves commits, not lines.
TICKS_A_WRITE = 8


def fake_bus(server: fakeredis.FakeServer | None = None, namespace: str = "barlang") -> Bus:
    server = server or fakeredis.FakeServer(version=(7, 0))
    return Bus(fakeredis.FakeRedis(server=server, protocol=2), namespace, "redis://in-memory")


def run_days(
    charter: Charter,
    rules: Rules,
    town: Town,
    folder: LogFolder,
    lang: Lang,
    tick_seconds: float,
    on_lines: Callable[[list[Entry], list[str]], None] | None,
) -> Iterator[Entry]:
    """Play the days that the town opens, and yield each entry once it is in the log."""
    written: list[Entry] = []

    def keep(entries: list[Entry], sentences: list[str]) -> None:
        if on_lines:
            on_lines(entries, sentences)
        town.watch([entry.event for entry in entries])
        written.extend(entries)

    bus = fake_bus()
    coordinator = CoordinatorService(bus, lambda: charter, rules, tick_seconds)
    security, worker = SecurityService(bus), DealerWorker(bus)
    aggregator = AggregatorService(bus, folder, lang, keep)
    for service in (coordinator, security, worker, aggregator):
        service.load()

    state = coordinator.coordinator.state
    for day, orders in enumerate(town.mornings(), 1):
        submit(bus, orders)
        next_write, over = 0, False
        while not over:
            worked = coordinator.step(tick_seconds)
            # Polling fakeredis is dear, so the busier of the two is asked first.
            if state.awaited and not worker.step(0):
                security.step(0)
            if state.day > day or tick_seconds or not worked or state.tick >= next_write:
                next_write = state.tick + TICKS_A_WRITE
                while aggregator.step(0):
                    yield from written
                    written.clear()
            over = town.is_night
