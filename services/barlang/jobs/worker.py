"""The jobs service: an RQ worker in the den's own loop, since RQ's exits when Redis is away, is
slow to stop, and cannot change its queues. Every job is safe to cut short, and to run again."""

import logging
import math
import time
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

import msgspec

from barlang.aggregator.folder import den_in
from barlang.experiment.plan import Part, Plan
from barlang.experiment.tally import play_part
from barlang.jobs import reports, study_queue
from barlang.jobs.queues import load_rq
from barlang.jobs.study_queue import Capabilities, StudyQueue
from barlang_shared.bus.connection import Bus, open_client
from barlang_shared.bus.service import Service
from barlang_shared.game.names import printable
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

        self._settings, self._capabilities = settings, Capabilities.here(settings)
        self.heartbeat.release = self._capabilities.release
        self.heartbeat.strategies = self._capabilities.strategies
        self._client = open_client(settings.broker_url)  # RQ wants one with the default protocol.
        self._worker = OwnWorker(self.heartbeat.name, self._client)
        logging.getLogger("rq").propagate = False
        logging.getLogger("rq").addHandler(logging.NullHandler())
        OwnJob.tasks = {
            reports.TASK: partial(reports.write_page, settings),
            study_queue.TASK: self._play_part,
        }
        self._plans: dict[str, Plan | None] = {}
        """Of the studies that are running. Each is fetched for its first part."""

    def load(self) -> None:
        self.check_server()
        self.den_id = None

    def step(self, patience: float) -> bool:
        self.bus.den_id()  # Refuses an unknown format.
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
        for name in sorted({n for n in names if n.startswith(study_queue.PREFIX)} | {*self._plans}):
            study = StudyQueue(self._client, self.bus.namespace, name)
            if not (needs := study.needs()):
                study.take_down()
                self._plans.pop(name, None)
                continue
            missing = self._capabilities.missing(needs)
            if name not in self._plans:
                self._plans[name] = None
                news = f"takes no work from {name}, as {missing}" if missing else f"joins {name}"
                logger.info("this worker %s", printable(news))
            if not missing:
                yield study.queue

    def _play_part(self, name: str, part: str) -> str | None:
        study = StudyQueue(self._client, self.bus.namespace, name)
        plan = self._plans[name] = self._plans.get(name) or study.plan()
        if not plan:
            return None
        return msgspec.json.encode(play_part(plan, msgspec.json.decode(part, type=Part))).decode()
