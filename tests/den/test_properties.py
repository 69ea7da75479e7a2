"""What holds on any day, read from the log alone."""

from collections import defaultdict
from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from barlang_shared.game.money import CENT, to_dollars
from barlang_shared.game.player import Cheater, Player
from barlang_shared.game.rules import Hire
from tests.support.dens import Played, charter, rules


@st.composite
def days(draw):
    kinds = st.tuples(
        st.sampled_from([Player, Cheater]),
        st.integers(0, 9000),
        st.sampled_from(["sensible", "threshold", "odds", "timid", "bold", "ring"]),
    )
    players = [
        kind(f"P{number}", cents * CENT, strategy)
        for number, (kind, cents, strategy) in enumerate(draw(st.lists(kinds, min_size=6)))
    ]
    referees = draw(st.lists(st.booleans(), min_size=1, max_size=4))
    staff = [Hire(f"T{number}", referee) for number, referee in enumerate(referees)]
    till = draw(st.integers(1, 60))
    day_rules = rules(
        capacity=draw(st.integers(2, 12)),
        ticks=draw(st.integers(5, 30)),
        cheat_rate=draw(st.sampled_from([0.1, 0.5, 1])),
        till=till,
        min_till=draw(st.integers(0, till)),
        ante=Fraction(draw(st.integers(1, 700)), 100),
        seats=draw(st.integers(2, 4)),
        stop_at_bust=draw(st.booleans()),
        rake=draw(st.sampled_from([0, 0.035, 1])),
        match_cap=draw(st.sampled_from([None, 0, 7])),
        dealer_wage=draw(st.sampled_from([0, 30])),
    )
    terms = charter(draw(st.integers(0, 10**6)), till + draw(st.integers(0, 200)), staff)
    banned = draw(st.sets(st.sampled_from([player.name for player in players]), max_size=3))
    return Played(players, terms, day_rules, sorted(banned)).finish()


@settings(max_examples=60)
@given(days())
def test_money_only_moves(played):
    came_in = sum(Fraction(e["wallet"]) for e in played.events("player_arrived"))
    came_in += Fraction(played.events("den_founded")[0]["reserve"])
    went_home = sum(Fraction(e["wallet"]) for e in played.events("player_left"))
    security = played.den.security
    outside = to_dollars(sum(p.wallet for p in (*security.queue, *security.passed_over)))
    reserve = Fraction(played.events()[-1]["reserve"])
    wages = sum(Fraction(e["amount"]) for e in played.events("wages_paid"))
    assert came_in == went_home + outside + reserve + wages
    assert reserve >= 0
    assert all(Fraction(e["wallet"]) >= 0 for e in played.events("player_left", "player_ejected"))


@settings(max_examples=60)
@given(days())
def test_no_table_and_no_room_is_ever_overfull(played):
    inside, seats = set(), defaultdict(list)
    for event in played.events():
        match event["type"]:
            case "player_admitted":
                inside.add(event["player"])
            case "player_left" | "player_ejected":
                inside.remove(event["player"])
            case "player_sat":
                seats[event["table"]].append(event["player"])
            case "player_stood":
                seats[event["table"]].remove(event["player"])
            case "round_started":
                assert len(event["players"]) >= 2
                assert event["players"] == [
                    p for p in seats[event["table"]] if p in event["players"]
                ]
        seated = [player for table in seats.values() for player in table]
        assert len(set(seated)) == len(seated)
        assert set(seated) <= inside
        assert len(inside) <= played.state.rules.capacity
        assert all(len(table) <= played.state.rules.seats for table in seats.values())


@settings(max_examples=60)
@given(days())
def test_the_door_admits_in_order_of_arrival_and_never_the_banned(played):
    street, banned = [], set()
    for event in played.events():
        match event["type"]:
            case "player_arrived" | "player_ejected":
                street.append(event["player"])
            case "player_banned":
                banned.add(event["player"])
            case "player_admitted":
                assert event["player"] == next(name for name in street if name not in banned)
                street.remove(event["player"])
    assert len(played.names("player_admitted")) >= 2
