"""The checkpoint beside the log, and bringing the den back from it when Redis has lost it.

The checkpoint may be seconds older than the log. It holds everything from outside on which a logged
line depends, and the rest follows from the seed, so the den plays those seconds again to the same
bytes.
"""

import time
import zlib
from contextlib import suppress
from itertools import count, takewhile
from pathlib import Path

import msgspec

from barlang.aggregator.folder import CHECKPOINT, QUEUED, Lengths, LogFolder
from barlang_shared.bus.commit import MESSAGE
from barlang_shared.bus.connection import Bus
from barlang_shared.bus.inbox import readable
from barlang_shared.bus.keys import STATE_FORMAT
from barlang_shared.bus.state import Snapshot, clear_den, loss, migrate_den, resume_from
from barlang_shared.bus.watch import read_log_folder
from barlang_shared.errors import BarlangError
from barlang_shared.log.reader import DEN_ID, JSON_LOG, den_in
from barlang_shared.logger import logger
from barlang_shared.messages.codec import encode
from barlang_shared.messages.events import Batch
from barlang_shared.messages.log import Entry, encode_lines, number
from barlang_shared.messages.orders import Order


class LogPosition(msgspec.Struct):
    """How far the log has come."""

    marker: str
    next_slot: int = 1
    seq: int = 0
    lengths: Lengths = (0, 0)
    chunk_sizes: list[int] = []
    unreported_days: list[int] = []
    rebuilding_text: bool = False
    """While this is set, the text log is not to be trusted, whatever its length."""


class Header(msgspec.Struct):
    """A checkpoint's first line. The snapshot follows it, as MessagePack."""

    format: str
    namespace: str
    address: str
    number: int
    """Counts the den's checkpoints. Redis holds it too, so a lower one there means lost data."""
    checksum: int

    def is_of(self, bus: Bus) -> bool:
        return (self.namespace, self.address) == (bus.namespace, bus.address)


def read_position(bus: Bus) -> LogPosition | None:
    """None until an aggregator has begun the log of the den in Redis."""
    stored = bus.redis.hget(bus.keys.aggregator, "position")
    return msgspec.json.decode(stored, type=LogPosition) if stored else None


def position_in(snapshot: Snapshot) -> LogPosition:
    return msgspec.json.decode(snapshot.hashes["aggregator"][b"position"], type=LogPosition)


def write_checkpoint(folder: LogFolder, bus: Bus, snapshot: Snapshot) -> None:
    body = msgspec.msgpack.encode(snapshot)
    serial = int(snapshot.hashes["den"][b"checkpoint"])
    header = Header(STATE_FORMAT, bus.namespace, bus.address, serial, zlib.crc32(body))
    folder.replace(CHECKPOINT, encode(header), b"\n", body)


def read_header(folder: LogFolder) -> Header | None:
    """None if the folder has no checkpoint, or a damaged one."""
    try:
        with (folder.path / CHECKPOINT).open("rb") as file:
            return msgspec.json.decode(file.readline(4096), type=Header)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None


def decode_checkpoint(stored: bytes) -> Snapshot:
    """Raises ValueError, with the cause."""
    first_line, _, body = stored.partition(b"\n")
    header = msgspec.json.decode(first_line, type=Header)
    if header.format != STATE_FORMAT:
        raise ValueError(f"it is in format {header.format!r}, which needs a newer barlang")
    if zlib.crc32(body) != header.checksum:
        raise ValueError("it is damaged")
    return msgspec.msgpack.decode(body, type=Snapshot)


def keep_queued(folder: LogFolder, parts: list[Order]) -> None:
    """Keep an order on disk until a checkpoint has it, since Redis may not last that long."""
    folder.replace(f"{QUEUED}/{time.time_ns()}.jsonl", b"\n".join(map(encode, parts)))


def queued_orders(folder: LogFolder) -> dict[str, bytes]:
    """By the names of their files, oldest first."""
    orders = {}
    for file in sorted((folder.path / QUEUED).glob("*.jsonl")):
        with folder.explained(), suppress(FileNotFoundError):  # The aggregator has just taken it.
            orders[f"{QUEUED}/{file.name}"] = file.read_bytes()
    return orders


def parts_of(queued: dict[str, bytes]) -> list[bytes]:
    return [part for order in queued.values() for part in order.splitlines()]


def find_folder(bus: Bus, configured: Path) -> LogFolder:
    """For a command: the folder that the aggregator uses, if that is on this machine."""
    den_id, used = bus.den_id(), read_log_folder(bus)
    is_elsewhere = den_id and used and den_in(configured) != den_id == den_in(used)
    return LogFolder(used if used and is_elsewhere else configured)


def is_at_home(folder: LogFolder, bus: Bus) -> bool:
    """Whether the folder holds the den of this Redis and namespace, even if Redis has lost it."""
    if not (owner := folder.owner()):
        return False
    if owner == bus.den_id():
        return True
    header = read_header(folder)
    return bool(header and header.is_of(bus)) and not _holds_another_den(bus, folder)


