"""A served den with a strategy that is broken, or that is not the same in every process."""

from pathlib import Path

import pytest

from tests.support.waiting import wait_until

BOT = """
import random, time
from barlang import Strategy, register
from barlang_shared.game import watchdog

watchdog.SECONDS_ALLOWED = {seconds}

@register("bot")
class Bot(Strategy):
    asked = 0

    def {decision}(self, view):
        self.asked += 1
        return {answer}
"""


def write_bot(name, answer, decision="buys", seconds=600):
    Path(name).write_text(BOT.format(answer=answer, decision=decision, seconds=seconds))
    return name


def failing_check(served):
    return served.command("status", "--check", expect=1).stderr


@pytest.mark.parametrize(
    ("decision", "answer", "cause"),
    [
        ("buys", "1 / 0", "buys() raised ZeroDivisionError"),
        ("buys", "self.asked % 3 == 0", "keeps state"),
        ("buys", "random.random() < 0.5", "chance of its own"),
        ("buys", "time.sleep(999)", "buys() gave no answer"),
        ("sits", "1 / 0", "sits() raised ZeroDivisionError"),  # The coordinator asks this one.
    ],
)
def test_the_den_plays_on_with_a_broken_strategy_and_the_check_names_it(
    served, decision, answer, cause
):
    file = write_bot("bot.py", answer, decision, seconds=1 if "sleep" in answer else 600)
    served.settings |= {"strategy_file": file, "strategy": "bot", "hours": 0.5}
    served.start()
    served.command("feed", served.settings["dealers"].with_name("players.csv"))
    served.wait_for_closing()
    assert served.events("strategy_failed")
    wait_until(lambda: any(heartbeat.faults for heartbeat in served.health().heartbeats))
    said = failing_check(served)
    assert "the strategy 'bot' is broken" in said and cause in said
    served.command("audit", "logs")


def test_a_worker_with_other_strategy_files_takes_no_table(served):
    served.settings |= {"strategy_file": write_bot("bot.py", "view.total < 17"), "strategy": "bot"}
    served.start(("coordinator", "security", "aggregator"))
    [other] = served.serve("dealer", strategy_file=write_bot("other.py", "view.total < 12"))
    wait_until(lambda: "strategy files differ from the den's" in other.output())
    served.open_day()
    wait_until(lambda: any("differ" in beat.waiting_for for beat in served.health().heartbeats))
    assert "strategy files differ from the den's" in failing_check(served)
    assert not served.events("table_opened")

    served.serve("dealer", strategy_file=write_bot("same.py", "view.total < 17"))
    served.wait_for_closing()
    status = served.status()
    assert status["can_play"] and "strategy files differ" in status["warnings"][0]
    assert [w["rounds"] for w in status["workers"] if f"-{other.pid}-" in w["name"]] == [0]


def test_a_worker_stops_when_the_coordinator_comes_back_with_other_files(served):
    served.settings["strategy_file"] = write_bot("bot.py", "view.total < 17")
    processes = served.start()
    processes["coordinator"].terminate()
    processes["coordinator"].wait()
    write_bot("bot.py", "view.total < 12")
    served.serve("coordinator")
    wait_until(lambda: "strategy files differ from the den's" in processes["dealer"].output())
