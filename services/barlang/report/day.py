"""Picks one day out of a log's entries, and sums it up."""

from collections.abc import Iterable

from barlang.report.accounts import DayReport
from barlang.report.bookkeeper import Bookkeeper
from barlang_shared.errors import BadInput
from barlang_shared.game.names import printable
from barlang_shared.messages import events as ev
from barlang_shared.messages.log import Entry

STREET_CHANGES: dict[type[ev.Event], int] = {
    ev.PlayerArrived: +1,
    ev.PlayerEjected: +1,
    ev.PlayerAdmitted: -1,
}


def sum_up_day(entries: Iterable[Entry], day: int | None = None, street: int = 0) -> DayReport:
    """The given day, or else the last one that opened, which may still be in progress.

    `street` is how many were waiting before the first entry, if that is not the log's first.
    """
    keeper: Bookkeeper | None = None
    last_day = 0
    for entry in entries:
        event = entry.event
        if type(event) is ev.DayOpened:
            last_day = entry.day
            if day in (None, entry.day):
                keeper = Bookkeeper(entry.day, event)
        elif keeper and not keeper.report.ending:
            try:
                keeper.follow(entry, street)
            except KeyError as missing:
                raise BadInput(
                    printable(
                        f"event {entry.seq} does not follow from those before it, as {missing} is "
                        "not in place: the log is damaged, and `barlang audit` can tell more"
                    )
                ) from None
            if keeper.report.ending and day is not None:
                break
        street += STREET_CHANGES.get(type(event), 0)
    if keeper:
        return keeper.finish(street)
    if last_day:
        raise BadInput(f"the log has no day {day}: its last is day {last_day}")
    raise BadInput("no day has opened in this log yet: `barlang feed` some players first")
