"""RQ's job and worker, made to run nothing but the den's own tasks."""

from collections.abc import Callable
from typing import Any, ClassVar

from redis.client import Pipeline
from rq import SimpleWorker
from rq.job import Job
from rq.timeouts import TimerDeathPenalty

from barlang_shared.bus.connection import SOCKET_TIMEOUT_SECONDS
from barlang_shared.errors import BarlangError

# The fields by which a stored job could have RQ import a function, or call an address.
_HOOKS = (b"success_callback_name", b"failure_callback_name", b"stopped_callback_name", b"webhooks")


class OwnJob(Job):
    """Its function's name is a key of `tasks`, never a path to import."""

    tasks: ClassVar[dict[str, Callable[..., None]]] = {}

    @property
    def func(self) -> Callable[..., None]:
        if self.func_name not in self.tasks:
            raise BarlangError(f"{self.func_name!r} is not one of the den's tasks")
        return self.tasks[self.func_name]

    def restore(self, raw_data: dict[bytes, bytes]) -> Any:
        return super().restore({key: raw_data[key] for key in raw_data if key not in _HOOKS})

    def delete(self, pipeline: Pipeline | None = None, *_: bool, **__: bool) -> None:
        """RQ's own raises if the job is gone already, as after a reset or a study's end."""
        keys = (self.key, self.execution_registry.key)
        (self.connection if pipeline is None else pipeline).delete(*keys)


class OwnWorker(SimpleWorker):
    """Runs a job in its own process: a forking worker loses jobs on fakeredis."""

    # The usual one takes over the alarm, by which a stopped service keeps its deadline.
    death_penalty_class = TimerDeathPenalty
    connection_timeout = SOCKET_TIMEOUT_SECONDS

    def handle_exception(self, job: Job, *exc_info: Any) -> None:
        """Keep it for the caller, who knows how to word it without a password."""
        self.failure: BaseException | None = exc_info[1]
