import json
import re
import signal
import subprocess
import time
import zlib
from pathlib import Path

import pytest

from barlang.jobs import RETRIES, enqueue, reports
from barlang.jobs.reports import reports_queue, request_report, write_page
from barlang.jobs.worker import JobsService
from barlang_shared.bus.connection import UNREACHABLE, Bus
from barlang_shared.settings import load_settings
from tests.report.days import many_days
from tests.support.served import PLAYERS, ROOT, SERVICES, environment
from tests.support.waiting import free_port, wait_until

DEN = "d1"


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "logs"
    folder.mkdir()
    (folder / "events.jsonl").write_bytes(many_days(3).log())
    (folder / "den.id").write_text(f"{DEN}\nmore\n")
    return folder


@pytest.fixture
def settings(redis_server, folder):
    return load_settings(redis_url=redis_server.url)


@pytest.fixture
def queue(redis_server):
    return reports_queue(redis_server.client, "barlang", DEN)


def started(settings):
    service = JobsService(Bus.connect(settings.broker_url, "barlang"), settings)
    service.load()
    return service


def pages(folder):
    return sorted(path.name for path in folder.iterdir() if path.suffix not in (".id", ".jsonl"))


def test_a_page_asked_for_twice_is_written_and_leaves_nothing(settings, folder, redis_server):
    service = started(settings)
    for _ in range(2):
        request_report(settings, DEN, 2)
    assert all(key.startswith(b"barlang:") for key in redis_server.client.keys("*"))
    service.step(0)
    service.step(0)
    assert pages(folder) == ["day-2.html"]
    assert "Day 2 (seed 1)" in (folder / "day-2.html").read_text("utf-8")
    assert redis_server.client.keys("*:job:*") == []


def test_a_worker_away_from_the_log_leaves_the_job(settings, queue):
    request_report(settings, DEN, 1)
    started(settings.model_copy(update={"log_dir": Path("elsewhere")})).step(0)
    assert queue.count == 1


def test_a_job_of_another_den_writes_nothing(folder):
    write_page(load_settings(), "d0", 1)
    assert pages(folder) == []


def test_a_page_that_failed_is_taken_up_at_the_next_start(settings, folder):
    log = (folder / "events.jsonl").rename("away")
    request_report(settings, DEN, 1)
    started(settings).step(0)
    assert pages(folder) == []
    log.rename(folder / "events.jsonl")
    started(settings).step(0)
    assert pages(folder) == ["day-1.html"]


def take_a_job(service, queue, begin=True):
    job, _ = queue.dequeue_any([queue], None, queue.connection, queue.job_class, "json")
    if begin:
        service._worker.prepare_execution(job)
        service._worker.prepare_job_execution(job)
    return job


@pytest.fixture
def no_grace(monkeypatch):
    monkeypatch.setattr("barlang.jobs.rq_overrides.GRACE_SECONDS", 0)


@pytest.mark.parametrize("begun", [False, True])
def test_a_page_whose_worker_died_is_written_by_another(
    settings, folder, queue, monkeypatch, caplog, begun
):
    monkeypatch.setattr("barlang.jobs.rq_overrides.GRACE_SECONDS", 0.5)
    living = started(settings)
    request_report(settings, DEN, 3)
    take_a_job(started(settings), queue, begun)
    # As a worker leaves it that is killed during RQ's cleanup.
    queue.connection.set(queue.started_job_registry.cleanup_lock_key, 1, ex=300)
    wait_until(lambda: living.step(0), seconds=20)
    assert pages(folder) == ["day-3.html"]
    assert caplog.text.count("was left unfinished, and is queued again") == 1
    assert queue.connection.keys("*:wip:*") == queue.intermediate_queue.get_job_ids() == []


def test_a_worker_whose_clock_is_ahead_takes_no_job_from_the_living(
    settings, queue, monkeypatch, no_grace
):
    busy, ahead = started(settings), started(settings)
    request_report(settings, DEN, 3)
    job = take_a_job(busy, queue)
    monkeypatch.setattr("rq.registry.current_timestamp", lambda: int(time.time()) + 3600)
    ahead.peers = [busy.heartbeat]
    assert not ahead.step(0) and job.get_status() == "started"
    ahead.peers = []
    assert ahead.step(0)


