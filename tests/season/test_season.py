import csv
import json
import re
import shlex
from fractions import Fraction
from pathlib import Path

import pytest

from barlang import BadInput, run_season
from barlang.cli.main import main
from tests.study.studies import FILES
from tests.support.served import ROOT

SHORT = {"seed": 5, "hours": 0.3, "days": 4, "runs": 6}
FLAGS = [f"--{name}={value}" for name, value in SHORT.items()]
CENT = Fraction(1, 100)


def short(**arguments):
    return run_season(*FILES, **SHORT | {"jobs": 1} | arguments)


def season(capsys, *flags):
    assert main(["season", *FILES, *FLAGS, "--json", *map(str, flags)]) == 0
    return json.loads(capsys.readouterr().out)


def replay(command, *flags):
    assert main([*shlex.split(command)[1:], "--quiet", *flags]) == 0
    return list(map(json.loads, Path("logs/run/events.jsonl").read_bytes().splitlines()))


def falls_short(events):
    return any(e["type"] == "table_unfunded" or e.get("unpaid", "0") != "0" for e in events)


def test_a_den_founded_with_the_reserve_needed_lasts_as_often_as_was_said():
    settings = {"dealer_wage": 250, "runs": 20}
    (poor,) = short(reserve=1200, **settings).results
    assert (poor.ruin_chance, poor.ruin_chance_high) == (1, 1) and 0.8 < poor.ruin_chance_low < 0.9

    def founded_with(reserve):
        return short(reserve=reserve, **settings).results[0]

    assert founded_with(poor.reserve_needed).ruin_chance == 0.05
    assert founded_with(poor.reserve_needed - CENT).ruin_chance > 0.05
    rich = founded_with(poor.reserve_needed_99)
    assert (rich.ruin_chance, rich.ruin_chance_low) == (0, 0) and 0.1 < rich.ruin_chance_high < 0.2
    assert rich.reserve_needed == poor.reserve_needed


@pytest.mark.parametrize(
    "settings",
    [
        {"dealer_wage": 20},
        # Many false naturals overdraw small tills, so it is the credit that sets the need.
        {"till": 20, "cheaters": 1, "cheat_rate": 1, "referees": 0, "strategy": "timid", "days": 1},
    ],
)
def test_with_a_cent_less_something_goes_unfunded_or_unpaid(settings):
    (result,) = short(runs=1, **settings).results
    enough, less = (f"--reserve={float(result.reserve_needed - cut):.2f}" for cut in (0, CENT))
    assert not falls_short(replay(result.worst_run.command, enough))
    assert falls_short(replay(result.worst_run.command, less))


@pytest.mark.parametrize("reserve", [700, 10_000])
def test_the_printed_command_replays_that_very_run(reserve):
    (result,) = short(income=3, newcomers=2, dealer_wage=40, reserve=reserve).results
    events = replay(result.worst_run.command)
    closings = [Fraction(event["reserve"]) for event in events if event["type"] == "day_closed"]
    assert tuple(closings) == result.reserves[result.profits.index(min(result.profits))]
    unpaid = sum(Fraction(event["unpaid"]) for event in events if event["type"] == "wages_paid")
    assert min(result.profits) == closings[-1] - unpaid - reserve


def test_the_house_gains_what_the_guests_lose():
    (result,) = short(income=3, newcomers=2, dealer_wage=1).results
    guests = result.honest_profit.mean + result.cheater_profit.mean
    assert result.house_profit.mean + 6 * 4 == -guests != 0


def test_guests_run_out_unless_new_ones_come():
    found = short(ante=150, hours=1, days=8, vary={"newcomers": [0, 20]})
    alone, refilled = found.results
    assert (alone.guests_out_chance, refilled.guests_out_chance) == (1, 0)
    assert alone.guests_out_day == sorted(map(len, alone.reserves))[2] < 8
    assert "closes early less often with newcomers=20 (0 of 6 runs)" in found.answer


def test_a_den_that_saves_wages_by_going_under_is_not_the_best():
    found = short(dealer_wage=300, vary={"reserve": [1200, 10**6]})
    assert found.results[1].effects[0].verdict == "worse" and found.best is None
    assert "Ruin is rarer with reserve=1000000" in found.answer
    assert "but it is ruined in 6 of 6 runs" in found.answer


def test_a_den_that_empties_is_not_the_best_however_much_it_took():
    found = short(hours=2, days=6, match_cap=0, vary={"rake": [0.02, 0.9]})
    lasting, emptied = found.results
    assert (lasting.objection, emptied.objection) == (None, "guests_out")
    assert emptied.house_profit.mean > lasting.house_profit.mean and found.best is lasting
    assert "highest result is that of rake=0.9, but its guests run out" in found.answer


def test_a_den_that_loses_less_by_closing_early_gets_no_credit():
    settings = {"ante": 150, "hours": 1, "days": 12, "runs": 8, "reserve": 30_000}
    found = short(dealer_wage=600, vary={"newcomers": [0, 20]}, **settings)
    alone, refilled = found.results
    assert (alone.ruin_chance, alone.lasting_chance, refilled.ruin_chance) == (0, 0, 1)
    assert alone.house_profit.mean > refilled.house_profit.mean
    assert found.best is None and "rarer" not in found.answer


