"""What users have stored must open in every later release, as it is or through a migration."""

import json
from hashlib import sha256
from pathlib import Path

from barlang.audit import audit
from barlang.embedded.on_fakeredis import fake_bus
from barlang_shared.bus.watch import read_health
from tests.support.in_process import InProcessDen
from tests.support.snapshots import restore


def test_a_den_stored_in_mid_tick_in_format_1_plays_on_to_the_same_log(tmp_path):
    stored = json.loads(Path(__file__).with_name("format-1.json").read_bytes())
    bus = fake_bus()
    restore(bus, stored["redis"])
    for name, text in stored["files"].items():
        (tmp_path / name).write_bytes(text.encode())
    log = InProcessDen(bus, tmp_path).settle().log()
    assert sha256(log).hexdigest() == stored["finished_log_sha256"]
    assert audit(log).days == 1
    assert read_health(bus).dead_letters == 0
