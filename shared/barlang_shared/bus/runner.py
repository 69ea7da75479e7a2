"""The one loop that keeps a service going: honcho would stop them all if one exited."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress

import redis
from msgspec.structs import replace

from barlang_shared.bus.commit import Fenced
from barlang_shared.bus.connection import UnknownFormat
from barlang_shared.bus.heartbeat import BEAT_SECONDS, beat, stop_beating
from barlang_shared.bus.service import Service
from barlang_shared.console import printable
from barlang_shared.errors import BarlangError
from barlang_shared.logger import logger

# Well under the socket's time-out, and short enough to answer a signal in good time.
PATIENCE_SECONDS = 0.5
FIRST_PAUSE_SECONDS = 0.05
LONGEST_PAUSE_SECONDS = 1.0


def back_off(pause: float) -> float:
    """The pause after one more failure."""
    return min(max(2 * pause, FIRST_PAUSE_SECONDS), LONGEST_PAUSE_SECONDS)


class Runner:
    """Heartbeats come from a thread, so a busy process sends them and a frozen one does not."""

    def __init__(self, service: Service) -> None:
        self.service = service
        self.trouble = ""
        """Why the last turn failed. A cause is said once, and shown by `status` while it lasts."""
        self._loaded, self._starting, self._stopped = False, True, False
        self._beat_now = threading.Event()
        self._wait_for_stop: Callable[[float], bool] = lambda seconds: False

    def run(self, wait_for_stop: Callable[[float], bool]) -> None:
        self._wait_for_stop = wait_for_stop
        heart = threading.Thread(target=self._keep_beating, daemon=True)
        heart.start()
        pause, told = 0.0, None
        while not wait_for_stop(pause):
            began = time.monotonic()
            # The first turn does not wait for work, so that `status` soon sees it start.
            self.turn(PATIENCE_SECONDS if self._loaded else 0)
            # After a long turn, or a freeze, the latest heartbeat may still say that it is stuck.
            self.service.busy_since = ended = time.monotonic()
            if told != (told := self._waiting_for()) or ended - began > BEAT_SECONDS:
                self._beat_now.set()
            pause = 0.0 if self._loaded else back_off(pause)
        if self._loaded:
            # honcho may have stopped the broker already. Nothing is lost by that.
            with suppress(redis.RedisError, Fenced, BarlangError):
                self.service.stop()
        self._stopped = True
        self._beat_now.set()
        heart.join()

    def turn(self, patience: float) -> bool:
        """Take one step. Whatever goes wrong, the next turn starts from what is committed."""
        self.service.busy_since = time.monotonic()
        try:
            if not self._loaded:
                self.service.load()
            self._starting = False
            worked = self.service.step(patience)
        except UnknownFormat:
            raise
        except Exception as error:
            self._loaded = False
            self._report(error)
            return False
        if self.trouble:
            logger.info("at work")
        self._loaded, self.trouble = True, ""
        return worked

    def beat(self) -> None:
        service = self.service
        busy_seconds = round(time.monotonic() - service.busy_since, 1)
        heartbeat = replace(
            service.heartbeat, waiting_for=self._waiting_for(), busy_seconds=busy_seconds
        )
        # The next turn meets the same failure, and reports it.
        with suppress(redis.RedisError):
            service.peers = beat(service.bus, heartbeat)
            service.keep_work()

    def _keep_beating(self) -> None:
        while True:
            self._beat_now.wait(BEAT_SECONDS)
            self._beat_now.clear()
            if self._stopped:
                break
            try:
                self.beat()
            except Exception:  # Without this thread, a working process would pass for dead.
                logger.exception("a heartbeat failed")
        with suppress(redis.RedisError):
            stop_beating(self.service.bus, self.service.heartbeat.name)

    def _waiting_for(self) -> str:
        if self._starting:
            return self.trouble or "loading its state"
        return self.trouble or self.service.heartbeat.waiting_for

    def _report(self, error: Exception) -> None:
        if isinstance(error, Fenced):
            self.service.give_way()
            return
        expected = True
        if isinstance(error, redis.RedisError):
            if self._wait_for_stop(0):  # honcho stops the broker at the same moment.
                return
            trouble = self.service.bus.explain(error)
        elif isinstance(error, BarlangError):
            trouble = str(error)
        else:
            expected = False
            trouble = printable(f"a fault in the program: {type(error).__name__}: {error}")
        if trouble != self.trouble:
            logger.warning("%s", trouble, exc_info=None if expected else error)
        self.trouble = trouble
