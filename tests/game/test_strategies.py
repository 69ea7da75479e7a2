import pytest

from barlang_shared.errors import BadInput
from barlang_shared.game.hand import NATURAL
from barlang_shared.game.money import from_dollars as usd
from barlang_shared.game.odds import WHOLE_POT, share
from barlang_shared.game.player import Cheater
from barlang_shared.game.rules import Hire
from barlang_shared.game.strategy import (
    STRATEGIES,
    Guarded,
    Strategy,
    Turn,
    UnknownStrategy,
    register,
)
from tests.support.dens import Played, charter, crowd, honest, rules

SHIPPED = ("threshold", "sensible", "odds", "timid", "bold")


def turn(cards, pot, rivals=3, card_price=3):
    return Turn(cards, sum(cards), usd(100), usd(pot), usd(card_price), usd(10), rivals, 0, 0.5)


@pytest.mark.parametrize("name", ["sensible", "odds"])
def test_a_lost_hand_is_swapped_only_for_a_pot_that_pays_for_it(name):
    assert STRATEGIES[name].swaps(turn((10, 6, 9), pot=80)) in (9, 10)
    assert STRATEGIES[name].swaps(turn((10, 6, 9), pot=23)) is None


@pytest.mark.parametrize("name", SHIPPED)
@pytest.mark.parametrize("cards", [(10, 11), (11, 11), (7, 7, 7)])
def test_the_best_hands_are_left_alone(name, cards):
    assert not STRATEGIES[name].buys(turn(cards, pot=500))
    assert STRATEGIES[name].swaps(turn(cards, pot=500)) is None


def test_odds_weighs_a_card_against_its_price():
    odds = STRATEGIES["odds"]
    assert odds.buys(turn((9, 7), pot=30))
    assert not odds.buys(turn((9, 7), pot=30, card_price=9))
    assert odds.buys(turn((9, 8), pot=40, card_price=1))
    assert not odds.buys(turn((9, 8), pot=40, card_price=1, rivals=1))


def test_the_odds_of_a_hand_are_those_seen_at_the_table():
    players = [honest(name, 10**6, "threshold") for name in "AB"]
    events = Played(players, day_rules=rules(ticks=4000, min_till=0)).finish().events()
    holding, shares = False, []
    for event in events:
        if event["type"] == "hand_declared" and event["player"] == "A":
            holding, won = event["total"] == 19, []
        elif holding and event["type"] == "prize_paid":
            won.append(event["player"])
        elif holding and event["type"] == "round_ended":
            shares.append(("A" in won) / len(won))
    assert sum(shares) / len(shares) == pytest.approx(share(19, 1) / WHOLE_POT, abs=0.06)
    assert share(17, 3) < share(17, 1) < share(21, 1) < share(NATURAL, 1) == WHOLE_POT


def test_the_shipped_strategies_answer_legally_and_really_differ(monkeypatch):
    def cards(name):
        monkeypatch.setitem(STRATEGIES, name, Guarded(STRATEGIES[name]))
        played = Played(crowd(40), charter(), rules(strategy=name, ticks=120)).finish()
        assert not played.events("strategy_failed")
        return str(played.events("card_dealt"))

    names = (*SHIPPED, "best", "ring")
    assert len(set(map(cards, names))) == len(names)


def test_the_default_player_makes_every_kind_of_decision():
    played = Played(crowd(40), charter(seed=3), rules(ticks=240, capacity=11)).finish()
    assert played.events("card_swapped")
    assert played.events("player_sat_out")
    assert {"choice", "bankrupt"} <= {event["reason"] for event in played.events("player_stood")}


def liars_day(referee, **house_rules):
    liars = [Cheater(name, usd(1000), "liar") for name in "ABCD"]
    founded = charter(staff=[Hire("T", referee, till=usd(5000))])
    return Played(liars, founded, rules(ticks=30, cheat_rate=0, **house_rules)).finish()


@pytest.mark.parametrize(("house_rules", "loss"), [({}, 60), ({"match_cap": 0}, 0)])
def test_liars_take_a_pot_each_from_a_plain_dealer(house_rules, loss):
    played = liars_day(referee=False, **house_rules)
    assert played.events("day_closed")[0]["reserve"] == str(10_000 - 30 * loss)


def test_a_liar_is_honest_before_a_referee():
    played = liars_day(referee=True)
    assert not played.events("lie_told")
    assert any(event["price"] != "0" for event in played.events("card_dealt"))


def test_a_name_that_is_taken_or_odd_is_refused():
    class Mine(Strategy):
        pass

    with pytest.raises(BadInput, match="taken"):
        register("threshold")(Mine)
    with pytest.raises(BadInput, match="taken"):
        register("person")(Mine)
    with pytest.raises(BadInput, match="small letters"):
        register("os.system")


def test_an_unknown_strategy_is_never_replaced_by_another():
    with pytest.raises(UnknownStrategy, match="nowhere"):
        Played([honest("A", strategy="nowhere"), honest("B")]).finish()
