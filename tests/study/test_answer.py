"""The answer is about what was varied, and never presents chance as a finding."""

import random
import re
import shlex
from functools import partial
from pathlib import Path

import pytest

from barlang import Study, play_day, run_study
from barlang.experiment.findings import Comparison, Findings
from barlang.experiment.request import StudyRequest
from barlang.experiment.runs import Run, Takings
from barlang.experiment.study import StudyPresenter
from barlang_shared.game.money import DOLLAR
from tests.study.studies import FILES, study, write_files


def short(files=FILES, **arguments):
    return run_study(*files, **{"days": 8, "hours": 0.5, "seed": 5, "jobs": 1} | arguments)


def invented(*profits):
    """A study of several antes, in which the house made these dollars on each day."""
    antes = list(range(1, len(profits) + 1))
    request = StudyRequest.of(
        {"player_file": FILES[0], "dealer_file": FILES[1]}
        | {"days": len(profits[0]), "vary": {"ante": antes}}
    )
    day = partial(Run, rounds=1, guests=[40], brought=10**6 * DOLLAR)
    runs = [[day(honest=Takings(-gain * DOLLAR)) for gain in each] for each in profits]
    found = Findings(request, request.prepare(print, "en"), runs)
    return Study(**StudyPresenter(found, "en").summary())


def page(capsys, *flags, files=FILES):
    study(capsys, *flags, "--html", "s.html", files=files)
    return Path("s.html").read_text("utf-8")


def test_among_equals_chance_seldom_finds_any_difference():
    chance, fooled = random.Random(1), 0
    for _ in range(400):
        found = Comparison([[chance.randrange(999) for _ in range(9)] for _ in range(6)])
        leader, *others = found.ranked()
        fooled += any(found.verdict(leader, other) != "unclear" for other in others)
    assert 0 < fooled <= 0.05 * 400


def test_a_tie_does_not_make_it_harder_to_pay():
    barely, other = [1, 2, 3, 5, 8], [0, 0, 0, 0, 1]
    assert Comparison([barely, barely]).pays == [1, 1]
    assert Comparison([barely, other]).pays == [0, 0]


def test_a_few_days_that_come_out_level_do_not_show_that_a_difference_is_small():
    found = invented([0, 100] * 4, [100, 0] * 4)
    assert "may still differ by up to $89.37 a day." in found.answer  # 2.365 × 100 / √7


def test_a_lead_that_is_noise_is_not_named_or_coloured(capsys):
    found = short(vary={"referees": [0, 2]})
    (effect,) = found.results[1].effects
    assert (found.best, effect.verdict) == (None, "unclear")
    assert "8 days cannot tell whether referees=2 is better or worse" in found.answer
    assert f"About {effect.needed:,} days would" in found.answer and "best" not in found.answer
    text = page(capsys, "--vary", "referees=0,2", "--dealer-wage", 4)
    assert "figure gain" not in text and "<dl>" not in text


def test_a_clear_lead_is_named_with_its_dangers(monkeypatch):
    monkeypatch.setenv("BARLANG_DEALERS", "of-the-served-den.csv")
    found = short(vary={"rake": [0, 0.05]}, hours=1)
    assert found.best is found.results[1] and "rake=0.05 is better" in found.answer
    assert "edge of the range, with nothing above rake=0.05" in found.answer
    season, best_play = map(shlex.split, re.findall("`(.*?)`", found.answer))
    assert season == ["barlang", "season", *FILES, "--hours", "1", "--vary", "rake=0,0.05"]
    assert best_play[:4] == ["barlang", "study", *FILES] and "best" in best_play


@pytest.mark.parametrize("vary", [{"ante": [5, 100]}, {"rake": [0, 0.2]}])
def test_one_day_does_not_name_best_what_cleans_the_guests_out(vary):
    found = short(vary=vary, hours=8, days=6, match_cap=0)
    assert [result.objection for result in found.results] == [None, "cleaned_out"]
    assert found.best is None and "one day cannot judge" in found.answer


def test_the_least_bad_of_losers_is_not_the_best():
    found = invented([-90, -91, -92], [-10, -12, -11])
    assert found.results[1].effects[0].verdict == "better" and found.best is None
    assert "but even there the house loses money" in found.answer


def test_a_few_days_give_counts_and_no_percentiles(capsys):
    text = page(capsys, "--days", 2)
    assert "of 2" in text and "100.0%" not in text and "Percentiles" not in text
    text = page(capsys, "--days", 20, "--hours", 0.1, "--dealer-wage", 100)
    assert "Percentiles" in text and "20 of 20" in text and "100.0%" not in text
    assert "one day cannot tell whether the den pays" in short(days=1).answer


def test_the_json_has_no_percentile_of_a_few_days_and_no_chance_without_its_interval(capsys):
    (few,) = study(capsys, "--days", 2)["results"]
    assert [few[f"house_profit_p{rank}"] for rank in (5, 25, 50, 75, 95)] == [None] * 5
    chances = [key for key in few if key.endswith("_chance")]
    assert [few[f"{key}_high"] - few[f"{key}_low"] > 0.6 for key in chances] == [True] * 3
    (enough,) = study(capsys, "--days", 20, "--hours", 0.1)["results"]
    assert enough["worst_day_profit"] <= enough["house_profit_p5"] < enough["house_profit_p95"]


