"""Real processes on a broker that keeps nothing, or not enough."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.redis_server import answers, require_redis_server
from tests.support.served import DEALERS, PLAYERS, SERVICES, ServedDen
from tests.support.waiting import free_port, wait_until

THREE_DAYS = {"days": 3, "income": 20, "newcomers": 2, "hours": 1}


@pytest.fixture
def new_den(tmp_path):
    dens = []

    def make(name):
        (tmp_path / name).mkdir()
        url = f"redis://127.0.0.1:{free_port()}/0"
        dens.append(ServedDen(url, tmp_path / name, tick_seconds=0.05, **THREE_DAYS))
        return dens[-1]

    yield make
    for den in dens:
        den.stop()


def start_broker(den, kind):
    url = den.settings["redis_url"]
    if kind == "fakeredis":
        den.spawn("broker", env={"PATH": str(Path(sys.executable).parent)})
    else:
        port = url.removesuffix("/0").rpartition(":")[2]
        stock = [require_redis_server(), "--bind", "127.0.0.1", "--port", port]
        den.processes.append(subprocess.Popen(stock, cwd=den.folder, stdout=subprocess.DEVNULL))
    wait_until(lambda: answers(url), "the broker")
    den.bus.redis.connection_pool.disconnect()
    return den.processes[-1]


def wait_for_mid_day(den, day, tick=5):
    floor = den.wait_for_floor(lambda floor: (floor.day, floor.tick) >= (day, tick), f"day {day}")
    assert floor.is_open


def log_of_run(den):
    den.command("run", PLAYERS, DEALERS, "--log-dir", "run", tick_seconds=0)
    return (den.folder / "run" / "events.jsonl").read_bytes()


def wait_for_the_end(den):
    den.wait_for_closing(3)
    assert not (den.log.parent / "earlier").exists()
    return den.log.read_bytes()


@pytest.mark.parametrize("kind", ["stock", "fakeredis"])
def test_three_days_are_those_of_run_though_the_broker_is_killed(new_den, kind):
    den = new_den("den")
    broker = start_broker(den, kind)
    aggregator = den.start()["aggregator"]
    den.open_day()
    for day in (1, 2):
        wait_for_mid_day(den, day)
        broker.kill()
        broker.wait()
        broker = start_broker(den, kind)
        if kind == "stock":  # It comes back empty the first time, and older the second.
            wait_for_mid_day(den, day)
            den.bus.redis.save()
    assert wait_for_the_end(den) == log_of_run(den)
    assert aggregator.output().count("resumes from the checkpoint") == 2
    for path in (den.log.parent, *den.log.parent.iterdir()):
        assert not path.stat().st_mode & 0o007, f"other users can read the seed in {path}"


@pytest.mark.parametrize("kind", ["stock", "fakeredis"])
def test_a_backup_from_mid_day_ends_elsewhere_as_run_does(new_den, kind):
    den, elsewhere = new_den("den"), new_den("elsewhere")
    start_broker(den, kind)
    den.settings["tick_seconds"], elsewhere.settings["tick_seconds"] = 0.5, 0
    den.start()
    den.open_day()
    wait_for_mid_day(den, 1, tick=2)
    den.command("backup", elsewhere.folder / "den.zip")
    den.stop()
    shutil.rmtree(den.folder)

    start_broker(elsewhere, kind)
    elsewhere.command("restore", "den.zip")
    assert elsewhere.events("round_started")
    assert not elsewhere.events("day_closed")
    elsewhere.serve(*SERVICES)
    assert wait_for_the_end(elsewhere) == log_of_run(elsewhere)
