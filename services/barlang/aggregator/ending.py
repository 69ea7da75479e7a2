"""Ending a den, for `reset` and `restore`: its last events are logged, and it never resumes."""

import time
from contextlib import suppress
from pathlib import Path

from barlang.aggregator.checkpoint import (
    is_at_home,
    read_header,
    read_position,
    reconcile,
    unwritten_entries,
)
from barlang.aggregator.folder import FolderInUse, LogFolder, as_text
from barlang_shared.bus.commit import Commit, Fenced
from barlang_shared.bus.connection import Bus
from barlang_shared.bus.heartbeat import living
from barlang_shared.bus.state import clear_den
from barlang_shared.errors import BarlangError
from barlang_shared.messages.log import encode_lines
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.sentences import text_lines

# How long a running aggregator is given to write what is left.
PATIENCE_SECONDS = 20
_POLL_SECONDS = 0.02


def end_den(bus: Bus, folder: LogFolder, lang: Lang) -> Path | None:
    """Clear the den from Redis. This may take the folder's lock, which the caller releases.

    If the last events cannot be added to the log, they go into the file that is returned.
    """
    is_here = is_at_home(folder, bus)
    _halt(bus)
    try:
        if is_here:
            _take_over(bus, folder)
        else:
            _wait_for_aggregator(bus)
        rest = _write_last_events(bus, folder, lang, is_here)
    except BaseException:
        bus.redis.hdel(bus.keys.den, "halted")
        raise
    den_id, has_log = bus.den_id(), bool(read_position(bus))
    if den_id and den_id != folder.owner():
        bus.redis.set(bus.keys.reset, den_id)
    if is_here:
        folder.mark_reset()
    elif folder.owner() and not has_log and not read_header(folder):
        # A log without a checkpoint keeps a den from being founded. It may be another den's, so
        # it is only moved aside.
        folder.lock()
        folder.move_aside()
    clear_den(bus)
    return rest


def _halt(bus: Bus) -> None:
    """The coordinator starts nothing more, and the aggregator then gives up the folder."""
    if den_id := bus.den_id():
        commit = Commit(bus)
        commit.fence(bus.keys.den, "id", den_id)
        commit.remove(bus.keys.den, ["halted"])  # A full Redis runs a script that deletes first.
        commit.put(bus.keys.den, {"halted": 1})
        with suppress(Fenced):
            commit.apply()


def _take_over(bus: Bus, folder: LogFolder) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            folder.lock()
            break
        except FolderInUse:
            if time.monotonic() > deadline:
                raise BarlangError(
                    f"nothing was changed, since the process that writes the log in {folder.path} "
                    "does not let go of it: stop that process, and try again"
                ) from None
            time.sleep(_POLL_SECONDS)
            _halt(bus)  # The aggregator may have resumed the den in the meantime.
    # The last events may be only in the checkpoint. A den that cannot resume can still be ended.
    with suppress(BarlangError):
        reconcile(bus, folder)
    _halt(bus)


def _wait_for_aggregator(bus: Bus) -> None:
    """One on another machine reports `waiting_for` once it has written all that it can."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while bus.redis.hexists(bus.keys.den, "halted") and time.monotonic() < deadline:
        if all(beat.waiting_for for beat in living(bus) if beat.role == "aggregator"):
            return
        time.sleep(_POLL_SECONDS)


def _write_last_events(bus: Bus, folder: LogFolder, lang: Lang, is_here: bool) -> Path | None:
    position = read_position(bus)
    entries = unwritten_entries(bus, position) if position else []
    if not position or not entries:
        return None
    json = encode_lines(entries)
    if is_here and folder.holds(position.marker, position.lengths):
        folder.append(position.lengths, as_text(text_lines(entries, lang)), json)
        return None
    name = f"unwritten-{bus.den_id()}.jsonl"
    folder.replace(name, json)
    return folder.path / name