def test_what_is_ruled_out_does_not_count_as_paying():
    modest, ruinous = [100, 101, 102], [300_000, 300_001, 300_003]
    assert "clearly pays under 1 of 2 combinations, not" in invented(modest, ruinous).answer
    assert "pays only where it may not last" in invented([-9, 0, 9], ruinous).answer
    assert "the den pays at first, but may not last" in invented(ruinous).answer


def test_guests_who_are_cleaned_out_are_pointed_out():
    found = short(strategy="timid", hours=4, days=2)
    assert f"house takes {found.results[0].guests_money_taken:.0%} of their money" in found.answer


def test_a_value_beyond_which_there_is_nothing_is_no_edge():
    found = short(vary={"seats": [2, 4]}, hours=2, strategy="threshold")
    assert found.best.varied == {"seats": "2"} and "edge" not in found.answer


def test_a_reserve_that_changes_nothing_is_a_tie_and_a_small_one_runs_out():
    found = short(vary={"reserve": [1200, 10**6]}, dealer_wage=100)
    assert found.best is None and found.results[1].effects[0].verdict == "tie"
    assert "every day played is a tie" in found.answer
    assert "use up the reserve of $1,200 in about 3 days" in found.answer


@pytest.mark.parametrize(("wage", "cause"), [(600, "could not pay the wages"), (150, "not clear")])
def test_a_reserve_that_cannot_bear_the_wages_is_never_best(wage, cause):
    """The larger reserve opens a second table, and so clearly earns more."""
    guests = [{"name": f"Guest {letter}", "money": 900, "cheater": False} for letter in "ABCD"]
    staff = [{"name": name, "role": "dealer"} for name in ("Anna", "Béla")]
    settings = {"seats": 2, "hours": 2, "strategy": "threshold", "dealer_wage": wage}
    found = short((guests, staff), vary={"reserve": [200, 400]}, **settings)
    assert found.results[1].effects[0].verdict == "better"
    assert found.best is None and cause in found.answer


def test_a_den_in_which_nobody_plays_is_not_the_best():
    cheats = {"cheaters": 1, "cheat_rate": 1, "referees": 0, "strategy": "threshold"}
    found = short(vary={"ante": [5, 9000]}, card_price=100, swap_price=0, **cheats)
    assert found.results[1].effects[0].verdict == "better" and found.best is None


def test_each_setting_is_compared_at_each_value_of_the_other():
    found = short(vary={"dealer_wage": [0, 1], "rake": [0, 0.05]}, hours=1)
    *_, raked, paid, both = found.results
    by_wage, by_rake = both.effects
    assert (by_wage.setting, by_wage.against, by_wage.verdict) == ("dealer_wage", "0", "worse")
    assert by_wage.difference.interval == (-6, -6)
    assert by_rake.difference.mean == both.house_profit.mean - paid.house_profit.mean
    # It allows for all six pairs, where the plain interval does not.
    assert raked.effects[0].difference.interval[0] < raked.difference.interval[0]
    assert "At every value of dealer wage, rake=0.05 is best." in found.answer


def test_the_staff_is_varied_with_its_wages(capsys):
    found = study(capsys, "--vary", "dealers=2,6,8", "--dealer-wage", 10)
    assert [result["wages"] for result in found["results"]] == [20, 60, 80]
    assert "the number of referees changes with the staff, from 1 to 2" in found["answer"]


def test_varied_wages_are_stated_as_such(capsys):
    assert "wages are from $0.00 to $54.00" in page(capsys, "--vary", "dealer_wage=0,9")


def test_a_mixed_field_has_a_result_for_each_strategy():
    own = {"Anna": "timid", "Béla": "bold", "Cili": "bold", "Dóra": ""}
    rows = [f"{name},300,{'yes' if name == 'Cili' else 'no'},{own[name]}" for name in own]
    files = write_files(["name,money,cheater,strategy", *rows], ["Előd,dealer"])
    (result,) = short(files, days=1).results
    gains = play_day(*files, seed=result.best_day.seed, hours=0.5).player_profits
    assert {s.strategy: (s.players, s.cheaters, s.profit.mean) for s in result.strategies} == {
        "bold": (2, 1, gains["Béla"] + gains["Cili"]),
        "sensible": (1, 0, gains["Dóra"]),
        "timid": (1, 0, gains["Anna"]),
    }
    assert sum(each.staked for each in result.strategies) == result.staked > 0


def test_a_setting_that_the_file_overrules_is_not_called_fixed(capsys):
    dealers = ["name,role,ante,till", "Cili,dealer,20,", "Dóra,dealer,20,90"]
    text = page(capsys, files=write_files(["Anna,90,no", "Béla,90,no"], dealers))
    assert "ante=5" not in text and "ante as each dealer" in text
    assert "till=200 (but 1 of the dealers have their own)" in text
