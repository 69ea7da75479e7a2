"""`tail` as it follows, with the test in the aggregator's place."""

import json

import fakeredis

from barlang.cli.tail import _Tail
from barlang_shared.bus.connection import Bus
from barlang_shared.log.reader import EVERY_LINE
from tests.web.logs import publish, write_log


def test_each_line_is_printed_once_through_a_repeat_a_gap_and_a_new_den(tmp_path, capsys, caplog):
    bus = Bus(fakeredis.FakeRedis(), "den", "redis://fake")
    tail = _Tail(bus, tmp_path, EVERY_LINE, None)
    write_log(tmp_path, 9)
    for chunk in [(1, 4), (2, 3), (4, 5), (8, 9), (1, 1, "two"), (4, 4, "two")]:
        publish(bus, *chunk)
    tail.follow()
    seqs = [json.loads(line)["seq"] for line in capsys.readouterr().out.splitlines()]
    assert seqs == [*range(1, 10), 1, 4]
    assert "missed lines 2 to 3" in caplog.text
