"""How quickly the den answers, and what it uses while it waits."""

import subprocess
import sys
import time

from barlang_shared.bus.orders import submit
from barlang_shared.messages.orders import Feed
from tests.benchmarks.machine import cpu_seconds, real_den, spread
from tests.support.dens import honest
from tests.support.served import DEALERS, PLAYERS, environment
from tests.support.waiting import free_port, wait_until

TURNS = 9
IDLE_SECONDS = 10


def milliseconds(action):
    times = []
    for turn in range(TURNS):
        time.sleep(0.3)  # Let the den fall idle.
        start = time.perf_counter()
        action(turn)
        times.append(1000 * (time.perf_counter() - start))
    return spread(times, ".0f")


def feed_to_tail(den):
    """The den has no dealers, so it stays closed and idle."""
    words = [sys.executable, "-m", "barlang", "tail", "-n1", "--type", "player_arrived"]
    with subprocess.Popen(words, env=environment(**den.settings), stdout=subprocess.PIPE) as tail:

        def append(turn):
            submit(den.bus, [Feed([honest(f"Hamar {turn}")])])
            tail.stdout.readline()

        def command(turn):
            (den.folder / "one.csv").write_text(f"Lassan {turn},5,no\n")
            den.spawn("feed", "one.csv")
            tail.stdout.readline()

        append("first")  # Once this line has come, `tail` is listening.
        yield "feed's append to its line in tail: ms (target: 100)", milliseconds(append)
        yield "  from the start of the feed process: ms", milliseconds(command)
        tail.terminate()


def measure(folder):
    with real_den(folder, dealers="", hours=8) as (den, _):
        processes = den.start()
        processes |= {"jobs": den.serve("jobs")[0], "web": den.serve("web", port=free_port())[0]}
        wait_until(lambda: len(den.health().heartbeats) == 5 and processes["web"].output())
        time.sleep(3)  # Let the last imports finish.
        before = {name: cpu_seconds(process) for name, process in processes.items()}
        time.sleep(IDLE_SECONDS)
        shares = (
            f"{name} {100 * (cpu_seconds(process) - before[name]) / IDLE_SECONDS:.2f}"
            for name, process in processes.items()
        )
        yield "idle: % of a core (target: 1)", ", ".join(shares)
        yield "barlang --help: ms (target: 300)", milliseconds(lambda _: den.command("--help"))
        yield "barlang status: ms (target: 600)", milliseconds(lambda _: den.command("status"))
        yield from feed_to_tail(den)
        run = ("run", PLAYERS, DEALERS, "--no-quiet", "--log-dir", "run")
        yield (
            "barlang run on the examples: ms (target: 3000)",
            milliseconds(lambda _: den.command(*run)),
        )
