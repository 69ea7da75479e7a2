"""RQ's job and worker, made to run only the den's own tasks, and to notice a death in seconds."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any, ClassVar

from redis import RedisError
from redis.client import Pipeline
from rq import Queue, SimpleWorker, worker_registration
from rq.intermediate_queue import IntermediateQueue
from rq.job import Job
from rq.timeouts import TimerDeathPenalty
from rq.utils import now

from barlang.jobs.queues import RETRIES
from barlang_shared.bus.connection import SOCKET_TIMEOUT_SECONDS
from barlang_shared.bus.heartbeat import ALIVE_SECONDS
from barlang_shared.errors import BarlangError
from barlang_shared.game.names import printable
from barlang_shared.logger import logger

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
        if self.retries_left is None:  # The first release queued its jobs without any.
            self.retries_left = RETRIES

    def retry(self, queue: Queue, pipeline: Pipeline) -> None:
        logger.warning("job %s was left unfinished, and is queued again", printable(self.id))
        super().retry(queue, pipeline)

    def delete(self, pipeline: Pipeline | None = None, *_: bool, **__: bool) -> None:
        """RQ's own raises if the job is gone already, as after a reset."""
        keys = (self.key, self.execution_registry.key)
        (self.connection if pipeline is None else pipeline).delete(*keys)


class _Popped(IntermediateQueue):
    """The jobs that a worker has taken and not begun. RQ would leave them there for a minute."""

    def should_be_cleaned_up(self, job_id: str) -> bool:
        return now() - (self.get_first_seen(job_id) or now()) > timedelta(seconds=ALIVE_SECONDS)


class OwnWorker(SimpleWorker):
    """Runs a job in its own process: a forking worker loses jobs on fakeredis."""

    # The usual one takes over the alarm, by which a stopped service keeps its deadline.
    death_penalty_class = TimerDeathPenalty
    connection_timeout = SOCKET_TIMEOUT_SECONDS

    def get_heartbeat_ttl(self, job: Job, working_time: float = 0.0) -> int:
        return int(ALIVE_SECONDS)

    def prepare_job_execution(self, job: Job, remove_from_intermediate_queue: bool = True) -> None:
        """Queues are read one at a time, so every job has passed through an intermediate one."""
        super().prepare_job_execution(job, True)

    def handle_exception(self, job: Job, *exc_info: Any) -> None:
        error = exc_info[1]
        if not isinstance(error, RedisError):  # The service's next step meets that too.
            job.retries_left = 0
            cause = str(error) if isinstance(error, BarlangError) else repr(error)
            logger.warning("%s", printable(f"job {job.id} failed: {cause}"))

    def show_life(self) -> None:
        """Renew the job in hand, and the record that `rq info` reads, which a reset may take."""
        for execution in list(self.executions.values()):
            self.maintain_heartbeats(execution.job, execution)
        with self.connection.pipeline() as pipeline:
            self.heartbeat(int(ALIVE_SECONDS), pipeline)
            self.birth_date = self.birth_date or self.last_heartbeat
            state = "busy" if self.executions else "idle"
            pipeline.hset(self.key, mapping={**self.serialize(), "state": state})
            worker_registration.register(self, pipeline)
            pipeline.execute()

    def retry_abandoned(self, queue: Queue) -> None:
        _Popped(queue.key, self.connection).cleanup(self, queue)
        # RQ takes a lock for this, which a kill would leave behind for minutes. So look first.
        if queue.started_job_registry.get_expired_job_ids():
            queue.started_job_registry.cleanup()
