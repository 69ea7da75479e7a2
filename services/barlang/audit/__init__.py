"""A second reading of the rules, which checks an `events.jsonl` and shares no logic with the den.

It goes through each day in the order of the rules, and compares each line of the log with the line
that the rules call for.
"""

import os
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from barlang.audit import days, door, rounds, tables
from barlang.audit.books import Account, Books
from barlang.audit.reader import EndOfLog, Fault, Reader
from barlang_shared.errors import BadInput
from barlang_shared.messages.events import EVENT_TYPES

__all__ = ["Account", "Fault", "audit"]

# An event that no module checks would be a fault in every log that has it.
_CHECKED = {*days.CHECKED, *door.CHECKED, *tables.CHECKED, *rounds.CHECKED}
if _unchecked := [name for name, kind in EVENT_TYPES.items() if kind not in _CHECKED]:
    raise TypeError(f"the audit does not check {', '.join(_unchecked)}: see the CHECKED lists")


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
            f"{path}: {error.strerror}: give an events.jsonl, or the folder that has one"
        ) from None
    with file:
        return _check(file, path)


def _check(file: BinaryIO, source: object) -> Account:
    log, books = Reader(file, str(source)), Books()
    with suppress(EndOfLog):
        days.follow_den(log, books)
    return books.account_after(log.seq)
