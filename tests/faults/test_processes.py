"""Real processes, a real Redis and real signals. Each day must give the fault-free log."""

import random
import resource
import signal
import subprocess
import sys
import time

import pytest

from barlang.audit import audit
from barlang.roster import read_players
from barlang_shared.bus.connection import SOCKET_TIMEOUT_SECONDS
from barlang_shared.bus.keys import WORKER_GROUP
from barlang_shared.bus.orders import submit
from barlang_shared.bus.watch import read_floor
from barlang_shared.messages.orders import feed_of
from tests.support.served import PLAYERS, SERVICES, expected_log
from tests.support.waiting import wait_until


@pytest.fixture
def paced(served):
    """Slow enough that a fault lands in mid-day."""
    served.settings["tick_seconds"] = 0.05
    return served


def finishes_as_if_nothing_had_happened(den, hours=2):
    den.wait_for_closing()
    assert den.log.read_bytes() == expected_log(hours=hours)
    assert den.log.with_suffix(".log").read_bytes().count(b"\n") == audit(den.log).events
    assert not [process for process in den.processes if "Traceback" in process.output()]


def waits_for(den, cause):
    wait_until(lambda: cause in " ".join(den.status()["waiting_for"]), cause)


def consumers(den):
    return den.bus.redis.xinfo_consumers(den.bus.keys.table_commands, WORKER_GROUP)


def holds_tables(den, worker):
    return any(c["pending"] for c in consumers(den) if f"-{worker.pid}-".encode() in c["name"])


def freeze_while_it_holds_tables(den, worker):
    """Frozen in a read, it is still handed commands. Frozen elsewhere, it is tried again."""
    while True:
        worker.send_signal(signal.SIGSTOP)
        later = read_floor(den.bus).tick + 5
        wait_until(lambda at=later: holds_tables(den, worker) or read_floor(den.bus).tick > at)
        if holds_tables(den, worker):
            return
        worker.send_signal(signal.SIGCONT)
        den.wait_for_tick(later + 3)


@pytest.mark.parametrize("workers", [1, 4])
def test_any_number_of_workers_gives_the_log_of_run(served, workers):
    served.command("feed", PLAYERS)
    served.serve("aggregator", *["dealer"] * workers, "security", "coordinator")
    finishes_as_if_nothing_had_happened(served)
    served.command("run", PLAYERS, served.settings["dealers"], "--log-dir", "run")
    assert (served.folder / "run" / "events.jsonl").read_bytes() == served.log.read_bytes()


@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGCONT])
def test_another_worker_takes_over_from_one_that_is_killed_or_frozen(paced, fate):
    first = paced.start()["dealer"]
    paced.serve("dealer")
    wait_until(lambda: len(paced.health().heartbeats) == 5, "the second worker")
    paced.open_day()
    freeze_while_it_holds_tables(paced, first)
    if fate == signal.SIGKILL:
        first.kill()
    wait_until(lambda: not holds_tables(paced, first), "the takeover", seconds=5)
    paced.wait_for_tick(read_floor(paced.bus).tick + 2)
    first.send_signal(fate)
    finishes_as_if_nothing_had_happened(paced)
    if fate == signal.SIGKILL:
        wait_until(lambda: len(consumers(paced)) == 1, "the dead consumer's removal")


def test_the_day_waits_without_a_worker_and_goes_on_with_a_new_one(paced):
    worker = paced.start()["dealer"]
    paced.open_day()
    worker.terminate()
    waits_for(paced, "no dealer worker is running")
    assert paced.status()["open"]
    paced.serve("dealer")
    finishes_as_if_nothing_had_happened(paced)
    assert wait_until(lambda: paced.status()["workers"][0]["rounds"])


def test_services_and_redis_are_killed_at_random(paced, redis_server):
    paced.settings |= {"hours": 8, "tick_seconds": 0.04}
    processes, chance = paced.start(), random.Random(1)
    paced.open_day()
    victims = [*SERVICES, "redis", "coordinator", "aggregator", "redis"]
    chance.shuffle(victims)
    for victim in victims:
        assert paced.wait_for_tick(read_floor(paced.bus).tick + 5).is_open
        if victim == "redis":
            redis_server.kill()
            redis_server.start()
            paced.bus.redis.connection_pool.disconnect()
        else:
            processes[victim].kill()
            [processes[victim]] = paced.serve(victim)
    finishes_as_if_nothing_had_happened(paced, hours=8)
    assert [process.poll() for process in processes.values()] == [None] * 4


