"""A den of real processes, driven through the command line as an operator would."""

import json
import os
import subprocess
import sys
from pathlib import Path

from barlang.coordinator.town import ONE_DAY
from barlang.local import LocalDen
from barlang.roster import read_dealers, read_players
from barlang_shared.bus.connection import Bus
from barlang_shared.bus.orders import submit
from barlang_shared.bus.watch import read_floor, read_health
from barlang_shared.messages.log import encode_lines, number
from barlang_shared.messages.orders import feed_of
from barlang_shared.settings import load_settings
from tests.support.waiting import wait_until

ROOT = Path(__file__).parents[2]
PLAYERS = ROOT / "examples" / "players.csv"
DEALERS = ROOT / "examples" / "dealers.csv"
SERVICES = ("coordinator", "security", "dealer", "aggregator")


def environment(**settings):
    """This process's, with just these settings, and with this Python's programs on the PATH."""
    env = {k: v for k, v in os.environ.items() if not k.startswith(("BARLANG_", "REDIS_", "PORT"))}
    env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"
    return env | {f"BARLANG_{name.upper()}": str(value) for name, value in settings.items()}


class ServedDen:
    def __init__(self, url, folder, **settings):
        self.python = sys.executable
        self.folder, self.log = folder, folder / "logs" / "events.jsonl"
        usual = {"seed": 7, "dealers": DEALERS, "tick_seconds": 0, "hours": 2, "quiet": 1}
        self.settings = {"redis_url": url, **usual, **settings}
        self.bus = Bus.connect(url, self.settings.get("namespace", "barlang"))
        self.processes = []

    def spawn(self, *words, env=None, program=("-m", "barlang"), **settings):
        """The process gets `.output()`: all that it has written to either stream so far."""
        path = self.folder / f"output-{len(self.processes)}.txt"
        with path.open("wb") as output:
            process = subprocess.Popen(
                [self.python, *program, *map(str, words)],
                cwd=self.folder,
                env=environment(**self.settings | settings) | (env or {}),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
            )
        process.output = lambda: path.read_text(encoding="utf-8", errors="replace")
        self.processes.append(process)
        return process

    def serve(self, *services, **settings):
        return [self.spawn("serve", service, **settings) for service in services]

    def start(self, services=SERVICES):
        """Start these services, wait until they are at work, and give them by name."""
        processes = dict(zip(services, self.serve(*services), strict=True))
        wait_until(
            lambda: (
                sum(not heartbeat.waiting_for for heartbeat in self.health().heartbeats)
                >= len(services)
            ),
            "the services",
        )
        return processes

    def command(self, *words, expect=0, **settings):
        done = subprocess.run(
            [self.python, "-m", "barlang", *map(str, words)],
            cwd=self.folder,
            env=environment(**self.settings | settings),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=60,
        )
        assert done.returncode == expect, done.stderr
        return done

    def open_day(self):
        """Feed the examples from this process, so that little of the day has passed on return."""
        submit(self.bus, feed_of(read_players(PLAYERS).entries))
        self.wait_for_floor(lambda floor: floor.is_open, "the opening")

    def status(self):
        return json.loads(self.command("status", "--json").stdout)

    def health(self):
        return read_health(self.bus)

    def wait_for_floor(self, condition, what="the floor"):
        return wait_until(lambda: (f := read_floor(self.bus)) and condition(f) and f, what)

    def wait_for_tick(self, tick):
        return self.wait_for_floor(lambda floor: floor.tick >= tick, f"tick {tick}")

    def wait_for_closing(self, day=1):
        """Arrivals before an opening carry the coming day too, but at tick 0."""
        return self.wait_for_floor(lambda f: f.ending and (f.day, f.tick) > (day, 0), "the closing")

    def events(self, *types):
        whole_lines = self.log.read_bytes().split(b"\n")[:-1]
        return [e for e in map(json.loads, whole_lines) if not types or e["type"] in types]

    def stop(self):
        for process in self.processes:
            process.kill()
            process.wait()
        self.bus.redis.close()


def expected_log(seed=7, hours=2, calendar=ONE_DAY, **given):
    """The log of the example files where nothing goes wrong, played by direct calls."""
    settings = load_settings(seed=seed, hours=hours, **given)
    charter = settings.charter(read_dealers(DEALERS).entries)
    den = LocalDen(charter, settings.rules(), read_players(PLAYERS).entries, (), calendar)
    return encode_lines(number(den.batches()))
