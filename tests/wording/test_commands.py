"""`--lang hu` reaches the commands that operators read."""

import json
import re

from barlang.cli.main import main
from tests.support.served import DEALERS, PLAYERS

ENGLISH = re.compile(r"(?i)\b(the|day|is|in|with|rounds|dealer|referee|banned)\b|\$\d")


def test_an_audit_gives_its_account_in_hungarian(capsys):
    assert main(["run", str(PLAYERS), str(DEALERS), "--hours", "1", "--quiet"]) == 0
    capsys.readouterr()
    assert main(["audit", "logs/run", "--lang", "hu"]) == 0
    said = capsys.readouterr().out
    assert said.startswith("A napló hibátlan") and not ENGLISH.search(said)


def test_status_speaks_hungarian_but_for_its_json(served, capsys):
    def status(*flags):
        url = served.settings["redis_url"]
        assert main(["status", "--lang", "hu", "--redis-url", url, *flags]) == 0
        return capsys.readouterr().out

    assert "Teendő: nem fut koordinátor" in status()
    assert "no coordinator is running" in json.loads(status("--json"))["waiting_for"][0]
    served.settings |= {"tick_seconds": 0.2, "hours": 100}
    served.start()
    served.command("feed", PLAYERS)
    served.wait_for_tick(1)
    said = status()
    assert said.startswith("A barlang nyitva van: 1. nap") and not ENGLISH.search(said)
