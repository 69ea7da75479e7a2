"""What stops `barlang run` in mid-day."""

import json
import shutil
from pathlib import Path
from unittest.mock import patch

import pytest

from barlang.audit import audit
from barlang.cli.main import main
from barlang_shared.game.strategy import STRATEGIES
from tests.support.served import DEALERS, PLAYERS

RUN = ["run", str(PLAYERS), str(DEALERS), "--seed", "7", "--hours", "1", "--quiet"]
LOGS = Path("logs", "run")
FAULTY = """from barlang import Strategy, register
@register("faulty")
class Faulty(Strategy):
    def buys(self, turn):
        return 1 / (turn.total - 7) < 0
"""


@pytest.mark.parametrize("delete", [shutil.rmtree, lambda logs: (logs / "events.jsonl").unlink()])
def test_a_log_that_is_deleted_meanwhile_is_named(capsys, delete):
    with patch("barlang.cli.run.time", sleep=lambda seconds: delete(LOGS)):
        assert main([*RUN, "--tick-seconds", "1"]) == 1
    said = capsys.readouterr()
    assert f"the log in {LOGS} was deleted" in said.err and not said.out


def test_a_broken_strategy_gets_no_summary_and_the_log_shows_the_failure(capsys):
    Path("faulty.py").write_text(FAULTY)
    with patch.dict(STRATEGIES):
        assert main([*RUN, "--strategy-file", "faulty.py", "--strategy", "faulty"]) == 1
    said = capsys.readouterr()
    assert "'faulty' is broken: buys() raised ZeroDivisionError" in said.err
    assert "(faulty.py:5)" in said.err and not said.out
    events = map(json.loads, (LOGS / "events.jsonl").read_bytes().splitlines())
    assert any(event["type"] == "strategy_failed" for event in events) and audit(LOGS).in_progress
