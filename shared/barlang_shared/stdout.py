"""What every writer to standard output must get right."""

import os
import sys


def wants_colour() -> bool:
    return sys.stdout.isatty() and not os.getenv("NO_COLOR") and os.getenv("TERM") != "dumb"


def discard_output() -> None:
    """For when the reader has gone: later writes, and Python's last flush, then fail no more."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
