"""What more workers buy with 24 tables and a strategy that sleeps 0.1 s in every `buys`."""

import time
from concurrent.futures import ThreadPoolExecutor
from operator import truediv

from barlang_shared.bus.orders import submit
from barlang_shared.game.rules import SEATS, Hire
from barlang_shared.messages.orders import HireDealers, feed_of
from tests.benchmarks.machine import TURNS, real_den, spread
from tests.support.dens import honest
from tests.support.waiting import wait_until

TABLES, TICKS = 24, 2

SLOW = """
import time
from barlang import Strategy, register

@register("slow")
class Slow(Strategy):
    def buys(self, turn):
        time.sleep(0.1)
        return super().buys(turn)
"""


def slow_day(folder, workers):
    """The seconds from the feed to the closing, and the log."""
    settings = {"strategy_file": folder / "slow.py", "strategy": "slow", "hours": TICKS / 40}
    with real_den(folder, dealers="", capacity=SEATS * TABLES, **settings) as (den, _):
        den.start()
        den.serve(*["dealer"] * (workers - 1))
        wait_until(lambda: len(den.health().heartbeats) == 3 + workers)
        submit(den.bus, [HireDealers([Hire(f"Osztó {n}") for n in range(TABLES)])])
        players = [honest(f"Vendég {n}", 1000) for n in range(SEATS * TABLES)]
        start = time.perf_counter()
        submit(den.bus, feed_of(players))
        den.wait_for_closing()
        seconds = time.perf_counter() - start
        assert len(den.events("round_ended")) == TABLES * TICKS
        return seconds, den.log.read_bytes()


def measure(folder):
    (folder / "slow.py").write_text(SLOW)
    with ThreadPoolExecutor() as pool:  # Both dens mostly sleep, so they can share the machine.
        days = [day for _ in range(TURNS) for day in pool.map(slow_day, [folder] * 2, [1, 4])]
    seconds, logs = zip(*days, strict=True)
    assert len(set(logs)) == 1
    ones, fours = seconds[::2], seconds[1::2]
    yield "a slow strategy, one worker: rounds a second", spread(TABLES * TICKS / s for s in ones)
    yield "  four workers", spread(TABLES * TICKS / s for s in fours)
    yield "  four against one (target: 3.5)", spread(map(truediv, ones, fours))
