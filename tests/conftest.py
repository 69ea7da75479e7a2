import os

import pytest
from hypothesis import settings

from barlang.jobs import load_rq
from barlang_shared.game import guard
from barlang_shared.logger import logger
from tests.support.redis_server import RedisServer
from tests.support.served import ServedDen

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")
# RQ fixes its key prefix when it is first imported, which collecting doctests would do.
load_rq("barlang")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")
    parser.addoption("--fault-seeds", type=int, default=15, help="runs of the fault simulator")
    parser.addoption("--fault-seed", type=int, help="replay one run of the fault simulator")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"may not be skipped: {report.longrepr[-1]}"
    return report


@pytest.fixture(autouse=True)
def no_outside_settings(monkeypatch, tmp_path):
    """No test sees the developer's variables or .env, or writes into the checkout."""
    for name in list(os.environ):
        if name.startswith(("BARLANG_", "REDIS_URL")):
            monkeypatch.delenv(name)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(autouse=True)
def own_logger(monkeypatch):
    """A command binds the logger to its test's standard error, which is closed afterwards."""
    monkeypatch.setattr(logger, "handlers", [])
    monkeypatch.setattr(logger, "propagate", True)


@pytest.fixture(autouse=True)
def no_earlier_faults():
    """A strategy that an earlier test broke would show in this process's heartbeats."""
    for earlier in guard._GUARDS.values():
        earlier.start_afresh()


@pytest.fixture
def redis_server(tmp_path):
    server = RedisServer(tmp_path / "redis").start()
    yield server
    server.kill()


@pytest.fixture
def served(redis_server, tmp_path):
    """A den on a real Redis, with no service started yet. Its `settings` may be edited."""
    den = ServedDen(redis_server.url, tmp_path)
    yield den
    den.stop()
