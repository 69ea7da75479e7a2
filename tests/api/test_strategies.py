"""Strategies as people who work in Python write them."""

import asyncio
import itertools
import multiprocessing
import random
import warnings

import numpy as np
import pytest

from barlang import BadInput, Strategy, play_day, register, run_season, run_study
from barlang_shared.game.strategy import STRATEGIES
from tests.study.studies import FILES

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
        (
            {"buys": cancel},
            r"buys\(\) of ‘mine’ raised .*CancelledError: no more \(test_str.*py:\d",
        ),
        ({"joins": lambda *_: 1}, r"joins\(\) of ‘mine’ answered 1, which is not True or False"),
        ({"swaps": lambda *_: 12}, "answered 12, which is neither a card"),
        ({"buys": lambda *_: np.ones(2, bool)}, "raised ValueError"),
        ({"sits": lambda *_: object()}, "answered <object object>"),
    ],
)
def test_a_failure_counts_as_no_and_its_cause_is_named(methods, cause):
    with pytest.warns(UserWarning, match=cause) as warned:
        found = study(strategy(**methods), jobs=2)
    assert found.warnings[0] in found.answer and warned.pop(UserWarning).filename == __file__
    with pytest.warns(UserWarning, match=cause):
        assert play_day(*FILES, strategy="mine", **SHORT).strategy_failures > 0


def test_ctrl_c_within_a_strategy_still_stops_the_day():
    def interrupted(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        play_day(*FILES, strategy=strategy(buys=interrupted), **SHORT)


def chancy():
    chance = random.Random(1)
    return lambda _, turn: turn.total < 16 + (chance.random() < 0.5)


def alternating():
    calls = itertools.count()
    return lambda _, turn: turn.total < 15 + 4 * (next(calls) % 2)


def tiring():
    calls = itertools.count()
    return lambda _, turn: turn.total < (17 if next(calls) < 900 else 15)


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("make", [chancy, alternating, tiring])
def test_state_or_chance_of_its_own_is_warned_of_by_name(make, jobs):
    with pytest.warns(UserWarning, match="‘moody’ gave different answers"):
        study(strategy("moody", buys=make()), jobs)


def test_a_season_warns_too():
    with pytest.warns(UserWarning, match="‘mine’ gave different answers"):
        run_season(*FILES, days=2, runs=1, strategy=strategy(buys=chancy()), **SHORT)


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


@pytest.mark.parametrize("name", ["best", "ring"])
def test_the_names_that_were_free_may_still_be_taken_once(name):
    day = play_day(*FILES, strategy=strategy(name, buys=lambda *_: False), **SHORT)
    assert day.staked == 5 * day.hands
    with pytest.raises(BadInput, match="taken"):
        register(name)(type("Another", (Strategy,), {"buys": lambda *_: True}))


def test_a_study_runs_inside_a_pool():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply(study, ("sensible", 2)) == study("sensible")
