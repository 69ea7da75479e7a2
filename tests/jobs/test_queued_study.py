import json
import signal
from pathlib import Path

import pytest

from barlang.cli.main import main
from barlang.jobs import dispatch, study_queue
from barlang.jobs.study_queue import EXPIRY_SECONDS
from barlang_shared.bus.heartbeat import ALIVE_SECONDS
from tests.study.conftest import only_built_in_strategies  # noqa: F401
from tests.study.studies import FILES, SHORT, STRATEGY_FILE, STUBBORN, study, write_strategy
from tests.support.served import ServedDen
from tests.support.waiting import free_port, wait_until

# It plays as `threshold` does, but a worker stalls in mid-part while the file `stall` exists.
STALLING = """
import pathlib, time
from barlang import Strategy, register

@register("stalling")
class Stalling(Strategy):
    def sits(self, seat):
        while pathlib.Path("stall").exists():
            pathlib.Path("stalled").touch()
            time.sleep(0.02)
        return True
"""


def queued(den, *flags):
    return den.spawn("study", *FILES, *SHORT, "--queue", "--json", *flags)


def outcome(process):
    assert process.wait(60) == 0, process.output()
    return json.loads(process.output()[process.output().index("{") :])


@pytest.fixture
def stalled(served):
    """A study, and its only worker, who is stuck in the first part."""
    Path("stalling.py").write_text(STALLING)
    Path("stall").touch()
    served.settings |= {"strategy_file": "stalling.py", "strategy": "stalling"}
    (worker,) = served.serve("jobs")
    wait_until(lambda: "serves" in worker.output(), "the worker")
    process = queued(served)
    wait_until(Path("stalled").exists, "a part to begin")
    return process, worker


def left_in(redis_server):
    client = redis_server.client
    return client.keys("*study-*") or client.smembers("barlang:rq:queues")


def as_if_local(capsys):
    return study(capsys, "--strategy-file", "stalling.py", "--strategy", "stalling")


def test_only_workers_with_the_strategy_play_and_the_result_is_the_same(served, capsys):
    flags = ("--strategy-file", STRATEGY_FILE, "--vary", "strategy=odds,careful")
    Path("edited.py").write_text(STRATEGY_FILE.read_text().replace("< 17", "< 12"))
    (lacking,) = served.serve("jobs")
    (differing,) = served.serve("jobs", strategy_file="edited.py")
    wait_until(lambda: "serves" in lacking.output() and "serves" in differing.output())
    process = queued(served, *flags)
    for worker, cause in ((lacking, "lacks the strategy 'careful'"), (differing, "different file")):
        wait_until(lambda w=worker, c=cause: c in w.output() and c in process.output(), cause)
    served.serve("jobs", strategy_file=STRATEGY_FILE)
    assert outcome(process) == study(capsys, *flags)
    assert "joins" not in lacking.output() + differing.output()


def test_a_worker_of_another_release_is_kept_out(served, redis_server, capsys, monkeypatch):
    (worker,) = served.serve("jobs")
    wait_until(lambda: "serves" in worker.output(), "the worker")
    monkeypatch.setattr(study_queue, "version", lambda package: "9.9.9")
    monkeypatch.setattr(dispatch, "PATIENCE_SECONDS", 3)
    assert main(["study", *FILES, *SHORT, "--queue", "--redis-url", redis_server.url]) == 1
    assert "install 9.9.9 there" in capsys.readouterr().err
    assert "install 9.9.9 there" in worker.output() and "joins" not in worker.output()


def test_a_broken_strategy_ends_its_study_but_not_the_worker(served, capsys):
    served.settings["strategy_file"] = write_strategy("faulty", "return 1 / 0")
    served.serve("jobs")
    process = queued(served, "--strategy=faulty")
    assert process.wait(60) == 1
    assert "'faulty' is broken: buys() raised ZeroDivisionError" in process.output()
    assert '"best": null' in process.output()
    assert outcome(queued(served))["hands"] == study(capsys)["hands"]


