from fractions import Fraction

import pytest

from barlang.local import LocalDen
from barlang_shared.errors import BadInput
from barlang_shared.game.money import from_dollars as usd
from barlang_shared.game.player import Cheater
from barlang_shared.game.rules import Hire
from barlang_shared.game.strategy import STRATEGIES, Guarded, Strategy
from barlang_shared.messages import events as ev
from barlang_shared.messages.orders import CloseDay, Feed, OpenDay
from tests.support.dens import HOUSE_RULES, Played, charter, crowd, honest, rules


def ending(played):
    last = played.events()[-1]
    assert last["type"] == "day_closed"
    return last["reason"], last["tick"]


def rich(count):
    return [honest(f"Gazdag {number}", 100_000, "threshold") for number in range(count)]


def test_a_day_ends_when_time_is_up_and_everybody_goes_home():
    played = Played(rich(4), day_rules=rules(ticks=240)).finish()
    assert ending(played) == ("time", 240)
    assert {event["tick"] for event in played.events("round_started")} == set(range(240))
    assert [event["reason"] for event in played.events("player_left")] == ["closing"] * 4
    assert [event["reason"] for event in played.events("table_closed")] == ["closing"] * 3


def test_a_day_ends_when_too_few_are_inside():
    played = Played([honest("A", 4), honest("B", 100)]).finish()
    assert ending(played) == ("too_few_players", 1)
    left = [(e["player"], e["wallet"], e["reason"]) for e in played.events("player_left")]
    assert left == [("A", "4", "bankrupt"), ("B", "100", "closing")]


def test_a_day_ends_when_the_last_till_runs_low():
    cheats = [Cheater(name, usd(1000), "timid") for name in "ABCD"]
    terms = charter(reserve=300, staff=[Hire("Gábor")])
    played = Played(cheats, terms, rules(ticks=240, cheat_rate=1)).finish()
    assert ending(played)[0] == "no_dealers"
    [closed] = played.events("table_closed")
    assert closed["reason"] == "low_till"
    assert Fraction(played.events()[-1]["reserve"]) == 100 + Fraction(closed["till"]) < 120


def test_a_day_ends_by_order():
    played = Played(crowd()).tick(3)
    assert played.order(CloseDay()).notes == ["Day 1 is closed."]
    assert ending(played) == ("ordered", 3)


def test_tills_are_given_in_turn_while_the_reserve_suffices():
    staff = [Hire("A"), Hire("B"), Hire("C", till=usd(50), ante=usd(2), card_price=usd(1))]
    played = Played(crowd(), charter(reserve=300, staff=staff))
    opened = [(e["table"], e["till"], e["ante"]) for e in played.events("table_opened")]
    assert opened == [("A", "200", "5"), ("C", "50", "2")]
    assert [event["table"] for event in played.events("table_unfunded")] == ["B"]
    assert played.events("day_opened")[0]["reserve"] == "300"


def test_credit_is_the_reserve_over_the_open_tables_rounded_down():
    played = Played(rich(4), charter(reserve=700)).tick()
    assert played.events("round_started")[0]["credit"] == "33.33"


def test_one_who_can_pay_only_a_cheaper_table_stays_and_sits_there():
    staff = [Hire("Drága", ante=usd(50)), Hire("Olcsó", ante=usd(1))]
    players = [honest(name, 20, "threshold") for name in "AB"]
    played = Played(players, charter(staff=staff)).tick(2)
    assert {event["table"] for event in played.events("player_sat")} == {"Olcsó"}
    assert not played.events("player_left")


def test_a_caught_cheat_is_ejected_and_banned_and_the_next_is_let_in():
    players = [Cheater("Csaló", usd(100), "threshold"), *rich(2)]
    terms = charter(staff=[Hire("Bíró", referee=True)])
    played = Played(players, terms, rules(capacity=2, cheat_rate=1)).finish()
    kinds = ("cheat_caught", "player_ejected", "player_banned", "player_admitted", "player_refused")
    story = [(event["type"], event["player"]) for event in played.events(*kinds)][2:]
    assert story == [(kind, "Csaló") for kind in kinds[:3]] + [("player_admitted", "Gazdag 1")]


def test_the_reserve_the_street_and_the_bans_carry_over():
    played = Played(rich(5), day_rules=rules(capacity=2), banned=["Gazdag 2"]).finish()
    assert played.order(OpenDay()).notes == ["Day 2 opens."]
    played.finish()
    assert played.events("day_opened")[1]["reserve"] == played.events("day_closed")[0]["reserve"]
    assert played.names("player_admitted") == [f"Gazdag {number}" for number in (0, 1, 3, 4)]


def test_while_closed_events_belong_to_the_coming_day():
    played = Played(rich(2)).finish()
    played.order(Feed([honest("Gazdag 0", 7)]))
    arrival, refusal = played.events()[-2:]
    assert (arrival["day"], arrival["tick"], arrival["wallet"]) == (2, 0, "7")
    assert (refusal["type"], refusal["reason"]) == ("opening_refused", "too_few_players")


@pytest.mark.parametrize(
    ("players", "terms", "banned", "cause"),
    [
        (rich(1), charter(), [], "fewer than two"),
        (rich(2), charter(), ["gazdag 1"], "fewer than two"),
        (rich(2), charter(staff=[]), [], "no dealer"),
        (rich(2), charter(reserve=199), [], "cannot fund"),
    ],
)
def test_a_day_opens_only_if_it_can_be_played(players, terms, banned, cause):
    with pytest.raises(BadInput, match=cause):
        Played(players, terms, banned=banned)


def test_a_strategy_that_fails_at_a_free_seat_stays_standing(monkeypatch):
    class Broken(Strategy):
        def sits(self, seat):
            raise KeyError

    monkeypatch.setitem(STRATEGIES, "broken", Guarded(Broken()))
    played = Played([honest("A", strategy="broken"), *rich(2)]).tick()
    assert {(e["player"], e["error"]) for e in played.events("strategy_failed")} == {
        ("A", "KeyError")
    }
    assert played.names("player_sat") == ["Gazdag 0", "Gazdag 1"]


def test_the_seed_decides_the_day():
    logs = [Played(crowd(), charter(seed)).finish().events("card_dealt") for seed in (1, 1, 2)]
    assert logs[0] == logs[1] != logs[2]


def test_leaving_the_details_out_of_the_log_changes_nothing_else():
    def events(**how):
        den = LocalDen(charter(), rules(ticks=60, **HOUSE_RULES), crowd(), **how)
        return [event for batch in den.batches() for event in batch.events]

    details = ev.RoundStarted, ev.AntePaid, ev.CardDealt, ev.HandDeclared, ev.PrizePaid
    assert events(logs_details=False) == [e for e in events() if not isinstance(e, details)]
