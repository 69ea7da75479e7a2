"""What the den is waiting for, in words for an operator."""

from collections import Counter
from typing import get_args

from barlang_shared.bus.heartbeat import Role
from barlang_shared.bus.watch import Health
from barlang_shared.game.rules import MIN_PLAYERS
from barlang_shared.picture.floor import Floor
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.words import Words


def waiting_for(floor: Floor | None, health: Health, lang: Lang = "en") -> list[str]:
    say = Words("status", lang)
    running = {heartbeat.role for heartbeat in health.heartbeats}
    reasons = [
        say("missing", process=say(f"process.{role}"), role=role)
        for role in get_args(Role)
        if role not in running
    ]
    reasons += _troubles(health, say, stood_in_for=False)
    if floor and not floor.is_open and not health.backlog.orders:
        reasons.append(_next_day(floor, say))
    return reasons


def warnings(health: Health, lang: Lang = "en") -> list[str]:
    say, heartbeats = Words("status", lang), health.heartbeats
    counts = Counter(heartbeat.role for heartbeat in heartbeats if heartbeat.role != "dealer")
    return [
        *_troubles(health, say, stood_in_for=True),
        *dict.fromkeys(warning for heartbeat in heartbeats for warning in heartbeat.warnings),
        *(say("doubled", count, role=say(role)) for role, count in counts.items() if count > 1),
    ]


def _troubles(health: Health, say: Words, stood_in_for: bool) -> list[str]:
    """A process's trouble holds the den up only if no other of its kind is at work."""
    at_work = {heartbeat.role for heartbeat in health.heartbeats if not heartbeat.waiting_for}
    troubles = (
        f"{say(f'process.{heartbeat.role}')}: {heartbeat.waiting_for}"
        for heartbeat in health.heartbeats
        if heartbeat.waiting_for and (heartbeat.role in at_work) == stood_in_for
    )
    return list(dict.fromkeys(troubles))


def _next_day(floor: Floor, say: Words) -> str:
    if not floor.staff:
        return say("obstacle.no_dealers")
    if floor.obstacle == "no_funds":
        return say("obstacle.no_funds")
    if floor.street - floor.street_banned < MIN_PLAYERS:
        return say("obstacle.too_few_players") if floor.street else say("next.feed")
    return say("next.open")
