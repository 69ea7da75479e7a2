"""`barlang serve`. Each service imports only what it needs."""

import shlex
import sys
import time
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from functools import partial
from pathlib import Path

import redis

from barlang.cli.options import ROSTER_SETTINGS, Action, add_settings, settings_of
from barlang_shared.bus.connection import UNREACHABLE, Bus, address
from barlang_shared.bus.runner import Runner
from barlang_shared.bus.service import Service
from barlang_shared.errors import BadInput
from barlang_shared.game.rules import Charter
from barlang_shared.logger import Outlet, log_to_stderr, logger
from barlang_shared.messages.log import Entry
from barlang_shared.settings import BROKER_SETTINGS, DEFAULT_REDIS_URL, GAME_SETTINGS, Settings
from barlang_shared.signals import StopSignal

SERVED_TICK_SECONDS = 2.0
STANDARD_OUTPUT, STANDARD_ERROR = 1, 2

_SERVICES = {
    "coordinator": (
        "the den: its clock, reserve and staff",
        ("dealers", "seed", *GAME_SETTINGS, "tick_seconds", *ROSTER_SETTINGS),
    ),
    "security": ("the street and the ban list", ()),
    "dealer": ("a worker that plays any table's rounds; start any number", ("strategy_file",)),
    "aggregator": ("writes the log", ("log_dir", "lang", "quiet")),
    "jobs": ("an RQ worker for day reports and studies", ("log_dir", "lang", "strategy_file")),
    "web": ("the floor in a browser", ("host", "port", "allowed_hosts", "lang")),
}


def define_serve(parser: ArgumentParser) -> Action:
    services = parser.add_subparsers(dest="service", metavar="SERVICE", required=True)
    for name, (summary, settings) in _SERVICES.items():
        service = services.add_parser(name, help=summary, description=f"{name}: {summary}.")
        add_settings(service, *BROKER_SETTINGS, *settings)
        if name == "coordinator":
            text = "the dealer file to use if no flag, variable or line in .env names one"
            service.add_argument("--default-dealers", metavar="FILE", type=Path, help=text)
    return _serve


def _serve(args: Namespace) -> None:
    settings = settings_of(args)
    if args.service == "coordinator" and not settings.dealers:
        settings = settings.model_copy(update={"dealers": args.default_dealers})
    log_to_stderr(args.service, Outlet(STANDARD_ERROR))
    stop = StopSignal()
    bus = Bus.connect(settings.broker_url, settings.namespace)
    if args.service == "web":
        from barlang.web.live import serve_live

        serve_live(bus, settings, _feed_command(settings), stop)
        return
    builders = {
        "coordinator": _coordinator,
        "security": _security,
        "dealer": _dealer,
        "aggregator": _aggregator,
        "jobs": _jobs,
    }
    service = builders[args.service](bus, settings)
    logger.info("%s serves %r at %s", service.heartbeat.name, settings.namespace, bus.address)
    Runner(service).run(stop.wait)


def _coordinator(bus: Bus, settings: Settings) -> Service:
    from barlang.cli.rosters import dealers_from
    from barlang.coordinator.service import CoordinatorService
    from barlang.roster import read_dealers
    from barlang.roster.street_entry import feed_in

    try:
        staff = dealers_from(settings.dealers, settings) if settings.dealers else []
    except BadInput as error:
        if not _is_founded(bus):
            raise
        logger.warning("%s\nThis den has its staff already, so it goes on.", error)
        staff = []

    logger.info("the dealer file for a new den is %s", settings.dealers or "not set")

    def charter() -> Charter:
        """A reset should found the den with the file as it is by then, if that can be read."""
        if settings.dealers and settings.dealers.is_file():
            with suppress(BadInput):
                return settings.charter(read_dealers(settings.dealers, settings.encoding).entries)
        return settings.charter(staff)

    pace = SERVED_TICK_SECONDS if settings.tick_seconds is None else settings.tick_seconds
    seed_is_set = settings.seed is not None
    read_entry = partial(feed_in, encoding=settings.encoding)
    return CoordinatorService(
        bus, charter, settings.rules(), pace, seed_is_set, _feed_command(settings), read_entry
    )


def _is_founded(bus: Bus) -> bool:
    """honcho starts the broker beside this process, so it is given a moment to answer."""
    for _ in range(15):
        with suppress(redis.RedisError):
            return bus.den_id() is not None
        time.sleep(0.2)
    return False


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


def _security(bus: Bus, settings: Settings) -> Service:
    from barlang.security.service import SecurityService

    return SecurityService(bus)


def _dealer(bus: Bus, settings: Settings) -> Service:
    from barlang.dealer.worker import DealerWorker

    return DealerWorker(bus)


def _jobs(bus: Bus, settings: Settings) -> Service:
    from barlang.jobs.worker import JobsService

    return JobsService(bus, settings)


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
