"""What the den is waiting for, in words for an operator."""

from collections import Counter

from barlang_shared.bus.heartbeat import Role
from barlang_shared.bus.watch import Health
from barlang_shared.game.rules import MIN_PLAYERS
from barlang_shared.picture.floor import Floor
from barlang_shared.wording.remedies import OBSTACLES

_TITLES: dict[Role, str] = {
    "coordinator": "coordinator",
    "security": "security service",
    "dealer": "dealer worker",
    "aggregator": "aggregator",
}


def waiting_for(floor: Floor | None, health: Health) -> list[str]:
    running = {heartbeat.role for heartbeat in health.heartbeats}
    reasons = [
        f"no {title} is running: start one with `barlang serve {role}`"
        for role, title in _TITLES.items()
        if role not in running
    ]
    reasons += _troubles(health, stood_in_for=False)
    if floor and not floor.is_open and not health.backlog.orders:
        reasons.append(_next_day(floor))
    return reasons


def warnings(health: Health) -> list[str]:
    counts = Counter(
        heartbeat.role for heartbeat in health.heartbeats if heartbeat.role != "dealer"
    )
    return [
        *_troubles(health, stood_in_for=True),
        *dict.fromkeys(
            warning for heartbeat in health.heartbeats for warning in heartbeat.warnings
        ),
        *(
            f"{n} {role} processes are running: one is enough"
            for role, n in counts.items()
            if n > 1
        ),
    ]


def _troubles(health: Health, stood_in_for: bool) -> list[str]:
    """A process's trouble holds the den up only if no other of its kind is at work."""
    at_work = {heartbeat.role for heartbeat in health.heartbeats if not heartbeat.waiting_for}
    troubles = (
        f"{_TITLES[heartbeat.role]}: {heartbeat.waiting_for}"
        for heartbeat in health.heartbeats
        if heartbeat.waiting_for and (heartbeat.role in at_work) == stood_in_for
    )
    return list(dict.fromkeys(troubles))


def _next_day(floor: Floor) -> str:
    if not floor.staff:
        return OBSTACLES["no_dealers"]
    if floor.obstacle == "no_funds":
        return OBSTACLES["no_funds"]
    if floor.street - floor.street_banned < MIN_PLAYERS:
        return OBSTACLES["too_few_players"] if floor.street else "players: `barlang feed` a file"
    return "`barlang open` or `barlang feed`, to open the next day"