def test_a_job_that_kills_every_worker_is_given_up_in_plain_words(settings, queue, no_grace):
    request_report(settings, DEN, 3)
    for _ in range(RETRIES + 1):
        job = take_a_job(started(settings), queue)
        started(settings)._worker.retry_abandoned(queue, living=())
    assert job.get_status() == "failed"
    assert job.latest_result().exc_string.startswith("one worker after another died on it")


def test_a_page_that_was_queued_without_retries_is_written(settings, folder, queue):
    call = json.dumps(["barlang.write_page", None, [DEN, 2], {}]).encode()
    stored = {"created_at": "2026-01-02T03:04:05.000000Z", "data": zlib.compress(call)}
    stored |= {"origin": "reports-d1", "status": "queued", "timeout": -1, "result_ttl": 0}
    queue.connection.hset("barlang:rq:job:reports-d1-2", mapping=stored)
    queue.connection.rpush("barlang:rq:queue:reports-d1", "reports-d1-2")
    started(settings).step(0)
    assert pages(folder) == ["day-2.html"]


def test_a_worker_shows_in_status_and_in_the_manuals_rq_info(served, settings):
    request_report(settings, DEN, 1)
    served.start(["jobs"])
    [service] = served.status()["services"]
    assert service["role"] == "jobs"
    assert re.search(rf"jobs worker +{service['name']}", served.command("status").stdout)
    manual = (ROOT / "docs" / "monitoring.md").read_text("utf-8")
    [command] = [line for line in manual.splitlines() if line.startswith("RQ_KEY_PREFIX")]
    command = command.replace("redis://127.0.0.1:6379/0", settings.broker_url)
    assert settings.broker_url in command
    wait_until(
        lambda: (
            service["name"]
            in subprocess.check_output(command, shell=True, env=environment(), text=True)
        )
    )


def test_without_a_worker_only_the_latest_requests_are_kept(settings, queue, monkeypatch):
    monkeypatch.setattr(reports, "MOST_WAITING", 3)
    for day in range(1, 9):
        request_report(settings, DEN, day)
    assert [job.args[1] for job in queue.jobs] == [6, 7, 8]
    assert len(queue.connection.keys("*:job:*")) == 3


def test_a_job_can_name_only_the_dens_own_tasks(settings, queue, folder):
    service = started(settings)
    enqueue(queue, "os.mkdir", "made", name="foreign", wait=60, keep=0)
    service.step(0)
    foreign = queue.fetch_job(f"{queue.name}-foreign")
    assert foreign.is_failed and queue.connection.ttl(foreign.key) > 0
    assert not Path("made").exists()

    request_report(settings, DEN, 1)
    queue.connection.hset(queue.jobs[0].key, "success_callback_name", "os.getcwd")
    assert queue.jobs[0].success_callback is None


def test_an_absent_broker_is_the_callers_to_handle():
    with pytest.raises(UNREACHABLE):
        request_report(load_settings(redis_url=f"redis://127.0.0.1:{free_port()}"), DEN, 1)


def test_the_service_outlasts_the_broker_and_a_reset(served, redis_server):
    served.settings |= {"hours": 0.2, "namespace": "other"}
    redis_server.kill()
    (jobs,) = served.serve("jobs")
    wait_until(lambda: "no broker answers" in jobs.output())
    redis_server.start()
    served.serve(*SERVICES)
    page = served.log.with_name("day-1.html")
    served.command("feed", PLAYERS)
    wait_until(page.exists, "the first page")
    served.command("reset", "--yes")
    wait_until((page.parent / "earlier" / "1" / page.name).exists, "the old page, moved aside")
    served.command("feed", PLAYERS)
    wait_until(page.exists, "the new den's page")
    assert "The books balance" in page.read_text("utf-8")
    assert all(key.startswith(b"other:") for key in redis_server.client.keys("*"))
    assert "Traceback" not in jobs.output()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGQUIT])
def test_the_service_stops_on_a_signal_and_keeps_the_password(served, number):
    (jobs,) = served.serve("jobs", redis_url=f"redis://:titok@127.0.0.1:{free_port()}")
    wait_until(lambda: "no broker answers" in jobs.output())
    jobs.send_signal(number)
    assert jobs.wait(60) == 0
    assert "titok" not in jobs.output()
