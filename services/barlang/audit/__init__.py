"""A second reading of the rules, which checks an `events.jsonl` and shares no logic with the den.

It walks through each day as the rules tell it, and asks the log for the line that is due.
"""

import os
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from barlang.audit.books import Account, Books
from barlang.audit.days import follow_den
from barlang.audit.reader import EndOfLog, Fault, Reader
from barlang_shared.errors import BadInput
from barlang_shared.game.names import printable

__all__ = ["Account", "Fault", "audit"]


def audit(log: bytes | str | os.PathLike[str] | BinaryIO) -> Account:
    """Check a log: its bytes, its path, its folder or an open file.

    Raises Fault at the first line that breaks a rule, and BadInput for what is not a log.
    """
    if isinstance(log, bytes):
        return _check(BytesIO(log), "<log>")
    if not isinstance(log, str | os.PathLike):
        return _check(log, getattr(log, "name", "<log>"))
    path = Path(log)
    try:
        if path.is_dir():
            path /= "events.jsonl"
        file = path.open("rb")
    except OSError as error:
        raise BadInput(
            printable(f"{path}: {error.strerror}: give an events.jsonl, or the folder that has one")
        ) from None
    with file:
        return _check(file, path)


def _check(file: BinaryIO, source: object) -> Account:
    log, books = Reader(file, str(source)), Books()
    with suppress(EndOfLog):
        follow_den(log, books)
    return books.draw_up(log.seq)
