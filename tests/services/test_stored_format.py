"""What users have stored must open in every later release, as it is or through a migration."""

import json
from hashlib import sha256
from pathlib import Path

import pytest

from barlang.audit import audit
from barlang.coordinator.den import Den
from barlang.coordinator.order_handler import OrderHandler
from barlang.embedded.on_fakeredis import fake_bus
from barlang_shared.bus.watch import read_health
from tests.support.in_process import InProcessDen
from tests.support.snapshots import restore

FORMAT_1_STEPS = """close_low_tables let_in play show_out next_tick close_tables send_home close_day
count_waiting open_day ban confirm_ban confirm_unban confirm_feed reply"""


@pytest.mark.parametrize("fixture", ["format-1.json", "format-1-opening.json"])
def test_a_den_stored_in_format_1_plays_on_to_the_same_log(fixture, tmp_path):
    stored = json.loads(Path(__file__).with_name(fixture).read_bytes())
    bus = fake_bus()
    restore(bus, stored["redis"])
    for name, text in stored["files"].items():
        (tmp_path / name).write_bytes(text.encode())
    log = InProcessDen(bus, tmp_path).settle().log()
    assert sha256(log).hexdigest() == stored["finished_log_sha256"]
    assert audit(log).days == 1
    assert read_health(bus).dead_letters == 0
    assert bus.redis.hget(bus.keys.den, "format") == b"2"


@pytest.mark.parametrize("step", FORMAT_1_STEPS.split())
def test_every_step_that_a_stored_agenda_may_name_exists(step):
    assert hasattr(Den, step) or hasattr(OrderHandler, step)
