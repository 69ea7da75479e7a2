"""`barlang run`."""

import time
from collections.abc import Iterator
from pathlib import Path

from barlang.aggregator.writer import LogWriter
from barlang.cli.screen import show_while_read
from barlang.local import LocalDen
from barlang.output.terminal import print_document
from barlang.report.document import day_summary, days_document
from barlang.report.period import Period
from barlang.report.reading import days_in, sum_up_day
from barlang.scenario_request import DayRequest
from barlang_shared.console import warn
from barlang_shared.log.reader import JSON_LOG, TEXT_LOG
from barlang_shared.messages.log import Entry
from barlang_shared.settings import OVERNIGHT_SETTINGS


class RunRequest(DayRequest):
    SETTINGS = (
        *DayRequest.SETTINGS,
        *("days", *OVERNIGHT_SETTINGS, "tick_seconds", "log_dir", "lang", "quiet"),
    )
    DAYS_IN_A_ROW = 1


def run(request: RunRequest) -> int:
    settings, den = request.settings, request.open_den(warn)
    folder = settings.log_dir or Path("logs", "run")
    show = None if settings.quiet else show_while_read
    with LogWriter(folder, "run", settings.lang, show) as log:
        entries = _logged(den, log, settings.tick_seconds or 0)
        if settings.days in (None, 1):
            print_document(day_summary(day := sum_up_day(entries), settings.lang))
            balanced = day.balanced
        else:
            period = Period(days_in(entries))
            print_document(days_document(period, settings.lang, den.outcome))
            balanced = not period.unbalanced_days
    print(f"{folder / TEXT_LOG}  {folder / JSON_LOG}")
    return 0 if balanced else 1


def _logged(den: LocalDen, log: LogWriter, tick_seconds: float) -> Iterator[Entry]:
    """Plays as it is read. By its end, all is written and shown."""
    tick = 0
    for batch in den.batches():
        if tick_seconds and batch.tick != tick:
            log.flush()
            time.sleep(tick_seconds)
            tick = batch.tick
        yield from log.add(batch)
    log.flush()
