"""What every writer to a terminal or a pipe must get right."""

import codecs
import io
import os
import re
import sys

_UNPRINTABLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
# For a terminal whose encoding lacks the signs that our own text uses.
_STAND_INS = {
    **dict(zip("–—−─│╭╮╰╯›‘’„“”·×", '----|++++>\'\'""".x', strict=True)),
    "±": "+/-",
    "…": "...",
}


def printable(text: str) -> str:
    """Any text made safe for one line of a terminal, with its control characters spelled out."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def tell(news: object) -> None:
    """For the user, apart from the command's output."""
    print(f"barlang: {news}", file=sys.stderr, flush=True)


def warn(*doubts: str) -> None:
    for doubt in doubts:
        tell(f"warning: {printable(doubt)}")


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
