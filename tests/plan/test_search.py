"""The search and the decision, on a made-up den whose best settings can be worked out."""

import re
from itertools import product

import pytest

from barlang.plan import limits
from barlang.plan.document import PlanPresenter
from barlang.plan.planner import decide
from barlang.plan.request import PlanRequest
from barlang.plan.trials import FIRST_UNSEEN_RUN
from barlang_shared.game.rules import Hire
from tests.support.dens import rules
from tests.support.made_up_den import Model, mean_run
from tests.support.served import PLAYERS

STAFF = [{"name": f"Dealer {letter}"} for letter in "ABCDEFGHIJKL"]


def presented(model=None, **given):
    given = {"player_file": PLAYERS, "dealer_file": STAFF, "seed": 1, "match_cap": 0, **given}
    request = PlanRequest.of(given)
    decision = decide(request, request.prepare(print, "en"), model or Model())
    return PlanPresenter(decision, "en")


def plan(model=None, **given):
    return presented(model, **given).plan()


@pytest.mark.parametrize(
    ("wage", "referee_wage", "filled", "capacity"),
    [(40, 40, 14, 20), (20, 150, 20, 20), (100, 100, 5, 40), (10, 60, 46, 48)],
)
def test_it_earns_nearly_as_much_as_the_best_of_every_den(wage, referee_wage, filled, capacity):
    profits = []
    for dealers, referees, seats, rake in product(range(1, 13), range(13), (2, 3, 4), range(50)):
        staked, edge, stolen = mean_run(dealers, referees, seats, rake / 1000, filled)
        if referees <= dealers and edge + stolen <= 0.05:
            wages = wage * (dealers - referees) + referee_wage * referees
            profits.append(staked * edge - 30 * wages)
    model = Model(filled=filled)
    found = plan(model, dealer_wage=wage, referee_wage=referee_wage, capacity=capacity)
    assert found.open and found.honest_return > -0.05
    assert found.profit > 0.95 * max(profits)


def test_no_reported_figure_comes_from_a_seed_of_the_search():
    plan(model := Model())
    assert {
        (stage == "searching", number < FIRST_UNSEEN_RUN) for stage, number in model.played
    } == {
        (True, True),
        (False, False),
    }


def test_a_winner_that_fails_on_new_seeds_gives_way():
    def emptied(scenario, number):
        return number >= FIRST_UNSEEN_RUN and scenario.rules.rake > 0.03 and number % 5 == 0

    found = plan(Model(emptied), seats=4)
    assert found.open and found.lasting == 1 and 0.02 < found.settings["rake"] <= 0.03


def test_the_rake_stops_where_the_guests_would_run_out():
    found = plan(Model(lambda scenario, _: scenario.rules.rake > 0.017), seats=4)
    assert found.settings["rake"] in (0.016, 0.017) and found.lasting == 1


def test_given_settings_stay_and_varied_ones_keep_to_their_values(monkeypatch):
    monkeypatch.setenv("BARLANG_SEATS", "3")
    found = plan(referees=5, vary={"rake": ["1%", 0.2, 0], "dealers": [2, 5, 9]})
    for settings in (found.settings, *(each.settings for each in found.runners_up)):
        assert (settings["seats"], settings["referees"]) == (3, 5)
        assert settings["dealers"] in (5, 9) and settings["rake"] in (0, 0.01, 0.2)
    assert (found.settings["dealers"], found.settings["rake"]) == (5, 0.01)


def test_each_runner_up_says_what_it_lost_on():
    found = plan(dealer_wage=40)
    assert (found.settings["dealers"], found.settings["reserve"]) == (4, 960)
    lost = {
        (each.settings["dealers"], each.settings["referees"]): each for each in found.runners_up
    }
    assert (lost[3, 3].lost_on, lost[4, 0].lost_on) == ("profit", "honest_loss")
    assert lost[3, 3].profit == pytest.approx(found.profit - 2 * 50_000 * 0.05 + 1200, rel=0.03)


@pytest.mark.parametrize(
    ("given", "emptied", "fails", "change"),
    [
        ({"rake": 0.2}, False, "honest_loss", {"rake": (0.035, 0.04)}),
        ({"honest_loss": 0.005}, False, "honest_loss", {"honest_loss": (0.01, 0.012)}),
        ({"dealer_wage": 500}, False, "profit", {"dealer_wage": (300, 333)}),
        ({"till": 900, "reserve": 1000, "dealers": 2}, False, "ruin", {"dealers": (1, 1)}),
        ({}, True, "guests_out", {"newcomers": (2, 2)}),
    ],
)
def test_a_den_that_should_not_open_is_told_the_least_change(given, emptied, fails, change):
    model = Model(lambda each, _: emptied and (not each.calendar or each.calendar.newcomers < 2))
    found = plan(model, **given)
    assert (found.open, found.settings, found.flags, found.fails) == (False, None, None, fails)
    ((name, (least, most)),) = change.items()
    assert found.least_change.keys() == {name} and least <= found.least_change[name] <= most
    assert plan(model, **given | found.least_change).open


@pytest.mark.parametrize(
    ("settings", "referee", "expected"),
    [
        ({"match_cap": 0}, False, False),
        ({"seats": 2}, False, True),
        ({"seats": 2, "match_cap": 1, "rake": 0.09}, False, True),
        ({"seats": 2, "match_cap": 1, "rake": 0.1}, False, False),
        ({"seats": 2}, True, False),
        ({"seats": 3}, True, True),
    ],
)
def test_rules_are_beatable_by_a_ring_or_by_liars_whom_nobody_checks(
    monkeypatch, settings, referee, expected
):
    monkeypatch.setattr(limits, "DEFAULT_ROUNDS", 2000)
    assert limits.is_beatable(rules(**settings), [Hire("A", referee)]) is expected


def test_a_small_den_is_found_where_larger_ones_only_seemed_to_last():
    found = plan(Model(lambda scenario, number: scenario.dealers > 1 and number % 4 == 3), seats=4)
    assert found.open and found.settings["dealers"] == 1


@pytest.mark.parametrize(
    ("filled", "capacity", "cause"), [(16, 16, "holds only 16 guests"), (16, 40, "too few guests")]
)
def test_the_surprises_are_explained(filled, capacity, cause):
    page = presented(Model(filled=filled), dealer_wage=40, seats=4, capacity=capacity).document()
    shown = str(page.blocks)
    assert cause in shown and "With no referee the cheats are never thrown out" in shown
    assert re.search(r"One referee earns \$[12],\d+ ± \d+ less than none.*\$2,000 in all", shown)


def test_a_quiet_den_gets_more_runs_and_so_comes_closer_to_the_limit():
    fixed = {"dealers": 4, "referees": 4, "seats": 4}
    busy, quiet = (plan(Model(noise=0.01, hands=hands), **fixed) for hands in (150_000, 5000))
    assert (busy.runs, quiet.runs) == (60, 150)
    assert busy.settings["rake"] < quiet.settings["rake"] and quiet.honest_return > -0.05


def test_one_unlucky_run_does_not_rule_out_a_quiet_den():
    def emptied(scenario, number):
        return scenario.dealers > 2 or (scenario.dealers == 2 and number == 5)

    found = plan(Model(emptied, hands=5000), seats=4)
    assert found.open and found.settings["dealers"] == 2
