"""Stopping on a signal: finish the step in hand, but never take long over it."""

import atexit
import os
import signal
import time
from types import FrameType

STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGQUIT)
GRACE_SECONDS = 1.25

_GLANCE_SECONDS = 0.25


class StopSignal:
    """Takes over the stop signals. Every step is atomic, so cutting one short loses nothing."""

    def __init__(self) -> None:
        self.received = False
        for number in STOP_SIGNALS:
            signal.signal(number, self._receive)

    def wait(self, seconds: float) -> bool:
        """Pause, unless or until a signal has come. True if one has."""
        until = time.monotonic() + seconds
        while not self.received and (left := until - time.monotonic()) > 0:
            time.sleep(min(left, _GLANCE_SECONDS))
        return self.received

    def _receive(self, number: int, frame: FrameType | None) -> None:
        # Ctrl-C under honcho can bring two signals at once, so a second one changes nothing.
        if not self.received:
            self.received = True
            signal.signal(signal.SIGALRM, lambda *_: os._exit(0))
            signal.setitimer(signal.ITIMER_REAL, GRACE_SECONDS)
            # Python drops its handlers as it ends, and the alarm would then kill it.
            atexit.register(signal.setitimer, signal.ITIMER_REAL, 0)
