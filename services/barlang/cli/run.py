"""`barlang run`."""

from pathlib import Path

from barlang.aggregator.folder import JSON_LOG, TEXT_LOG, LogFolder
from barlang.cli.rosters import warn
from barlang.cli.screen import show_while_read
from barlang.embedded.direct import DirectDen, opening_orders
from barlang.embedded.on_fakeredis import run_days
from barlang.embedded.town import Calendar, Town
from barlang.report.day import sum_up_day
from barlang.report.days import print_days, sum_up_days
from barlang.report.summary import print_summary
from barlang.scenario_request import DayRequest
from barlang_shared.settings import (
    OVERNIGHT_SETTINGS,
)


class RunRequest(DayRequest):
    SETTINGS = (
        *DayRequest.SETTINGS,
        *("days", *OVERNIGHT_SETTINGS, "tick_seconds", "log_dir", "lang", "quiet"),
    )
    DAYS_IN_A_ROW = 1


def run(request: RunRequest) -> int:
    settings, scenario = request.settings, request.scenario()
    players, staff, warnings = request.read_people()
    warn(warnings)
    banned, calendar = request.read_banned(), scenario.calendar or Calendar()
    players, charter = scenario.players_from(players), settings.charter(scenario.staff_from(staff))
    # A rehearsal, so that a day that cannot open is refused before the log folder is touched.
    DirectDen(charter, scenario.rules).open(opening_orders(players, banned))

    town = Town(charter, scenario.rules, calendar, players, banned)
    folder = LogFolder(settings.log_dir or Path("logs", "run"))
    show = None if settings.quiet else show_while_read
    pace = settings.tick_seconds or 0
    entries = run_days(charter, scenario.rules, town, folder, settings.lang, pace, show)
    try:
        if calendar.days == 1:
            print_summary(day := sum_up_day(entries), settings.lang)
            balanced = day.balanced
        else:
            print_days(days := sum_up_days(entries), town.outcome, settings.lang)
            balanced = days.balanced
    finally:
        folder.unlock()
    print(f"{folder.path / TEXT_LOG}  {folder.path / JSON_LOG}")
    return 0 if balanced else 1
