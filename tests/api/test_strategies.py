"""Strategies as people who work in Python write them."""

import asyncio
import contextlib
import itertools
import multiprocessing
import random
import subprocess
import sys
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from barlang import BadInput, BarlangError, Strategy, play_day, register, run_study
from barlang_shared.game import watchdog
from barlang_shared.game.strategy import STRATEGIES
from tests.support.served import DEALERS, PLAYERS

FILES = PLAYERS, DEALERS
SHORT = {"hours": 0.5, "seed": 1}


@pytest.fixture(autouse=True)
def own_registry():
    shipped = dict(STRATEGIES)
    yield
    STRATEGIES.clear()
    STRATEGIES.update(shipped)


def strategy(name="mine", **methods):
    register(name)(type("Mine", (Strategy,), methods))
    return name


def study(name, jobs=1):
    return run_study(*FILES, days=4, strategy=name, jobs=jobs, **SHORT)


def test_numpys_answers_count_as_pythons():
    table = np.arange(300) < 16
    plain = strategy("plain", buys=lambda _, t: t.total < 16, swaps=lambda _, t: max(t.cards))
    numpy = strategy("numpy", buys=lambda _, t: table[t.total], swaps=lambda _, t: np.max(t.cards))
    day = play_day(*FILES, strategy=numpy, **SHORT)
    assert day == play_day(*FILES, strategy=plain, **SHORT) and day.strategy_failures == 0


def cancel(*_):
    raise asyncio.CancelledError("no more")


@pytest.mark.parametrize(
    ("methods", "cause"),
    [
        ({"buys": cancel}, r"buys\(\) raised .*CancelledError: no more \(test_str.*py:\d"),
        ({"buys": lambda *_: random.choice([])}, r"buys\(\) raised IndexError.*\(test_str"),
        ({"buys": lambda turn: True}, r"buys\(\) raised TypeError.* 2 were given$"),
        ({"joins": lambda *_: 1}, r"joins\(\) answered 1, which is not True or False"),
        ({"swaps": lambda *_: 12}, r"swaps\(\) answered 12, which is neither a card"),
        ({"lies": lambda *_: 21}, r"lies\(\) answered 21"),
        ({"buys": lambda *_: np.ones(2, bool)}, r"buys\(\) raised ValueError"),
        ({"sits": lambda *_: object()}, r"sits\(\) answered <object object>"),
    ],
)
def test_a_failure_ends_the_day_and_its_cause_is_named(methods, cause):
    with pytest.raises(BarlangError, match=f"the strategy 'mine' is broken: {cause}"):
        play_day(*FILES, strategy=strategy(**methods), **SHORT)


