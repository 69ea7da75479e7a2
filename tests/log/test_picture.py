from collections import Counter

import msgspec
import pytest

from barlang_shared.game.money import from_dollars as usd
from barlang_shared.game.player import Cheater
from barlang_shared.game.rules import Hire
from barlang_shared.log.floor import (
    HISTORY_POINTS,
    INCIDENTS_KEPT,
    NAMES_SHOWN,
    Floor,
    Guest,
)
from barlang_shared.log.picture import Picture
from barlang_shared.messages import events as ev
from barlang_shared.messages.log import TYPE_NAMES, Entry, number
from barlang_shared.messages.orders import Ban, Dismiss, Unban, feed_of
from barlang_shared.tracked_dict import TrackedDict
from tests.support.dens import Played, charter, crowd, honest, rules


def picture_of(entries):
    picture = Picture()
    picture.follow(entries)
    return picture


def eventful_batches(seed):
    """Two days, with orders between the ticks, namesakes on the street and tills that run low."""
    day_rules = rules(capacity=10, ticks=20, cheat_rate=0.5, till=25)
    players = [*crowd(40), honest("Anna"), honest("Anna (2)")]
    played = Played(players, charter(seed), day_rules).tick(3)
    played.order(Ban("anna"))
    played.tick(3).order(Dismiss("Előd"))
    played.tick(2).order(Unban("Anna"))
    played.finish().order(*feed_of(crowd(9, "Másnap")))
    return played.finish().batches


def eventful_days(seed):
    return list(number(eventful_batches(seed)))


@pytest.mark.parametrize("seed", range(4))
def test_it_agrees_with_every_sum_that_the_log_states(seed):
    picture, checked = Picture(), Counter()
    for entry in eventful_days(seed):
        floor, event = picture.floor(), entry.event
        match event:
            case ev.PlayerLeft() | ev.PlayerEjected():
                assert floor.guests[event.player].wallet == event.wallet
            case ev.PlayerStopped():
                assert sum(floor.tables[event.table].hands[event.player].cards) == event.total
            case ev.RoundEnded():
                assert floor.tables[event.table].pot == event.pot
            case ev.DayClosed():
                assert floor.reserve == floor.house == event.reserve
                assert not floor.guests
        checked[type(event)] += 1
        picture.follow([entry])
    assert checked[ev.DayClosed] == 2
    assert checked[ev.PlayerEjected] and checked[ev.RoundEnded]


def test_it_agrees_with_the_coordinator_after_every_tick():
    played = Played(crowd(30), day_rules=rules(ticks=30))
    while played.tick().state.is_open:
        floor, state = picture_of(number(played.batches)).floor(), played.state
        shown = {name: (t.till, t.seats) for name, t in floor.tables.items() if not t.closed}
        assert shown == {name: (t.till, t.seated) for name, t in state.tables.items()}
        assert (len(floor.guests), floor.reserve) == (state.inside, state.reserve)
        assert floor.house == state.reserve + sum(t.till for t in state.tables.values())
    assert floor.tick > 10


@pytest.mark.parametrize("batches_a_commit", [1, 7])
def test_a_picture_restored_from_its_stored_form_carries_on_identically(batches_a_commit):
    batches = eventful_batches(seed=1)
    unbroken, stored, street, bans = Picture(), msgspec.json.encode(Floor()), {}, {}
    for start in range(0, len(batches), batches_a_commit):
        floor = msgspec.json.decode(stored, type=Floor)
        restored = Picture(floor, TrackedDict(street.values()), TrackedDict(bans.values()))
        entries = list(number(batches[start : start + batches_a_commit], floor.seq))
        for picture in (unbroken, restored):
            picture.follow(entries)
        stored = msgspec.json.encode(restored.floor())
        assert stored == msgspec.json.encode(unbroken.floor())
        for register, rows in ((restored.street, street), (restored.bans, bans)):
            added, taken = register.drain_changes()
            rows.update({row[1]: row for row in added})
            for key in taken:
                rows.pop(key, None)
    assert restored.floor().day == 2


