"""The page of a served day: asked for by the aggregator, and written by a jobs worker."""

from typing import TYPE_CHECKING

from redis import Redis

from barlang.jobs import enqueue, open_queue
from barlang_shared.bus.connection import open_client
from barlang_shared.log.reader import den_in, open_log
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
        enqueue(queue, TASK, den_id, day, name=day, wait=WAIT_SECONDS, keep=0)
        for job_id in queue.get_job_ids()[:-MOST_WAITING]:
            queue.remove(job_id)
            queue.job_class(job_id, client).delete()


def reports_queue(client: Redis, namespace: str, den_id: str) -> "Queue":
    """Each den has its own, and only a worker beside that den's log listens to it."""
    return open_queue(client, namespace, f"reports-{den_id}")


def write_page(settings: Settings, den_id: str, day: int) -> None:
    from barlang.output.page import to_html
    from barlang.output.targets import check_targets, page_target, replacing
    from barlang.report.document import day_document
    from barlang.report.reading import read_day

    folder = settings.served_log_dir
    if den_in(folder) != den_id:
        return
    with open_log(folder) as log:
        report = read_day(log, day, count_street=True)
    target = folder / f"day-{day}.html"
    page = to_html(day_document(report, settings.lang), "report")
    if den_in(folder) == den_id:  # A reset may have come in the meantime.
        check_targets([page_target(target, "report")], inputs=[], force=False)
        with replacing(target) as file:
            file.write(page.encode())
        logger.info("wrote %s", target)
