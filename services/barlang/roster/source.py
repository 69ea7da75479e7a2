"""The bytes of a file or of standard input, unless it is plainly something else."""

import sys
from pathlib import Path

from barlang.roster.notes import Notes
from barlang.roster.rows import MAX_BYTES, TOO_LARGE

STANDARD_INPUT = "-"
SAVE_AS = "save the list as .xlsx or .csv"

_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old Office file (.xls, .doc) or one with a password",
    b"%PDF-": "a PDF",
    b"{\\rtf": "rich text (RTF)",
    b"\x1f\x8b": "a gzip archive",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"<?xml": "XML",
    b"<html": "a web page",
    b"<!DOCTYPE": "a web page",
    b"<!doctype": "a web page",
}


def read_bytes(source: str | Path, notes: Notes) -> bytes:
    try:
        if str(source) == STANDARD_INPUT:
            data = sys.stdin.buffer.read(MAX_BYTES + 1) if sys.stdin else b""
        else:
            with Path(source).open("rb") as file:
                data = file.read(MAX_BYTES + 1)
    except FileNotFoundError:
        raise notes.refusal("no such file: check the name and the folder") from None
    except IsADirectoryError:
        raise notes.refusal("this is a folder: name a file in it") from None
    except OSError as error:
        raise notes.refusal(f"cannot be read: {error.strerror or error}") from None
    return data


def check_format(data: bytes, notes: Notes) -> None:
    if len(data) > MAX_BYTES:
        raise notes.refusal(TOO_LARGE)
    for start, what in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise notes.refusal(f"this is {what}: {SAVE_AS}")
