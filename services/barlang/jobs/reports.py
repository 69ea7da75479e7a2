"""The page of a served day: asked for by the aggregator, and written by a jobs worker."""

from pathlib import Path
from typing import TYPE_CHECKING

from redis import Redis

from barlang.aggregator.folder import JSON_LOG, MARKER
from barlang.jobs.queues import enqueue, open_queue
from barlang_shared.bus.connection import open_client
from barlang_shared.logger import logger
from barlang_shared.settings import Settings

if TYPE_CHECKING:
    from rq import Queue

TASK = "barlang.write_page"

# Bounds for a den that runs with no jobs worker. `barlang report` can still make any page.
MOST_WAITING = 100
WAIT_SECONDS = 7 * 24 * 3600


def request_report(settings: Settings, den_id: str, day: int) -> None:
    """Have `day-<n>.html` written. Asking twice does no harm. Lets Redis's errors through."""
    with open_client(settings.broker_url) as client:
        queue = reports_queue(client, settings.namespace, den_id)
        enqueue(queue, TASK, den_id, day, job_id=f"{queue.name}-{day}", wait_seconds=WAIT_SECONDS)
        for job_id in queue.get_job_ids()[:-MOST_WAITING]:
            queue.remove(job_id)
            queue.job_class(job_id, client).delete()


def reports_queue(client: Redis, namespace: str, den_id: str) -> "Queue":
    """Each den has its own, and only a worker beside that den's log listens to it."""
    return open_queue(client, namespace, f"reports-{den_id}")


def den_in(folder: Path) -> str | None:
    try:
        return (folder / MARKER).read_text("utf-8").partition("\n")[0].strip() or None
    except (OSError, ValueError):
        return None


def take_up_unfinished(queue: "Queue") -> None:
    """Queue again the pages that failed, or that a worker was stopped in the middle of."""
    registries = (queue.started_job_registry, queue.failed_job_registry)
    for registry in registries:
        for job_id in registry.get_job_ids(cleanup=False):
            if job := queue.fetch_job(job_id):
                queue.enqueue_job(job)
        queue.connection.delete(registry.key)


def write_page(settings: Settings, den_id: str, day: int) -> None:
    from barlang.analysis.render.files import write_whole
    from barlang.analysis.report.logfile import read_day
    from barlang.analysis.report.page import report_page

    folder = settings.served_log_dir
    if den_in(folder) != den_id:
        return
    report = read_day(folder / JSON_LOG, day)
    target, page = folder / f"day-{report.day}.html", report_page(report, settings.lang)
    if den_in(folder) == den_id:  # A reset may have come in the meantime.
        write_whole(target, page)
        logger.info("wrote %s", target)
