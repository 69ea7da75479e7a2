"""Strategies are ranked by what they win a hand, and a difference is called real only if it is."""

import csv
import json
import re
import shlex
from collections import Counter
from pathlib import Path

import pytest

from barlang import Strategy, play_day, register, run_study
from barlang.cli.main import main
from barlang.experiment.request import RankRequest
from tests.study.studies import FILES, SHORT, study, write_files, write_strategy


@pytest.fixture
def bots():
    for name, limit in {"anna": 17, "bence": 17, "csilla": 21}.items():
        write_strategy(name, f"return turn.total < {limit}", "bots")
    return "--strategy-file", "bots"


def rank(capsys, *flags, files=FILES):
    assert main(["rank", *files, *SHORT, "--jobs=1", "--json", *map(str, flags)]) == 0
    return json.loads(capsys.readouterr().out)


def class_files(*strategies):
    rows = [f"{name} {own},900,no,{own}" for own in strategies for name in ("Ede", "Ida", "Ottó")]
    return write_files(["name,money,cheater,strategy", *rows], ["Gábor,dealer", "Hanna,dealer"])


def test_twins_are_not_told_apart_but_both_beat_a_reckless_one(capsys, bots):
    found = rank(capsys, *bots, "--days", 20, "--csv", "r.csv", "--html", "r.html")
    *twins, last = found["results"]
    assert [each["rank"] for each in found["results"]] == [1, 2, 3]
    assert [each["ahead_of"] for each in twins] == [["csilla"]] * 2
    assert found["best"] is None and "20 days cannot tell" in found["answer"]
    assert last["hand_profit_low"] < last["hand_profit_mean"] < last["hand_profit_high"] < 0
    assert last["hand_profit_mean"] == pytest.approx(20 * last["profit_mean"] / last["hands"])
    rows = list(csv.DictReader(Path("r.csv").read_text("utf-8-sig").splitlines()))
    assert [row["ahead_of"] for row in rows] == ["csilla", "csilla", ""]
    assert "3. csilla" in Path("r.html").read_text("utf-8")
    assert rank(capsys, *bots, "--days", 20, "--jobs", 2, "--csv", "r.csv") == found


def test_a_clear_winner_is_the_best(capsys):
    found = rank(capsys, "--against", "timid, Threshold")
    assert found["best"] == "threshold" and "its lead is more than chance" in found["answer"]


def test_one_day_names_no_winner(capsys):
    found = rank(capsys, "--against", "timid,threshold", "--days", 1)
    assert found["best"] is None and found["results"][0]["hand_profit_low"] is None


def test_every_strategy_gets_every_place_in_the_queue():
    given = {"player_file": FILES[0], "dealer_file": FILES[1], "seed": 1}
    request = RankRequest.of(given | {"against": ["timid,bold,odds"]})
    experiment = request.prepare(print, "en")
    days = [experiment.players_of(experiment.scenarios[0], run) for run in range(300)]
    for players in days:
        assert sorted(Counter(player.strategy for player in players).values()) == [13, 13, 14]
    for place in zip(*days, strict=True):
        assert min(Counter(player.strategy for player in place).values()) > 70
        assert len({(player.name, player.wallet, player.cheater) for player in place}) == 1


def test_one_that_never_plays_has_no_rank(capsys, bots):
    Path("bots/shy.py").write_text(
        "from barlang import *\n@register('shy')\n"
        "class Shy(Strategy):\n    def sits(self, seat): return False\n"
    )
    found = rank(capsys, *bots)
    assert (found["results"][-1]["strategy"], found["results"][-1]["rank"]) == ("shy", None)
    assert "too few days: ‘shy’" in found["answer"]
    assert "there is no ranking" in rank(capsys, *bots, "--ante", 9000, "--html=r.html")["answer"]


def test_a_study_ranks_the_strategies_of_the_file():
    files = class_files("timid", "threshold")
    (result,) = run_study(*files, days=1, hours=1, seed=1).results
    day = play_day(*files, seed=result.best_day.seed, hours=1, hands=True)
    for each in result.strategies:
        gain = sum(won for name, won in day.player_profits.items() if each.strategy in name)
        hands = sum(each.strategy in row["player"] for row in day.hand_rows)
        assert (each.hands, each.hand_profit.mean) == (hands, gain / hands)


@pytest.mark.parametrize(
    ("strategies", "contestants"), [(["anna", ""], 4), (["", "timid"], 5), ([""], 3)]
)
def test_a_study_points_to_the_fair_contest(capsys, bots, strategies, contestants):
    files = class_files(*strategies)
    answer = study(capsys, *bots, "--strategy=odds", files=files)["answer"]
    _, _, *words = shlex.split(re.search(r"`(barlang rank .*?)`", answer)[1])
    assert words[:2] == list(files)
    assert len(rank(capsys, *words[2:], files=files)["results"]) == contestants


@pytest.mark.parametrize(
    ("flag", "contestants"),
    [("--vary=strategy=anna,csilla", 3), ("--vary=strategy=anna,odds", 4), ("--strategy=anna", 3)],
)
def test_so_does_a_study_in_which_the_bots_never_meet(capsys, bots, flag, contestants):
    assert main(["study", *FILES, *SHORT, "--days=2", "--jobs=1", *bots, flag]) == 0
    second_line = capsys.readouterr().out.splitlines()[1]
    words = shlex.split(re.search(r"`barlang rank (.*?)`", second_line)[1])
    assert len(rank(capsys, *words[2:], "--days=2")["results"]) == contestants


def test_strategies_that_came_from_no_file_are_not_sent_to_the_command():
    for name in ("anna", "bence"):
        register(name)(type(name, (Strategy,), {"buys": lambda self, turn: False}))
    assert "barlang rank" not in run_study(*FILES, days=1, hours=0.1, seed=1).answer


def test_a_ranking_speaks_hungarian(capsys, bots):
    assert main(["rank", *FILES, *SHORT, *bots, "--jobs=1", "--lang=hu", "--details"]) == 0
    said = capsys.readouterr().out
    assert "biztosan megelőzi" in said and not re.search(r"(?i)\b(the|day|of|hand)\b|\$\d", said)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--against odds", "needs two strategies"),
        ("--against odds,clever", "'clever' is not one of"),
        ("--against odds,bold,timid,best", "4 strategies, but only 3 players"),
        ("--strategy odds", "enter a built-in one with --against"),
    ],
)
def test_a_contest_that_cannot_be_held_is_refused(capsys, flags, cause):
    assert main(["rank", *class_files(""), *flags.split()]) == 2
    assert cause in capsys.readouterr().err
