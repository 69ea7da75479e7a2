"""The coordinator in Redis: founding a den there, loading it, and storing what has changed."""

import math
import secrets

from barlang.coordinator.coordinator import Coordinator
from barlang.coordinator.den import Den
from barlang.coordinator.outbox import Outgoing
from barlang.coordinator.state import DenState
from barlang.coordinator.town import Calendar, Town
from barlang_shared.bus.commit import Commit, load_tracked
from barlang_shared.bus.connection import Bus, eviction_risk
from barlang_shared.bus.keys import ENTRIES_A_WORKER, MOST_TABLES_AN_ENTRY, STATE_FORMAT, Keys
from barlang_shared.bus.service import NoDen
from barlang_shared.errors import BarlangError
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Charter, Hire, Rules
from barlang_shared.logger import logger
from barlang_shared.messages.codec import decoder, encode
from barlang_shared.messages.commands import TableCommand
from barlang_shared.messages.events import Batch
from barlang_shared.messages.orders import Receipt
from barlang_shared.messages.seats import Invitee


def found_den(bus: Bus, charter: Charter, rules: Rules) -> None:
    """The aggregator replaces this den if the log folder holds one that Redis has lost."""
    if risk := eviction_risk(bus):
        raise BarlangError(f"no den is founded here. {risk}")
    keys, commit = bus.keys, Commit(bus, watch_keys=True)
    commit.fence(keys.den, "id", "")
    commit.put(keys.den, {"id": secrets.token_hex(8), "format": STATE_FORMAT})
    commit.put(keys.coordinator, {"charter": encode(charter)})
    store(commit, keys, *Coordinator.found(charter, rules))
    commit.apply()


def load_coordinator(bus: Bus, rules: Rules, calendar: Calendar) -> tuple[Coordinator, Charter]:
    """Also returns the charter with which the den was founded."""
    keys = bus.keys
    state, charter = bus.redis.hmget(keys.coordinator, "state", "charter")
    if state is None:
        raise NoDen
    town = Town(
        calendar,
        load_tracked(bus, keys.town_fed, Player),
        load_tracked(bus, keys.town_people, Player),
        load_tracked(bus, keys.town_at_home, str),
    )
    den = Den(
        decoder(DenState)(state),
        load_tracked(bus, keys.staff, Hire),
        load_tracked(bus, keys.standing, Player),
        town,
        rules,
    )
    seen_orders = load_tracked(bus, keys.seen_orders, Receipt)
    coordinator = Coordinator(den, seen_orders, load_tracked(bus, keys.invitees, Invitee))
    return coordinator, decoder(Charter)(charter)


def store(
    commit: Commit, keys: Keys, coordinator: Coordinator, outgoing: list[Outgoing], workers: int = 1
) -> None:
    den = coordinator.den
    commit.put(keys.coordinator, {"state": encode(den.state)})
    commit.save(keys.staff, den.staff)
    commit.save(keys.standing, den.standing)
    commit.save(keys.seen_orders, coordinator.seen_orders)
    commit.save(keys.invitees, coordinator.invitees.by_name)
    commit.save(keys.town_fed, den.town.fed)
    commit.save(keys.town_people, den.town.people)
    commit.save(keys.town_at_home, den.town.at_home)
    batches, for_tables = [], []
    for message in outgoing:
        if isinstance(message, TableCommand):
            for_tables.append(message)
        elif isinstance(message, Batch):
            batches.append(message)
        elif isinstance(message, Receipt):
            commit.send(keys.unsaved, message)
            if message.outcome == "refused":  # Its sender may not have waited for this.
                logger.warning("a feed is refused. %s", " ".join(message.notes))
        else:
            commit.send(keys.door_commands, message)
    if batches:
        commit.send(keys.events, batches)
    for some in _cut_up(for_tables, workers):
        commit.send(keys.table_commands, some)


def _cut_up(commands: list[TableCommand], workers: int) -> list[list[TableCommand]]:
    total = len(commands)
    parts = max(min(total, ENTRIES_A_WORKER * workers), math.ceil(total / MOST_TABLES_AN_ENTRY))
    return [commands[total * n // parts : total * (n + 1) // parts] for n in range(parts)]
