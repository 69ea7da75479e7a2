import os
import re
import signal
import subprocess

import pytest

from tests.support.redis_server import answers, require_redis_server
from tests.support.served import DEALERS, PLAYERS, ROOT, environment, expected_log
from tests.support.waiting import free_port, wait_until


@pytest.fixture(autouse=True)
def real_redis():
    require_redis_server()


def honcho(den, procfile, *words, **settings):
    options = ["-d", den.folder, "-f", ROOT / procfile, "start", "-p", free_port(), *words]
    return den.spawn(*options, program=("-m", "honcho"), **settings)


def workers(den):
    return [heartbeat for heartbeat in den.health().heartbeats if heartbeat.role == "dealer"]


def test_honcho_plays_a_day_and_resumes_it_after_ctrl_c(den):
    first = honcho(den, "Procfile", "-c", "dealer=3", tick_seconds=0.2, quiet=0)
    hint = wait_until(lambda: re.search("another terminal: (.*)\n", first.output()), "the hint")
    wait_until(lambda: len(workers(den)) == 3, "three workers")
    subprocess.run(hint[1], shell=True, check=True, env=environment())
    wait_until(lambda: "day 1 0:06" in first.output(), "the aggregator's lines")
    first.send_signal(signal.SIGINT)
    first.wait(timeout=20)
    assert "SIGKILL" not in first.output()
    assert not den.events("day_closed")

    second = honcho(den, "Procfile")
    wait_until((den.log.parent / "day-1.html").exists, "the day's report")
    assert den.log.read_bytes() == expected_log()
    assert second.poll() is None
    assert "Traceback" not in first.output() + second.output()


def test_a_second_machines_workers_play_the_day(den):
    den.spawn("broker")
    den.serve("coordinator", "security", "aggregator", dealers=DEALERS)
    honcho(den, "deploy/Procfile.workers", "-c", "dealer=2")
    wait_until(lambda: answers(den.settings["redis_url"]), "the broker")
    den.command("feed", PLAYERS)
    den.wait_for_closing()
    assert den.log.read_bytes() == expected_log()


def test_supervisord_restarts_what_is_killed(den):
    configuration = ROOT / "deploy" / "supervisord.conf"
    supervisor = den.spawn(
        *("-c", configuration),
        program=("-m", "supervisor.supervisord"),
        env={"PORT": str(free_port())},
        tick_seconds=0.05,
    )
    wait_until(lambda: supervisor.output().count("entered RUNNING") == 8, "every process")
    wait_until(lambda: answers(den.settings["redis_url"]), "the broker")
    den.open_day()
    den.wait_for_tick(2)
    children = dict(re.findall(r"spawned: '(\S+)' with pid (\d+)", supervisor.output()))
    for name in ("coordinator", "security", "dealer-0", "dealer-1", "aggregator"):
        os.kill(int(children[name]), signal.SIGKILL)
    den.wait_for_closing()
    assert den.log.read_bytes() == expected_log()
    wait_until(lambda: supervisor.output().count("spawned:") == 13, "the five restarts")
