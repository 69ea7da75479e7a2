"""Sets up the coordinator of `barlang serve` from its settings and its dealer file."""

import time
from contextlib import suppress
from functools import partial

import redis

from barlang.coordinator.service import CoordinatorService
from barlang.coordinator.town import Calendar
from barlang.roster import read_dealers
from barlang.roster.street_entry import feed_in
from barlang.scenario import calendar_of
from barlang_shared.bus.connection import Bus
from barlang_shared.console import warn
from barlang_shared.errors import BadInput
from barlang_shared.game.rules import Charter, Hire
from barlang_shared.logger import logger
from barlang_shared.settings import Settings

SERVED_TICK_SECONDS = 2.0


def build_coordinator(bus: Bus, settings: Settings, feed_hint: str) -> CoordinatorService:
    staff: list[Hire] = []
    try:
        if settings.dealers:
            roster = read_dealers(settings.dealers, settings.encoding)
            warn(*roster.warnings)
            staff = roster.entries
    except BadInput as error:
        if not _is_founded(bus):
            raise
        logger.warning("%s\nThis den has its staff already, so it goes on.", error)
    logger.info("the dealer file for a new den is %s", settings.dealers or "not set")

    def charter() -> Charter:
        """A reset should found the den with the file as it is by then, if that can be read."""
        hires = staff
        if settings.dealers and settings.dealers.is_file():
            with suppress(BadInput):
                hires = read_dealers(settings.dealers, settings.encoding).entries
        return settings.charter(hires, unguessable=True)

    pace = settings.tick_seconds
    return CoordinatorService(
        bus,
        charter,
        settings.rules(),
        tick_seconds=SERVED_TICK_SECONDS if pace is None else pace,
        seed_is_set=settings.seed is not None,
        feed_hint=feed_hint,
        read_entry=partial(feed_in, encoding=settings.encoding),
        calendar=_calendar(settings),
        move_seconds=settings.move_seconds,
    )


def _calendar(settings: Settings) -> Calendar:
    calendar = calendar_of(settings, default_days=1)
    if calendar.days == 1 and (calendar.income or calendar.newcomers):
        logger.warning(
            "BARLANG_INCOME and BARLANG_NEWCOMERS count only between days in a row: "
            "set BARLANG_DAYS to 2 or more"
        )
    return calendar


def _is_founded(bus: Bus) -> bool:
    """honcho starts the broker and the aggregator beside this process, so they get a moment."""
    for _ in range(15):
        with suppress(redis.RedisError):
            if bus.den_id():
                return True
        time.sleep(0.2)
    return False
