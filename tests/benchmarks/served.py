"""A served day flat out, with two workers and both logs, from `open` to its last line on disk."""

import os
import time

from barlang_shared.bus.orders import submit
from barlang_shared.bus.watch import read_floor
from barlang_shared.game.rules import SEATS, Hire
from barlang_shared.messages.orders import HireDealers, OpenDay
from tests.benchmarks import brokers
from tests.benchmarks.machine import TURNS, cpu_seconds, peak_megabytes, real_den, spread
from tests.support.waiting import wait_until

# Tables, people on the street at the start, and hours.
USUAL, LARGE = (100, 2000, 8), (1000, 100_000, 2)


def ends_with(log, kind):
    with log.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - 200))
        return kind in file.read()


def served_day(folder, tables, people, hours):
    """Wallets and tills are deep, so that the tables stay full. A fifth of the players cheat."""
    settings = {"capacity": SEATS * tables, "till": 10**5, "reserve": 10**9, "hours": hours}
    with real_den(folder, dealers="", **settings) as (den, server):
        processes = den.start() | {"dealer 2": den.serve("dealer")[0], "redis": server.process}
        rows = (f"Vendég Vilma {n},10000,{'no' if n % 5 else 'yes'}\n" for n in range(people))
        (den.folder / "players.csv").write_text("".join(rows), encoding="utf-8")
        wait_until(lambda: len(den.health().heartbeats) == 5)

        start = time.perf_counter()
        feed = den.spawn("feed", "players.csv")
        wait_until(lambda: ends_with(den.log, b"opening_refused"), seconds=300)
        feeding = time.perf_counter() - start
        assert feed.wait() == 0

        staff = [Hire(f"Osztó Ottó {n}", referee=n % 3 == 0) for n in range(tables)]
        cpu = {name: -cpu_seconds(process) for name, process in processes.items()}
        start = time.perf_counter()
        submit(den.bus, [HireDealers(staff)])
        submit(den.bus, [OpenDay()])
        wait_until(lambda: ends_with(den.log, b"day_closed"), seconds=300)
        seconds = time.perf_counter() - start
        cpu = {name: cpu[name] + cpu_seconds(process) for name, process in processes.items()}

        den.wait_for_closing()
        rounds = sum(table.rounds for table in read_floor(den.bus).tables.values())
        return {
            "rate": rounds / seconds,
            "hands": den.log.read_bytes().count(b'"hand_declared"') / rounds,
            "feeding": feeding,
            "cpu": {name: 1e6 * spent / rounds for name, spent in cpu.items()},
            "memory": {name: peak_megabytes(process) for name, process in processes.items()},
        }


def baselines(folder):
    with real_den(folder) as (_, server):
        return {
            "FastStream, unbatched": brokers.faststream(server.url, 3000, batched=False),
            "FastStream, batches of 64": brokers.faststream(server.url, 15_000, batched=True),
            "bare redis-py, unbatched": brokers.bare(server.url, 3000, 1),
            "bare redis-py, batches of 64": brokers.bare(server.url, 30_000, brokers.BATCH),
        }


def describe(title, days):
    day = sorted(days, key=lambda day: day["rate"])[len(days) // 2]
    rates = spread((day["rate"] for day in days), ",.0f")
    yield f"{title}: rounds a second ({day['hands']:.2f} hands each)", rates
    yield "  CPU microseconds a round, on the median day", _each(day["cpu"])
    yield "  peak MB, on the median day", _each(day["memory"])
    cpus = [day["cpu"] for day in days]
    ratios = spread(cpu["aggregator"] / (cpu["dealer"] + cpu["dealer 2"]) for cpu in cpus)
    yield "  the aggregator's CPU against both workers' (target: at most 1)", ratios


def _each(figures):
    return ", ".join(f"{name} {figure:.0f}" for name, figure in figures.items())


def measure(folder):
    """A ratio is taken within each turn."""
    turns = [
        (baselines(folder), served_day(folder, *USUAL), served_day(folder, *LARGE))
        for _ in range(TURNS)
    ]
    peers, usual, large = zip(*turns, strict=True)

    def against(peer):
        return spread(day["rate"] / rates[peer] for rates, day, _ in turns)

    for name in peers[0]:
        yield f"{name}: messages a second", spread((rates[name] for rates in peers), ",.0f")
    yield from describe("100 tables", usual)
    yield "  times unbatched FastStream (target: 2)", against("FastStream, unbatched")
    yield "  times the bare batched loop (target: 0.6)", against("bare redis-py, batches of 64")
    yield from describe("1,000 tables, 100,000 outside", large)
    ratios = spread(small["rate"] / big["rate"] for _, small, big in turns)
    yield "  time a round, against 100 tables (target: 1.3)", ratios
    yield "  seconds to feed them", spread((day["feeding"] for day in large), ".1f")
