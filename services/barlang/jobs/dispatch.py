"""Spreads a study over the jobs workers.

RQ takes minutes to notice a killed worker. So the study itself watches its parts, and sends again
any that is neither in the queue nor in a living worker's hands. A part played twice counts once.
"""

import secrets
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from itertools import count

import redis
from msgspec.structs import astuple

from barlang.analysis.study.cores import Played
from barlang.analysis.study.plan import Part, Plan
from barlang.jobs.queues import enqueue
from barlang.jobs.study_queue import (
    BEAT_SECONDS,
    TASK,
    Capabilities,
    Done,
    Failed,
    Note,
    Present,
    StudyQueue,
)
from barlang_shared.bus.connection import UNREACHABLE, Bus, explain, open_client
from barlang_shared.errors import BarlangError
from barlang_shared.game.names import printable
from barlang_shared.settings import Settings

# A worker that is silent for this long is gone, and a part that nobody has mentioned is lost.
SILENCE_SECONDS = 3 * BEAT_SECONDS
# How long a first worker is waited for. Once days have been played, the wait has no end.
PATIENCE_SECONDS = 10
WAIT_SECONDS = 3600

_REMEDY = "start `barlang serve jobs` with the same Redis and namespace, or leave out --queue"


def play_on_workers(plan: Plan, settings: Settings, tell: Callable[[str], None]) -> Played:
    """`tell` gets what the user should know while waiting."""
    url, capabilities = settings.broker_url, Capabilities.here(settings)
    needs = Capabilities(
        capabilities.release, {name: capabilities.strategies[name] for name in plan.strategies()}
    )
    try:
        with open_client(url) as client:
            Bus(client, settings.namespace, url).den_id()  # Refuses an unknown format.
            study = StudyQueue(client, settings.namespace, secrets.token_hex(6))
            try:
                yield from _Dispatcher(plan, needs, study, tell).play(url)
            finally:
                with suppress(redis.RedisError):  # The workers then take it down, as it lapses.
                    client.connection_pool.disconnect()  # Ctrl-C may have cut a reply in two.
                    study.take_down()
    except redis.RedisError as error:
        raise BarlangError(explain(error, url)) from None


class _Dispatcher:
    def __init__(
        self, plan: Plan, needs: Capabilities, study: StudyQueue, tell: Callable[[str], None]
    ) -> None:
        self._plan, self._needs, self._study, self._tell = plan, needs, study, tell
        self._unsent = deque(plan.parts())
        self._left = set(self._unsent)
        self._sent: dict[str, Part] = {}
        self._numbers = count()
        # When each job, and each able worker, was last known to be there.
        self._jobs_seen: dict[str, float] = {}
        self._workers_seen: dict[str, float] = {}
        self._unable: set[str] = set()
        self._began = self._looked = time.monotonic()
        self._heard_from_any = False
        self._trouble = ""

    def play(self, url: str) -> Played:
        self._study.post(self._plan, self._needs)
        while self._left:
            try:
                yield from self._step()
            except UNREACHABLE as error:
                self._report(f"waiting for the broker: {explain(error, url)}")
                time.sleep(BEAT_SECONDS)

    def _step(self) -> Played:
        if time.monotonic() - self._looked >= BEAT_SECONDS:
            self._look_around()
        self._keep_workers_fed()
        note = self._study.receive()
        if done := note and self._hear(note):
            yield done.part, done.tally

    def _report(self, trouble: str) -> None:
        if trouble != self._trouble:
            self._tell(trouble or "the study goes on")
        self._trouble = trouble

    def _keep_workers_fed(self) -> None:
        """Only a few parts are queued at a time, so Redis holds little, however long the study."""
        while self._unsent and len(self._sent) < 2 * len(self._workers_seen) + 2:
            part = self._unsent.popleft()
            if part in self._left:
                job_id = f"{self._study.id}-{next(self._numbers)}"
                self._sent[job_id], self._jobs_seen[job_id] = part, time.monotonic()
                args = (self._study.id, *astuple(part))
                enqueue(self._study.queue, TASK, *args, job_id=job_id, wait_seconds=WAIT_SECONDS)

    def _hear(self, note: Note) -> Done | None:
        match note:
            case Failed():
                raise BarlangError(printable(f"the worker {note.worker} failed: {note.cause}"))
            case Present() if note.missing:
                if note.worker not in self._unable:
                    self._unable.add(note.worker)
                    self._tell(
                        printable(f"the worker {note.worker} cannot help, as {note.missing}")
                    )
            case Present():
                self._heard_from_any = True
                self._workers_seen[note.worker] = time.monotonic()
                if note.job_id in self._jobs_seen:
                    self._jobs_seen[note.job_id] = time.monotonic()
            case Done() if note.part in self._left:
                self._left.remove(note.part)
                for job_id in [key for key, part in self._sent.items() if part == note.part]:
                    del self._sent[job_id], self._jobs_seen[job_id]
                return note
        return None

    def _look_around(self) -> None:
        self._study.post(self._plan, self._needs)
        queued = set(self._study.queue.get_job_ids())
        self._looked = now = time.monotonic()
        for job_id, seen in list(self._jobs_seen.items()):
            if job_id in queued:
                self._jobs_seen[job_id] = now
            elif now - seen > SILENCE_SECONDS:
                del self._jobs_seen[job_id]
                self._unsent.appendleft(self._sent.pop(job_id))
        self._workers_seen = {
            name: seen for name, seen in self._workers_seen.items() if now - seen <= SILENCE_SECONDS
        }
        able = " that can help" if self._unable else ""
        if self._workers_seen:
            self._report("")
        elif now - self._began > PATIENCE_SECONDS and not self._heard_from_any:
            raise BarlangError(f"no worker{able} came in {PATIENCE_SECONDS} seconds: {_REMEDY}")
        elif now - self._began > SILENCE_SECONDS:
            self._report(f"no worker{able} is listening, so the study waits: {_REMEDY}")