def test_doubled_and_frozen_services_do_nothing_twice(paced):
    first = paced.start()
    paced.serve("coordinator", "security", "aggregator")
    wait_until(lambda: str(paced.status()["warnings"]).count("one is enough") == 3)
    paced.open_day()
    for number in (signal.SIGSTOP, signal.SIGCONT):
        first["coordinator"].send_signal(number)
        first["security"].send_signal(number)
        paced.wait_for_tick(min(60, read_floor(paced.bus).tick + 10))
    first["aggregator"].kill()
    finishes_as_if_nothing_had_happened(paced)


def test_the_day_waits_while_redis_is_out_of_memory(paced, redis_server):
    paced.start()
    paced.open_day()
    redis_server.client.config_set("maxmemory", 1)
    waits_for(paced, "out of memory")
    assert "out of memory" in paced.command("ban", "Valaki", expect=1).stderr
    redis_server.client.config_set("maxmemory", 0)
    finishes_as_if_nothing_had_happened(paced)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux's prlimit")
def test_the_day_waits_while_the_log_cannot_grow(served):
    aggregator = served.start()["aggregator"]
    resource.prlimit(aggregator.pid, resource.RLIMIT_FSIZE, (100_000, resource.RLIM_INFINITY))
    served.command("feed", PLAYERS)
    waits_for(served, "the log cannot be written")
    resource.prlimit(aggregator.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    finishes_as_if_nothing_had_happened(served)


def test_a_den_that_is_reset_in_mid_day_starts_over(paced):
    paced.start()
    paced.open_day()
    paced.wait_for_tick(3)
    paced.command("reset", "--yes")
    paced.open_day()
    finishes_as_if_nothing_had_happened(paced)
    old_log = (paced.log.parent / "earlier" / "1" / "events.jsonl").read_bytes()
    assert old_log
    assert expected_log().startswith(old_log)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGQUIT])
def test_a_signal_stops_each_service_cleanly_and_the_day_resumes(paced, number):
    processes = paced.start().values()
    paced.open_day()
    for process in processes:
        process.send_signal(number)
    assert [process.wait(timeout=2) for process in processes] == [0] * 4
    assert paced.health().heartbeats == []
    paced.serve(*SERVICES, tick_seconds=0)
    finishes_as_if_nothing_had_happened(paced)


def test_a_lost_dealer_file_stops_only_a_coordinator_that_must_found_a_den(served):
    assert "gone.csv" in served.command("serve", "coordinator", dealers="gone.csv", expect=2).stderr
    served.start()["coordinator"].kill()
    [coordinator] = served.serve("coordinator", dealers="gone.csv")
    served.command("feed", PLAYERS)
    finishes_as_if_nothing_had_happened(served)
    assert "has its staff already" in coordinator.output()


def test_a_slow_exit_is_not_killed_by_the_deadline():
    script = """
import signal, time
from barlang_shared.signals import GRACE_SECONDS, StopSignal
class Slow:
    def __del__(self, sleep=time.sleep, seconds=GRACE_SECONDS + 0.2):
        sleep(seconds)
stop, slow = StopSignal(), Slow()
signal.raise_signal(signal.SIGTERM)
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_a_signal_is_obeyed_while_redis_hangs(served, redis_server):
    processes = served.start().values()
    redis_server.process.send_signal(signal.SIGSTOP)
    for process in processes:
        process.terminate()
    assert [process.wait(timeout=2) for process in processes] == [0] * 4


def test_services_may_start_before_the_broker_and_idle_past_the_socket_timeout(
    served, redis_server
):
    redis_server.kill()
    processes = served.serve(*SERVICES)
    wait_until(lambda: all("no broker answers" in p.output() for p in processes), "the complaints")
    redis_server.start()
    wait_until(lambda: all("at work" in process.output() for process in processes), "the services")
    wait_until(lambda: "another terminal" in processes[0].output(), "the hint")
    said, idle_since = [process.output() for process in processes], time.monotonic()
    wait_until(lambda: time.monotonic() - idle_since > SOCKET_TIMEOUT_SECONDS + 1)
    assert [process.output() for process in processes] == said
    served.command("feed", PLAYERS)
    finishes_as_if_nothing_had_happened(served)


def test_what_redis_holds_is_flat_over_fifty_days(served, redis_server):
    def stored_bytes():
        keys = [k for k in redis_server.client.scan_iter() if b"rq" not in k]
        return sum(redis_server.client.memory_usage(key, samples=0) or 0 for key in keys)

    served.settings["hours"] = 0.5
    served.start()
    players, sizes = read_players(PLAYERS).entries, []
    for day in range(1, 51):
        submit(served.bus, feed_of(players))
        served.wait_for_closing(day)
        sizes.append(stored_bytes())
    # By day 15 the recent lines have reached their cap.
    assert max(sizes[35:]) < 1.1 * max(sizes[15:30])
    assert audit(served.log).days == 50
