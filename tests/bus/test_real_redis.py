"""Redis as operators really run it: each case must be told by its cause and its remedy."""

import pytest
import redis

from barlang.cli.main import main
from barlang.roster import read_players
from barlang_shared.bus import orders
from barlang_shared.bus.commit import Commit
from barlang_shared.bus.connection import Bus, check_version
from barlang_shared.bus.inbox import Consumer
from barlang_shared.bus.watch import read_health, waiting_for, warnings
from barlang_shared.errors import BarlangError
from barlang_shared.messages.orders import Ban
from tests.support.dens import Played, crowd
from tests.support.in_process import InProcessDen
from tests.support.served import PLAYERS
from tests.support.waiting import free_port, wait_until

APPLY = Commit.apply
WHOLE_DAY = Played(crowd(), banned=["Vendég 1"]).finish().log()


@pytest.fixture
def real(redis_server):
    return Bus.connect(redis_server.url, "barlang")


def in_mid_day(bus, path):
    return InProcessDen(bus, path).order(Ban("Vendég 1")).feed(crowd()).run_to_tick(3)


def test_no_den_is_founded_or_fed_on_a_redis_that_could_evict_it(
    redis_server, real, tmp_path, capsys
):
    real.redis.config_set("maxmemory-policy", "allkeys-lru")
    den = InProcessDen(real, tmp_path).settle()
    assert main(["feed", str(PLAYERS), "--redis-url", redis_server.url]) == 1
    for said in (den.runners["coordinator"].trouble, capsys.readouterr().err):
        assert "allkeys-lru" in said and "`maxmemory-policy noeviction`" in said
    assert real.redis.keys() == []
    real.redis.config_set("maxmemory-policy", "volatile-lru")
    assert den.settle().bus.den_id()
    assert warnings(read_health(real)) == []
    real.redis.config_set("maxmemory-policy", "allkeys-lru")
    assert "noeviction" in warnings(read_health(real))[0]


def test_whichever_key_is_lost_the_den_says_so_and_resumes(bus, tmp_path):
    keys = bus.keys
    for key in (keys.den, keys.table_commands, keys.bans, keys.tables, keys.aggregator):
        bus.redis.flushall()
        den = in_mid_day(bus, tmp_path / key)
        while not bus.redis.xlen(keys.table_commands):
            for role in ("security", "coordinator"):
                den.runners[role].turn(0)
        assert bus.redis.delete(key)
        [cause] = waiting_for(None, read_health(bus))
        assert f"a part of the den ({key})" in cause
        assert den.settle().log() == WHOLE_DAY


def test_a_den_that_redis_evicts_from_resumes(real, tmp_path):
    den = in_mid_day(real, tmp_path)
    real.redis.config_set("maxmemory-policy", "allkeys-lru")
    real.redis.config_set("maxmemory", real.redis.info()["used_memory"] + 10**6)
    for number in range(10**4):
        if read_health(real).redis_faults:
            break
        real.redis.set(f"cache:{number}", b"x" * 20_000)
    real.redis.config_set("maxmemory", 0)
    assert "evicted or deleted" in waiting_for(None, read_health(real))[0]
    assert den.settle().log() == WHOLE_DAY


def test_a_pinned_bus_notices_a_restart_that_a_pool_hides(real, redis_server):
    pinned = real.pinned()
    assert real.den_id() is pinned.den_id() is None
    redis_server.kill()
    redis_server.start()
    assert real.den_id() is None
    with pytest.raises(redis.ConnectionError):
        pinned.den_id()


def make_replica(client, server_folder):
    client.replicaof("127.0.0.1", free_port())
    return lambda: client.replicaof("NO", "ONE")


def fail_to_save(client, server_folder):
    (server_folder / "dump.rdb").mkdir()
    client.config_set("save", "3600 1")
    client.bgsave()
    wait_until(lambda: client.info()["rdb_last_bgsave_status"] == "err")
    return lambda: client.config_set("save", "")


@pytest.mark.parametrize(
    ("spoil", "cause"), [(make_replica, "READONLY"), (fail_to_save, "MISCONF")]
)
def test_a_redis_that_takes_no_writes_is_blamed_and_not_the_services(
    real, tmp_path, monkeypatch, spoil, cause
):
    den = in_mid_day(real, tmp_path / "logs")
    for runner in den.runners.values():
        runner.beat()
    mend = spoil(real.redis, tmp_path / "redis")
    monkeypatch.setattr("barlang_shared.bus.heartbeat.ALIVE_SECONDS", 0)
    health = read_health(den.settle().bus)
    [waiting] = waiting_for(None, health)
    assert f"({cause}): " in waiting
    assert len(health.heartbeats) == 4
    assert den.runners["coordinator"].trouble == waiting
    mend()
    assert den.settle().log() == WHOLE_DAY


