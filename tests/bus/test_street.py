"""The public `street` stream, on both kinds of Redis."""

import json

import pytest

from barlang.coordinator import street
from barlang.roster.street_entry import feed_in
from barlang_shared.bus.orders import STREET_RECEIPT_SECONDS, submit
from barlang_shared.bus.watch import read_floor, read_health, warnings
from barlang_shared.errors import BadInput
from barlang_shared.messages import orders
from tests.support.dens import Played, crowd, honest
from tests.support.in_process import InProcessDen


@pytest.fixture
def den(bus, tmp_path):
    den = InProcessDen(bus, tmp_path)
    yield den
    den.close()


def send(den, *fields):
    """Not by `xadd`, which takes no field twice."""
    return den.bus.redis.execute_command("XADD", "barlang:street", "*", *fields).decode()


def receipt(den, entry_id):
    return json.loads(den.settle().bus.redis.lindex(f"barlang:street:receipt:{entry_id}", 0))


def arrivals(den):
    events = map(json.loads, den.log().splitlines())
    return [(e["player"], e["wallet"], e["cheater"]) for e in events if "arrived" in e["type"]]


def test_entries_sent_before_any_service_runs_count_in_their_order(den):
    first = send(den, "name", "Kovács Anna", "money", "85.50")
    second = send(den, "file", "név;pénz;csaló\nErnő;120;igen\nErnő;5;nem".encode("cp1250"))
    again = send(den, "money", "1", "name", "kovács anna", "cheater", "yes", "lang", "hu")
    assert read_health(den.bus).street_entries == 3
    assert receipt(den, first)["notes"][0] == "1 player added to the street."
    assert arrivals(den) == [
        ("Kovács Anna", "85.50", False),
        ("Ernő", "120", True),
        ("Ernő (2)", "5", False),
    ]
    *doubts, fed, opens = receipt(den, second)["notes"]
    assert "file:3: the name is on line 2 too" in doubts[-1]
    assert (fed, opens) == ("2 players added to the street.", "Day 1 opens.")
    assert [receipt(den, entry)["added"] for entry in (first, second, again)] == [1, 2, 0]
    assert "Aki már itt van" in receipt(den, again)["notes"][1]
    assert den.bus.redis.xlen("barlang:street") == 0
    assert 0 < den.bus.redis.ttl(f"barlang:street:receipt:{first}") <= STREET_RECEIPT_SECONDS


BAD = [
    (["name", "A"], "the money is missing"),
    (["name", " ", "money", "5"], "the name is missing"),
    (["name", "A", "money", "-5"], "-5"),
    (["name", "A", "money", "sok"], "sok"),
    (["name", "A", "money", "5", "cheater", "maybe"], "maybe"),
    (["name", "A", "money", "5", "strategy", "nosuch"], "nosuch"),
    (["name", "A", "money", "5", "cheatr", "yes"], "'cheatr' does not belong"),
    (["name", "A", "money", "5", "lang", "de"], "give en or hu"),
    (["name", "A\x1b[2J", "money", "5"], "control character"),
    (["name", b"Ern\xf5", "money", "5"], "not UTF-8"),
    (["name", "A", "money", "5", "name", "B", "money", "6"], "given twice"),
    (["file", "A,5,no", "name", "B"], "'name' does not belong"),
    (["file", "A,5,no\nB,-5,no\n"], "file:2"),
    (["file", "A,5,no", "encoding", "nosuch"], "the field encoding 'nosuch'"),
    (["file", ""], "file"),
    (["file", "x" * 2000], "larger than a file may be"),
    (["m", '{"type":"feed"}'], "give name and money"),
]


def test_a_bad_entry_changes_nothing_and_its_receipt_says_why(den, monkeypatch):
    monkeypatch.setattr(street, "MOST_BYTES", 1000)
    den.feed(crowd()).run_to_tick(2)
    for entry_id, cause in [(send(den, *fields), cause) for fields, cause in BAD]:
        found = receipt(den, entry_id)
        assert (found["order"], found["outcome"], found["added"]) == (entry_id, "refused", 0)
        assert cause in " ".join(found["notes"])
    assert den.log() == Played(crowd()).finish().log()
    assert read_health(den.bus).dead_letters == 0


def test_an_entry_that_breaks_the_reader_holds_nothing_up(den, monkeypatch):
    monkeypatch.setattr("barlang.roster.street_entry.parse_players", lambda *_: 1 / 0)
    broken, sound = send(den, "file", "A,5,no"), send(den, "name", "B", "money", "5")
    assert [receipt(den, entry)["outcome"] for entry in (broken, sound)] == ["refused", "done"]


def test_a_street_key_of_another_type_is_pointed_out_and_stops_no_play(den):
    den.bus.redis.rpush("barlang:street", "Anna")
    assert den.feed(crowd()).settle().log() == Played(crowd()).finish().log()
    assert "is not a stream" in warnings(read_health(den.bus))[0]


@pytest.mark.parametrize("name", ["=1+1", "'Anna", "# 1", "Összesen", "name", "None", "12", "A, B"])
def test_a_name_is_taken_as_it_is_given(name):
    [part] = feed_in([(b"name", name.encode()), (b"money", b"5")])
    assert part.players == [honest(name, 5)]


def test_a_feed_that_would_overfill_the_street_is_refused_whole(den, monkeypatch, caplog):
    monkeypatch.setattr(orders, "MOST_ON_STREET", 5)
    monkeypatch.setattr(orders, "FEED_CHUNK", 2)
    den.order(*(orders.Ban(name) for name in "ABCDE"))
    send(den, "file", "A,5,no\nB,5,no")
    too_many = send(den, "file", "C,5,no\nD,5,no\nE,5,no\nF,5,no")
    assert "at most 5 players, 2 are waiting" in receipt(den, too_many)["notes"][0]
    submit(den.bus, orders.feed_of(crowd(4)))
    assert read_floor(den.settle().bus).street == 2
    assert "a feed is refused" in caplog.text
    assert receipt(den, send(den, "file", "C,5,no\nD,5,no\nE,5,no"))["added"] == 3
    with pytest.raises(BadInput, match="at most 5 players"):
        orders.feed_of(crowd(6))
