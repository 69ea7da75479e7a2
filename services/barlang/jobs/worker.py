"""The jobs service. It takes jobs from RQ in a loop of its own, since RQ's exits when Redis is
away, is slow to stop, and cannot change its queues."""

import logging
import os
import socket
import threading
import time
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

import redis

from barlang.analysis.study.plan import Part, Plan
from barlang.analysis.study.tally import play_part
from barlang.jobs import reports, study_queue
from barlang.jobs.queues import load_rq
from barlang.jobs.study_queue import BEAT_SECONDS, Capabilities, Done, Failed, Present, StudyQueue
from barlang_shared.bus.connection import Bus, UnknownFormat, address, open_client
from barlang_shared.bus.runner import back_off
from barlang_shared.errors import BarlangError
from barlang_shared.game.names import printable
from barlang_shared.logger import logger
from barlang_shared.settings import Settings
from barlang_shared.signals import StopSignal

if TYPE_CHECKING:
    from rq import Queue

# How soon a worker with no queue to wait on looks for one again.
IDLE_SECONDS = 0.2


def serve_jobs(settings: Settings) -> None:
    """Work until a signal comes. Every job is safe to cut short, and to run again."""
    stop = StopSignal()
    service = JobsService(settings)
    where = address(settings.broker_url)
    logger.info("%s serves %r at %s", service.name, settings.namespace, where)
    threading.Thread(target=service.keep_answering, daemon=True).start()
    pause, trouble = 0.0, ""
    while not stop.wait(pause):
        try:
            pause = service.step()
        except UnknownFormat:
            raise
        except Exception as error:
            pause = back_off(pause)
            if (cause := service.explain(error)) != trouble:
                logger.warning("%s", trouble := cause)
        else:
            if trouble:
                logger.info("at work")
            trouble = ""


class JobsService:
    def __init__(self, settings: Settings) -> None:
        load_rq(settings.namespace)
        from barlang.jobs.job import OwnJob, OwnWorker

        self._settings, self._capabilities = settings, Capabilities.here(settings)
        self._client = open_client(settings.broker_url)
        self._bus = Bus(self._client, settings.namespace, settings.broker_url)
        self.name = f"{socket.gethostname()}-{os.getpid()}"
        self._worker = OwnWorker(
            [], connection=self._client, job_class=OwnJob, serializer="json", prepare_for_work=False
        )
        logging.getLogger("rq").propagate = False
        logging.getLogger("rq").addHandler(logging.NullHandler())
        OwnJob.tasks = {
            reports.TASK: partial(reports.write_page, settings),
            study_queue.TASK: self._play_part,
        }
        self._job_id: str | None = None
        self._den_id: str | None = None
        self._known_studies: set[str] = set()
        self._plans: dict[str, Plan] = {}

    def step(self) -> float:
        """Run a job, if one comes within a beat. Returns how long to pause before the next."""
        from rq import Queue
        from rq.exceptions import DequeueTimeout

        try:
            queues = {queue.key: queue for queue in self._queues()}
            if not queues:
                return IDLE_SECONDS
            key, job_id = Queue.lpop(list(queues), int(BEAT_SECONDS), self._client)
            self._run(queues[key.decode()], job_id.decode())
        except DequeueTimeout:
            pass
        except redis.RedisError:
            self._den_id = None  # A page may have been lost with the connection.
            raise
        return 0

    def keep_answering(self) -> None:
        """Tell each study that this worker lives. A thread does it, since a part may be long."""
        while True:
            with suppress(Exception):  # The main loop meets the same trouble, and reports it.
                for study, needs in self._studies():
                    study.send(Present(self.name, self._job_id, self._capabilities.missing(needs)))
            time.sleep(BEAT_SECONDS)

    def explain(self, error: BaseException) -> str:
        if isinstance(error, redis.RedisError):
            return self._bus.explain(error)
        kind = "" if isinstance(error, BarlangError) else f"{type(error).__name__}: "
        return printable(f"{kind}{error}")

    def _studies(self) -> list[tuple[StudyQueue, Capabilities]]:
        self._bus.den_id()  # Refuses an unknown format.
        return study_queue.studies(self._client, self._settings.namespace)

    def _queues(self) -> list["Queue"]:
        """Those that this worker can serve now. Pages come before studies."""
        settings, studies, queues = self._settings, self._studies(), []
        if den_id := reports.den_in(settings.served_log_dir):
            queues.append(reports.reports_queue(self._client, settings.namespace, den_id))
            if den_id != self._den_id:
                reports.take_up_unfinished(queues[0])
        self._den_id = den_id

        for study, needs in studies:
            if not (missing := self._capabilities.missing(needs)):
                queues.append(study.queue)
            if study.id not in self._known_studies:
                news = f"takes no work from study {study.id}, as {missing}"
                logger.log(
                    logging.WARNING if missing else logging.INFO,
                    "this worker %s",
                    printable(news if missing else f"joins study {study.id}"),
                )
        self._known_studies = {study.id for study, _ in studies}
        self._plans = {key: self._plans[key] for key in self._plans.keys() & self._known_studies}
        return queues

    def _run(self, queue: "Queue", job_id: str) -> None:
        worker = self._worker
        worker.failure, self._job_id = None, job_id
        try:
            if job := queue.fetch_job(job_id):
                worker.execute_job(job, queue)
        finally:
            self._job_id = None
            worker.executions.clear()
            self._client.delete(worker.key)  # RQ's counters, which nothing reads.
        if worker.failure:
            logger.warning("job %s failed: %s", printable(job_id), self.explain(worker.failure))
            queue.failed_job_registry.cleanup()

    def _play_part(self, study_id: str, setup: int, first_day: int, days: int) -> None:
        study = StudyQueue(self._client, self._settings.namespace, study_id)
        if not (plan := self._plans.get(study_id) or study.plan()):
            return
        self._plans[study_id], part = plan, Part(setup, first_day, days)
        try:
            tally = play_part(plan, part)
        except Exception as error:
            study.send(Failed(self.name, self.explain(error)))
            raise
        study.send(Done(part, tally))
