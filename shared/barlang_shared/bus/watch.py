"""Watching a served den: its published picture, its health, and what it is waiting for."""

import os
from collections import Counter
from pathlib import Path
from typing import get_args

import msgspec
import redis
from redis.exceptions import NoPermissionError

from barlang_shared.bus.connection import Bus, eviction_risk, is_out_of_memory
from barlang_shared.bus.heartbeat import Heartbeat, Role, last_heard, living
from barlang_shared.bus.inbox import DeadLetter, readable
from barlang_shared.bus.state import loss
from barlang_shared.game.money import Money
from barlang_shared.game.rules import MIN_PLAYERS
from barlang_shared.log.floor import Floor
from barlang_shared.wording import Lang, Words

DEAD_LETTERS_SHOWN = 5
# A process that has been on one step or one table for this long counts as stuck.
STUCK_SECONDS = 10

_NEEDED = get_args(Role)
_MAY_BE_MANY = ("dealer", "jobs", "lobby")


class Backlog(msgspec.Struct):
    """Stream entries that wait to be dealt with."""

    orders: int
    door: int
    tables: int
    answers: int
    events: int


class Health(msgspec.Struct):
    heartbeats: list[Heartbeat]
    backlog: Backlog
    dead_letters: int
    latest_dead_letters: list[DeadLetter]
    street_entries: int | None = 0
    """Those that wait in the public stream. None if its key holds something else."""
    redis_faults: list[str] = []
    """What stops every service alike."""
    redis_warnings: list[str] = []

    def waiting_entries(self) -> dict[str, int]:
        return {"street": self.street_entries or 0, **msgspec.structs.asdict(self.backlog)}


def read_floor(bus: Bus) -> Floor | None:
    """None until the aggregator has written a den's first line."""
    bus.check_format()
    stored = bus.redis.hget(bus.keys.picture, "floor")
    return msgspec.json.decode(stored, type=Floor) if stored else None


def read_log_folder(bus: Bus) -> Path | None:
    """Where the aggregator writes, on its own machine."""
    stored = bus.redis.hget(bus.keys.picture, "folder")
    return Path(os.fsdecode(stored)) if stored else None


def read_health(bus: Bus) -> Health:
    keys, pipeline = bus.keys, bus.redis.pipeline(transaction=False)
    for stream in (keys.orders, keys.door_commands, keys.table_commands, keys.answers, keys.events):
        pipeline.xlen(stream)
    pipeline.xlen(keys.dead_letters)
    pipeline.xrevrange(keys.dead_letters, count=DEAD_LETTERS_SHOWN)
    *lengths, dead_letters, latest = pipeline.execute()
    refusal = _write_refusal(bus)
    # A Redis that refuses writes refuses heartbeats too, unless it is only out of memory.
    muted = refusal and not is_out_of_memory(refusal)
    return Health(
        last_heard(bus) if muted else living(bus),
        Backlog(*lengths),
        dead_letters,
        readable(latest, DeadLetter),
        _street_entries(bus),
        list(filter(None, [bus.explain(refusal) if refusal else "", loss(bus)])),
        list(filter(None, [eviction_risk(bus)])),
    )


def money_by_place(floor: Floor) -> dict[str, Money]:
    return {
        "reserve": floor.reserve,
        "tills": floor.house - floor.reserve,
        "inside": sum(guest.wallet for guest in floor.guests.values()),
        "street": floor.street_money,
    }


def _street_entries(bus: Bus) -> int | None:
    """None if somebody has made the key something other than a stream."""
    try:
        return int(bus.redis.xlen(bus.keys.street))
    except redis.ResponseError:
        return None


def _write_refusal(bus: Bus) -> redis.ResponseError | None:
    """Why Redis would refuse a write now, if it would. The trial write changes nothing."""
    try:
        bus.redis.set(bus.keys.probe, "", xx=True)
    except NoPermissionError:
        pass  # A read-only user may watch a den that plays.
    except redis.ResponseError as error:
        return error
    return None


def waiting_for(floor: Floor | None, health: Health, lang: Lang = "en") -> list[str]:
    """What stops or spoils play. With a floor, also what a closed den needs to open."""
    if health.redis_faults:  # The services' own troubles only follow from these.
        return list(health.redis_faults)
    say = Words("status", lang)
    running = {heartbeat.role for heartbeat in health.heartbeats}
    reasons = [
        say("missing", process=say(f"process.{role}"), role=role)
        for role in _NEEDED
        if role not in running
    ]
    reasons += _troubles(health, say, stopping_play=True) + _stuck(health, say)
    reasons += _broken_strategies(health)
    if floor and (asked := [name for beat in health.heartbeats for name in beat.asking]):
        reasons.append(say("asking", names=", ".join(asked)))
    if floor and not floor.is_open and not (health.backlog.orders or health.street_entries):
        reasons.append(_lack(floor, say) or _next_day(floor, say))
    return reasons


def faults(floor: Floor | None, health: Health, lang: Lang = "en") -> list[str]:
    """Why the den cannot play. A closed den that only waits for players has no fault."""
    lack = floor and not floor.is_open and _lack(floor, Words("status", lang))
    return waiting_for(None, health, lang) + ([lack] if lack else [])


def warnings(health: Health, lang: Lang = "en") -> list[str]:
    say, heartbeats = Words("status", lang), health.heartbeats
    counts = Counter(beat.role for beat in heartbeats if beat.role not in _MAY_BE_MANY)
    return [
        *health.redis_warnings,
        *([say("street.misused")] if health.street_entries is None else []),
        *([] if health.redis_faults else _troubles(health, say, stopping_play=False)),
        *dict.fromkeys(warning for heartbeat in heartbeats for warning in heartbeat.warnings),
        *(say("doubled", count, role=say(role)) for role, count in counts.items() if count > 1),
    ]


def _troubles(health: Health, say: Words, stopping_play: bool) -> list[str]:
    """A process's trouble stops play only if no other process of its role is at work."""
    lacking = set(_NEEDED) - {beat.role for beat in health.heartbeats if not beat.waiting_for}
    troubles = (
        f"{say(f'process.{heartbeat.role}')}: {heartbeat.waiting_for}"
        for heartbeat in health.heartbeats
        if heartbeat.waiting_for and (heartbeat.role in lacking) == stopping_play
    )
    return list(dict.fromkeys(troubles))


def _broken_strategies(health: Health) -> list[str]:
    """A jobs worker's are a study's, and not the den's."""
    playing = (beat for beat in health.heartbeats if beat.role in _NEEDED)
    return list(dict.fromkeys(fault for beat in playing for fault in beat.faults))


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
    """What keeps the den closed however many players come."""
    if not floor.staff:
        return say("obstacle.no_dealers")
    return say("obstacle.no_funds") if floor.obstacle == "no_funds" else ""


def _next_day(floor: Floor, say: Words) -> str:
    if floor.street - floor.street_banned < MIN_PLAYERS:
        return say("obstacle.too_few_players") if floor.street else say("next.feed")
    return say("next.open")