def test_ctrl_c_within_a_strategy_still_stops_the_day():
    def interrupted(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        play_day(*FILES, strategy=strategy(buys=interrupted), **SHORT)


def chancy():
    chance = random.Random(1)
    return {"buys": lambda _, turn: turn.total < 16 + (chance.random() < 0.5)}


def rarely_chancy():
    chance = random.Random(1)
    return {"joins": lambda *_: chance.random() > 0.01}


def alternating():
    calls = itertools.count()
    return {"buys": lambda _, turn: turn.total < 15 + 4 * (next(calls) % 2)}


def tiring():
    calls = itertools.count()
    return {"buys": lambda _, turn: turn.total < (17 if next(calls) < 900 else 15)}


def remembering_its_dice():
    chance = random.Random(1)
    return {"buys": lambda me, turn: vars(me).setdefault(str(turn), chance.random() < 0.5)}


def born_by_chance():
    limits = itertools.count(15)
    return {
        "__init__": lambda me: setattr(me, "limit", next(limits)),
        "buys": lambda me, turn: turn.total < me.limit,
    }


def passing_notes_between_methods():
    return {
        "joins": lambda me, seat: setattr(me, "is_up", seat.wallet > seat.brought) is None,
        "buys": lambda me, turn: turn.total < (19 if getattr(me, "is_up", False) else 17),
    }


@pytest.mark.parametrize(
    "make",
    [
        *(chancy, rarely_chancy, remembering_its_dice, born_by_chance),
        *(alternating, tiring, passing_notes_between_methods),
    ],
)
def test_state_or_chance_of_its_own_is_found_within_half_an_hour(make):
    with pytest.raises(BarlangError, match=r"'moody' is broken: .* keeps state or uses chance"):
        play_day(*FILES, strategy=strategy("moody", **make()), **SHORT)


def test_a_slow_strategy_is_asked_again_only_now_and_then_and_its_chance_is_still_found():
    asked, chance = [], random.Random(1)

    def slowly(answer):
        def swaps(_, turn):
            asked.append(turn)
            time.sleep(0.002)
            return answer(turn)

        return {"swaps": swaps}

    day = play_day(*FILES, strategy=strategy(**slowly(lambda turn: None)), **SHORT)
    assert len(asked) < 1.1 * day.hands
    with pytest.raises(BarlangError, match="uses chance"):
        dice = strategy(**slowly(lambda turn: chance.choice(turn.cards)))
        play_day(*FILES, strategy=dice, **SHORT)


def spin(*_):
    while True:
        with contextlib.suppress(Exception):
            sum(range(100))


@pytest.mark.parametrize(
    ("hang", "in_a_thread"), [(spin, False), (spin, True), (lambda *_: time.sleep(600), False)]
)
def test_one_that_never_answers_is_interrupted_and_named(monkeypatch, hang, in_a_thread):
    monkeypatch.setattr(watchdog, "SECONDS_ALLOWED", 0.25)
    play = partial(play_day, *FILES, strategy=strategy(swaps=hang), **SHORT)
    with pytest.raises(BarlangError, match=r"'mine' is broken: swaps\(\) gave no answer"):
        if in_a_thread:
            with ThreadPoolExecutor(1) as pool:
                pool.submit(play).result()
        else:
            play()


STUBBORN = """
import time
from barlang import Strategy, register
from barlang_shared.game import watchdog
watchdog.SECONDS_ALLOWED = 0.25

@register("mule")
class Mule(Strategy):
    def buys(self, turn):
        while True:
            try:
                time.sleep(600)
            except BaseException:
                pass
"""


def test_one_that_will_not_be_interrupted_ends_the_command():
    Path("mule.py").write_text(STUBBORN)
    words = ["study", *map(str, FILES), "--strategy-file", "mule.py", "--strategy", "mule"]
    ended = subprocess.run(
        [sys.executable, "-m", "barlang", *words], capture_output=True, text=True, timeout=60
    )
    assert ended.returncode == 1 and "'mule' is broken: buys() gave no answer" in ended.stderr


def test_a_mended_strategy_is_given_a_new_start():
    divisor = [0]
    name = strategy(buys=lambda _, turn: turn.total < 17 / divisor[0])
    with pytest.raises(BarlangError, match="ZeroDivisionError"):
        play_day(*FILES, strategy=name, **SHORT)
    assert play_day(*FILES, strategy="threshold", **SHORT).rounds
    divisor[0] = 1
    assert play_day(*FILES, strategy=name, **SHORT).rounds


def test_the_default_lie_is_the_cheat_rates():
    def lies(rate):
        name = strategy(lies=lambda me, turn: Strategy.lies(me, turn))
        return play_day(*FILES, strategy=name, cheat_rate=rate, referees=0, **SHORT).lies_told

    assert 0 == lies(0) < lies(0.3) < lies(1)


def test_a_memo_a_whim_and_a_change_between_studies_are_no_state():
    memo, limit = {}, [17]

    def buys(_, turn):
        return memo.setdefault((turn.total, *limit), turn.total < limit[0]) and turn.whim < 0.9

    name = strategy(buys=buys)
    with warnings.catch_warnings(action="error"):
        first = study(name)
        limit[0] = 12
        assert study(name).results != first.results


def test_a_class_that_overrides_nothing_is_warned_of_once():
    with pytest.warns(UserWarning, match="'mine' overrides none of sits, joins") as warned:
        strategy(buy=lambda *_: True)
        strategy(buy=lambda *_: True)
    assert len(warned) == 1


@pytest.mark.parametrize("name", ["best", "ring", "liar"])
def test_some_shipped_names_may_be_taken_once(name):
    day = play_day(*FILES, strategy=strategy(name, buys=lambda *_: False), **SHORT)
    assert day.staked == 5 * day.hands
    with pytest.raises(BadInput, match="taken"):
        register(name)(type("Another", (Strategy,), {"buys": lambda *_: True}))


def test_a_study_runs_inside_a_pool():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(study, ("sensible", 2)) == study("sensible")
