"""The den's health: for the page, and as `/healthz` and `/metrics`, which look at Redis afresh."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import get_args

import msgspec
import redis
from msgspec.structs import asdict
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.exposition import choose_encoder
from prometheus_client.registry import Collector
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from barlang.web.room_view import View
from barlang_shared.bus.connection import Bus
from barlang_shared.bus.heartbeat import AnyRole, Role
from barlang_shared.bus.watch import (
    Health,
    faults,
    money_by_place,
    read_floor,
    read_health,
    waiting_for,
    warnings,
)
from barlang_shared.console import printable
from barlang_shared.errors import BarlangError
from barlang_shared.game.money import DOLLAR
from barlang_shared.log.floor import Floor
from barlang_shared.wording import Lang, Words

ROLES: tuple[Role, ...] = get_args(Role)


def health_view(health: Health, lang: Lang) -> View:
    say = Words("web", lang)
    running = Counter(heartbeat.role for heartbeat in health.heartbeats)
    lengths = asdict(health.backlog)
    if health.street_entries:
        lengths["street"] = health.street_entries
    if health.dead_letters:
        lengths["dead_letters"] = health.dead_letters
    # No floor is given, since the room's notice already tells what the next day needs.
    causes = waiting_for(None, health, lang)
    notes = [*causes, *warnings(health, lang)]
    view: View = {
        "count": running["dealer"],
        "roles": [{"name": say(role), "running": role in running} for role in ROLES],
        "workers": [
            {"name": heartbeat.name, "rounds": say("worked", heartbeat.rounds)}
            for heartbeat in health.heartbeats
            if heartbeat.role == "dealer"
        ],
        "backlog": [
            {"name": say(f"backlog.{name}"), "count": say.count(length), "busy": length > 0}
            for name, length in lengths.items()
        ],
        "notes": [{"text": note} for note in notes] or None,
    }
    if not causes:
        return view
    # A line for each missing process would fill a phone's screen, so the bar only names them.
    missing = ", ".join(say(role) for role in ROLES if role not in running)
    alert = say("alert.missing", roles=missing) if missing else say("alert.held", cause=causes[0])
    return view | {"alert": alert, "state": say("held")}


def trouble_view(trouble: str, lang: Lang) -> View:
    """For when Redis cannot be read."""
    say = Words("web", lang)
    alert = say("alert.unread", cause=trouble)
    return {"alert": alert, "state": say("unknown"), "notes": [{"text": trouble}]}


def monitoring_routes(bus: Bus) -> list[Route]:
    def healthz(request: Request) -> Response:
        causes = _Reading(bus).faults
        text = "".join(f"{printable(cause)}\n" for cause in causes or ["ok"])
        return PlainTextResponse(text, 503 if causes else 200)

    def metrics(request: Request) -> Response:
        encode, content_type = choose_encoder(request.headers.get("accept", ""))
        return Response(encode(_Reading(bus)), headers={"Content-Type": content_type})

    return [Route("/healthz", healthz), Route("/metrics", metrics)]


class _Reading(Collector):
    """The den at one moment. What cannot be read has no metric, since a zero would mislead."""

    def __init__(self, bus: Bus) -> None:
        self._floor: Floor | None = None
        self._health: Health | None = None
        try:
            self._floor, self._health = read_floor(bus), read_health(bus)
            self.faults = faults(self._floor, self._health)
        except redis.RedisError as error:
            self.faults = [bus.explain(error)]
        except (BarlangError, msgspec.DecodeError) as error:
            self.faults = [f"the den cannot be read: {error}"]

    def collect(self) -> Iterator[Metric]:
        yield _gauge("up", "1 if the den can be read from Redis.", self._health is not None)
        yield _gauge("can_play", "1 if /healthz answers 200.", not self.faults)
        if self._health:
            yield from _of_processes(self._health)
        if self._floor:
            yield from _of_game(self._floor)


def _of_processes(health: Health) -> Iterator[Metric]:
    running = Counter(heartbeat.role for heartbeat in health.heartbeats)
    processes = {role: running[role] for role in get_args(AnyRole)}
    yield _gauges("processes", "Running processes.", "role", processes)
    yield _gauges("backlog", "Entries that wait.", "stream", health.waiting_entries())
    yield _gauge("dead_letters", "Messages that were set aside.", health.dead_letters)
    yield _gauge("warnings", "Warnings that `barlang status` shows.", len(warnings(health)))
    rounds = CounterMetricFamily("barlang_worker_rounds", "Rounds played.", labels=["worker"])
    for heartbeat in health.heartbeats:
        if heartbeat.role == "dealer":
            rounds.add_metric([heartbeat.name], heartbeat.rounds)
    yield rounds


def _of_game(floor: Floor) -> Iterator[Metric]:
    yield CounterMetricFamily("barlang_events", "Lines in the log.", floor.seq)
    yield _gauge("open", "1 while a day is open.", floor.is_open)
    yield _gauge("day", "The day of the latest event.", floor.day)
    yield _gauge("tick", "The tick of the latest event.", floor.tick)
    yield _gauge("tables", "Open tables.", sum(not table.closed for table in floor.tables.values()))
    yield _gauge("bans", "Names on the ban list.", floor.banned)
    players = {"inside": len(floor.guests), "street": floor.street}
    yield _gauges("players", "Players, by where they are.", "place", players)
    dollars = {place: amount / DOLLAR for place, amount in money_by_place(floor).items()}
    yield _gauges("money_dollars", "Money, by where it is.", "place", dollars)


def _gauge(name: str, text: str, value: float) -> Metric:
    return GaugeMetricFamily(f"barlang_{name}", text, float(value))


def _gauges(name: str, text: str, label: str, values: Mapping[str, float]) -> Metric:
    family = GaugeMetricFamily(f"barlang_{name}", text, labels=[label])
    for key, value in values.items():
        family.add_metric([key], value)
    return family
