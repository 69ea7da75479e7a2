"""The package as a user gets it, in a virtual environment that knows nothing of the checkout."""

import os
import subprocess
import sys
from urllib.request import ProxyHandler, build_opener

import pytest

from tests.support.served import ROOT, SERVICES, environment
from tests.support.waiting import free_port, wait_until

pytestmark = pytest.mark.slow

LOGS = """
from hashlib import sha256
from barlang.cli.main import main
from tests.audit.dens import play
from tests.support.served import expected_log

print([sha256(play(seed)).hexdigest() for seed in range(300)])
for strategy in ("sensible", "best", "ring"):
    print(sha256(expected_log(strategy=strategy)).hexdigest())
main(["--version"])
"""


def install(folder, **env):
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", folder, ROOT]
    subprocess.run(pip, env=environment() | env, check=True)


def logs_and_version(*packages):
    env = environment() | {"PYTHONPATH": os.pathsep.join(map(str, [*packages, ROOT]))}
    *logs, version = subprocess.check_output([sys.executable, "-c", LOGS], env=env).splitlines()
    return logs, version.decode()


def fetch(url):
    try:
        with build_opener(ProxyHandler({})).open(url, timeout=5) as response:
            return response.read()
    except OSError:
        return b""


@pytest.mark.parametrize(
    ("env", "build"), [({}, "(compiled)"), ({"CC": "no-such-compiler"}, "(from source)")]
)
def test_a_wheel_gives_the_checkouts_logs_with_a_compiler_or_without(env, build, tmp_path):
    install(tmp_path / "installed", **env)
    logs, version = logs_and_version(tmp_path / "installed")
    expected, checkout = logs_and_version(ROOT / "services", ROOT / "shared")
    assert version.endswith(build) and checkout.endswith("(from source)")
    assert logs == expected and len(logs) == 4


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_package_plays_serves_and_shows_a_day(source, served, tmp_path):
    subprocess.run([sys.executable, "-m", "venv", "venv"], check=True)
    served.python = tmp_path / "venv" / "bin" / "python"
    pip = [served.python, "-m", "pip", "--quiet"]
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run([*pip, "wheel", "--no-deps", ROOT], check=True)
        [package] = tmp_path.glob("*.whl")
    pins = ROOT / "deploy" / "requirements.txt"
    subprocess.run([*pip, "install", "--no-compile", "--constraint", pins, package], check=True)

    subprocess.run([served.python.with_name("barlang"), "sample", "den"], check=True)
    served.command("run", "den/players.csv", "den/dealers.csv", "--log-dir", "run")
    port = free_port()
    served.serve(*SERVICES, "jobs", "web", dealers="den/dealers.csv", port=port)
    served.command("feed", "den/players.csv")
    wait_until((served.log.parent / "day-1.html").exists, "the day's report")
    assert served.log.read_bytes() == (tmp_path / "run" / "events.jsonl").read_bytes()
    assert b"<html" in wait_until(lambda: fetch(f"http://127.0.0.1:{port}/"), "the page")
    static = ROOT / "services" / "barlang" / "web" / "static"
    [installed] = tmp_path.glob("venv/lib/*/site-packages/barlang/web/static")
    assert {file.name for file in installed.iterdir()} == {file.name for file in static.iterdir()}
