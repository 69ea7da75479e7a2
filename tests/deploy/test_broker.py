import os
import shutil
import signal
import subprocess

import pytest
import redis

from barlang.broker.config import DURABLE, configure_broker
from barlang_shared.errors import BadInput
from barlang_shared.settings import load_settings
from tests.support.redis_server import CONFIGURATION, RedisServer, answers, require_redis_server
from tests.support.served import DEALERS, PLAYERS, SERVICES, expected_log
from tests.support.waiting import free_port, wait_until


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
        wait_until(lambda: "answers at" in second.output(), "the second broker")
    finally:
        os.kill(orphan, signal.SIGKILL)
    wait_until(
        lambda: answers(url) and den.bus.redis.info()["process_id"] != orphan, "a new server"
    )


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


def test_a_server_that_answers_is_left_be_with_a_warning(den, tmp_path):
    server = RedisServer(tmp_path / "theirs", "--appendonly", "no").start()
    try:
        broker = den.spawn("broker", redis_url=server.url)
        wait_until(lambda: "left as it is" in broker.output(), "the broker")
        assert "keeps no append-only file" in broker.output()
        broker.terminate()
        assert (broker.wait(), answers(server.url)) == (0, True)
    finally:
        server.kill()


def test_with_no_server_installed_fakeredis_serves_a_day(den):
    broker = den.spawn("broker", env={"PATH": ""})
    wait_until(lambda: "nothing will outlast" in broker.output(), "the broker")
    den.bus.redis.set("large", large := b"x" * 12_000_000)
    assert den.bus.redis.get("large") == large
    plays_a_day(den)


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


def test_a_day_is_played_over_tls(den, tmp_path):
    openssl = shutil.which("openssl") or pytest.skip("openssl is not installed")
    key, certificate, port = tmp_path / "key.pem", tmp_path / "certificate.pem", free_port()
    request = "req -x509 -newkey rsa:2048 -nodes -subj /CN=den -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([openssl, *request.split(), "-keyout", key, "-out", certificate], check=True)
    options = ["--tls-port", str(port), "--tls-auth-clients", "no"]
    options += ["--tls-cert-file", certificate, "--tls-key-file", key]
    server = RedisServer(tmp_path / "tls", *options).start()
    try:
        plays_a_day(den, redis_url=f"rediss://127.0.0.1:{port}/0?ssl_ca_certs={certificate}")
    finally:
        server.kill()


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
