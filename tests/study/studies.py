"""Small studies of the example files."""

import json
from pathlib import Path
from textwrap import indent

from barlang.cli.main import main
from tests.support.served import DEALERS, PLAYERS, ROOT

FILES = (str(PLAYERS), str(DEALERS))
STRATEGY_FILE = ROOT / "examples" / "strategies.py"
SHORT = ("--seed", "5", "--hours", "0.5", "--days", "8")
# A bare `except` swallows the interruption.
STUBBORN = "while True:\n    try: time.sleep(600)\n    except: pass"


def study(capsys, *flags, files=FILES):
    assert main(["study", *files, *SHORT, "--jobs", "1", "--json", *map(str, flags)]) == 0
    return json.loads(capsys.readouterr().out)


def write_files(players, dealers):
    Path("players.csv").write_text("\n".join(players), "utf-8")
    Path("dealers.csv").write_text("\n".join(dealers), "utf-8")
    return "players.csv", "dealers.csv"


def write_strategy(name, body, folder="."):
    """`body` is that of its method `buys`."""
    Path(folder).mkdir(exist_ok=True)
    file = Path(folder, f"{name}.py")
    file.write_text(
        f"import random, time\nfrom barlang import Strategy, register\n@register({name!r})\n"
        f"class Own(Strategy):\n    def buys(self, turn):\n{indent(body, ' ' * 8)}\n"
    )
    return file
