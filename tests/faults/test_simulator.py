import os

import pytest

from barlang.aggregator import service as aggregator
from barlang.dealer import worker
from barlang_shared.bus.commit import Commit
from tests.faults.simulator import RESTART, STALL, Simulation


def pytest_generate_tests(metafunc):
    if "seed" in metafunc.fixturenames:
        one, many = (metafunc.config.getoption(name) for name in ("--fault-seed", "--fault-seeds"))
        metafunc.parametrize("seed", range(many) if one is None else [one])


@pytest.fixture(autouse=True)
def no_clock(monkeypatch):
    """A seed would not replay if the machine's speed decided anything."""
    monkeypatch.setattr(worker, "STEP_SECONDS", float("inf"))
    monkeypatch.setattr(aggregator, "CHECKPOINT_SECONDS", float("inf"))
    monkeypatch.setattr(os, "fsync", lambda _: None)  # No fault here is a loss of power.


def test_no_schedule_of_faults_changes_the_log(seed, tmp_path):
    print(f"To replay: pytest tests/faults/test_simulator.py -k schedule --fault-seed {seed}")
    Simulation(seed, tmp_path).check()


@pytest.mark.parametrize("unchecked", ["coordinator", "security", "Piroska"])
def test_the_simulator_notices_a_version_check_taken_out(unchecked, tmp_path, monkeypatch):
    fence = Commit.fence

    def fence_the_rest(commit, key, field, expected):
        if field != unchecked:
            fence(commit, key, field, expected)

    monkeypatch.setattr(Commit, "fence", fence_the_rest)
    with pytest.raises(AssertionError):
        for run in range(100):
            Simulation(run, tmp_path / str(run), faults=[STALL]).check()


@pytest.mark.parametrize(
    ("name", "fake"),
    [
        ("barlang.aggregator.checkpoint._has_gone_back", lambda *_: False),
        ("barlang.aggregator.folder.LogFolder.last_entry", lambda _: None),
    ],
)
def test_the_simulator_notices_a_part_of_the_resuming_taken_out(name, fake, tmp_path, monkeypatch):
    monkeypatch.setattr(name, fake)
    with pytest.raises(AssertionError):
        for run in range(100):
            Simulation(run, tmp_path / str(run), faults=[RESTART]).check()