def test_a_ban_counts_every_namesake_on_the_street():
    def follow(event):
        picture.follow([Entry(1, 1, 0, event)])
        return picture.floor()

    picture = Picture()
    for name in ("Anna", "Béla", "Anna (2)"):
        follow(ev.PlayerArrived(name, usd(10), False))
    floor = follow(ev.PlayerBanned("ANNA"))
    assert floor.queue == [("Anna", True), ("Béla", False), ("Anna (2)", True)]
    assert (floor.street_banned, floor.street_money, floor.latest_bans) == (2, usd(30), ["ANNA"])
    assert follow(ev.PlayerArrived("Anna (3)", 0, False)).street_banned == 3
    floor = follow(ev.PlayerUnbanned("anna"))
    assert (floor.street, floor.street_banned, floor.banned) == (4, 0, 0)


def test_a_long_street_is_counted_and_not_listed():
    floor = picture_of(number(Played(crowd(5000)).tick().batches)).floor()
    assert floor.street > 4980
    assert len(floor.queue) == NAMES_SHOWN
    assert len(msgspec.json.encode(floor)) < 5000


def test_a_long_day_has_a_thinned_history_from_its_opening_to_its_close():
    players = [honest(name, 10**6) for name in "ABC"]
    played = Played(players, charter(reserve=10**6), rules(ticks=1201, till=10**5)).finish()
    floor = picture_of(number(played.batches)).floor()
    assert HISTORY_POINTS / 2 < len(floor.history) <= HISTORY_POINTS + 2
    assert floor.history[0] == (0, usd(10**6))
    assert floor.history[-1] == (1201, played.state.reserve)


def test_incidents_are_counted_by_the_day_and_the_usual_closing_is_none():
    picture, seen, kinds = Picture(), {}, set()
    for entry in eventful_days(seed=1):
        event, kind = entry.event, TYPE_NAMES[type(entry.event)]
        picture.follow([entry])
        floor = picture.floor()
        if kind == "day_opened":
            seen = {}
        elif kind in ("lie_told", "cheat_caught") or getattr(event, "reason", "") in (
            "low_till",
            "dismissed",
        ):
            seen[kind] = (entry.tick, event, seen.get(kind, (0, 0, 0))[2] + 1)
            kinds.add(kind)
            assert floor.tables[event.table].incident.event == event
        assert {k: (i.tick, i.event, i.number) for k, i in floor.incidents.items()} == seen
    assert len(kinds) == 3


def test_only_the_latest_incidents_of_a_kind_are_kept():
    players = [Cheater(name, usd(10**5)) for name in "ABCD"]
    played = Played(players, charter(staff=[Hire("T")]), rules(ticks=90, cheat_rate=1, till=10**4))
    told = len(played.finish().events("lie_told"))
    floor = picture_of(number(played.batches)).floor()
    kept = [*floor.earlier_incidents["lie_told"], floor.incidents["lie_told"]]
    assert [lie.number for lie in kept] == list(range(told - INCIDENTS_KEPT + 1, told + 1))


def test_a_caught_hand_stays_on_show_after_its_player_is_ejected():
    players = [Cheater("Csaló", usd(100)), honest("Anna"), honest("Béla")]
    played = Played(players, charter(staff=charter().staff[:1]), rules(cheat_rate=1))
    while not played.events("player_ejected"):
        played.tick()
    floor = picture_of(number(played.batches)).floor()
    (caught,) = played.events("cheat_caught")
    hand, stood = floor.tables["Piroska"].hands["Csaló"], floor.tables["Piroska"].stood["Csaló"]
    assert (hand.declared, hand.caught, hand.prize) == (caught["declared"], True, None)
    assert stood == Guest(usd(played.events("player_ejected")[0]["wallet"]), cheater=True)
    assert sum(hand.cards) == caught["actual"]
    assert "Csaló" not in floor.guests
    assert floor.queue == [("Csaló", True)]


def test_one_who_gives_up_takes_her_wallet_off_the_street():
    events = [
        ev.PlayerArrived("Anna", usd(5), False),
        ev.PlayerArrived("Bea", usd(7), False),
        ev.PlayerBanned("Anna"),
        ev.PlayerLeft("Anna", usd(5), "gave_up"),
    ]
    floor = picture_of(Entry(seq, 1, 0, event) for seq, event in enumerate(events, 1)).floor()
    assert (floor.queue, floor.street_money, floor.street_banned) == ([("Bea", False)], usd(7), 0)