def test_a_worker_that_is_stuck_in_a_strategy_holds_up_no_study(served):
    served.settings["strategy_file"] = write_strategy("faulty", STUBBORN)
    (worker,) = served.serve("jobs")
    process = queued(served, "--strategy=faulty")
    assert process.wait(60) == 1 and "'faulty' is broken: buys() gave no" in process.output()
    later = queued(served)
    wait_until(lambda: "cannot help" in later.output() and "start it again" in later.output())
    worker.kill()


def test_a_killed_worker_costs_nothing(served, stalled, capsys):
    process, worker = stalled
    worker.kill()
    Path("stall").unlink()
    served.serve("jobs")
    assert outcome(process) == as_if_local(capsys)


def test_a_study_outlasts_an_emptied_and_restarted_broker(stalled, redis_server, capsys):
    process, _ = stalled
    redis_server.client.flushall()
    redis_server.kill()
    wait_until(lambda: "waiting for the broker" in process.output())
    Path("stall").unlink()
    redis_server.start()
    assert outcome(process) == as_if_local(capsys)


def test_ctrl_c_leaves_nothing_in_redis(stalled, redis_server):
    process, worker = stalled
    process.send_signal(signal.SIGINT)
    assert (process.wait(60), process.output()) == (130, "")
    Path("stall").unlink()
    wait_until(lambda: not left_in(redis_server), "the part in hand to end")
    assert worker.poll() is None


def test_a_worker_stops_in_the_middle_of_a_part(stalled):
    _, worker = stalled
    worker.terminate()
    assert worker.wait(60) == 0


def test_the_workers_clear_up_after_a_killed_study(stalled, redis_server):
    stalled[0].kill()
    stalled[0].wait()
    [posted] = redis_server.client.keys("barlang:study-*")
    assert 0 < redis_server.client.ttl(posted) <= EXPIRY_SECONDS
    redis_server.client.pexpire(posted, 1)
    Path("stall").unlink()
    wait_until(lambda: not left_in(redis_server))


def test_a_long_part_stays_with_its_worker(served, stalled, redis_server):
    [started] = redis_server.client.keys("barlang:rq:wip:*")
    [(held, due)] = redis_server.client.zrange(started, 0, -1, withscores=True)
    wait_until(lambda: redis_server.client.zscore(started, held) >= due + ALIVE_SECONDS / 2)


def test_a_study_says_when_nobody_listens(redis_server, capsys, monkeypatch):
    monkeypatch.setattr(dispatch, "PATIENCE_SECONDS", 0)
    assert main(["study", *FILES, "--queue", "--redis-url", redis_server.url]) == 1
    assert "no worker" in capsys.readouterr().err
    assert redis_server.client.keys() == []


def test_a_den_of_an_unknown_format_is_left_untouched(served, redis_server, capsys):
    client = redis_server.client
    client.hset("barlang:den", mapping={"id": "d1", "format": "99"})
    client.sadd("barlang:rq:queues", "barlang:rq:queue:study-lapsed")
    before = {key: client.dump(key) for key in client.scan_iter()}
    (worker,) = served.serve("jobs")
    assert main(["study", *FILES, "--queue", "--redis-url", redis_server.url]) == 1
    assert worker.wait(60) == 1
    assert "format '99'" in worker.output() and "format '99'" in capsys.readouterr().err
    assert {key: client.dump(key) for key in client.scan_iter()} == before


def test_a_study_says_when_there_is_no_broker(capsys):
    url = f"redis://:titok@127.0.0.1:{free_port()}"
    assert main(["study", *FILES, "--queue", "--redis-url", url]) == 1
    said = capsys.readouterr().err
    assert "no broker answers" in said and "titok" not in said


def test_pages_and_studies_work_on_the_stand_in_broker(tmp_path, capsys):
    den = ServedDen(f"redis://127.0.0.1:{free_port()}/0", tmp_path, hours=0.2)
    try:
        den.spawn("broker", env={"PATH": ""})
        den.serve("jobs", "coordinator", "security", "dealer", "aggregator")
        wait_until(den.log.exists, "the den")
        den.command("feed", FILES[0])
        wait_until(den.log.with_name("day-1.html").exists, "the page")
        assert outcome(queued(den)) == study(capsys)
    finally:
        den.stop()
