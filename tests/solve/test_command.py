import json
import re
from dataclasses import asdict
from pathlib import Path

import pytest

import barlang
from barlang.cli.main import main
from barlang.solution import BestPlay, RingPlay, SolvedTable, verdict
from barlang_shared.game.rules import Terms
from tests.support.dens import rules

QUICK = ("solve", "--rounds", "2000")


def solve(capsys, *flags):
    assert main([*QUICK, *flags]) == 0
    return capsys.readouterr().out


def test_a_ring_of_three_beats_the_briefs_game(capsys):
    solved = json.loads(solve(capsys, "--seats", "3", "--json"))
    assert solved["answer"].startswith("The den can be beaten without a lie: a ring of 3 takes $")
    assert solved["settings"] == {
        "ante": 5,
        "card_price": 3,
        "swap_price": 10,
        "seats": 3,
        "stop_at_bust": False,
        "rake": 0,
        "match_cap": None,
    }
    two, three = solved["tables"]
    assert (two["players"], len(three["best"]["seat_values"])) == (2, 3)
    assert three["ring"]["house_gain_high"] < 0 < two["ring"]["house_gain_low"]


def test_python_gives_the_commands_figures(capsys):
    printed = json.loads(solve(capsys, "--seats", "2", "--rake", "0.05", "--json"))
    solution = barlang.solve(seats=2, rake=0.05, rounds=2000)
    assert json.loads(json.dumps(asdict(solution))).items() <= printed.items()
    with pytest.raises(barlang.BadInput, match="2000"):
        barlang.solve(rounds=10)


def test_rule_sets_stand_side_by_side(capsys):
    shown = solve(capsys, "--seats", "2", "--vary", "match_cap=20,0")
    assert re.search(r"\n  20 +holds +\+\$1\.5\d .*\n  0 +cannot lose ", shown)


def test_rules_that_hold_are_not_called_safe_from_liars(capsys):
    shown = solve(capsys, "--seats", "2")
    assert shown.startswith("We found no honest way") and "Nobody lies here" in shown


@pytest.mark.parametrize("flags", ["--rake 1", "--ante 0 --card-price 0 --swap-price 0"])
def test_a_bank_that_never_pays_cannot_lose(capsys, flags):
    shown = solve(capsys, "--seats", "2", *flags.split())
    assert shown.startswith("The den cannot lose a round") and "Nobody lies here" not in shown


@pytest.mark.parametrize(("lang", "buy"), [("en", "buy"), ("hu", "kér")])
def test_the_chart_is_in_the_terminal_and_in_colour_on_the_page(capsys, lang, buy):
    shown = solve(capsys, "--seats", "2", "--lang", lang, "--html", "solve.html")
    assert re.search(f"11–16 +{buy} +{buy}\n", shown)
    assert f'var(--blue) 50%)">{buy}</td>' in Path("solve.html").read_text("utf-8")


def test_the_chart_is_in_the_json(capsys):
    (chart,) = json.loads(solve(capsys, "--seats", "2", "--json"))["charts"]
    assert chart["players"] == 2 and 0 < chart["cost"] < 0.05
    buy = {"move": "buy"}
    assert {"kind": "ten", "lowest": 11, "highest": 16, "seats": [buy, buy]} in chart["rows"]
    by_pot = [seat for row in chart["rows"] for seat in row["seats"] if "from_pot" in seat]
    assert by_pot and all(10 < seat["from_pot"] < 50 for seat in by_pot)


def test_a_beaten_den_gets_a_cure_and_its_loss_is_red(capsys):
    shown = solve(capsys, "--seats", "3", "--html", "solve.html")
    assert shown.splitlines()[1].startswith("The cure is `--match-cap 0`")
    assert "barlang plan PLAYERS DEALERS" in shown
    page = Path("solve.html").read_text("utf-8")
    assert re.search(r'data-column="a ring" class="figure loss">-\$', page)


@pytest.mark.parametrize(
    ("flag", "cause"),
    [
        ("--vary=till=1,2", "cannot be varied"),
        ("--dealer-wage=180", "barlang plan"),
        ("--cheat-rate=1", "--cheat-rate does not count"),
        ("--rake=2", "--rake"),
        ("--html=no/x", "the folder"),
    ],
)
def test_bad_input_is_refused(capsys, flag, cause):
    assert main([*QUICK, flag]) == 2
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(
    ("best", "ring", "expected"),
    [
        (1, (-2, -1), "beaten"),
        (1, (-0.1, 0.3), "unclear"),
        (1, (0.1, 0.3), "holds"),
        (-1, (0.1, 0.3), "beaten_by_best"),
    ],
)
def test_chance_is_never_called_a_verdict(best, ring, expected):
    table = SolvedTable(
        players=4,
        best=BestPlay(house_gain=best, house_edge=0, mean_pot=0, seat_values=(), gap=0),
        ring=RingPlay(
            house_gain=sum(ring) / 2,
            house_gain_low=ring[0],
            house_gain_high=ring[1],
            rounds=1,
            largest_stake=0,
        ),
    )
    assert verdict(Terms.within(rules()), [table]) == expected
