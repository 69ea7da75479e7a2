"""The jobs service: an RQ worker in the den's own loop, since RQ's exits when Redis is away, is
slow to stop, and cannot change its queues. Every job is safe to cut short, and to run again."""

import logging
import math
import time
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from barlang.jobs import load_rq, reports, study_queue
from barlang.jobs.study_queue import Capabilities, StudyQueue
from barlang_shared.bus.connection import Bus, open_client
from barlang_shared.bus.service import Service
from barlang_shared.console import printable
from barlang_shared.log.reader import den_in
from barlang_shared.logger import logger
from barlang_shared.settings import Settings

if TYPE_CHECKING:
    from rq import Queue


class JobsService(Service):
    role = "jobs"

    def __init__(self, bus: Bus, settings: Settings) -> None:
        super().__init__(bus)
        load_rq(bus.namespace)
        from barlang.jobs.rq_overrides import OwnJob, OwnWorker

        self._settings, self._capabilities = settings, Capabilities.here()
        self.heartbeat.strategies = self._capabilities.strategies
        self._client = open_client(settings.broker_url)  # RQ wants one with the default protocol.
        self._worker = OwnWorker(self.heartbeat.name, self._client)
        logging.getLogger("rq").propagate = False
        logging.getLogger("rq").addHandler(logging.NullHandler())
        OwnJob.tasks = {
            reports.TASK: partial(reports.write_page, settings),
            study_queue.TASK: lambda name, part: self._running[name].play(part),
        }
        self._running: dict[str, StudyQueue] = {}
        """The studies that this worker has seen, until they end."""

    def load(self) -> None:
        self.check_server()
        self.den_id = None

    def step(self, patience: float) -> bool:
        self.bus.check_format()
        queues = self._worker.queues = [*self._pages(), *self._studies()]
        if not queues:
            time.sleep(patience)
        for queue in queues:
            self._worker.retry_abandoned(queue, {peer.name for peer in self.peers})
            seconds = math.ceil(patience) if patience and queue is queues[-1] else None
            if self._worker.work_on(queue, seconds):
                return True
        return False

    def keep_work(self) -> None:
        self._worker.renew()

    def _pages(self) -> Iterator["Queue"]:
        """The queue of the den whose log is at hand. At a start, failed pages are tried again."""
        if den_id := den_in(self._settings.served_log_dir):
            queue = reports.reports_queue(self._client, self.bus.namespace, den_id)
            if den_id != self.den_id:
                for job_id in queue.failed_job_registry.get_job_ids():
                    if job := queue.fetch_job(job_id):
                        queue.failed_job_registry.requeue(job)
            self.den_id = den_id
            yield queue

    def _studies(self) -> Iterator["Queue"]:
        """The queues of the studies that this worker can help. One that is over is taken down."""
        names = {queue.name for queue in self._worker.queue_class.all(self._client)}
        names = {name for name in names if name.startswith(study_queue.PREFIX)}
        for name in sorted(names | self._running.keys()):
            study = self._running.get(name) or StudyQueue(self._client, self.bus.namespace, name)
            if not (needs := study.needs()):
                study.take_down()
                self._running.pop(name, None)
                continue
            missing = self._capabilities.missing(needs)
            if name not in self._running:
                self._running[name] = study
                news = f"takes no work from {name}, as {missing}" if missing else f"joins {name}"
                logger.info("this worker %s", printable(news))
            if not missing:
                yield study.queue
