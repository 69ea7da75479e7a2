import os
import re
import shutil
import signal
import socket
import subprocess

import pytest
import redis

from barlang.broker import DURABLE, configure_broker
from barlang_shared.bus.connection import Bus
from barlang_shared.errors import BadInput
from barlang_shared.settings import load_settings
from tests.support.redis_server import CONFIGURATION, RedisServer, answers, require_redis_server
from tests.support.served import DEALERS, PLAYERS, ROOT, SERVICES, expected_log
from tests.support.waiting import free_port, wait_until

MANUAL = (ROOT / "docs" / "deploying.md").read_text("utf-8")


def plays_a_day(den, **settings):
    den.serve(*SERVICES, dealers=DEALERS, hours=0.5, **settings)
    den.command("feed", PLAYERS, **settings)
    wait_until(lambda: den.log.exists() and den.events("day_closed"), "the day's end")
    assert den.log.read_bytes() == expected_log(hours=0.5)


def test_the_broker_is_durable_on_loopback_and_restarts_a_killed_server(den):
    require_redis_server()
    url, client = den.settings["redis_url"], den.bus.redis
    broker = den.spawn("broker")
    wait_until(lambda: answers(url), "the broker")
    wanted = {"bind": "127.0.0.1", "appendonly": "yes", "appendfsync": "always"}
    assert client.config_get(*wanted) == wanted
    client.set("kept", 1)
    os.kill(client.info()["process_id"], signal.SIGKILL)
    wait_until(lambda: "started again" in broker.output() and answers(url), "the restart")
    with redis.Redis.from_url(url) as again:
        assert again.get("kept") == b"1"
    broker.send_signal(signal.SIGQUIT)
    assert broker.wait(timeout=2) == 0
    assert not answers(url)


def test_a_restarted_broker_looks_after_the_server_that_outlived_the_last(den):
    require_redis_server()
    url, first = den.settings["redis_url"], den.spawn("broker")
    wait_until(lambda: answers(url), "the broker")
    first.kill()
    orphan, second = den.bus.redis.info()["process_id"], den.spawn("broker")
    try:
        wait_until(lambda: "with its data in" in second.output(), "the second broker")
    finally:
        os.kill(orphan, signal.SIGKILL)
    wait_until(
        lambda: answers(url) and den.bus.redis.info()["process_id"] != orphan, "a new server"
    )


def test_a_broker_stops_the_server_that_it_adopted(den):
    require_redis_server()
    url, first = den.settings["redis_url"], den.spawn("broker")
    wait_until(lambda: answers(url), "the broker")
    first.kill()
    second = den.spawn("broker")
    try:
        wait_until(lambda: "with its data in" in second.output(), "the second broker", 20)
        second.terminate()
        assert second.wait() == 0
        wait_until(lambda: not answers(url), "the server to stop", 10)
    finally:
        if answers(url):
            den.bus.redis.shutdown()


def test_a_second_broker_waits_for_a_frozen_server_and_leaves_it_to_the_first(den):
    require_redis_server()
    url = den.settings["redis_url"]
    den.spawn("broker")
    wait_until(lambda: answers(url), "the broker")
    os.kill(server := den.bus.redis.info()["process_id"], signal.SIGSTOP)
    try:
        second = den.spawn("broker", redis_url=f"{url}?socket_timeout=2")
        wait_until(second.output, "the second broker")
        assert "does not answer: waiting for it" in second.output()
    finally:
        os.kill(server, signal.SIGCONT)
    wait_until(lambda: "stands by" in second.output(), "the thaw")
    second.terminate()
    assert (second.wait(), den.bus.redis.info()["process_id"]) == (0, server)


def test_a_redis_that_is_too_old_does_not_hide_a_good_valkey(den, tmp_path):
    old = tmp_path / "redis-server"
    old.write_text("#!/bin/sh\necho Redis server v=6.0.16 sha=00000000:0\n")
    old.chmod(0o700)
    (tmp_path / "valkey-server").write_text(f'#!/bin/sh\nexec {require_redis_server()} "$@"\n')
    (tmp_path / "valkey-server").chmod(0o700)
    broker = den.spawn("broker", env={"PATH": str(tmp_path)})
    wait_until(lambda: " serves " in broker.output(), "the broker")
    assert f"{old} is not version 6.2 or newer" in broker.output()
    assert "valkey-server serves" in broker.output()


