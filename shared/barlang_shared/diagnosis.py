"""What the den is waiting for, in words for an operator."""

from collections import Counter
from typing import get_args

from barlang_shared.bus.heartbeat import Role
from barlang_shared.bus.watch import Health
from barlang_shared.game.rules import MIN_PLAYERS
from barlang_shared.log.floor import Floor
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.words import Words

# A strategy may well think for a few seconds. Beyond this, its table counts as stuck.
STUCK_SECONDS = 10

_NEEDED = get_args(Role)


def waiting_for(floor: Floor | None, health: Health, lang: Lang = "en") -> list[str]:
    """All that stops play. Given the floor, also what a closed den needs for its next day."""
    if health.redis_faults:  # Whatever else the services tell follows from these.
        return list(health.redis_faults)
    say = Words("status", lang)
    running = {heartbeat.role for heartbeat in health.heartbeats}
    reasons = [
        say("missing", process=say(f"process.{role}"), role=role)
        for role in _NEEDED
        if role not in running
    ]
    reasons += _troubles(health, say, stopping_play=True) + _stuck(health, say)
    reasons += dict.fromkeys(fault for beat in health.heartbeats for fault in beat.faults)
    if floor and not floor.is_open and not (health.backlog.orders or health.street_entries):
        reasons.append(_lack(floor, say) or _next_day(floor, say))
    return reasons


def faults(floor: Floor | None, health: Health, lang: Lang = "en") -> list[str]:
    """Why the den cannot play. A closed den that only waits for players has no fault."""
    lack = floor and not floor.is_open and _lack(floor, Words("status", lang))
    return waiting_for(None, health, lang) + ([lack] if lack else [])


def warnings(health: Health, lang: Lang = "en") -> list[str]:
    say, heartbeats = Words("status", lang), health.heartbeats
    counts = Counter(beat.role for beat in heartbeats if beat.role not in ("dealer", "jobs"))
    return [
        *health.redis_warnings,
        *([say("street.misused")] if health.street_entries is None else []),
        *([] if health.redis_faults else _troubles(health, say, stopping_play=False)),
        *dict.fromkeys(warning for heartbeat in heartbeats for warning in heartbeat.warnings),
        *(say("doubled", count, role=say(role)) for role, count in counts.items() if count > 1),
    ]


def _troubles(health: Health, say: Words, stopping_play: bool) -> list[str]:
    """A process's trouble holds the den up only if no other of its kind is at work."""
    lacking = set(_NEEDED) - {beat.role for beat in health.heartbeats if not beat.waiting_for}
    troubles = (
        f"{say(f'process.{heartbeat.role}')}: {heartbeat.waiting_for}"
        for heartbeat in health.heartbeats
        if heartbeat.waiting_for and (heartbeat.role in lacking) == stopping_play
    )
    return list(dict.fromkeys(troubles))


def _stuck(health: Health, say: Words) -> list[str]:
    return [
        say(
            "stuck.table" if heartbeat.table else "stuck",
            int(heartbeat.busy_seconds),
            table=heartbeat.table,
            process=say(f"process.{heartbeat.role}"),
            name=heartbeat.name,
        )
        for heartbeat in health.heartbeats
        if heartbeat.role in _NEEDED and heartbeat.busy_seconds >= STUCK_SECONDS
    ]


def _lack(floor: Floor, say: Words) -> str:
    """What no number of players would make up for."""
    if not floor.staff:
        return say("obstacle.no_dealers")
    return say("obstacle.no_funds") if floor.obstacle == "no_funds" else ""


def _next_day(floor: Floor, say: Words) -> str:
    if floor.street - floor.street_banned < MIN_PLAYERS:
        return say("obstacle.too_few_players") if floor.street else say("next.feed")
    return say("next.open")
