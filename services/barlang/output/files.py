"""The files that `report` and `study` write: all of one or nothing, and never over an input."""

import os
import secrets
import sys
from collections.abc import Iterable
from pathlib import Path

from barlang_shared.errors import BadInput, BarlangError


def check_targets(targets: Iterable[Path | None], sources: Iterable[str | Path | None]) -> None:
    """Due before the work, so that an hour's study is not lost to a mistyped folder."""
    taken = {Path(source).resolve() for source in sources if source}
    for target in filter(None, targets):
        place = target.resolve()
        if place in taken:
            raise BadInput(f"{target} would be overwritten, and this command uses it: rename one")
        if place.is_dir():
            raise BadInput(f"{target} is a folder: name a file in it")
        if not place.parent.is_dir():
            raise BadInput(f"{target} cannot be written: make the folder {target.parent} first")
        if not os.access(place if place.exists() else place.parent, os.W_OK):
            raise BadInput(f"{target} may not be written: choose another place")
        taken.add(place)


def save(target: Path, content: str | bytes) -> None:
    write_whole(target, content)
    print(f"Wrote {target}.", file=sys.stderr)


def write_whole(target: Path, content: str | bytes) -> None:
    """A reader sees the old file or the new one, never a part."""
    data = content.encode() if isinstance(content, str) else content
    if target.exists() and not target.is_file():  # A pipe or a device cannot be replaced.
        target.write_bytes(data)
        return
    place = target.resolve()
    draft = place.with_name(f".{secrets.token_hex(4)}.draft")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(place)
    except OSError as error:
        raise BarlangError(
            f"{target} cannot be written ({error.strerror}): make room, or choose another place"
        ) from None
    finally:
        draft.unlink(missing_ok=True)