def test_a_server_that_has_worked_is_retried_until_it_can_start(den):
    require_redis_server()
    url, broker = den.settings["redis_url"], den.spawn("broker")
    wait_until(lambda: answers(url), "the broker")
    wait_until(lambda: den.bus.redis.info()["uptime_in_seconds"] > 1, "the broker's first look")
    [folder] = (den.folder / "data").iterdir()
    folder.rename("elsewhere")
    os.kill(den.bus.redis.info()["process_id"], signal.SIGKILL)
    wait_until(lambda: "status 1, and is started again" in broker.output(), "a failed start")
    (den.folder / "elsewhere").rename(folder)
    wait_until(lambda: answers(url), "the restart")


def test_the_server_is_spared_a_locale_that_is_not_installed(den, tmp_path):
    """The script refuses it as Redis 7.2 and later do, whichever version is installed."""
    script = tmp_path / "redis-server"
    script.write_text(f'#!/bin/sh\n[ "$LC_ALL" = C ] && exec {require_redis_server()} "$@"\n')
    script.chmod(0o700)
    broker = den.spawn("broker", env={"PATH": str(tmp_path), "LANG": "xx_XX.UTF-8", "LC_ALL": ""})
    wait_until(lambda: answers(den.settings["redis_url"]) or broker.poll() is not None)
    assert broker.poll() is None, broker.output()


def test_a_server_that_answers_is_left_as_it_is(den, tmp_path):
    server = RedisServer(tmp_path / "theirs").start()
    try:
        broker = den.spawn("broker", redis_url=server.url)
        wait_until(lambda: "left as it is" in broker.output(), "the broker")
        broker.terminate()
        assert (broker.wait(), answers(server.url)) == (0, True)
    finally:
        server.kill()


def test_with_no_server_installed_fakeredis_serves_a_day(den):
    broker = den.spawn("broker", env={"PATH": ""})
    wait_until(lambda: "fakeredis serves" in broker.output(), "the broker")
    den.bus.redis.set("large", large := b"x" * 12_000_000)
    assert den.bus.redis.get("large") == large
    plays_a_day(den)


def on_fakeredis(den, url):
    broker = den.spawn("broker", env={"PATH": ""}, redis_url=url)
    wait_until(broker.output, "the broker")
    assert "fakeredis serves" in broker.output()
    return broker


def test_fakeredis_serves_an_ipv6_address(den):
    try:
        with socket.create_server(("::1", 0), family=socket.AF_INET6) as listener:
            url = f"redis://[::1]:{listener.getsockname()[1]}"
    except OSError:
        pytest.skip("this machine has no IPv6 loopback")
    on_fakeredis(den, url)
    assert answers(url)


def test_fakeredis_takes_many_connections_at_once(den):
    broker = on_fakeredis(den, f"redis://127.0.0.1:{(port := free_port())}")
    broker.send_signal(signal.SIGSTOP)  # So that they all wait to be accepted.
    try:
        for _ in range(50):
            socket.create_connection(("127.0.0.1", port), timeout=2).close()
    finally:
        broker.send_signal(signal.SIGCONT)


def test_fakeredis_pops_nothing_for_a_client_that_has_gone(den):
    on_fakeredis(den, url := den.settings["redis_url"])
    with redis.Redis.from_url(url, socket_timeout=1) as impatient:
        impatient.ping()
        with pytest.raises(redis.TimeoutError):
            impatient.blpop("receipt", 30)
    den.bus.redis.rpush("receipt", "done")
    assert [den.bus.redis.lindex("receipt", 0) for _ in range(20)] == [b"done"] * 20


@pytest.mark.parametrize("user", ["", "anna"])
def test_a_password_works_and_is_never_printed(den, user):
    require_redis_server()
    open_url = den.settings["redis_url"]
    url = den.settings["redis_url"] = open_url.replace("//", f"//{user}:t1tok%20%22%40@")
    den.spawn("broker")
    wait_until(lambda: answers(url), "the broker")
    plays_a_day(den)
    refused = den.command("status", expect=1, redis_url=url.replace("%40", "")).stderr
    assert "wants another password" in refused
    assert not answers(open_url)
    said = [refused, den.command("status").stdout, *(p.output() for p in den.processes)]
    assert "t1tok" not in "".join(said)


