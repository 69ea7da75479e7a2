"""The coordinator's den in Redis: founding it, taking charge of it, loading it and storing it."""

import math
import os
import secrets
import socket
import time

from msgspec.structs import fields

from barlang.coordinator.coordinator import Coordinator
from barlang.coordinator.den import Den
from barlang.coordinator.outbox import Outgoing
from barlang.coordinator.state import DenState
from barlang.coordinator.town import Calendar, Town
from barlang_shared.bus.commit import Commit, load_tracked
from barlang_shared.bus.connection import Bus, eviction_risk
from barlang_shared.bus.heartbeat import BEAT_SECONDS, living
from barlang_shared.bus.keys import ENTRIES_A_WORKER, MOST_TABLES_AN_ENTRY, STATE_FORMAT, Keys
from barlang_shared.bus.service import NoDen
from barlang_shared.errors import BarlangError
from barlang_shared.game.money import is_money
from barlang_shared.game.player import Player
from barlang_shared.game.rules import TICK_MINUTES, Charter, Hire, Rules
from barlang_shared.logger import logger
from barlang_shared.messages.codec import decoder, encode
from barlang_shared.messages.commands import TableCommand
from barlang_shared.messages.events import Batch
from barlang_shared.messages.orders import Receipt
from barlang_shared.messages.seats import Invitee
from barlang_shared.wording.figures import dollars

# After a restart of Redis, a living coordinator has no heartbeat there for up to one beat.
SILENCE_SECONDS = 2 * BEAT_SECONDS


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
    """Dealt out in turn, since guests fill the tables in order, so busy ones are neighbours."""
    total = len(commands)
    parts = max(min(total, ENTRIES_A_WORKER * workers), math.ceil(total / MOST_TABLES_AN_ENTRY))
    return [commands[first::parts] for first in range(parts)]


class Standby:
    """Two coordinators would each open days by their own settings, so the second one waits."""

    def __init__(self, bus: Bus) -> None:
        self._bus = bus
        self._waits_for = ""
        self._silent_since: float | None = None

    def check(self, in_charge: str) -> None:
        """Raises while the coordinator of that name may be alive."""
        if _has_exited(in_charge):
            return
        if any(heartbeat.name == in_charge for heartbeat in living(self._bus)):
            self._waits_for, self._silent_since = in_charge, None
        elif self._waits_for != in_charge:
            return
        elif self._silent_since is None:
            self._silent_since = time.monotonic()
        elif time.monotonic() - self._silent_since > SILENCE_SECONDS:
            return
        raise BarlangError(f"standing by, since the coordinator {in_charge} is in charge")


def _has_exited(name: str) -> bool:
    """Known only on the same machine, where a restart need not wait for a heartbeat to fade."""
    host, pid, _ = name.rsplit("-", 2)
    try:
        if host == socket.gethostname():
            os.kill(int(pid), 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False


def differences(den: Den, founded: Charter, wanted: Charter, seed_is_set: bool) -> list[str]:
    """The settings of this process that are not the den's, and what becomes of each."""
    anew = "it counts only for a new den: see `barlang reset`"
    notes = []
    if seed_is_set and wanted.seed != founded.seed:
        notes.append(f"BARLANG_SEED is {wanted.seed}, but this den's is {founded.seed}; {anew}")
    if wanted.reserve != founded.reserve:
        notes.append(
            f"BARLANG_RESERVE is {dollars(wanted.reserve)}, "
            f"but this den was founded with {dollars(founded.reserve)}; {anew}"
        )
    if wanted.staff and wanted.staff != founded.staff and set(wanted.staff) != set(den.staff):
        notes.append(
            "the file in BARLANG_DEALERS differs from this den's staff: change the staff with "
            "`barlang hire` and `barlang dismiss`, or start over with `barlang reset`"
        )
    now, then = _as_settings(den.state.rules), _as_settings(den.next_rules)
    if changes := [
        f"{name} from {now[name]} to {then[name]}" for name in now if now[name] != then[name]
    ]:
        next_day = den.state.day + den.state.is_open
        notes.append(f"these rules change when day {next_day} opens: {', '.join(changes)}")
    return notes


def _as_settings(rules: Rules) -> dict[str, str]:
    settings = {}
    for field in fields(Rules):
        name, value = field.name, getattr(rules, field.name)
        if name == "ticks":
            name, value = "hours", f"{value * TICK_MINUTES / 60:.8g}"
        elif value is not None and is_money(field.type):
            value = dollars(value)
        settings[f"BARLANG_{name.upper()}"] = str(value).replace("None", "off")
    return settings
