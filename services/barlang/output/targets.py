"""Files that a user names for output: which may be replaced, and how one is written whole."""

import os
import re
import secrets
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NamedTuple

from barlang.aggregator.folder import CHECKPOINT, QUEUED, RESET
from barlang.output.spreadsheets import BYTE_ORDER_MARK, own_workbook_columns
from barlang_shared.errors import BadInput, BarlangError
from barlang_shared.log.reader import DEN_ID, JSON_LOG, STANDARD_INPUT, TEXT_LOG

Input = str | Path | None

# Every command reads it, if it is there.
_SETTINGS_FILE = Path(".env")
_STANDARD_OUTPUT = Path("/dev/stdout")
_HEAD_BYTES = 1 << 16

# The files of a log folder, and how each begins, so that it is known under any name.
_LOG_FILES = {
    JSON_LOG: r'\{"seq": ?\d+,',
    TEXT_LOG: r"(day \d+|\d+\. nap) +\d+:\d\d  ",
    DEN_ID: r"\w{1,16}\n[0-9a-f]{16}\n\Z",
    CHECKPOINT: r'\{"format":"\d+","namespace":',
}

# The columns by which each kind of spreadsheet is known.
_COLUMNS = {
    "report": {"day", "kind", "name", "profit", "lies_told"},
    "hands": {"round", "seat", "first_card", "pot"},
    "study": {"house_profit_mean", "best_day_seed"},
    "season": {"house_profit_mean", "best_run_seed"},
    "rank": {"strategy", "rank", "ahead_of"},
}
_KEY = re.compile("[a-z0-9_]+")
# Pages from version 0.1 do not name the command that wrote them, and are known by their titles.
_PAGE_TITLES = {
    "report": r"Day \d+ \(|\d+\. nap \(",
    "study": r"Does the den pay|Megéri-e a barlang",
    "season": r"Does the den last|Kitart-e a barlang",
    "solve": r"Can the den be beaten|Megverhető-e a barlang",
}


class Target(NamedTuple):
    path: Path
    is_earlier_output: Callable[[Path], bool] = lambda _: False
    """Whether the file that is there may be replaced without --force."""


def page_target(path: Path, command: str) -> Target:
    mark = f'<meta name="generator" content="barlang {command}">'
    if command in _PAGE_TITLES:
        mark += f"|<title>Kártyabarlang · ({_PAGE_TITLES[command]})"
    page = re.compile(rf"\s*<!doctype html>.{{0,500}}?({mark})", re.DOTALL)
    return Target(path, lambda found: _is_empty(found) or bool(page.match(_head(found))))


def csv_target(path: Path, kind: str) -> Target:
    def has_our_headings(found: Path) -> bool:
        """One such as `My notes`, or an empty one, shows that somebody has added a column."""
        headings = re.split("[,;]", _head(found).partition("\n")[0].rstrip("\r"))
        return _COLUMNS[kind] <= set(headings) and all(map(_KEY.fullmatch, headings))

    return Target(path, lambda found: _is_empty(found) or has_our_headings(found))


def workbook_target(path: Path, kind: str) -> Target:
    return Target(
        path, lambda found: _is_empty(found) or _COLUMNS[kind] <= set(own_workbook_columns(found))
    )


def check_targets(targets: Iterable[Target], inputs: Iterable[Input], force: bool) -> None:
    """Call this before the work, so that an hour's study is not lost to a mistyped folder."""
    read = {_identity(source) for source in inputs if source}
    if _SETTINGS_FILE.exists():
        read.add(_identity(_SETTINGS_FILE))
    written = set()
    for path, is_earlier_output in targets:
        place, identity = Path(os.path.realpath(path)), _identity(path)
        if str(path) == STANDARD_INPUT:
            raise BadInput("this output cannot go to standard output: name a file in place of -")
        if place.is_dir():
            raise BadInput(f"{path} is a folder: name a file in it")
        if path.exists() and not path.is_file():
            continue  # A pipe or a device holds nothing that could be lost.
        if place.is_symlink():
            raise BadInput(f"{path} is a link that leads back to itself: choose another name")
        if not place.parent.is_dir():
            raise BadInput(f"{path} cannot be written: make the folder {place.parent} first")
        if not os.access(place.parent, os.W_OK) or (
            place.exists() and not os.access(place, os.W_OK)
        ):
            raise BadInput(f"{path} may not be written: choose another place")
        if identity in read:
            raise BadInput(f"{path} is an input of this command: choose another name")
        if identity in written:
            raise BadInput(f"{path} is named for two outputs: rename one")
        if identity == _identity(_STANDARD_OUTPUT) and not _is_empty(place):
            raise BadInput(f"{path} is where the output is being appended: name another file")
        if _is_log(place):
            raise BadInput(
                f"{path} belongs to a den's log, which is never replaced: choose another name"
            )
        if place.exists() and not force and not is_earlier_output(place):
            raise BadInput(
                f"{path} is already there, and is not an earlier output of this kind: "
                "choose another name, or add --force to replace it"
            )
        written.add(identity)


def save(path: Path, content: bytes) -> None:
    with saving(path) as file:
        file.write(content)


@contextmanager
def saving(path: Path) -> Iterator[BinaryIO]:
    """Like `replacing`, and tells the user."""
    with replacing(path) as file:
        yield file
    print(f"Wrote {path}.", file=sys.stderr)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A reader sees the old file or the new one, never a part. The old file's mode is kept."""
    if path.exists() and not path.is_file():  # A pipe or a device is written to as it is.
        with path.open("wb") as device:
            yield device
        return
    place = Path(os.path.realpath(path))
    draft = place.with_name(f".{secrets.token_hex(4)}.draft")
    try:
        with draft.open("xb") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(place, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(place)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise BarlangError(
            f"{path} cannot be written ({error.strerror}): make room, or choose another place"
        ) from None
    finally:
        draft.unlink(missing_ok=True)


def _identity(file: str | Path) -> object:
    """Equal for two names of one file, be it through a link or standard input."""
    try:
        found = os.fstat(0) if str(file) == STANDARD_INPUT else Path(file).stat()
    except OSError:
        return os.path.realpath(file)
    return found.st_dev, found.st_ino


def _is_log(place: Path) -> bool:
    if (place.parent / DEN_ID).exists() and place.name in (QUEUED, RESET):
        return True
    head = _head(place) if place.exists() else ""
    return any(place.name == name or re.match(start, head) for name, start in _LOG_FILES.items())


def _is_empty(path: Path) -> bool:
    return not path.stat().st_size


def _head(path: Path) -> str:
    with path.open("rb") as file:
        return file.read(_HEAD_BYTES).decode(errors="replace").removeprefix(BYTE_ORDER_MARK)
