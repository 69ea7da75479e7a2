"""What every writer to standard output must get right."""

import codecs
import io
import os
import sys

# For a terminal whose encoding lacks the signs that our own text uses.
_STAND_INS = {
    **dict(zip("–—−─│╭╮╰╯›‘’„“”·×", '----|++++>\'\'""".x', strict=True)),
    "±": "+/-",
    "…": "...",
}


def choose_encodings() -> None:
    """A terminal gets its locale's encoding. A pipe or a file gets UTF-8, in any locale."""
    codecs.register_error("stand_in", _stand_in)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = stream.encoding if stream.isatty() else "utf-8"
            # honcho must get each line as it is written.
            stream.reconfigure(encoding=encoding, errors="stand_in", line_buffering=True)


def wants_colour() -> bool:
    return sys.stdout.isatty() and not os.getenv("NO_COLOR") and os.getenv("TERM") != "dumb"


def discard_output() -> None:
    """For when the reader has gone: later writes, and Python's last flush, then fail no more."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    """Any other letter is spelled out, so that two names never look alike."""
    assert isinstance(error, UnicodeEncodeError)
    letter = error.object[error.start]
    return _STAND_INS.get(letter, ascii(letter)[1:-1]), error.start + 1
