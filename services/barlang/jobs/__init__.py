"""Slow work off the game's path, on RQ: the pages of served days, and the parts of studies.

Import `rq` only by way of `load_rq`, since it fixes its key prefix as it loads.
"""

import os
import sys
from typing import TYPE_CHECKING, Any

from redis import Redis

from barlang_shared.errors import BarlangError

if TYPE_CHECKING:
    from rq import Queue

# How long a failed job is kept for inspection.
FAILURE_SECONDS = 24 * 3600
NO_TIME_LIMIT = -1
# For a job whose worker dies. With no limit, a job that kills its worker would kill them all.
RETRIES = 5


def load_rq(namespace: str) -> None:
    """Keep RQ's keys under the den's prefix, where `barlang reset` finds them."""
    prefix = f"{namespace}:rq"
    if "rq" not in sys.modules:
        os.environ["RQ_KEY_PREFIX"] = prefix
    from rq.defaults import RQ_KEY_PREFIX

    if prefix != RQ_KEY_PREFIX:
        raise BarlangError(f"this process keeps its jobs under {RQ_KEY_PREFIX}: start another")


def open_queue(client: Redis, namespace: str, name: str) -> "Queue":
    load_rq(namespace)
    from rq import Queue

    from barlang.jobs.rq_overrides import OwnJob

    return Queue(name, client, NO_TIME_LIMIT, job_class=OwnJob, serializer="json")


def enqueue(queue: "Queue", task: str, *args: object, name: object, wait: int, keep: int) -> str:
    """Returns the job's id. It may `wait` so many seconds, and its result is kept for `keep`."""
    from rq import Retry

    job_id = f"{queue.name}-{name}"
    lifetimes: dict[str, Any] = {"ttl": wait, "result_ttl": keep, "failure_ttl": FAILURE_SECONDS}
    queue.enqueue_call(task, args, job_id=job_id, retry=Retry(RETRIES), **lifetimes)
    queue.connection.expire(queue.key, wait)
    return job_id
