"""Invited guests in a served den: their questions, their places, and what may be lost."""

import json
from random import Random

import pytest

from barlang.coordinator import invitees
from barlang.coordinator import service as coordinator
from barlang.coordinator.town import ONE_DAY, Calendar
from barlang_shared.bus.commit import Commit
from barlang_shared.bus.state import clear_den
from barlang_shared.game.rules import Hire
from barlang_shared.messages.commands import Choice
from barlang_shared.messages.orders import Ban, Leave, Unban, Uninvite
from barlang_shared.messages.seats import hash_of, table_from
from tests.lobby.seats import DenWithSeats, plainly
from tests.support.dens import charter, crowd, fake_bus, honest, rules
from tests.support.snapshots import dump, restore

DEALER, REFEREE = [Hire("Gábor")], [Hire("Piroska", referee=True)]


@pytest.fixture
def open_den(tmp_path):
    dens = []

    def open_den(staff=DEALER, seed=1, calendar=ONE_DAY, ticks=2, **given):
        path = tmp_path / f"logs-{len(dens)}"
        terms = charter(seed, staff=staff)
        dens.append(DenWithSeats(fake_bus(), path, terms, rules(ticks=ticks, **given), calendar))
        return dens[-1].settle()

    yield open_den
    for den in dens:
        den.close()


@pytest.fixture
def clock(monkeypatch):
    """`clock(seconds)` moves the coordinator's time on."""
    real, ahead = coordinator.redis_time, []
    monkeypatch.setattr(coordinator, "redis_time", lambda bus: real(bus) + sum(ahead))
    return ahead.append


def test_two_invitations_open_a_day_that_is_played_to_its_end(open_den):
    den = open_den(ticks=4).invite("Anna")
    assert (den.asked(), den.seat("Anna")["place"]) == ([], "street")
    assert den.receipt().notes[-1] == "The day opens when a second player is in the queue."
    assert den.invite("Béla").asked() == ["Anna"]
    assert den.seat("Anna")["question"]["choices"] == ["play", "pass"]
    den.play(plainly)
    assert len(den.events("round_ended")) == 4
    assert {e["strategy"] for e in den.events("player_admitted")} == {"person"}
    for left in den.events("player_left"):
        seat = den.seat(left["player"])
        assert (seat["place"], seat["leaving"], seat["table"]) == ("home", "closing", None)
        assert seat["wallet"] == float(left["wallet"])
        assert seat["last_round"]["tick"] == 3
    assert den.audit().days == 1


@pytest.mark.parametrize("seed", range(3))
def test_no_seat_is_shown_a_secret_whatever_is_chosen(open_den, seed):
    den, random = open_den(DEALER + REFEREE, 7_000_000_000 + seed, ticks=5), Random(seed)
    den.invite("Anna").feed(crowd(4)).invite("Béla", "Cili")
    rivals_seen = []

    def choose(asked):
        for token_hash, invitee in den.lobby.seats.items():
            seat = den.seat(invitee.name)
            for secret in ("cheater", "cheat_rate", "seed", "7000000", "strategy", token_hash):
                assert secret not in json.dumps(seat)
            for table in filter(None, (seat["table"], seat["last_round"])):
                hands = [p["hand"] for p in table["players"] if p["name"] != seat["name"]]
                for hand in filter(None, hands):
                    is_turned_over = table["referee"] and hand["declared"] is not None
                    assert (bool(hand["cards"]), hand["dealt"]) == (is_turned_over, [])
                    rivals_seen.append(is_turned_over)
            assert not seat["last_round"] or table_from(seat["last_round"]) == invitee.last_round
        question = asked["question"]
        return "play" if question["kind"] == "join" else random.choice(question["choices"])

    assert den.play(choose).audit().days == 1
    assert set(rivals_seen) == {True, False}


