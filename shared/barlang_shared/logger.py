"""A process's own diagnostics, as opposed to the den's log of events."""

import atexit
import logging
import os
import queue
import threading
import time
from contextlib import suppress

logger = logging.getLogger("barlang")

_MOST_WAITING = 16
_WAIT_SECONDS = 0.5


class Outlet:
    """Standard output or error. If nobody reads it, it drops text and never blocks."""

    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._waiting: queue.Queue[str] = queue.Queue(_MOST_WAITING)
        self._dropped = 0
        threading.Thread(target=self._keep_writing, daemon=True).start()
        atexit.register(self._finish)

    def write(self, text: str) -> None:
        note = (
            f"({self._dropped} lines are left out: nobody was reading)\n" if self._dropped else ""
        )
        try:
            self._waiting.put(note + text, timeout=0 if self._dropped else _WAIT_SECONDS)
            self._dropped = 0
        except queue.Full:
            self._dropped += text.count("\n")

    def _finish(self) -> None:
        """Give what still waits a moment to be written."""
        deadline = time.monotonic() + _WAIT_SECONDS / 2
        while self._waiting.unfinished_tasks and time.monotonic() < deadline:
            time.sleep(0.005)

    def _keep_writing(self) -> None:
        # Not through sys.stdout, whose lock Python needs as it exits.
        while True:
            rest = memoryview(self._waiting.get().encode(errors="backslashreplace"))
            with suppress(OSError):
                while rest:
                    rest = rest[os.write(self._descriptor, rest) :]
            self._waiting.task_done()


def log_to_stderr(name: str, outlet: Outlet | None = None) -> None:
    handler = logging.StreamHandler(outlet)
    handler.setFormatter(logging.Formatter(f"{name}: %(message)s"))
    logger.handlers, logger.propagate = [handler], False
    logger.setLevel(logging.INFO)
