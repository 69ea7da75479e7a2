"""A process that is busy is neither taken for dead nor robbed."""

import json
from pathlib import Path

from barlang.dealer.worker import DealerWorker
from barlang.local import LocalDen
from barlang_shared.bus.heartbeat import ALIVE_SECONDS, Heartbeat
from barlang_shared.bus.inbox import CLAIM_AFTER_SECONDS
from barlang_shared.bus.watch import STUCK_SECONDS, read_health, waiting_for
from barlang_shared.game.rules import Hire
from barlang_shared.messages.log import encode_lines, number
from tests.support.dens import charter, crowd, fake_bus, rules
from tests.support.in_process import InProcessDen
from tests.support.served import SERVICES
from tests.support.waiting import wait_until

# A worker that meets this strategy leaves its process id, and computes while `think` exists.
THINKING = """
import os, pathlib
from barlang import Strategy, register
from barlang_shared.game import watchdog

watchdog.SECONDS_ALLOWED = 600

@register("thinking")
class Thinking(Strategy):
    def buys(self, turn):
        while pathlib.Path("think").exists():
            pathlib.Path(f"thinker-{os.getpid()}").touch()
            sum(range(10**5))
        return False
"""


def test_a_worker_in_a_long_round_is_alive_and_keeps_its_table(served):
    Path("thinking.py").write_text(THINKING)
    Path("one.csv").write_text("Lassú Lajos,dealer\n", encoding="utf-8")
    Path("think").touch()
    served.settings |= {"strategy_file": "thinking.py", "strategy": "thinking"}
    served.settings |= {"dealers": "one.csv", "hours": 0.2}
    served.serve("dealer", *SERVICES)
    wait_until(lambda: len(served.health().heartbeats) == 5)
    served.open_day()
    long = max(ALIVE_SECONDS, CLAIM_AFTER_SECONDS) + 1
    wait_until(lambda: any(b.table and b.busy_seconds > long for b in served.health().heartbeats))
    status = json.loads(served.command("status", "--json").stdout)
    assert {worker["busy_at"] for worker in status["workers"]} == {"Lassú Lajos", None}
    assert len(list(Path().glob("thinker-*"))) == 1
    Path("think").unlink()
    served.wait_for_closing()


def test_a_table_that_takes_too_long_is_named():
    health = read_health(fake_bus())
    health.heartbeats = [Heartbeat(role, role, busy_seconds=5) for role in SERVICES]
    health.heartbeats.append(Heartbeat("jobs", "j", waiting_for="a disk", busy_seconds=999))
    assert waiting_for(None, health) == []
    health.heartbeats.append(Heartbeat("dealer", "w", busy_seconds=STUCK_SECONDS, table="Gábor"))
    [cause] = waiting_for(None, health)
    assert cause.startswith("the table of Gábor is stuck: the dealer worker w has been on one")


def test_a_worker_takes_slow_rounds_one_at_a_time(tmp_path, monkeypatch):
    staff = [Hire(f"Osztó {number}") for number in range(6)]
    den = InProcessDen(fake_bus(), tmp_path, charter(staff=staff), rules(capacity=24, ticks=22))
    play, taken = DealerWorker._play, []
    monkeypatch.setattr(DealerWorker, "_play", lambda w, ls: taken.append(len(ls)) or play(w, ls))
    den.feed(crowd(24)).run_to_tick(20)
    assert max(taken) > 1
    monkeypatch.setattr("barlang.dealer.worker.STEP_SECONDS", 1e-9)
    taken.clear()
    den.settle()
    assert set(taken) == {1}


def test_a_tick_of_many_tables_travels_in_few_entries_and_gives_the_same_log(tmp_path):
    founded = charter(staff=[Hire(f"Osztó {number}") for number in range(70)], reserve=10**5)
    day, guests = rules(capacity=280, ticks=3), crowd(280)
    den = InProcessDen(fake_bus(), tmp_path, founded, day).feed(guests).run_to_tick(1)
    while den.runners["dealer"].turn(0):
        pass
    while not den.bus.redis.xlen(den.bus.keys.table_commands):
        for role in ("coordinator", "security"):
            den.runners[role].turn(0)
    entries = den.bus.redis.xrange(den.bus.keys.table_commands)
    tables = [[each["table"] for each in json.loads(fields[b"m"])] for _, fields in entries]
    assert list(map(len, tables)) == [8] * 7 + [7] * 2
    assert [first for first, *_ in tables] == [f"Osztó {number}" for number in range(9)]
    assert den.settle().log() == encode_lines(number(LocalDen(founded, day, guests).batches()))
