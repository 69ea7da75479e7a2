"""Spreads a study over the jobs workers, and collects the results of its jobs."""

import secrets
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from functools import partial
from itertools import count

import msgspec
import redis

from barlang.experiment import Experiment, Part
from barlang.experiment.playing import Backend, PlayedPart
from barlang.jobs import enqueue
from barlang.jobs.study_queue import (
    EXPIRY_SECONDS,
    PREFIX,
    TASK,
    Capabilities,
    JobResult,
    StudyQueue,
)
from barlang_shared.bus.connection import UNREACHABLE, Bus, check_version, explain, open_client
from barlang_shared.bus.heartbeat import BEAT_SECONDS, Heartbeat, living
from barlang_shared.console import printable
from barlang_shared.errors import BarlangError
from barlang_shared.game.guard import BrokenStrategy
from barlang_shared.settings import Settings

# How long a first worker is waited for. Once one has been seen, the wait has no end.
PATIENCE_SECONDS = 10
POLL_SECONDS = 0.05

_REMEDY = "start `barlang serve jobs` with this release, Redis and namespace, or leave out --queue"


def on_workers(settings: Settings, tell: Callable[[str], None]) -> Backend:
    """`tell` gets what the user should know while waiting."""
    return partial(_play_on_workers, settings, tell)


def _play_on_workers(
    settings: Settings, tell: Callable[[str], None], experiment: Experiment
) -> Generator[PlayedPart, None, None]:
    url, here = settings.broker_url, Capabilities.here()
    strategies = {name: here.strategies[name] for name in experiment.strategies()}
    needs = Capabilities(here.release, strategies)
    try:
        with open_client(url) as client:
            bus = Bus(client, settings.namespace, url)
            bus.check_format()
            check_version(bus)
            study = StudyQueue(client, settings.namespace, PREFIX + secrets.token_hex(6))
            try:
                yield from _Dispatcher(bus, study, experiment, needs, tell).play()
            finally:
                with suppress(redis.RedisError):  # Otherwise it expires, and a worker removes it.
                    client.connection_pool.disconnect()  # Ctrl-C may have cut a reply in two.
                    study.take_down()
    except redis.RedisError as error:
        raise BarlangError(explain(error, url)) from None


class _Dispatcher:
    def __init__(
        self,
        bus: Bus,
        study: StudyQueue,
        experiment: Experiment,
        needs: Capabilities,
        tell: Callable[[str], None],
    ) -> None:
        self._bus, self._study, self._tell = bus, study, tell
        self._experiment, self._needs = experiment, needs
        self._unsent = deque(experiment.parts())
        self._sent: dict[str, Part] = {}
        self._numbers = count()
        self._workers, self._trouble = 0, ""
        self._unable: set[str] = set()
        self._count_due, self._deadline = 0.0, time.monotonic() + PATIENCE_SECONDS

    def play(self) -> Iterator[PlayedPart]:
        while self._unsent or self._sent:
            try:
                if time.monotonic() >= self._count_due:
                    self._count_workers()
                self._queue_parts()
                time.sleep(POLL_SECONDS)
                yield from self._collect()
            except UNREACHABLE as error:
                self._report(f"waiting for the broker: {self._bus.explain(error)}")
                time.sleep(BEAT_SECONDS)

    def _queue_parts(self) -> None:
        """Only a few parts are queued at a time, so Redis holds little, however long the study."""
        while self._unsent and len(self._sent) < 4 * self._workers + 2:
            args = (TASK, self._study.name, msgspec.json.encode(self._unsent[0]).decode())
            name, seconds = next(self._numbers), EXPIRY_SECONDS
            job_id = enqueue(self._study.queue, *args, name=name, wait=seconds, keep=seconds)
            self._sent[job_id] = self._unsent.popleft()

    def _collect(self) -> Iterator[PlayedPart]:
        queue, job_ids = self._study.queue, list(self._sent)
        jobs = queue.job_class.fetch_many(job_ids, queue.connection, queue.serializer)
        for job_id, job in zip(job_ids, jobs, strict=True):
            status = job and job.get_status(refresh=False)
            result = job.latest_result() if job and status in ("finished", "failed") else None
            if job and result and result.exc_string:
                cause = result.exc_string.strip().rpartition("\n")[2]
                raise BarlangError(f"the worker {job.worker_name} failed: {cause}")
            if result and result.return_value:
                runs = msgspec.json.decode(result.return_value, type=JobResult)
                if isinstance(runs, str):
                    raise BrokenStrategy(runs)
                yield self._sent.pop(job_id), runs
            elif not job or status == "finished":  # It has lapsed, or Redis was emptied.
                self._unsent.appendleft(self._sent.pop(job_id))

    def _count_workers(self) -> None:
        self._study.post(self._experiment, self._needs)
        self._count_due, self._workers = time.monotonic() + BEAT_SECONDS, 0
        for worker in (beat for beat in living(self._bus) if beat.role == "jobs"):
            if not (missing := self._hindrance(worker)):
                self._workers, self._deadline = self._workers + 1, float("inf")
            elif worker.name not in self._unable:
                self._unable.add(worker.name)
                self._tell(printable(f"the worker {worker.name} cannot help, as {missing}"))
        nobody = "no worker that can help" if self._unable else "no worker"
        if time.monotonic() >= self._deadline:
            raise BarlangError(f"{nobody} came in {PATIENCE_SECONDS} seconds: {_REMEDY}")
        self._report(
            "" if self._workers else f"{nobody} is listening, so the study waits: {_REMEDY}"
        )

    def _hindrance(self, worker: Heartbeat) -> str:
        """Raises BrokenStrategy if the worker is stuck in a strategy of this study."""
        missing = Capabilities(worker.release, worker.strategies).missing(self._needs)
        if missing or not worker.faults:
            return missing
        if any(repr(name) in worker.faults[0] for name in self._needs.strategies):
            raise BrokenStrategy(worker.faults[0])
        return f"{worker.faults[0]}: start it again"

    def _report(self, trouble: str) -> None:
        if trouble != self._trouble:
            self._tell(trouble or "the study goes on")
        self._trouble = trouble
