"""Reads any lines of an `events.jsonl` by their numbers, however long it is."""

import os
import re
import sys
from bisect import bisect_left
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from barlang.aggregator.folder import JSON_LOG, den_in
from barlang_shared.messages.log import MAX_LINE_BYTES, lines_of

_SEQ = re.compile(rb'\{"seq":([0-9]{1,20}),')


def read_lines(folder: Path, den: str, seqs: range) -> list[bytes] | None:
    """Without their line ends. None unless the folder holds all of them, and of this den."""
    try:
        with (folder / JSON_LOG).open("rb") as log:
            offsets = range(log.seek(0, os.SEEK_END))
            _seek_line(log, bisect_left(offsets, seqs[0], key=lambda at: _seq_from(log, at)))
            lines = [line.rstrip(b"\n") for line in islice(lines_of(log), len(seqs))]
    except OSError:
        return None
    whole = len(lines) == len(seqs) and (_seq(lines[0]), _seq(lines[-1])) == (seqs[0], seqs[-1])
    return lines if whole and den_in(folder) == den else None


def _seek_line(log: BinaryIO, offset: int) -> None:
    """To the first line that starts at this offset or later."""
    log.seek(max(0, offset - 1))
    if offset:
        log.readline(MAX_LINE_BYTES)


def _seq_from(log: BinaryIO, offset: int) -> int:
    _seek_line(log, offset)
    return _seq(log.readline(MAX_LINE_BYTES))


def _seq(line: bytes) -> int:
    """The end of the file, and a line that is not finished, come after every number."""
    found = _SEQ.match(line)
    return int(found[1]) if found else sys.maxsize
