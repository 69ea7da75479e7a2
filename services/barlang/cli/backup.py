"""`barlang backup`, `restore` and `reset`: the commands that handle a den as a whole."""

import sys
from contextlib import suppress
from pathlib import Path

import redis

from barlang.aggregator.backup import end_den, is_backup, restore_backup, write_backup
from barlang.aggregator.checkpoint import find_folder, read_header, read_position
from barlang.aggregator.folder import CHECKPOINT, LogFolder, private_files
from barlang.output.targets import Target, check_targets, saving
from barlang.request import Request, option, positional
from barlang_shared.bus.connection import Bus, reach
from barlang_shared.errors import BadInput, BarlangError
from barlang_shared.settings import BROKER_SETTINGS, Settings


class BackupRequest(Request):
    SETTINGS = (*BROKER_SETTINGS, "log_dir")

    file: Path = positional("FILE", "the archive to write; it is a ZIP file")
    force: bool = option("replace a file that is not an earlier backup", False)


class RestoreRequest(Request):
    SETTINGS = (*BackupRequest.SETTINGS, "lang")

    file: Path = positional("FILE", "an archive that `barlang backup` wrote")
    force: bool = option("end the den that is there; its log is kept", False)


class ResetRequest(Request):
    SETTINGS = RestoreRequest.SETTINGS

    yes: bool = option("do not ask first", False, short="-y")


def backup(request: BackupRequest) -> None:
    folder = _folder_to_back_up(request.settings)
    check_targets([Target(request.file, is_backup)], [folder.path / CHECKPOINT], request.force)
    with private_files(), saving(request.file) as file:
        write_backup(folder, file)


def _folder_to_back_up(settings: Settings) -> LogFolder:
    """Redis only helps to find the folder, so a den can be backed up while it is down."""
    folder, position = LogFolder(settings.served_log_dir), None
    bus = Bus.connect(settings.broker_url, settings.namespace)
    with bus.redis, suppress(redis.RedisError):
        folder, position = find_folder(bus, folder.path), read_position(bus)
    header = read_header(folder)
    if (
        not (header and folder.owner())
        or header.namespace != settings.namespace
        or (position and not folder.holds(position.marker, (0, 0)))
    ):
        raise BadInput(
            f"{folder.path} holds no checkpoint of the den {settings.namespace!r}: back up on "
            "the aggregator's machine, with its BARLANG_LOG_DIR, after it has started once"
        )
    return folder


def restore(request: RestoreRequest) -> None:
    settings, folder = request.settings, LogFolder(request.settings.served_log_dir)
    with private_files(), reach(settings) as bus:
        _tell_of(restore_backup(bus, folder, request.file, settings.lang, request.force))
    print(
        f"Restored the den {bus.namespace!r} at {bus.address}, with its log in {folder.path}. "
        "The services play on from there."
    )


def reset(request: ResetRequest) -> None:
    with private_files(), reach(request.settings) as bus:
        bus.check_format()  # Fail before the question, not after it.
        den = f"the den {bus.namespace!r} at {bus.address}"
        if not request.yes:
            question = f"Clear {den}, with its money, players and bans? [y/N] "
            print(question, end="", file=sys.stderr, flush=True)
            if sys.stdin.readline().strip().lower() not in ("y", "yes", "i", "igen"):
                raise BarlangError("nothing was changed: answer y, or give --yes")
        folder = find_folder(bus, request.settings.served_log_dir)
        try:
            _tell_of(end_den(bus, folder, request.settings.lang))
        finally:
            folder.unlock()
    print(f"Cleared {den}. Its log is kept: the next den moves it to earlier/ in the log folder.")


def _tell_of(last_events: Path | None) -> None:
    if last_events:
        print(f"The old den's log is not here, so its last lines are in {last_events}.")