@pytest.fixture
def tls_server(tmp_path):
    """A server with the certificates that the manual's commands make."""
    shutil.which("openssl") or pytest.skip("openssl is not installed")
    commands = re.search("^openssl .*?(?=^redis-server)", MANUAL, re.MULTILINE | re.DOTALL)[0]
    subprocess.run(["sh", "-ec", commands], check=True, capture_output=True)
    options = ["--tls-port", str(port := free_port()), "--tls-auth-clients", "no"]
    options += ["--tls-cert-file", tmp_path / "den.pem", "--tls-key-file", tmp_path / "den.key"]
    server = RedisServer(tmp_path / "tls", *options, "--tls-ca-cert-file", tmp_path / "ca.pem")
    server.tls_url = f"rediss://127.0.0.1:{port}/0"
    yield server.start()
    server.kill()


def test_a_day_is_played_over_tls(den, tls_server):
    plays_a_day(den, redis_url=f"{tls_server.tls_url}?ssl_ca_certs=ca.pem")


def test_each_failure_of_tls_gets_its_own_advice(tls_server):
    def advice(url):
        bus = Bus.connect(url, "barlang")
        with pytest.raises(redis.RedisError) as failure:
            bus.redis.ping()
        assert "barlang broker" not in bus.explain(failure.value)
        return bus.explain(failure.value)

    trusting = f"{tls_server.tls_url}?ssl_ca_certs=ca.pem"
    assert "is not trusted (" in advice(tls_server.tls_url)
    assert "not trusted (Hostname mismatch" in advice(trusting.replace("127.0.0.1", "localhost"))
    assert "check the files" in advice(trusting.replace("ca.pem", "missing.pem"))
    assert "its port uses TLS" in advice(f"rediss://127.0.0.1:{tls_server.port}?socket_timeout=2")
    tls_server.client.config_set("tls-auth-clients", "yes")
    assert "TLS" in advice(trusting)


def test_the_manuals_acl_is_enough_for_every_process_and_command(served, redis_server):
    [rules] = re.findall("^user (den on .*)", MANUAL, re.MULTILINE)
    redis_server.client.execute_command("ACL", "SETUSER", *rules.split())
    served.settings["redis_url"] = redis_server.url.replace("//", "//den:a-long-password@")
    served.serve("jobs", "lobby", lobby_port=0)
    plays_a_day(served)
    wait_until(served.log.with_name("day-1.html").exists, "the day's page")
    served.command("status", "--check")
    served.command("tail", "--no-follow")
    served.command("study", PLAYERS, DEALERS, "--days", 2, "--hours", 0.2, "--queue")
    assert "/seat#" in served.command("invite", "Anna").stdout
    served.command("backup", "den.zip")
    served.command("restore", "den.zip", "--force")
    served.command("reset", "--yes")


def test_the_broker_goes_beyond_loopback_only_when_told_and_with_a_password():
    def hosts(url, **settings):
        config = configure_broker(load_settings(redis_url=url, **settings))
        return config and config.hosts

    assert hosts("redis://localhost") == hosts("redis://:secret@127.0.0.1") == ("127.0.0.1",)
    assert hosts("redis://:secret@0.0.0.0") is hosts("rediss://127.0.0.1") is None
    assert hosts("redis://:secret@127.0.0.1", bind="0.0.0.0") == ("0.0.0.0",)
    assert hosts("redis://:secret@127.0.0.1", bind="::") == ("127.0.0.1", "::")
    assert hosts("redis://:secret@[::1]", bind="0.0.0.0") == ("::1", "0.0.0.0")
    with pytest.raises(BadInput, match="needs a password"):
        hosts("redis://127.0.0.1", bind="0.0.0.0")


def test_the_shipped_configuration_is_as_durable_as_the_brokers():
    assert set(DURABLE) <= set(CONFIGURATION.read_text().splitlines())
