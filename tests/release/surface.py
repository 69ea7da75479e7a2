"""What users can rely on, observed only as they would see it: commands, files, HTTP and imports."""

import csv
import dataclasses
import inspect
import io
import json
import pkgutil
import re
from contextlib import redirect_stdout, suppress
from hashlib import sha256
from pathlib import Path
from urllib.request import urlopen

from barlang.cli.main import main
from tests.support.served import DEALERS, PLAYERS
from tests.support.waiting import wait_until

FILES = (PLAYERS, DEALERS)
SHORT = ("--seed", 7, "--hours", 1)


def printed(*words):
    with redirect_stdout(io.StringIO()) as output, suppress(SystemExit):
        assert main(list(map(str, words))) == 0
    return output.getvalue()


def log_hashes(flags):
    printed("run", *FILES, "--quiet", "--log-dir", "log", *flags.split())
    names = ("events.jsonl", "events.log")
    return {name: sha256(Path("log", name).read_bytes()).hexdigest() for name in names}


def flags_of(command):
    listed = re.findall(r"^  (-.*?)(?:  |$)", printed(*command.split(), "--help"), re.MULTILINE)
    return sorted({flag for line in listed for flag in re.findall(r"(?<!\S)--?[a-z][\w-]*", line)})


def keys_in(value, path=""):
    """Every key of a JSON value, by its path."""
    if isinstance(value, list):
        return sorted({key for part in value for key in keys_in(part, path)})
    if not isinstance(value, dict):
        return []
    below = (key for name, part in value.items() for key in keys_in(part, f"{path}{name}."))
    return sorted([*(path + name for name in value), *below])


def record_keys():
    printed("run", *FILES, *SHORT, "--quiet")
    commands = {
        "check": ("check", PLAYERS),
        "check --dealers": ("check", "--dealers", DEALERS),
        "report": ("report", "logs/run", "--csv", "report.csv"),
        "study": (
            *("study", *FILES, *SHORT, "--days", 2, "--jobs", 1),
            *("--vary", "ante=5,6", "--csv", "study.csv"),
        ),
        "season": (
            *("season", *FILES, *SHORT, "--days", 2, "--runs", 2, "--jobs", 1),
            *("--vary", "ante=5,6", "--csv", "season.csv"),
        ),
        "solve": ("solve", "--seats", 2, "--rounds", 2000),
    }
    keys = {
        name: keys_in(json.loads(printed(*words, "--json"))) for name, words in commands.items()
    }
    printed("report", "logs/run", "--hands", "hands.csv")
    for name in ("report.csv", "study.csv", "season.csv", "hands.csv"):
        keys[name] = next(csv.reader(Path(name).read_text("utf-8-sig").splitlines()))
    return keys


def served_keys(den):
    """Of the commands and the routes that need a running den."""
    den.start()
    live = _address(den.spawn("serve", "web", "--port", 0))
    den.open_day()
    den.wait_for_closing()
    replay = _address(den.spawn("replay", den.log, "--port", 0, "--no-browser"))
    keys = {
        "status": keys_in(den.status()),
        "tail": keys_in(json.loads(den.command("tail", "--json", "--no-follow", "-n", 1).stdout)),
    }
    for name, address in (("live", live), ("replay", replay)):
        with urlopen(address) as reply:
            keys[f"{name} /"] = [reply.headers.get_content_type()]
    return keys


def _address(process):
    return wait_until(lambda: re.search(r"http://[\d.:]+", process.output()), "the page")[0]


def shape_of(name):
    """A class's fields or a function's parameters. Raises if the name is gone."""
    thing = pkgutil.resolve_name(name)
    if inspect.isfunction(thing):
        parameters = inspect.signature(thing).parameters.values()
        return [each.name for each in parameters if each.kind != each.VAR_KEYWORD]
    if dataclasses.is_dataclass(thing):
        return [field.name for field in dataclasses.fields(thing)]
    return list(getattr(thing, "__struct_fields__", ()))