def test_a_choice_that_does_not_fit_changes_nothing(open_den):
    den = open_den().invite("Anna", "Béla").settle()
    before = den.seat("Anna")
    question = before["question"]["id"]
    for name, question_id, choice in (
        ("Béla", question, "play"), ("Anna", "1-0-9", "play"), ("Anna", question, "buy"),
    ):  # fmt: skip
        den.lobby.send_choice(Choice(hash_of(name), question_id, choice))
    assert den.settle().seat("Anna")["version"] == before["version"]
    assert not den.bus.redis.xlen(den.bus.keys.answers)


def test_three_misses_in_a_row_send_a_guest_home_and_the_den_plays_on(open_den, clock):
    den = open_den(ticks=8).invite("Anna").feed([honest("Bot"), honest("Robot")])

    def miss():
        assert den.asked() == ["Anna"]
        clock(20)

    for answer in (miss, miss, lambda: den.settle().choose("Anna", "pass").settle(), miss, miss):
        answer()
    assert den.settle().seat("Anna")["place"] == "table"
    miss()
    seat = den.settle().seat("Anna")
    assert (seat["place"], seat["leaving"], seat["wallet"]) == ("home", "missed", 100)
    assert len(den.events("player_sat_out", player="Anna")) == 6
    assert (den.events("day_closed")[0]["reason"], den.audit().days) == ("time", 1)


def test_a_question_that_could_not_be_shown_is_not_missed(open_den, clock):
    den = open_den().invite("Anna", "Béla").settle()
    del den.runners["aggregator"]
    den.choose("Anna", "play").settle()
    for _ in range(4):
        clock(20)
        den.settle()
    den.start("aggregator")
    clock(-80)
    assert (den.asked(), den.seat("Béla")["question"]["kind"]) == (["Béla"], "join")
    assert not den.events("player_sat_out")


def test_a_restarted_coordinator_gives_the_question_its_time_again(open_den, clock):
    den = open_den().invite("Anna", "Béla").settle()
    question = den.seat("Anna")["question"]["id"]
    clock(60)
    den.start("coordinator")
    assert den.settle().seat("Anna")["question"]["id"] == question


def test_a_liar_is_caught_and_banned_as_anybody_is(open_den):
    den = open_den(REFEREE, ticks=8).invite("Anna").feed([honest("Bot"), honest("Robot")])
    den.play(lambda seat: "lie" if seat["question"]["lie"] else plainly(seat))
    seat = den.seat("Anna")
    assert (seat["place"], seat["table"]) == ("banned", None)
    assert seat["last_round"]["players"][0]["hand"]["caught"]
    assert den.events("player_banned", player="Anna")
    assert den.order(Unban("anna")).settle().seat("Anna")["place"] == "street"
    assert den.order(Ban("Anna")).settle().seat("Anna")["place"] == "banned"
    den.order(Leave(hash_of("Anna"))).settle()
    assert [e["reason"] for e in den.events("player_left", player="Anna")] == ["gave_up"]
    assert den.audit().days == 1


def test_a_guest_who_leaves_in_mid_hand_is_asked_nothing_more(open_den):
    den = open_den().invite("Anna", "Béla", "Cili")
    den.play(plainly, until=lambda: den.seat("Anna")["table"]["pot"])
    den.lobby.send_home(hash_of("Anna"))
    assert den.asked() == ["Béla"]
    assert (den.seat("Anna")["place"], den.seat("Anna")["leaving"]) == ("table", "choice")
    den.play(plainly)
    [left] = den.events("player_left", player="Anna")
    assert (left["tick"], left["reason"], den.seat("Anna")["place"]) == (1, "choice", "home")
    assert den.audit().days == 1


