"""`barlang status`: one record, printed as JSON or as text."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from typing import Any

import msgspec

from barlang.cli.connection import reach
from barlang.cli.options import BROKER_SETTINGS, Action, add_settings, settings_of
from barlang_shared.bus.watch import Health, read_floor, read_health
from barlang_shared.diagnosis import waiting_for, warnings
from barlang_shared.game.money import exact
from barlang_shared.game.names import printable
from barlang_shared.picture.floor import Floor
from barlang_shared.wording.figures import clock, dollars

_NAMES_IN_A_LINE = 5


def define_status(parser: ArgumentParser) -> Action:
    parser.add_argument("--json", action="store_true", help="one JSON object, with exact money")
    add_settings(parser, *BROKER_SETTINGS)
    return _status


def _status(args: Namespace) -> None:
    with reach(settings_of(args)) as bus:
        floor, health = read_floor(bus), read_health(bus)
    waits = waiting_for(floor, health)
    if args.json:
        print(json.dumps(_record(floor or Floor(), health, waits), ensure_ascii=False, indent=2))
        return
    lines = [
        *(_den(floor) if floor else [f"No den has begun its log in {bus.namespace!r}."]),
        "",
        *_processes(health),
        *(f"Warning: {warning}" for warning in warnings(health)),
        *(f"Waiting: {reason}" for reason in waits),
    ]
    print("\n".join(map(printable, lines)))


def _money(floor: Floor) -> dict[str, int]:
    return {
        "reserve": floor.reserve,
        "tills": floor.house - floor.reserve,
        "inside": sum(guest.wallet for guest in floor.guests.values()),
        "street": floor.street_money,
        "house_result": floor.house - floor.opening_reserve,
    }


def _record(floor: Floor, health: Health, waits: list[str]) -> dict[str, Any]:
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
            {"role": heartbeat.role, "name": heartbeat.name}
            for heartbeat in health.heartbeats
            if heartbeat.role != "dealer"
        ],
        "workers": [
            {"name": heartbeat.name, "rounds": heartbeat.rounds}
            for heartbeat in health.heartbeats
            if heartbeat.role == "dealer"
        ],
        "backlog": msgspec.to_builtins(health.backlog),
        "dead_letters": health.dead_letters,
        "latest_dead_letters": [
            {"stream": letter.stream, "entry": letter.entry, "cause": letter.cause}
            for letter in health.latest_dead_letters
        ],
        "warnings": warnings(health),
        "waiting_for": waits,
    }


def _den(floor: Floor) -> Iterator[str]:
    if floor.is_open:
        yield f"Day {floor.day} is open, at {clock(floor.tick)} of {clock(floor.ticks)}."
    else:
        last = f" The last day ended: {floor.ending.replace('_', ' ')}." if floor.ending else ""
        yield f"The den is closed.{last}"
    money = {name: dollars(amount) for name, amount in _money(floor).items()}
    yield f"Log      {floor.seq:,} lines, seed {floor.seed}"
    yield "House    reserve {reserve}, tills {tills}; the day's result {house_result}".format(
        **money
    )
    standing = sum(guest.table is None for guest in floor.guests.values())
    yield f"Inside   {len(floor.guests):,} ({standing:,} standing), with {money['inside']}"
    yield f"Street   {floor.street:,} ({floor.street_banned:,} banned), with {money['street']}"
    yield f"Banned   {_some(floor.latest_bans, floor.banned)}"
    yield f"Staff    {_some(list(floor.staff), len(floor.staff))}"
    if floor.is_open:
        yield ""
        width = max(map(len, floor.tables), default=0)
        for name, table in floor.tables.items():
            role = "referee" if table.referee else "dealer"
            seats = f"closed: {table.closed}" if table.closed else ", ".join(table.seats) or "empty"
            figures = f"{dollars(table.till):>9} {table.rounds:4} rounds"
            yield f"{name:{width}}  {role:7} {figures}  {seats}"


def _some(names: list[str], count: int) -> str:
    more = f" and {count - _NAMES_IN_A_LINE:,} more" if count > _NAMES_IN_A_LINE else ""
    return ", ".join(names[:_NAMES_IN_A_LINE]) + more or "nobody"


def _processes(health: Health) -> Iterator[str]:
    for heartbeat in health.heartbeats:
        if heartbeat.role == "dealer":
            yield f"dealer worker  {heartbeat.name}  {heartbeat.rounds:,} rounds"
        else:
            yield f"{heartbeat.role:13}  {heartbeat.name}"
    backlog = msgspec.structs.asdict(health.backlog)
    yield "Backlog: " + ", ".join(f"{stream} {length}" for stream, length in backlog.items())
    if health.dead_letters:
        yield f"Dead letters: {health.dead_letters}"
        for letter in health.latest_dead_letters:
            yield f"  {letter.stream} {letter.entry}: {letter.cause}"
