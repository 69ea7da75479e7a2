"""Taking charge of a den: waiting for another coordinator, and how the settings differ from it."""

import os
import socket
import time

from msgspec.structs import fields

from barlang.coordinator.den import Den
from barlang_shared.bus.connection import Bus
from barlang_shared.bus.heartbeat import BEAT_SECONDS, living
from barlang_shared.errors import BarlangError
from barlang_shared.game.money import is_money
from barlang_shared.game.rules import TICK_MINUTES, Charter, Rules
from barlang_shared.wording.figures import dollars

# After a restart of Redis, a living coordinator has no heartbeat there for up to one beat.
SILENCE_SECONDS = 2 * BEAT_SECONDS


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
