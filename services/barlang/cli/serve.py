"""`barlang broker` and `serve`. Each service imports only what it needs."""

import shlex
import sys
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path

import redis

from barlang.request import Request, option
from barlang_shared.bus.connection import UNREACHABLE, Bus, address
from barlang_shared.bus.service import Runner, Service
from barlang_shared.logger import Outlet, log_to_stderr, logger
from barlang_shared.messages.log import Entry
from barlang_shared.settings import (
    BROKER_SETTINGS,
    DEFAULT_REDIS_URL,
    GAME_SETTINGS,
    OVERNIGHT_SETTINGS,
    ROSTER_SETTINGS,
    Settings,
)
from barlang_shared.signals import StopSignal

STANDARD_OUTPUT, STANDARD_ERROR = 1, 2


class BrokerRequest(Request):
    SETTINGS = ("redis_url", "data_dir", "bind")


class ServiceRequest(Request):
    SETTINGS = BROKER_SETTINGS


class CoordinatorRequest(Request):
    SETTINGS = (
        *BROKER_SETTINGS,
        "dealers",
        "seed",
        *GAME_SETTINGS,
        "days",
        *OVERNIGHT_SETTINGS,
        "tick_seconds",
        "move_seconds",
        *ROSTER_SETTINGS,
    )

    default_dealers: Path | None = option(
        "the dealer file to use if no flag, variable or line in .env names one", metavar="FILE"
    )


class DealerRequest(Request):
    SETTINGS = (*BROKER_SETTINGS, "strategy_file")


class AggregatorRequest(Request):
    SETTINGS = (*BROKER_SETTINGS, "log_dir", "lang", "quiet")


class JobsRequest(Request):
    SETTINGS = (*BROKER_SETTINGS, "log_dir", "lang", "strategy_file")


class WebRequest(Request):
    SETTINGS = (*BROKER_SETTINGS, "host", "port", "allowed_hosts", "lang")


class LobbyRequest(Request):
    SETTINGS = (*BROKER_SETTINGS, "lobby_host", "lobby_port", "lang")


def broker(request: BrokerRequest) -> None:
    from barlang.broker import serve_broker

    log_to_stderr("broker")
    serve_broker(request.settings, StopSignal())


def coordinator(request: CoordinatorRequest) -> None:
    from barlang.cli.coordinator import build_coordinator

    dealers = request.settings.dealers or request.default_dealers
    settings = request.settings.model_copy(update={"dealers": dealers})
    _serve("coordinator", partial(build_coordinator, feed_hint=_feed_command(settings)), settings)


def security(request: ServiceRequest) -> None:
    from barlang.security.service import SecurityService

    _serve("security", lambda bus, _: SecurityService(bus), request.settings)


def dealer(request: DealerRequest) -> None:
    from barlang.dealer.worker import DealerWorker

    _serve("dealer", lambda bus, _: DealerWorker(bus), request.settings)


def aggregator(request: AggregatorRequest) -> None:
    from barlang.aggregator.folder import private_files

    with private_files():
        _serve("aggregator", _aggregator, request.settings)


def jobs(request: JobsRequest) -> None:
    from barlang.jobs.worker import JobsService

    _serve("jobs", JobsService, request.settings)


def web(request: WebRequest) -> None:
    from barlang.web.live import serve_live

    bus, stop = _start("web", request.settings)
    serve_live(bus, request.settings, _feed_command(request.settings), stop)


def lobby(request: LobbyRequest) -> None:
    from barlang.lobby.routes import MOST_CONNECTIONS, lobby_app
    from barlang.lobby.service import LobbyService
    from barlang.serving import address_of, listen, serve

    def start_serving() -> str:
        listener = listen(settings.lobby_host, settings.lobby_port, "lobby_")
        arguments = lobby_app(service, settings.lang), listener, stop, MOST_CONNECTIONS
        threading.Thread(target=serve, args=arguments, daemon=True).start()
        logger.info("the seats are at %s: give one with `barlang invite`", address_of(listener))
        return address_of(listener)

    settings = request.settings
    bus, stop = _start("lobby", settings)
    service = LobbyService(bus, start_serving)
    Runner(service).run(stop.wait)


SERVICES = {
    "coordinator": (coordinator, "the den: its clock, reserve and staff"),
    "security": (security, "the street and the ban list"),
    "dealer": (dealer, "a worker that plays any table's rounds; start any number"),
    "aggregator": (aggregator, "writes the log"),
    "jobs": (jobs, "an RQ worker for day reports and studies"),
    "web": (web, "the floor in a browser"),
    "lobby": (lobby, "seats for invited people and bots"),
}


def _start(role: str, settings: Settings) -> tuple[Bus, StopSignal]:
    log_to_stderr(role, Outlet(STANDARD_ERROR))
    stop = StopSignal()
    return Bus.connect(settings.broker_url, settings.namespace), stop


def _serve(role: str, build: Callable[[Bus, Settings], Service], settings: Settings) -> None:
    bus, stop = _start(role, settings)
    service = build(bus, settings)
    logger.info("%s serves %r at %s", service.heartbeat.name, settings.namespace, bus.address)
    Runner(service).run(stop.wait)


def _feed_command(settings: Settings) -> str:
    """The command that feeds this den from a terminal where nothing is set or activated."""
    program = Path(sys.executable).with_name("barlang")
    if not program.is_file():
        words = [sys.executable, "-m", "barlang"]
    elif program.is_relative_to(Path.cwd()):
        words = [str(program.relative_to(Path.cwd()))]
    else:
        words = [str(program)]
    players = (settings.dealers or Path("examples", "dealers.csv")).with_name("players.csv")
    words += ["feed", str(players) if players.is_file() else "PLAYERS"]
    # A URL that may hold a password cannot be shown, so that terminal needs the same .env.
    if DEFAULT_REDIS_URL != settings.broker_url == address(settings.broker_url):
        words += ["--redis-url", settings.broker_url]
    if settings.namespace != Settings.model_fields["namespace"].default:
        words += ["--namespace", settings.namespace]
    return shlex.join(words)


def _aggregator(bus: Bus, settings: Settings) -> Service:
    from barlang.aggregator.folder import LogFolder
    from barlang.aggregator.service import AggregatorService
    from barlang.cli.screen import on_screen
    from barlang.jobs.reports import request_report

    def report(den_id: str, day: int) -> None:
        try:
            request_report(settings, den_id, day)
        except UNREACHABLE:
            raise
        except redis.RedisError as error:  # The game never waits for a report.
            logger.warning("day %d gets no report page: %s", day, bus.explain(error))

    screen = Outlet(STANDARD_OUTPUT)

    def show(entries: list[Entry], lines: list[str]) -> None:
        screen.write(on_screen(entries, lines))

    folder = LogFolder(settings.served_log_dir)
    return AggregatorService(bus, folder, settings.lang, None if settings.quiet else show, report)
