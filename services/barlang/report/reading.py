"""Turns a log, or any run of its entries, into one report for each day."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import takewhile

from barlang.report.accounts import DayReport, Discrepancy
from barlang.report.bookkeeper import Bookkeeper
from barlang_shared.errors import BadInput
from barlang_shared.log import out_of_place
from barlang_shared.log.reader import Filter, Log
from barlang_shared.messages import events as ev
from barlang_shared.messages.log import TYPE_NAMES, Entry

_STREET_EVENTS = (ev.PlayerArrived, ev.PlayerEjected, ev.PlayerAdmitted, ev.PlayerLeft)
_NO_DAY = "no day has opened in this log yet: `barlang feed` some players first"


def sum_up_day(entries: Iterable[Entry], keep_hands: bool = False) -> DayReport:
    """The last day that opened, which may still be in progress."""
    if last := deque(days_in(entries, keep_hands), maxlen=1):
        return last[0]
    raise BadInput(_NO_DAY)


def days_in(
    entries: Iterable[Entry], keep_hands: bool = False, street: int = 0
) -> Iterator[DayReport]:
    """Each day as it closes. `street` is how many were waiting before the first entry."""
    keeper: Bookkeeper | None = None
    last_day, last_reserve = 0, 0
    for entry in entries:
        event = entry.event
        if type(event) is ev.DayOpened:
            if keeper or (last_day and entry.day != last_day + 1):
                raise out_of_place(entry)
            keeper = Bookkeeper(entry.day, event, street, keep_hands)
            if last_day and event.reserve != last_reserve:
                found = Discrepancy(entry.seq, "reserve", "", event.reserve, last_reserve)
                keeper.report.discrepancies.append(found)
        elif keeper:
            try:
                keeper.follow(entry, street)
            except (KeyError, ValueError):
                raise out_of_place(entry) from None
            if type(event) is ev.DayClosed:
                yield keeper.finish(street)
                keeper, last_day, last_reserve = None, entry.day, event.reserve
        if type(event) in _STREET_EVENTS:
            street += _street_change(event)
    if keeper:
        yield keeper.finish(street)


def read_day(
    log: Log, day: int | None, keep_hands: bool = False, count_street: bool = False
) -> DayReport:
    """None stands for the last day that opened. Only a file can be searched for it backwards."""
    if day := day or log.last_day():
        return next(read_days(log, day, day, keep_hands, count_street))
    return sum_up_day(log.entries(), keep_hands)


def read_days(
    log: Log, first: int, last: int | None, keep_hands: bool = False, count_street: bool = False
) -> Iterator[DayReport]:
    """From day `first` to day `last`. With no `last`, all that the log has from there on.

    The queue carries over from day to day, so counting it takes a search of all the earlier days.
    Only the room's chart needs that. Without `count_street`, each `Moment.street` may be too low.
    """
    if last and 0 < (opened := log.last_day()) < last:
        raise _no_such_day(last, opened)
    entries = log.entries(day=first if log.is_file else 0)
    street = _street_before(log, first) if count_street and log.is_file else 0
    day = 0
    for report in days_in(entries, keep_hands, street):
        if last and not day and report.day > first:
            raise BadInput(f"the log has no day {first}: it goes on with day {report.day}")
        day = report.day
        if day >= first:
            yield report
        if day == last:
            return
    if last or not day:
        raise _no_such_day(last, day)


def _street_before(log: Log, day: int) -> int:
    entries = log.entries(only=Filter(types=tuple(TYPE_NAMES[kind] for kind in _STREET_EVENTS)))
    earlier = takewhile(lambda entry: entry.day < day, entries)
    return sum(_street_change(entry.event) for entry in earlier)


def _street_change(event: ev.Event) -> int:
    if isinstance(event, ev.PlayerLeft):
        return -1 if event.reason == "gave_up" else 0
    return -1 if isinstance(event, ev.PlayerAdmitted) else +1


def _no_such_day(day: int | None, last: int) -> BadInput:
    return BadInput(f"the log has no day {day}: its last is day {last}" if last else _NO_DAY)