def test_a_redis_that_is_too_old_opens_no_day(redis_server, real, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(redis.Redis, "info", lambda *_: {"redis_version": "6.0.16"})
    den = InProcessDen(real, tmp_path).settle()
    assert main(["feed", str(PLAYERS), "--redis-url", redis_server.url]) == 1
    for said in (capsys.readouterr().err, *(runner.trouble for runner in den.runners.values())):
        assert "version 6.0.16, and the den needs 6.2 or newer" in said
    assert real.redis.keys() == []


def test_without_info_the_version_is_told_by_what_the_server_can_do(real, tmp_path, monkeypatch):
    real.redis.execute_command("ACL", "SETUSER", "default", "-info", "-config")
    assert in_mid_day(real, tmp_path).settle().log() == WHOLE_DAY
    assert read_health(real).redis_faults == []
    monkeypatch.setattr(real.redis, "xrange", lambda key, *_: real.redis.xrevrange(key, "no id"))
    with pytest.raises(BarlangError, match="too old"):
        check_version(real)


@pytest.mark.parametrize(
    "option", ["protocol=3", "decode_responses=True", "retry_on_timeout=true", "socket_timeout=0.1"]
)
def test_a_url_option_that_would_do_harm_is_left_out(redis_server, tmp_path, caplog, option):
    bus, name = Bus.connect(f"{redis_server.url}?{option}", "barlang"), option.partition("=")[0]
    assert f"`{name}` in the Redis URL is ignored" in caplog.text
    options = bus.redis.connection_pool.connection_kwargs
    assert options.get(name) == {"protocol": 2, "socket_timeout": 5}.get(name)
    assert in_mid_day(bus, tmp_path).settle().log() == WHOLE_DAY


def assert_it_counts_once(redis_server, monkeypatch, folder):
    monkeypatch.setattr(Commit, "apply", APPLY)
    assert redis_server.client.xlen("barlang:orders") > 1
    den = InProcessDen(Bus.connect(redis_server.url, "barlang"), folder)
    assert den.settle().log() == Played(read_players(PLAYERS).entries).finish().log()


@pytest.mark.parametrize(("lost", "status", "said"), [(8, 0, "queued"), (999, 1, "`--id ")])
def test_a_feed_whose_replies_are_lost_goes_through_once(
    redis_server, monkeypatch, capsys, tmp_path, lost, status, said
):
    apply, replies = Commit.apply, iter(range(lost))

    def lose_the_reply(commit):
        try:
            apply(commit)
        finally:
            if next(replies, None) is not None:
                raise redis.ConnectionError

    monkeypatch.setattr(Commit, "apply", lose_the_reply)
    monkeypatch.setattr(orders, "_PAUSE_SECONDS", 0.01)
    monkeypatch.setattr(orders, "RETRY_SECONDS", 0.1 if status else 60)
    assert main(["feed", str(PLAYERS), "--redis-url", redis_server.url]) == status
    output = "".join(capsys.readouterr())
    assert said in output and "nothing was sent" not in output
    assert_it_counts_once(redis_server, monkeypatch, tmp_path)


def test_a_refusal_after_a_lost_reply_does_not_say_that_nothing_was_sent(
    redis_server, monkeypatch, capsys, tmp_path
):
    apply = Commit.apply
    failures = [redis.TimeoutError(), redis.ResponseError("BUSY Redis is busy running a script")]

    def fail_twice(commit):
        try:
            apply(commit)
        finally:
            if failures:
                raise failures.pop(0)

    monkeypatch.setattr(Commit, "apply", fail_twice)
    monkeypatch.setattr(orders, "_PAUSE_SECONDS", 0.01)
    assert main(["feed", str(PLAYERS), "--redis-url", redis_server.url]) == 0
    assert "queued" in capsys.readouterr().out
    assert_it_counts_once(redis_server, monkeypatch, tmp_path)


def test_a_feed_that_reaches_no_broker_says_that_nothing_was_sent(capsys):
    assert main(["feed", str(PLAYERS), "--redis-url", f"redis://127.0.0.1:{free_port()}"]) == 1
    assert "nothing was sent: no broker answers" in capsys.readouterr().err


def test_a_dead_workers_entry_is_found_behind_many_that_are_held(real):
    *_, last = (real.redis.xadd("work", {"m": number}) for number in range(50))
    busy, looking = (Consumer(real, "work", "group", name, 60) for name in ("busy", "looking"))
    busy.read(50, 0)
    real.redis.xclaim("work", "group", "dead", 0, [last], idle=61_000)
    assert [entry_id for entry_id, _ in looking.read(1, 0)] == [last]


@pytest.mark.parametrize("denied", ["-time", "-xadd"])
def test_a_command_that_the_acl_denies_is_named_with_the_rules_that_work(
    real, tmp_path, caplog, denied
):
    real.redis.execute_command("ACL", "SETUSER", "default", denied)
    InProcessDen(real, tmp_path).settle()
    assert "denies what the den needs" in caplog.text
    assert "+@all -@dangerous -@admin" in caplog.text
