"""The bytes of a file or of standard input, and their text."""

import codecs
import sys
from contextlib import suppress
from pathlib import Path

from barlang.roster.guess.encoding import REMEDY, guess_encoding, point_out_damage, unmarked_utf16
from barlang.roster.rows import MAX_BYTES, SAVE_AS, TOO_LARGE, Notes, line_ends, quoted

_OTHER_FORMATS: dict[bytes | tuple[bytes, ...], str] = {
    b"\xd0\xcf\x11\xe0": "an old Office file (.xls, .doc) or one with a password",
    b"%PDF-": "a PDF",
    b"{\\rtf": "rich text (RTF)",
    (b"\x1f\x8b", b"\x89PNG", b"\xff\xd8\xff"): "an archive or a picture",
    b"<?xml": "XML",
    (b"<html", b"<!DOCTYPE", b"<!doctype"): "a web page",
}
_UNICODE = ("utf-8", "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be")


def read_source(source: str | Path) -> tuple[bytes, str]:
    """The bytes, and what messages call their file."""
    name = "<stdin>" if str(source) == "-" else str(source)
    try:
        if str(source) == "-":
            return sys.stdin.buffer.read(MAX_BYTES + 1) if sys.stdin else b"", name
        with Path(source).open("rb") as file:
            return file.read(MAX_BYTES + 1), name
    except FileNotFoundError:
        cause = "no such file: check the name and the folder"
    except IsADirectoryError:
        cause = "this is a folder: name a file in it"
    except OSError as error:
        cause = f"cannot be read: {error.strerror or error}"
    raise Notes(name).refusal(cause)


def is_workbook(data: bytes, notes: Notes) -> bool:
    """False for text. Any other format is refused by its name."""
    if len(data) > MAX_BYTES:
        raise notes.refusal(TOO_LARGE)
    for start, what in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise notes.refusal(f"this is {what}: {SAVE_AS}")
    return data.startswith(b"PK\x03\x04")


def decode(data: bytes, given: str | None, notes: Notes) -> str:
    codec, evident = given and _codec(given, notes), _evident(data)
    # One --encoding serves all of a command's files, so it yields to a file that shows its own.
    if codec and evident and not codec.startswith(evident[: len("utf-16")]):
        notes.warn(1, f"the file is {evident.upper()}, so --encoding {given} is not used")
    encoding = evident or codec or guess_encoding(data, notes)
    try:
        text = data.decode(encoding)
    except UnicodeError as error:
        before = data[: getattr(error, "start", 0)].decode(encoding, "ignore")
        cause = f"this line is not {encoding.upper()}, or the file is cut short: {REMEDY}"
        raise notes.refusal(cause, line_ends(before) + 1) from None
    point_out_damage(text, notes)
    # Joined files have a byte order mark in the middle, and DOS ends a file with Ctrl-Z.
    return text.replace("\ufeff", "").removesuffix("\x1a")


def _codec(encoding: str, notes: Notes) -> str:
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        cause = f"--encoding {quoted(encoding)} is not known: try cp1250, cp1252, cp852 or utf-8"
        raise notes.refusal(cause) from None
    return codecs.lookup(encoding).name


def _evident(data: bytes) -> str | None:
    for encoding in _UNICODE:
        if data.startswith("\ufeff".encode(encoding)):
            return encoding
    with suppress(UnicodeDecodeError):
        if not (data.decode().isascii() or unmarked_utf16(data)):
            return "utf-8"
    return None