def unwritten_entries(bus: Bus, position: LogPosition) -> list[Entry]:
    """What the aggregator would log next, as far as the first slot that has not come."""
    messages = readable(bus.redis.xrange(bus.keys.events), list[Batch])
    waiting = {batch.slot: batch for batches in reversed(messages) for batch in batches}
    slots = takewhile(waiting.__contains__, count(position.next_slot))
    return list(number((waiting[slot] for slot in slots), position.seq))


def reconcile(bus: Bus, folder: LogFolder) -> None:
    """Resume the folder's den if Redis has lost any of it. Refuse the folder of another den.

    A coordinator founds a den whenever Redis is empty. That den has no log yet, so the one in the
    folder replaces it, and takes over any orders that it was given.
    """
    if not den_in(folder.path) and read_header(folder):
        folder.replace(DEN_ID, position_in(_read_checkpoint(folder)).marker.encode())
    if (was_reset := bus.redis.get(bus.keys.reset)) and was_reset.decode() == folder.owner():
        folder.mark_reset()
    if (in_redis := bus.den_id()) and folder.was_reset(in_redis):
        clear_den(bus)
        in_redis = None
    migrate_den(bus)
    owner, header, position = folder.owner(), read_header(folder), read_position(bus)
    if owner and header and _holds_another_den(bus, folder):
        raise BarlangError(
            f"{folder.path} belongs to one den, and Redis holds another, whose log is in "
            f"{read_log_folder(bus)}: set BARLANG_LOG_DIR to that. If the den in Redis was founded "
            "by mistake, `barlang reset` ends it, and leaves this folder's den as it is"
        )
    if position:
        folder.check(position.marker, position.lengths)
    if not owner:
        return
    if in_redis != owner and header and not header.is_of(bus):
        raise BarlangError(
            f"{folder.path} belongs to the den {header.namespace!r} at {header.address}. If this "
            "is a second den, give it a BARLANG_LOG_DIR of its own. If that den has moved here, "
            f"run `barlang backup FILE --namespace {header.namespace}` and then "
            "`barlang restore FILE --force`"
        )
    if (
        in_redis != owner
        or not position
        or loss(bus)
        or (header and _has_gone_back(bus, folder, header, position))
    ):
        resume(bus, folder)
        logger.warning("Redis did not hold all of the den, so it resumes from the checkpoint")


def resume(bus: Bus, folder: LogFolder) -> None:
    """Put the checkpoint into Redis. The caller holds the folder's lock."""
    snapshot = _read_checkpoint(folder)
    position = position_in(snapshot)
    folder.check(position.marker, position.lengths)
    den = snapshot.hashes["den"]
    den.pop(b"halted", None)
    # These go ahead of any orders that were given after Redis had lost them.
    snapshot.streams[bus.keys.short(bus.keys.orders)] += [
        (b"*", {MESSAGE: order}) for order in parts_of(queued_orders(folder))
    ]
    if (last := folder.last_entry()) and last.seq > position.seq:
        den[b"replay_until"] = encode((last.day, last.tick))
    resume_from(bus, snapshot)


def _read_checkpoint(folder: LogFolder) -> Snapshot:
    try:
        return decode_checkpoint((folder.path / CHECKPOINT).read_bytes())
    except FileNotFoundError:
        cause = "it has no checkpoint"
    except (OSError, ValueError) as error:
        cause = f"its checkpoint cannot be read ({getattr(error, 'strerror', error)})"
    raise BarlangError(
        f"{folder.path} belongs to a den that is not whole in Redis, and {cause}. If this is a "
        "second den, give it a BARLANG_LOG_DIR of its own. Otherwise restore a backup, or start "
        "over with `barlang reset`, which keeps the log"
    )


def _holds_another_den(bus: Bus, folder: LogFolder) -> bool:
    """Whether Redis holds a den that has begun a log elsewhere, and that no reset has ended."""
    den_id = bus.den_id()
    if not den_id or den_id == folder.owner() or folder.was_reset(den_id):
        return False
    return read_position(bus) is not None


def _has_gone_back(bus: Bus, folder: LogFolder, header: Header, position: LogPosition) -> bool:
    """Whether Redis is older than the checkpoint, or lacks the last lines of the log."""
    checkpoint, replay_until = bus.redis.hmget(bus.keys.den, "checkpoint", "replay_until")
    if int(checkpoint or 0) < header.number:
        return True
    last = folder.last_entry()
    if not last or last.seq <= position.seq or replay_until == encode((last.day, last.tick)):
        return False
    # An aggregator that died before its commit also leaves lines, but Redis still has those.
    lines = encode_lines(unwritten_entries(bus, position))
    return not lines.startswith(folder.read(JSON_LOG, position.lengths[1], len(lines) + 1))
