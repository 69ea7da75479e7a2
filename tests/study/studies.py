"""Small studies of the example files."""

import json
from pathlib import Path

from barlang.cli.main import main
from tests.support.served import DEALERS, PLAYERS, ROOT

FILES = (str(PLAYERS), str(DEALERS))
STRATEGY_FILE = ROOT / "examples" / "strategies.py"
SHORT = ("--seed", "5", "--hours", "0.5", "--days", "8")


def study(capsys, *flags, files=FILES):
    assert main(["study", *files, *SHORT, "--jobs", "1", "--json", *map(str, flags)]) == 0
    return json.loads(capsys.readouterr().out)


def write_files(players, dealers):
    Path("players.csv").write_text("\n".join(players), "utf-8")
    Path("dealers.csv").write_text("\n".join(dealers), "utf-8")
    return "players.csv", "dealers.csv"
