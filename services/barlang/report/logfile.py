"""Finds a day in a log that may hold thousands, without decoding those before it."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from barlang.report.accounts import DayReport
from barlang.report.day import STREET_CHANGES, sum_up_day
from barlang_shared.errors import BadInput
from barlang_shared.messages.log import (
    MAX_LINE_BYTES,
    TYPE_NAMES,
    Entry,
    decode_line,
    is_unfinished,
    lines_of,
    read_entries,
)

BLOCK_BYTES = 1 << 18

# The street carries over, so its length is all that a day needs of the days before. A name cannot
# match, since a quote within one is escaped.
_STREET_EVENTS = {TYPE_NAMES[kind].encode(): change for kind, change in STREET_CHANGES.items()}
_STREET_EVENT = re.compile(rb'"type": ?"(%b)"' % b"|".join(_STREET_EVENTS))


def read_day(path: Path, day: int | None = None) -> DayReport:
    try:
        with path.open("rb") as log:
            if log.seekable():
                with suppress(ValueError):
                    return _leap_to(log, day)
                log.seek(0)  # Only from the top can a damaged line be given its number.
            return sum_up_day(read_entries(log, path), day)
    except OSError as error:
        raise BadInput(
            f"{path}: {error.strerror}: name an events.jsonl, such as logs/run/events.jsonl"
        ) from None


def _leap_to(log: BinaryIO, day: int | None) -> DayReport:
    """Raises ValueError for a line that cannot be read."""
    # The last lines may be a closed den's, which bear the number of a day that has not opened.
    log.seek(max(0, log.seek(0, os.SEEK_END) - BLOCK_BYTES))
    surely_opened = _day_at_end(log.read()) - 1
    street = _skip_to(log, min(day or surely_opened, surely_opened))
    return sum_up_day(_entries(log), day, street)


def _entries(log: BinaryIO) -> Iterator[Entry]:
    for line in lines_of(log):
        try:
            yield decode_line(line)
        except ValueError:
            if not is_unfinished(line):
                raise
            return


def _skip_to(log: BinaryIO, day: int) -> int:
    """Move to a line shortly before this day, and return how many wait on the street there."""
    street = start = log.seek(0)
    while block := log.read(BLOCK_BYTES) + log.readline(MAX_LINE_BYTES):
        if _day_at_end(block) >= day:
            break
        found = Counter(_STREET_EVENT.findall(block))
        street += sum(_STREET_EVENTS[kind] * times for kind, times in found.items())
        start += len(block)
    log.seek(start)
    return street


def _day_at_end(block: bytes) -> int:
    """Of the last whole line. Raises ValueError if there is none."""
    _, line, _ = (b"\n" + block).rsplit(b"\n", 2)
    return decode_line(line).day
