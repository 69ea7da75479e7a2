"""Stopping on a signal: the current step may finish, if it does so within the grace period."""

import atexit
import os
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import FrameType

STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGQUIT)
GRACE_SECONDS = 1.25

_POLL_SECONDS = 0.25
_HONCHO_POLL_SECONDS = 0.5


class StopSignal:
    """Takes over the stop signals. Every step is atomic, so cutting one short loses nothing."""

    def __init__(self) -> None:
        self.received = False
        for number in STOP_SIGNALS:
            signal.signal(number, self._receive)
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As under nohup.
            signal.signal(signal.SIGHUP, self._receive)
        if "HONCHO_PROCESS_NAME" in os.environ:
            threading.Thread(target=_end_with_honcho, args=(_ancestors(),), daemon=True).start()

    def wait(self, seconds: float) -> bool:
        """Sleep for this long, or until a stop signal. True if one has come."""
        until = time.monotonic() + seconds
        while not self.received and (left := until - time.monotonic()) > 0:
            time.sleep(min(left, _POLL_SECONDS))
        return self.received

    def _receive(self, number: int, frame: FrameType | None) -> None:
        # Ctrl-C under honcho can bring two signals at once, so a second one changes nothing.
        if not self.received:
            self.received = True
            signal.signal(signal.SIGALRM, lambda *_: os._exit(0))
            signal.setitimer(signal.ITIMER_REAL, GRACE_SECONDS)
            # Python drops its handlers as it ends, and the alarm would then kill it.
            atexit.register(signal.setitimer, signal.ITIMER_REAL, 0)


@contextmanager
def deferred_interrupt() -> Iterator[None]:
    """A Ctrl-C within the block takes effect at its end."""
    usual = signal.getsignal(signal.SIGINT)
    if not callable(usual) or threading.current_thread() is not threading.main_thread():
        yield  # No KeyboardInterrupt can come here anyway.
        return
    received: list[int] = []
    signal.signal(signal.SIGINT, lambda number, _: received.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
        if received:
            signal.raise_signal(signal.SIGINT)


def _end_with_honcho(ancestors: list[int]) -> None:
    """Stop when honcho is killed or its terminal is closed, since it then signals nobody."""
    with suppress(OSError):
        if b"honcho" not in _read_proc(ancestors[-1], "cmdline"):
            return  # A unit that `honcho export` wrote has the same variable.
    while _ancestors() == ancestors:
        time.sleep(_HONCHO_POLL_SECONDS)
    os.kill(os.getpid(), signal.SIGTERM)


def _ancestors() -> list[int]:
    """This process's ancestors, up to honcho. Without /proc, only the parent is known.

    The parent is a helper that relays the output, and there may be a fork server above it.
    """
    ancestors = [os.getppid()]
    with suppress(OSError):
        while len(ancestors) < 2 or b"multiprocessing" in _read_proc(ancestors[-1], "cmdline"):
            ancestors.append(int(_read_proc(ancestors[-1], "stat").rpartition(b")")[2].split()[1]))
    return ancestors


def _read_proc(pid: int, what: str) -> bytes:
    return Path(f"/proc/{pid}/{what}").read_bytes()
