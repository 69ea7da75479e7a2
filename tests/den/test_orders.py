"""The street, the door, and what an operator may do between two ticks."""

from barlang_shared.game.money import from_dollars as usd
from barlang_shared.game.player import Cheater
from barlang_shared.game.rules import Hire
from barlang_shared.messages.orders import (
    FEED_CHUNK,
    Ban,
    CloseDay,
    Dismiss,
    Feed,
    HireDealers,
    OpenDay,
    Unban,
    feed_of,
)
from tests.support.dens import Played, charter, crowd, honest, rules


def den(names, capacity=2, banned=(), staff=("T",)):
    players = [honest(name, 10_000, "threshold") for name in names]
    return Played(players, charter(staff=map(Hire, staff)), rules(capacity), banned)


def test_the_banned_are_passed_over_once_and_hold_nobody_up():
    played = den("ABCD", capacity=4, banned=["a", "C"]).finish()
    assert played.names("player_admitted") == ["B", "D"]
    assert played.names("player_refused") == ["A", "C"]


def test_whoever_is_pardoned_has_kept_their_place():
    played = den("ABCDE", banned="AB").tick()
    played.order(Unban("B"), Unban("A"), Ban("C"), Ban("D"))
    assert played.tick().names("player_admitted") == ["C", "D", "A", "B"]


def test_a_pardon_can_be_taken_back():
    played = den("ABCD", banned="A").tick()
    played.order(Unban("A"), Ban("A"), Ban("B"))
    assert played.tick().names("player_admitted") == ["B", "C", "D"]


def test_a_ban_keeps_namesakes_at_the_door():
    played = den(["Nagy Anna", "Nagy Anna (2)", "B", "C"], 4, banned=["nagy anna"]).tick()
    assert played.names("player_refused") == ["Nagy Anna", "Nagy Anna (2)"]


def test_a_feed_says_who_is_here_already_and_who_is_banned():
    played = den("ABC", banned="X").tick()
    receipt = played.order(Feed([honest(name) for name in "aCXY"]))
    assert receipt.notes == [
        "2 players added to the street.",
        "Already here, so not added: a, C.",
        "Banned, so they will wait outside: X.",
    ]


def test_a_feed_in_parts_has_one_receipt_and_opens_the_day_after_the_last():
    played = Played(crowd(FEED_CHUNK + 1))
    assert [receipt.notes for receipt in played.den.receipts] == [
        [f"{FEED_CHUNK + 1} players added to the street.", "Day 1 opens."]
    ]
    assert played.events("day_opened")[0]["seq"] > played.events("player_arrived")[-1]["seq"]
    assert played.order(*feed_of(crowd(FEED_CHUNK + 1))).notes[1].endswith("and 1,981 more.")


def test_a_ban_ejects_a_seated_or_a_standing_player():
    played = den("ABCDE", capacity=5).tick()
    start = len(played.events())
    assert played.order(Ban("a")).notes == ["A is ejected and banned."]
    assert played.order(Ban("E")).notes == ["E is ejected and banned."]
    assert [(e["type"], e["player"], e["tick"]) for e in played.events()[start:]] == [
        ("player_stood", "A", 1),
        ("player_ejected", "A", 1),
        ("player_banned", "A", 1),
        ("player_ejected", "E", 1),
        ("player_banned", "E", 1),
    ]


def test_a_name_is_banned_once():
    played = den("AB")
    assert played.order(Ban("X")).notes == ["X is banned."]
    assert played.order(Ban("x")).notes == ["x was banned already."]
    assert played.names("player_banned") == ["X"]


def test_an_unknown_name_is_an_error():
    played = den("AB")
    assert played.order(Unban("X")).outcome == "unknown_name"
    assert played.order(Dismiss("X")).outcome == "unknown_name"


def test_a_new_dealer_opens_at_once_and_a_known_one_changes_from_the_next_day():
    played = den("ABCD").tick()
    played.order(HireDealers([Hire("t", referee=True), Hire("U")]))
    played.finish().order(OpenDay())
    assert [(e["day"], e["table"], e["referee"]) for e in played.events("table_opened")] == [
        (1, "T", False),
        (1, "U", False),
        (2, "T", True),
        (2, "U", False),
    ]


def test_a_new_till_is_not_taken_from_money_that_covers_an_overdraft():
    cheats = [Cheater(name, usd(1000), "threshold") for name in "ABCD"]
    terms = charter(reserve=21, staff=[Hire("T", till=usd(1))])
    played = Played(cheats, terms, rules(cheat_rate=1, till=20, min_till=0))
    while played.state.tables["T"].till >= 0:
        played.tick()
    assert "cannot give them a till" in played.order(HireDealers([Hire("U")])).notes[-1]
    assert played.finish().state.reserve >= 0


def test_a_till_under_the_minimum_is_pointed_out():
    receipt = den("AB").order(HireDealers([Hire("U", till=usd(19)), Hire("V", till=usd(20))]))
    assert receipt.notes[-1].endswith("closes at once: U.")


def test_a_dismissed_dealer_closes_and_does_not_come_back():
    played = den("ABCD", staff="TU").tick()
    assert played.order(Dismiss("t")).notes == ["T is dismissed."]
    assert [(e["table"], e["reason"]) for e in played.events("table_closed")] == [
        ("T", "dismissed")
    ]
    played.finish().order(OpenDay())
    assert [event["table"] for event in played.events("table_opened")] == ["T", "U", "U"]


def test_opening_and_closing_say_when_there_is_nothing_to_do():
    played = den("AB")
    assert played.order(OpenDay()).notes == ["Day 1 is open already."]
    assert played.finish().order(CloseDay()).notes == ["The den is closed already."]
    assert played.order(OpenDay()).outcome == "impossible"