def test_no_reserve_is_suggested_with_which_the_den_would_not_last():
    found = short(ante=150, hours=1, days=8, dealer_wage=200, reserve=1200)
    assert (found.results[0].ruin_chance, found.results[0].funded_lasting_chance) == (1, 0)
    assert (
        "No reserve would keep the den open" in found.answer and "of the runs" not in found.answer
    )


def test_one_run_gives_no_chance_and_no_safe_reserve(capsys):
    assert main(["season", *FILES, *FLAGS, "--runs=1", "--details"]) == 0
    said = capsys.readouterr().out
    assert "95%" not in said and "99%" not in said and "cannot tell what reserve is safe" in said


@pytest.mark.parametrize(("runs", "stated"), [(19, 0), (20, 1), (99, 1), (100, 2)])
def test_the_json_has_only_the_reserves_that_its_runs_can_carry(capsys, runs, stated):
    size = {"runs": runs, "days": 1, "hours": 0.02}
    (record,) = season(capsys, "--jobs=1", *(f"--{k}={v}" for k, v in size.items()))["results"]
    (result,) = short(**size).results
    needs = [float(result.reserve_needed), float(result.reserve_needed_99)][:stated]
    assert [record["reserve_needed"], record["reserve_needed_99"]] == [*needs, None, None][:2]


def test_the_honest_return_is_what_the_report_adds_up_to(capsys):
    (result,) = season(capsys, "--runs=1", "--days=1")["results"]
    replay(result["best_run_command"])
    capsys.readouterr()
    assert main(["report", "logs/run", "--json"]) == 0
    honest = [p for p in json.loads(capsys.readouterr().out)["players"] if not p["cheater"]]
    gain, staked = (sum(Fraction(p[key]) for p in honest) for key in ("profit", "staked"))
    assert result["honest_return"] == pytest.approx(gain / staked)


def test_the_result_does_not_depend_on_how_it_ran(capsys, served):
    flags = ("--vary", "income=0,5", "--dealer-wage", 70, "--reserve", 1500)
    alone = season(capsys, *flags, "--jobs", 1)
    assert season(capsys, *flags, "--jobs", 2) == alone
    served.spawn("serve", "jobs")
    assert season(capsys, *flags, "--queue", "--redis-url", served.settings["redis_url"]) == alone
    found = short(vary={"income": [0, 5]}, dealer_wage=70, reserve=1500)
    assert found.answer == alone["answer"]
    for result, record in zip(found.results, alone["results"], strict=True):
        for key in ("varied", "ruin_chance", "ruin_chance_low", "ruin_chance_high"):
            assert record[key] == getattr(result, key)
        assert record["house_profit_mean"] == float(result.house_profit.mean)


def test_the_files_have_the_figures_and_a_fan_for_each_combination(capsys):
    found = season(capsys, "--vary=ante=5,6,9000", "--csv=s.csv", "--xlsx=s.xlsx", "--html=s.html")
    rows = list(csv.DictReader(Path("s.csv").read_text("utf-8-sig").splitlines()))
    profits = [result["house_profit_mean"] for result in found["results"]]
    assert [float(row["house_profit_mean"]) for row in rows] == profits
    page = Path("s.html").read_text("utf-8")
    assert re.findall('aria-label="The reserve by day: (.*?)"', page) == ["ante=5", "ante=6"]
    assert "With ante=9000, not one round was played" in found["answer"]
    assert Path("s.xlsx").read_bytes().startswith(b"PK")


def test_a_season_speaks_hungarian(capsys):
    flags = ["--lang=hu", "--reserve=1200", "--vary=dealer_wage=0,200", "--html=s.html"]
    assert main(["season", *FILES, *FLAGS, "--jobs=1", *flags]) == 0
    page = re.sub(r"(?s)<style.*?</style>|<code.*?</code>|<.*?>", " ", Path("s.html").read_text())
    said = re.sub("`.*?`", "", capsys.readouterr().out)
    assert not re.search("[`_]", page)
    assert "Ritkább a csőd" in said
    assert not re.search(r"(?i)\b(the|day|with|runs?|to|of|ruin)\b|\$\d", said + page)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"runs": 0}, "runs is 0"),
        ({"days": 10_001}, "less than or equal to 10000"),
        ({"days": 10_000, "runs": 10_000}, "days in all"),
        ({"income": 1, "vary": {"income": [1, 2]}}, "both varied and fixed"),
    ],
)
def test_a_season_past_its_limits_is_refused(arguments, cause):
    with pytest.raises(BadInput, match=cause):
        short(**arguments)


def test_every_figure_of_a_season_is_explained(capsys):
    page = (ROOT / "docs" / "season.md").read_text("utf-8")
    fields = season(capsys, "--runs=1")["results"][0]
    stems = {re.sub(r"_(low|high|profit|seed|command)$", "", field) for field in fields}
    assert [stem for stem in stems if f"`{stem}" not in page] == []
