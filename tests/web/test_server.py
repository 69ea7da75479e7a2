"""`barlang serve web` as a process: its port, its guard and its end."""

import signal
import socket
from contextlib import closing

import pytest

from barlang.serving import address_of, listen
from barlang.web.server import is_allowed
from barlang_shared.errors import BadInput
from barlang_shared.settings import DEFAULT_PORT, load_settings
from tests.support.redis_server import RedisServer
from tests.support.waiting import wait_until
from tests.web.servers import get, messages, serve_web


def test_it_checks_the_host_and_sends_a_strict_policy(brokerless):
    web = serve_web(brokerless, allowed_hosts="den.example")
    assert web.address.startswith("http://127.0.0.1:")
    for path in ("/", "/static/live.js", "/nothing"):
        policy = get(web, path).headers["Content-Security-Policy"]
        assert "default-src 'none'" in policy
        assert "unsafe" not in policy
    assert get(web, "/", host="den.example").status == 200
    for path in ("/", "/events", "/static/live.js"):
        refusal = get(web, path, host="other.example")
        assert refusal.status == 400
        assert "BARLANG_ALLOWED_HOSTS" in refusal.text


@pytest.mark.parametrize(
    ("host", "on_loopback", "in_public"),
    [
        ("localhost:5000", True, True),
        ("127.0.0.1", True, True),
        ("[::1]:5000", True, True),
        ("DEN.example:443", True, True),
        ("other.example", True, True),
        ("192.0.2.7:5000", False, True),
        ("localhost.foreign.example", False, False),
        ("[", False, False),
        ("", False, False),
    ],
)
def test_the_names_that_are_allowed(host, on_loopback, in_public):
    names = ["den.example", " https://other.example:8443/", ""]
    assert is_allowed(host, names, any_address=False) == on_loopback
    assert is_allowed(host, names, any_address=True) == in_public


def test_its_own_port_setting_wins_over_the_common_one(monkeypatch):
    monkeypatch.delenv("PORT", raising=False)
    assert load_settings().page_port == DEFAULT_PORT
    monkeypatch.setenv("PORT", "5000")
    assert load_settings().page_port == 5000
    assert load_settings(port="0").page_port == 0
    monkeypatch.setenv("BARLANG_PORT", "7000")
    assert load_settings().page_port == 7000


def test_a_foreign_port_variable_troubles_only_the_page(monkeypatch):
    monkeypatch.setenv("PORT", "/dev/ttyUSB0")
    settings = load_settings()
    with pytest.raises(BadInput, match="PORT is '/dev/ttyUSB0'"):
        _ = settings.page_port


def test_a_taken_port_moves_the_page_to_another(brokerless):
    with listen("127.0.0.1", 0) as taken:
        web = serve_web(brokerless, port=taken.getsockname()[1])
        assert web.address != address_of(taken)
        with pytest.raises(BadInput, match=r"is taken .* BARLANG_PORT"):
            listen("127.0.0.1", taken.getsockname()[1])
    assert "is taken" in web.output()
    assert get(web, "/").status == 200


def test_an_empty_host_stays_on_loopback():
    with listen("", 0) as listener:
        assert listener.getsockname()[0] == "127.0.0.1"


def test_an_address_that_cannot_be_had_does_not_end_it(brokerless):
    web = brokerless.spawn("serve", "web", host="é" * 70)
    wait_until(lambda: "trying again" in web.output() or web.poll() is not None)
    assert "BARLANG_HOST" in web.output()
    assert web.poll() is None
    web.terminate()
    assert web.wait() == 0


def test_a_wrong_password_is_explained_and_never_shown(brokerless, tmp_path):
    redis = RedisServer(tmp_path / "redis").start()
    try:
        url = redis.url.replace("//", "//nobody:hunter2@")
        web = serve_web(brokerless, redis_url=url)
        with closing(messages(web)) as stream:
            first = str(next(stream))
    finally:
        redis.kill()
    assert "wants another password" in first
    assert "hunter2" not in first + web.output()


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT, signal.SIGQUIT])
def test_a_signal_ends_it_quietly_with_browsers_connected(brokerless, number):
    web = serve_web(brokerless)
    with closing(messages(web)) as stream, socket.create_connection(("127.0.0.1", web.port)):
        assert "no broker answers" in str(next(stream)["health"])
        web.send_signal(number)
        assert web.wait() == 0
    assert len(web.output().splitlines()) == 2
