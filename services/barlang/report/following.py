"""Hands the events of a report's day to whoever wants more than its sums."""

import mmap
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from barlang_shared.errors import BadInput
from barlang_shared.messages import events as ev
from barlang_shared.messages.log import Entry, read_entries


class Follower(Protocol):
    def follow(self, entry: Entry) -> None: ...


_F = TypeVar("_F", bound=Follower)


class LatestDay(Generic[_F]):
    """Begins a new follower whenever a day opens, unless one is to follow `all_days`."""

    def __init__(self, begin: Callable[[], _F], all_days: bool = False) -> None:
        self.follower = begin()
        self._begin, self._all_days = begin, all_days

    def follow(self, entry: Entry) -> None:
        if type(entry.event) is ev.DayOpened and not self._all_days:
            self.follower = self._begin()
        self.follower.follow(entry)


def followed(entries: Iterable[Entry], followers: list[Follower]) -> Iterator[Entry]:
    for entry in entries:
        try:
            for follower in followers:
                follower.follow(entry)
        except (KeyError, ValueError):
            raise BadInput(
                f"event {entry.seq} does not follow from those before it: the log is damaged, "
                "and `barlang audit` can tell more"
            ) from None
        yield entry


def entries_from(path: Path, first_day: int | None, last_day: int) -> Iterator[Entry]:
    """Earlier days are searched, not decoded. No name can match: its quotes are escaped."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as log:
        if first_day and (found := re.search(rb'"day": ?%d\b' % first_day, log)):
            file.seek(log.rfind(b"\n", 0, found.start()) + 1)
        yield from takewhile(lambda entry: entry.day <= last_day, read_entries(file, path))