@pytest.mark.parametrize(
    ("name", "place", "reason"),
    [("Béla", "table", "choice"), ("Cili", "room", "choice"), ("Dani", "street", "gave_up")],
)
def test_uninvite_stops_the_link_at_once_and_frees_the_name(open_den, name, place, reason):
    den = open_den(seats=2, capacity=3).invite("Anna", "Béla", "Cili", "Dani").settle()
    assert den.seat(name)["place"] == place
    den.order(Uninvite(name.upper())).settle()
    assert hash_of(name) not in den.lobby.seats
    den.invite(name, dollars=7).play(plainly, until=lambda: hash_of(name) in den.lobby.seats)
    assert [e["reason"] for e in den.events("player_left", player=name)] == [reason]
    assert den.seat(name)["wallet"] == 7
    assert den.play(plainly).audit().days == 1


def test_no_seat_is_shown_once_redis_has_lost_the_den(open_den):
    den = open_den().invite("Anna", "Béla")
    assert den.asked()
    clear_den(den.bus)
    den.runners["lobby"].turn(0)
    assert den.lobby.seats is None


def test_a_name_that_is_taken_is_refused_and_gets_no_seat(open_den):
    den = open_den().feed([honest("Anna")]).invite("ANNA")
    assert den.receipt().notes[0].startswith("The den has a player named ANNA already")
    assert den.lobby.seats == {}
    assert den.order(Uninvite("Anna")).receipt().outcome == "unknown_name"


def test_the_list_is_limited_and_forgets_only_those_at_home(open_den, monkeypatch):
    monkeypatch.setattr(invitees, "MOST_INVITEES", 2)
    den = open_den(staff=[]).invite("Anna", "Béla", "Cili")
    assert "invited guests already" in den.receipt().notes[0]
    den.order(Leave(hash_of("Béla"))).invite("Cili").settle()
    assert [seat.name for seat in den.lobby.seats.values()] == ["Anna", "Cili"]


@pytest.mark.parametrize(("seed", "is_told"), [(999_999_999, True), (2**62, False)])
def test_an_invitation_tells_of_a_seed_that_could_be_guessed(open_den, seed, is_told):
    notes = open_den(seed=seed).invite("Anna").receipt().notes
    assert any("seed is small" in note for note in notes) == is_told


def test_a_guest_neither_comes_back_overnight_nor_is_copied(open_den):
    den = open_den(calendar=Calendar(3, 1200, 2), ticks=2)
    den.invite("Anna").feed([honest("Bot"), honest("Robot")]).play(plainly)
    arrivals = [event["player"] for event in den.events("player_arrived")]
    assert [name for name in arrivals if "Anna" in name] == ["Anna"]
    assert den.audit().days == 3


@pytest.mark.parametrize("seed", range(4))
def test_no_failure_asks_twice_or_changes_the_log(open_den, seed):
    """At random moments a service restarts, a command is doubled, or Redis loses its memory."""

    def start():
        return open_den(DEALER + REFEREE, seed, ticks=3, seats=3).invite("Anna").feed(crowd(3))

    expected = start().play(plainly).log()
    den, random, confirmed, shown = start().settle(), Random(seed), set(), {}
    keys, older = den.bus.keys, dump(den.bus)
    for _ in range(2000):
        random.choice(list(den.runners.values())).turn(0)
        trouble = random.randrange(40)
        if trouble < 4:
            den.start(("coordinator", "security", "dealer", "aggregator")[trouble])
        elif trouble == 4:
            restore(den.bus, random.choice([{}, older]))
            den.start("aggregator")  # A real restart of Redis ends its connection.
        elif trouble == 5:
            older = dump(den.bus)
        elif trouble == 6:
            for _, fields in den.bus.redis.xrange(keys.table_commands):
                commit = Commit(den.bus)
                commit.append(keys.table_commands, *fields.items())
                commit.apply()
        if den.lobby.seats is None:
            continue
        confirmed |= set(den.lobby.seats[hash_of("Anna")].answered)
        if (seat := den.seat("Anna"))["place"] == "home":
            break
        if question := seat["question"]:
            assert question["id"] not in confirmed
            assert shown.setdefault(question["id"], question["cards"]) == question["cards"]
            if random.random() < 0.3:
                den.choose("Anna", plainly(seat))
    assert len(shown) > 3
    assert den.play(plainly).log() == expected
