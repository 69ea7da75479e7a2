"""Input past a limit is refused quickly and clearly, in little memory."""

import resource
import subprocess
import sys

import pytest

from barlang.cli.main import main
from barlang_shared.bus.orders import give_order, submit
from barlang_shared.errors import BadInput
from barlang_shared.messages.orders import FEED_CHUNK, CloseDay, feed_of
from barlang_shared.settings import load_settings
from tests.support.dens import Played, crowd, fake_bus
from tests.support.served import PLAYERS, environment
from tests.support.waiting import free_port

MOST_BYTES = 500 * 2**20


@pytest.mark.parametrize("words", ["report events.jsonl", "report -", "replay events.jsonl"])
@pytest.mark.parametrize("before", [b"", Played(crowd()).tick(2).log()], ids=["alone", "last"])
def test_an_endless_log_line_is_refused(words, before, tmp_path):
    with (tmp_path / "events.jsonl").open("w+b") as log:
        log.write(before)
        log.truncate(2 * MOST_BYTES)  # A hole, which takes no room on the disk.
        log.seek(0)
        done = subprocess.run(
            [sys.executable, "-m", "barlang", *words.split()],
            stdin=log,
            capture_output=True,
            text=True,
            timeout=60,
            env=environment(port=0) | {"OPENBLAS_NUM_THREADS": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (MOST_BYTES,) * 2),
        )
    assert done.returncode == 2, done.stderr
    assert f":{len(before.splitlines()) + 1}: " in done.stderr
    assert "the line is longer than 65,536 bytes" in done.stderr


def test_a_feed_reads_no_further_than_the_street_could_hold(monkeypatch, capsys):
    monkeypatch.setattr("barlang_shared.messages.orders.MOST_ON_STREET", 50)
    url = f"redis://127.0.0.1:{free_port()}"
    assert main(["feed", str(PLAYERS), str(PLAYERS), "unread.csv", "--redis-url", url]) == 2
    assert "the street holds at most 50 players" in capsys.readouterr().err


def test_large_feeds_do_not_pile_up_while_the_coordinator_is_down(monkeypatch):
    monkeypatch.setattr("barlang_shared.bus.orders.MOST_ON_STREET", 2 * FEED_CHUNK)
    bus, players = fake_bus(), crowd(FEED_CHUNK + 1)
    submit(bus, feed_of(players))
    with pytest.raises(BadInput, match="the feeds that are queued may fill it"):
        give_order(bus, feed_of(players), "second", patience=0)
    give_order(bus, [CloseDay()], "third", patience=0)
    assert bus.redis.xlen(bus.keys.orders) == 3


def test_a_day_has_at_least_one_tick():
    assert load_settings(hours="0.0001").rules().ticks == 1
    for hours in ("0", "1e-99999999"):
        with pytest.raises(BadInput, match="--hours"):
            load_settings(hours=hours)
