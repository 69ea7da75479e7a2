"""What users have stored must open in every later release, as it is or through a migration."""

import json
from hashlib import sha256
from pathlib import Path
from typing import get_args

import pytest

from barlang.audit import audit
from barlang.coordinator.state import Step
from barlang_shared.bus.watch import read_health
from tests.support.dens import crowd, fake_bus
from tests.support.in_process import InProcessDen
from tests.support.snapshots import restore

RELEASED_STEPS = """close_low_tables let_in play show_out next_tick close_tables send_home pay_wages
close_day count_waiting open_day ban confirm_ban confirm_unban confirm_feed reply"""

# Releases stored these, so they are never recorded anew. With each: the days in its finished log.
FIXTURES = {
    "format-1.json": 1,
    "format-1-opening.json": 1,
    "format-2-mid-day.json": 1,
    "format-2-between-days.json": 2,
    "format-2-orders-waiting.json": 2,
}


def stored_den(fixture, folder):
    """The fixture's bus, and the digest of the log that its release went on to write."""
    stored = json.loads(Path(__file__).with_name(fixture).read_bytes())
    bus = fake_bus()
    restore(bus, stored["redis"])
    for name, text in stored["files"].items():
        (folder / name).write_bytes(text.encode())
    return bus, stored["finished_log_sha256"]


@pytest.mark.parametrize("fixture", FIXTURES)
def test_a_stored_den_plays_on_to_the_same_log(fixture, tmp_path):
    bus, digest = stored_den(fixture, tmp_path)
    den = InProcessDen(bus, tmp_path).settle()
    if "between-days" in fixture:
        den.feed(crowd(5, "Másnapi")).settle()
    assert sha256(den.log()).hexdigest() == digest
    assert audit(den.log()).days == FIXTURES[fixture]
    assert read_health(bus).dead_letters == 0


def test_every_step_that_a_release_may_have_stored_is_known():
    assert set(RELEASED_STEPS.split()) <= set(get_args(Step))
