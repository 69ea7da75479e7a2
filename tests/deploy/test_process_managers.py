import json
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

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


def test_honcho_resumes_a_day_on_fakeredis_though_env_is_a_folder(den):
    Path(".env").mkdir()  # Some people keep a virtual environment there.
    only_barlang = {"PATH": str(Path(sys.executable).parent)}
    first = honcho(den, "Procfile", tick_seconds=0.2, env=only_barlang)
    wait_until(lambda: "fakeredis serves" in first.output() and den.log.exists(), "the den")
    den.open_day()
    den.wait_for_tick(3)
    first.send_signal(signal.SIGINT)
    first.wait(timeout=20)
    assert not den.events("day_closed")

    second = honcho(den, "Procfile", env=only_barlang)
    wait_until(den.log.with_name("day-1.html").exists, "the day's report")
    assert den.log.read_bytes() == expected_log()
    assert "Traceback" not in first.output() + second.output()


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc")
@pytest.mark.parametrize("how", ["killed", "hung up"])
def test_nothing_outlives_honcho(den, how):
    manager = honcho(den, "Procfile", "broker", "coordinator", "aggregator")
    wait_until(lambda: "another terminal" in manager.output() and den.log.exists(), "the den")
    pids = [int(pid) for pid in re.findall(r"pid=(\d+)", manager.output())]
    helpers = Path(f"/proc/{manager.pid}/task/{manager.pid}/children").read_text().split()
    pids += [den.bus.redis.info()["process_id"], *map(int, helpers)]
    if how == "killed":
        manager.kill()
    else:  # A terminal that closes signals honcho's process group, where the services are not.
        for pid in (manager.pid, *helpers):
            os.kill(int(pid), signal.SIGHUP)
    try:
        wait_until(lambda: not any(map(is_running, pids)), "every process to end", seconds=20)
    finally:
        for pid in filter(is_running, pids):
            os.kill(pid, signal.SIGKILL)


ENV_FILES = {
    "export": "export BARLANG_DEALERS='my staff.csv'\n",
    "byte order mark": "\ufeffBARLANG_DEALERS='my staff.csv'\r\n",
    "space and variable": "WHOSE=my\nBARLANG_DEALERS=${WHOSE} staff.csv\n",
}


@pytest.mark.parametrize(
    ("manager", "form"), [*(("honcho", form) for form in ENV_FILES), ("supervisord", "export")]
)
def test_an_env_file_means_the_same_under_each_manager(served, manager, form):
    Path(".env").write_bytes(ENV_FILES[form].encode())
    Path("my staff.csv").write_text("Saját Sára,dealer\n", encoding="utf-8")
    del served.settings["dealers"]
    if manager == "honcho":
        process = honcho(served, "Procfile", "coordinator")
    else:
        configuration = (ROOT / "deploy" / "supervisord.conf").read_text()
        process = served.spawn(
            *re.search("barlang (serve coordinator.*)", configuration)[1].split()
        )
    try:
        staff = wait_until(lambda: served.bus.redis.hkeys(served.bus.keys.staff), "the founding")
    finally:
        process.terminate()
        process.wait()
    assert staff == ["saját sára".encode()]


@pytest.mark.slow
def test_compose_needs_no_password_to_be_read_and_hands_on_the_env_file():
    program = shutil.which("docker-compose") or pytest.skip("docker-compose is not installed")
    shutil.copytree(ROOT / "deploy", "deploy")
    Path(".env").write_bytes("\ufeffexport BARLANG_ANTE=7\nREDIS_PASSWORD=t1tok\n".encode())

    def services(*flags):
        words = [program, *flags, "-f", "deploy/compose.yaml", "config", "--format", "json"]
        return json.loads(subprocess.check_output(words, env=environment()))["services"]

    assert services()["coordinator"]["environment"]["BARLANG_ANTE"] == "7"
    [published] = services()["lobby"]["ports"]
    assert (published["host_ip"], published["published"]) == ("127.0.0.1", "5021")
    started = services("--env-file", ".env")
    assert started.pop("redis")["environment"]["REDIS_PASSWORD"] == "t1tok"
    urls = {service["environment"]["BARLANG_REDIS_URL"] for service in started.values()}
    assert urls == {"redis://:t1tok@redis:6379/0"}


@pytest.mark.parametrize("file", ["supervisord.conf", "compose.yaml"])
def test_each_manager_starts_every_service_of_the_procfile(file):
    def services(path):
        return set(re.findall(r"serve,? (\w+)", path.read_text()))

    assert services(ROOT / "deploy" / file) == services(ROOT / "Procfile")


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
    wait_until(lambda: supervisor.output().count("entered RUNNING") == 9, "every process")
    wait_until(lambda: answers(den.settings["redis_url"]), "the broker")
    den.open_day()
    den.wait_for_tick(2)
    children = dict(re.findall(r"spawned: '(\S+)' with pid (\d+)", supervisor.output()))
    for name in ("coordinator", "security", "dealer-0", "dealer-1", "aggregator"):
        os.kill(int(children[name]), signal.SIGKILL)
    den.wait_for_closing()
    assert den.log.read_bytes() == expected_log()
    wait_until(lambda: supervisor.output().count("spawned:") == 14, "the five restarts")
