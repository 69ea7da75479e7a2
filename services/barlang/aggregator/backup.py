"""A den as a whole: backing it up, restoring it, and ending it for `reset` and `restore`."""

import re
import secrets
import shutil
import tempfile
import time
import zlib
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, is_zipfile

from barlang.aggregator.checkpoint import (
    decode_checkpoint,
    is_at_home,
    position_in,
    queued_orders,
    read_header,
    read_position,
    reconcile,
    resume,
    unwritten_entries,
    write_checkpoint,
)
from barlang.aggregator.folder import (
    CHECKPOINT,
    LOGS,
    PAGES,
    QUEUED,
    FolderInUse,
    LogFolder,
    as_text,
    new_marker,
)
from barlang_shared.bus.commit import Commit, Fenced
from barlang_shared.bus.connection import Bus, eviction_risk
from barlang_shared.bus.heartbeat import living
from barlang_shared.bus.state import Snapshot, clear_den
from barlang_shared.errors import BadInput, BarlangError
from barlang_shared.log.reader import DEN_ID, JSON_LOG
from barlang_shared.messages.codec import encode
from barlang_shared.messages.log import encode_lines
from barlang_shared.wording import Lang
from barlang_shared.wording.sentences import text_lines

_BLOCK_BYTES = 1 << 20
# No other member of an archive is ever written to disk.
_UNPACKED = re.compile(rf"events\.(jsonl|log)|day-[^/]*\.html|{QUEUED}/\d+\.jsonl")
# What `zipfile` raises for a damaged archive, depending on where the damage is.
_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, OSError, RuntimeError, ValueError)

# How long a running aggregator is given to write what is left.
PATIENCE_SECONDS = 20
_POLL_SECONDS = 0.02


def is_backup(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return {CHECKPOINT, JSON_LOG} <= set(archive.namelist())
    except _DAMAGE:
        return False


def write_backup(folder: LogFolder, file: BinaryIO) -> None:
    """A ZIP archive of the checkpoint and the log, made from the folder alone.

    The den may play on. A line is logged, and a queued order deleted, only after a checkpoint holds
    its cause. So the archive is consistent if the checkpoint is read last.
    """
    queued, lengths = queued_orders(folder), folder.lengths()
    try:
        checkpoint = (folder.path / CHECKPOINT).read_bytes()
        position = position_in(decode_checkpoint(checkpoint))
    except ValueError as error:
        raise BarlangError(
            f"{folder.path / CHECKPOINT} cannot be read ({error}): the aggregator writes a new "
            "one when it starts"
        ) from None
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(CHECKPOINT, checkpoint)
        for name, orders in queued.items():
            archive.writestr(name, orders)
        for name, length in zip(LOGS, map(max, lengths, position.lengths), strict=True):
            with archive.open(name, "w", force_zip64=True) as member:
                for offset in range(0, length, _BLOCK_BYTES):
                    member.write(folder.read(name, offset, min(_BLOCK_BYTES, length - offset)))
        for page in sorted(folder.path.glob(PAGES)):
            archive.write(page, page.name)
    folder.check(position.marker, position.lengths)  # A reset may have come in the meantime.


def restore_backup(bus: Bus, folder: LogFolder, path: Path, lang: Lang, force: bool) -> Path | None:
    """Returns what `end_den` does for the den that was replaced."""
    snapshot = _read_backup(path)
    if risk := eviction_risk(bus):
        raise BarlangError(f"nothing was restored: {risk}")
    if not force and (bus.den_id() or folder.owner()):
        place = f"{bus.namespace!r} at {bus.address}" if bus.den_id() else folder.path
        raise BadInput(
            f"there is a den in {place} already: restore into another BARLANG_NAMESPACE and "
            "BARLANG_LOG_DIR, or add --force to end that den, whose log is kept"
        )
    # Unpacked first, so that a full disk ends no den.
    with folder.explained():
        folder.path.mkdir(parents=True, exist_ok=True)
        unpacked = Path(tempfile.mkdtemp(prefix=".restore-", dir=folder.path))
    try:
        with folder.explained(), ZipFile(path) as archive:
            archive.extractall(unpacked, [n for n in archive.namelist() if _UNPACKED.fullmatch(n)])
        if not is_at_home(folder, bus):  # Otherwise its aggregator must be halted first.
            folder.lock()
        rest = end_den(bus, folder, lang) if force else None
        _install(bus, folder, unpacked, snapshot)
    finally:
        folder.unlock()
        shutil.rmtree(unpacked)
    return rest


def _read_backup(path: Path) -> Snapshot:
    """Reads all of it, so that damage is found before anything is changed."""
    if not path.is_file():
        raise BadInput(f"{path} is not a file: name one that `barlang backup` wrote")
    try:
        if not is_zipfile(path):
            raise ValueError("it is cut short, or is another kind of file")
        with ZipFile(path) as archive:
            if damaged := archive.testzip():
                raise ValueError(f"its {damaged} is damaged")
            snapshot = decode_checkpoint(archive.read(CHECKPOINT))
            if archive.getinfo(JSON_LOG).file_size < position_in(snapshot).lengths[1]:
                raise ValueError("its log is cut short")
    except _DAMAGE as error:
        cause = error.args[0] if isinstance(error, KeyError) else error
        raise BadInput(f"{path} is not a sound backup ({cause}), so nothing was changed") from None
    return snapshot


def _install(bus: Bus, folder: LogFolder, unpacked: Path, snapshot: Snapshot) -> None:
    """The den gets a new id, since its log may part from that of the den that was backed up."""
    den_id, position = secrets.token_hex(8), position_in(snapshot)
    position.marker = new_marker(den_id)
    snapshot.hashes["den"][b"id"] = den_id.encode()
    snapshot.hashes["aggregator"][b"position"] = encode(position)
    snapshot.hashes["picture"][b"folder"] = bytes(folder.path.resolve())
    folder.move_aside()
    with folder.explained():
        for file in unpacked.iterdir():
            file.replace(folder.path / file.name)
    folder.append(folder.lengths(), b"", b"")  # Syncs both logs.
    write_checkpoint(folder, bus, snapshot)
    folder.replace(DEN_ID, position.marker.encode())
    resume(bus, folder)


def end_den(bus: Bus, folder: LogFolder, lang: Lang) -> Path | None:
    """Log its last events, and clear the den from Redis, never to resume.

    If they cannot be added to the log, they go into the file that is returned. This may take the
    folder's lock, which the caller releases.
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
