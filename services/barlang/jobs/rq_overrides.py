"""RQ's job and worker, changed to run only the den's tasks and to notice a dead worker in seconds.

Import this only after `load_rq`. It relies on RQ's internals, so RQ's version is bounded.
"""

import os
import socket
import time
from collections.abc import Callable, Collection
from typing import Any, ClassVar

from redis import Redis, RedisError
from redis.client import Pipeline
from rq import Queue, SimpleWorker, worker_registration
from rq.exceptions import DequeueTimeout
from rq.executions import Execution
from rq.job import Job
from rq.timeouts import TimerDeathPenalty

from barlang_shared.bus.connection import SOCKET_TIMEOUT_SECONDS
from barlang_shared.bus.heartbeat import ALIVE_SECONDS
from barlang_shared.console import printable
from barlang_shared.errors import BarlangError
from barlang_shared.logger import logger

# Time for a worker to begin a job that it has taken, or to be heard again after Redis was away.
GRACE_SECONDS = 3.0

# The fields by which a stored job could have RQ import a function, or call an address.
_HOOKS = (b"success_callback_name", b"failure_callback_name", b"stopped_callback_name", b"webhooks")


class OwnJob(Job):
    """Its function's name is a key of `tasks`, never a path to import."""

    tasks: ClassVar[dict[str, Callable[..., object]]] = {}

    @property
    def func(self) -> Callable[..., object]:
        if self.func_name not in self.tasks:
            raise BarlangError(f"{self.func_name!r} is not one of the den's tasks")
        return self.tasks[self.func_name]

    def restore(self, raw_data: dict[bytes, bytes]) -> None:
        super().restore({key: raw_data[key] for key in raw_data if key not in _HOOKS})

    def delete(self, pipeline: Pipeline | None = None, *_: bool, **__: bool) -> None:
        """RQ's own raises if the job is gone already, as after a reset."""
        keys = (self.key, self.execution_registry.key)
        (self.connection if pipeline is None else pipeline).delete(*keys)


class OwnWorker(SimpleWorker):
    """Runs a job in its own process: a forking worker loses jobs on fakeredis."""

    # RQ's default uses SIGALRM, which StopSignal needs for its own deadline.
    death_penalty_class = TimerDeathPenalty
    connection_timeout = SOCKET_TIMEOUT_SECONDS

    def __init__(self, name: str, client: Redis) -> None:
        options: dict[str, Any] = {"serializer": "json", "prepare_for_work": False}
        super().__init__([], name, connection=client, job_class=OwnJob, **options)
        self.hostname, self.pid = socket.gethostname(), os.getpid()
        self._unheld_since: dict[str, dict[str, float]] = {}
        """By queue and job: when this worker first saw a taken job that no living worker has."""

    def work_on(self, queue: Queue, wait_seconds: int | None) -> bool:
        """Do one job, if one comes. Only from a single queue can RQ take one and survive a kill."""
        try:
            taken = Queue.dequeue_any([queue], wait_seconds, self.connection, OwnJob, "json")
            if taken:
                self.execute_job(*taken)
        except DequeueTimeout:
            return False
        finally:
            self.executions.clear()  # Otherwise a job that a Redis error ended would be renewed.
        return bool(taken)

    def prepare_job_execution(self, job: Job, remove_from_intermediate_queue: bool = True) -> None:
        """Queues are read one at a time, so every job has passed through an intermediate one."""
        super().prepare_job_execution(job, True)

    def handle_exception(self, job: Job, *exc_info: Any) -> None:
        error = exc_info[1]
        if not isinstance(error, RedisError):  # Only that is worth a retry.
            job.retries_left = 0
            cause = str(error) if isinstance(error, BarlangError) else repr(error)
            logger.warning("%s", printable(f"job {job.id} failed: {cause}"))

    def renew(self) -> None:
        """Renew the current job's lease, and rewrite the record that `rq info` reads."""
        for execution in list(self.executions.values()):
            self.maintain_heartbeats(execution.job, execution)
        with self.connection.pipeline() as pipeline:
            self.heartbeat(int(ALIVE_SECONDS), pipeline)
            self.birth_date = self.birth_date or self.last_heartbeat
            state = "busy" if self.executions else "idle"
            pipeline.hset(self.key, mapping={**self.serialize(), "state": state})
            worker_registration.register(self, pipeline)
            pipeline.execute()

    def retry_abandoned(self, queue: Queue, living: Collection[str]) -> None:
        """Queue again the jobs whose workers have no heartbeat. Call this between two jobs.

        RQ's own cleanup compares the clocks of different machines, and takes a lock that outlasts
        a kill by five minutes. Two workers may retry a job at once, which only wastes a run.
        """
        taken: dict[str, str | None] = dict.fromkeys(queue.intermediate_queue.get_job_ids())
        taken.update(queue.started_job_registry.get_job_and_execution_ids(cleanup=False))
        now, earlier, unheld = time.monotonic(), self._unheld_since.pop(queue.name, {}), {}
        for job_id, execution_id in taken.items():
            if not (job := queue.fetch_job(job_id)):  # Another run of it has finished.
                queue.intermediate_queue.remove(job_id)
                self.connection.zrem(queue.started_job_registry.key, f"{job_id}:{execution_id}")
            elif execution_id and job.worker_name in living and job.worker_name != self.name:
                continue
            elif now - (since := earlier.get(job_id, now)) < GRACE_SECONDS:
                unheld[job_id] = since
            else:
                self._retry(job, queue, execution_id)
        if unheld:
            self._unheld_since[queue.name] = unheld

    def _retry(self, job: Job, queue: Queue, execution_id: str | None) -> None:
        """With no retries left, the job fails."""
        cause = "one worker after another died on it: see whether they ran out of memory"
        outcome = "is queued again" if job.should_retry else f"is given up, since {cause}"
        logger.warning("job %s was left unfinished, and %s", printable(job.id), outcome)
        execution = Execution(execution_id, job.id, self.connection) if execution_id else None
        self.handle_job_failure(job, queue, exc_string=cause, execution=execution)
        queue.intermediate_queue.remove(job.id)
