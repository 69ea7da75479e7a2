"""`barlang status`: the den, its processes and what it waits for, as JSON or as text."""

from collections.abc import Iterator
from typing import Any

from barlang.output import Document, Table, Text
from barlang.output.terminal import print_document, print_json
from barlang.request import Request, option
from barlang_shared.bus.connection import reach
from barlang_shared.bus.heartbeat import BEAT_SECONDS, Heartbeat
from barlang_shared.bus.watch import (
    Health,
    faults,
    money_by_place,
    read_floor,
    read_health,
    waiting_for,
    warnings,
)
from barlang_shared.errors import BarlangError
from barlang_shared.game.money import exact
from barlang_shared.log.floor import Floor
from barlang_shared.settings import BROKER_SETTINGS
from barlang_shared.wording import Words
from barlang_shared.wording.figures import clock

_NAMES_IN_A_LINE = 5


class StatusRequest(Request):
    SETTINGS = ("lang", *BROKER_SETTINGS)

    as_json: bool = option("one JSON object, with exact money", False, alias="json")
    check: bool = option("exit with 1 unless the den can play, and no strategy is broken", False)


def status(request: StatusRequest) -> None:
    settings = request.settings
    with reach(settings) as bus:
        floor, health = read_floor(bus), read_health(bus)
    document = _document(floor, health, bus.namespace, Words("status", settings.lang))
    if request.as_json:
        print_json(document.record)
    else:
        print_document(document)
    if request.check and (causes := faults(floor, health)):
        raise BarlangError(f"the check fails: {'; '.join(causes)}")


def _document(floor: Floor | None, health: Health, namespace: str, say: Words) -> Document:
    return Document(
        lang=say.lang,
        title="",
        headline=_headline(floor, say) if floor else say("no_den", namespace=repr(namespace)),
        lead=list(_overview(floor, say)) if floor else [],
        blocks=[
            *([_tables(floor, say)] if floor and floor.is_open else []),
            _processes(health, say),
            Text(list(_notes(floor, health, say))),
        ],
        record=_record(floor, health),
    )


def _money(floor: Floor) -> dict[str, int]:
    return money_by_place(floor) | {"house_result": floor.house - floor.opening_reserve}


def _record(floor: Floor | None, health: Health) -> dict[str, Any]:
    waits, can_play = waiting_for(floor, health), not faults(floor, health)
    floor = floor or Floor()
    return {
        "open": floor.is_open,
        "day": floor.day,
        "tick": floor.tick,
        "seq": floor.seq,
        "seed": floor.seed,
        "ending": floor.ending,
        "money": {name: exact(amount) for name, amount in _money(floor).items()},
        "staff": [{"name": name, "referee": referee} for name, referee in floor.staff.items()],
        "tables": [
            {
                "table": name,
                "referee": table.referee,
                "till": exact(table.till),
                "players": table.seats,
                "rounds": table.rounds,
                "closed": table.closed,
            }
            for name, table in floor.tables.items()
        ],
        "inside": len(floor.guests),
        "street": floor.street,
        "banned": floor.banned,
        "latest_bans": floor.latest_bans,
        "services": [
            {"role": heartbeat.role, "name": heartbeat.name, "version": heartbeat.release}
            for heartbeat in health.heartbeats
            if heartbeat.role != "dealer"
        ],
        "workers": [
            {
                "name": heartbeat.name,
                "rounds": heartbeat.rounds,
                "busy_at": _busy_at(heartbeat),
                "version": heartbeat.release,
            }
            for heartbeat in health.heartbeats
            if heartbeat.role == "dealer"
        ],
        "backlog": health.waiting_entries(),
        "dead_letters": health.dead_letters,
        "latest_dead_letters": [
            {"stream": letter.stream, "entry": letter.entry, "cause": letter.cause}
            for letter in health.latest_dead_letters
        ],
        "warnings": warnings(health),
        "waiting_for": waits,
        "can_play": can_play,
    }


def _headline(floor: Floor, say: Words) -> str:
    if floor.is_open:
        return say("open", day=floor.day, clock=clock(floor.tick), end=clock(floor.ticks))
    return say("ended", why=say(f"ending.{floor.ending}")) if floor.ending else say("closed")


def _overview(floor: Floor, say: Words) -> Iterator[str]:
    money = {name: say.dollars(amount) for name, amount in _money(floor).items()}
    standing = say.count(sum(guest.table is None for guest in floor.guests.values()))
    yield say("log", floor.seq, seed=floor.seed)
    yield say("house", reserve=money["reserve"], tills=money["tills"], result=money["house_result"])
    yield say("inside", len(floor.guests), standing=standing, money=money["inside"])
    yield say("street", floor.street, banned=say.count(floor.street_banned), money=money["street"])
    yield say("banned", names=say.some(floor.latest_bans, _NAMES_IN_A_LINE, floor.banned))
    yield say("staff", names=say.some(list(floor.staff), _NAMES_IN_A_LINE))


def _tables(floor: Floor, say: Words) -> Table:
    columns = [say(f"column.{name}") for name in ("table", "role", "players", "till", "rounds")]
    rows = []
    for name, table in floor.tables.items():
        role = say("referee" if table.referee else "dealer")
        state = say(f"closed.{table.closed}") if table.closed else ", ".join(table.seats)
        till, rounds = say.dollars(table.till), say.count(table.rounds)
        rows.append((name, role, state or say("empty"), till, rounds))
    return Table("", columns, rows, labels=3)


def _processes(health: Health, say: Words) -> Table:
    columns = [say(f"column.{name}") for name in ("process", "name", "version", "work")]
    rows = []
    for heartbeat in health.heartbeats:
        role = heartbeat.role
        kind = say(f"process.{role}" if role in ("dealer", "jobs", "lobby") else role)
        work = [say("rounds", heartbeat.rounds)] if role == "dealer" else []
        work += filter(None, [heartbeat.address])
        if table := _busy_at(heartbeat):
            work.append(say("busy", int(heartbeat.busy_seconds), table=table))
        rows.append((kind, heartbeat.name, heartbeat.release, ", ".join(work)))
    return Table("", columns, rows, labels=len(columns))


def _busy_at(heartbeat: Heartbeat) -> str | None:
    """The table that a worker has been on for a heartbeat or longer."""
    return heartbeat.table if heartbeat.table and heartbeat.busy_seconds >= BEAT_SECONDS else None


def _notes(floor: Floor | None, health: Health, say: Words) -> Iterator[str]:
    backlog = health.waiting_entries()
    yield say("backlog", queues=", ".join(f"{say(f'backlog.{q}')} {n}" for q, n in backlog.items()))
    if health.dead_letters:
        yield say("dead_letters", health.dead_letters)
        for letter in health.latest_dead_letters:
            yield f"  {letter.stream} {letter.entry}: {letter.cause}"
    yield from (say("warning", text=text) for text in warnings(health, say.lang))
    broken = {fault for heartbeat in health.heartbeats for fault in heartbeat.faults}
    for text in waiting_for(floor, health, say.lang):
        yield say("fault" if text in broken else "waiting", text=text)
