"""The floor and the log, worded for the page."""

import pytest
from starlette.datastructures import QueryParams

from barlang.web.health import health_view
from barlang.web.log_view import LINES_SHOWN, filter_in, log_view, search
from barlang.web.room_view import FRESH_TICKS, room_view, table_view
from barlang_shared.bus.lines import Chunk
from barlang_shared.bus.watch import Backlog, Health
from barlang_shared.game.money import from_dollars as usd
from barlang_shared.log.floor import NAMES_SHOWN, Floor, FloorTable, Guest, Incident
from barlang_shared.log.rounds import Hand
from barlang_shared.messages import events as ev
from barlang_shared.messages.log import Entry, encode_lines
from barlang_shared.messages.orders import Ban
from barlang_shared.wording import Words
from tests.web.logs import floor_at, two_days

FEED = "'my den/barlang' feed players.csv --namespace x"


def table(**fields):
    return FloorTable(referee=False, opening_till=usd(200), till=usd(190), **fields)


def view_of(log, query, floor):
    def backwards(seqs, only):
        return reversed(chunk.entries(seqs, only))

    chunk, only = Chunk("den", 1, log.splitlines()), filter_in(QueryParams(query))
    return log_view(lambda: search(backwards, range(1, chunk.next_seq), only), only, floor, "en")


def test_a_table_shows_who_won_lied_left_and_sat_out():
    hands = {"A": Hand([2, 3], declared=22, prize=usd("23/3")), "B": Hand([9, 9, 9], declared=27)}
    floor = Floor(guests={"A": Guest(usd(12_345), cheater=True), "C": Guest(0)})
    view = table_view(
        "T", table(seats=["A", "C"], hands=hands, pot=usd(13)), floor, Words("web", "hu")
    )
    liar, leaver, idler, free = view["seats"]
    assert (view["pot"], view["change"]) == ("13 $", "-10 $")
    assert (liar["actual"], liar["total"], liar["lie"]) == (5, 22, "believed")
    assert (liar["prize"], liar["wallet"], liar["cheater"]) == ("+7,67 $", "12 345,00 $", True)
    assert (leaver["gone"], leaver["rank"], leaver.get("lie")) == (True, "losing", None)
    assert (idler["remark"], free) == ("kimarad", {"state": "free"})


def test_a_newcomer_takes_the_place_of_a_hand_whose_player_left():
    hands = {name: Hand([9, 9], declared=18) for name in "ABCD"}
    view = table_view("T", table(seats=list("BCDE"), hands=hands), Floor(), Words("web", "en"))
    assert [seat["name"] for seat in view["seats"]] == list("BCDE")


def test_an_incident_marks_its_table_for_a_while_and_its_tile_for_the_day():
    incident = Incident(10, ev.LieTold("T", "A", 21, 14), 3)
    floor = Floor(is_open=True, tables={"T": table(incident=incident)})
    floor.incidents["lie_told"] = incident
    for age, marked in ((FRESH_TICKS - 1, True), (FRESH_TICKS, False)):
        floor.tick = 10 + age
        room = room_view(floor, "en")
        tile = room["incidents"][0]
        assert ("incident" in room["tables"][0]) == tile["fresh"] == marked
        assert (tile["count"], tile["at"], tile["story"]) == ("3", "0:20", "A had 14, said 21")


def test_a_closed_table_tells_how_long_it_played():
    views = [
        table_view("T", table(closed="closing", rounds=n), Floor(), Words("web", "en"))
        for n in (0, 7)
    ]
    assert [view["why"] for view in views] == ["no round was played", "after round 7"]


def test_an_order_to_a_closed_den_leaves_the_clock_at_the_last_day():
    played = two_days()
    played.order(Ban("Anna"))
    floor = floor_at(played, 3, 0)
    room = room_view(floor, "en")
    assert (floor.day, room["day"], room["clock"], room["tick"]) == (3, "Day 2", "1:00", 30)


def test_a_day_that_closes_in_its_first_tick_keeps_its_number():
    assert room_view(Floor(ending="ordered", history=[(0, 0)]), "en")["day"] == "Day 1"


def test_crowds_are_counted_and_not_listed():
    guests = {f"G{number}": Guest(0) for number in range(2000)}
    room = room_view(Floor(guests=guests, street=100_000, queue=[("A", False)] * 50), "en")
    standing, street, bans = room["unseated"]
    assert (len(standing["people"]), standing["rest"]) == (NAMES_SHOWN, "and 1,950 more")
    assert (street["count"], bans["rest"]) == ("100,000", "nobody")


@pytest.mark.parametrize(
    ("fields", "title", "order"),
    [
        ({"seq": 0, "staff": {}}, "No den has begun", "feed players.csv"),
        ({"staff": {}, "street": 40}, "has no dealer", "hire DEALERS"),
        ({"street": 3, "street_banned": 2}, "waiting for players", "feed players.csv"),
        ({"street": 2, "obstacle": "too_few_players"}, "waiting for the den to open", "open"),
        ({"street": 40, "obstacle": "no_funds"}, "too little money", None),
    ],
)
def test_a_closed_den_says_what_it_lacks_and_the_command_that_gives_it(fields, title, order):
    notice = room_view(Floor(**{"seq": 1, "staff": {"T": True}} | fields), "en", FEED)["notice"]
    assert title in notice["title"]
    assert notice.get("command") == (order and f"'my den/barlang' {order} --namespace x")


def test_a_tile_with_more_than_its_list_holds_says_so():
    lies = [Incident(number, ev.LieTold("T", "A", 21, 14), number) for number in (998, 999, 1000)]
    floor = Floor(incidents={"lie_told": lies[-1]}, earlier_incidents={"lie_told": lies[:-1]})
    view = view_of(b"", "type=LIE_told", floor)
    assert (len(view["lines"]), view["note"]) == (3, "These are the latest 3 of 1,000.")


def test_the_chart_spans_the_day_and_the_money():
    floor = Floor(is_open=True, tick=4, ticks=10, house=usd(125))
    floor.history = [(0, usd(100)), (2, usd(50)), (4, usd(150))]
    chart = room_view(floor, "en")["chart"]
    assert chart["line"] == "M0,500 200,1000 400,0 500,250"
    assert (chart["low"], chart["high"]) == ("$50", "$150")


def test_every_tick_can_be_worded_in_hungarian():
    played = two_days()
    states = [room_view(floor_at(played, 1, tick), "hu")["state"] for tick in range(31)]
    assert states == ["nyitva"] * 30 + ["zárva"]


@pytest.mark.parametrize(
    ("query", "label", "moments"),
    [
        ("", None, ["day 1 0:00", "0:02", "0:04", "0:06"]),
        ("player=+", None, ["day 1 0:00", "0:02", "0:04", "0:06"]),
        ('player=ÁN"NA', 'ÁN"NA', ["day 1 0:00", "0:04"]),
        ('player=An"na', 'An"na', []),
        ('table=án"na', 'án"na', ["0:06"]),
        ("type=Player_Sat", "Player_Sat", ["day 1 0:00", "0:02"]),
        ("player=table", "table", []),
        ('table=T&player=B&player=Án"na (2)', 'B, Án"na (2) · T', ["0:02", "0:04"]),
        ("type=lie_told&player=B", "B · lie_told", []),
    ],
)
def test_the_label_names_every_filter_and_the_lines_pass_them_all(query, label, moments):
    entries = [
        Entry(1, 1, 0, ev.PlayerSat("T", 'Án"na')),
        Entry(2, 2, 1, ev.PlayerSat("T", 'Án"na (2)')),
        Entry(3, 2, 2, ev.RoundStarted("T", ["B", 'Án"na'], 0)),
        Entry(4, 2, 3, ev.JokeTold('Án"na')),
    ]
    view = view_of(encode_lines(entries), query, Floor(day=2))
    assert (view["label"], [line["at"] for line in view["lines"]]) == (label, moments)


def test_the_end_of_the_log_is_shown_with_the_way_to_the_rest():
    view = view_of(two_days().log(), "", Floor(day=2))
    assert (len(view["lines"]), view["lines"][-1]["kind"]) == (LINES_SHOWN, "day_closed")
    assert view["earlier"] == f"lines/2/{view['lines'][0]['key']}?"


@pytest.mark.parametrize(("lang", "name"), [("en", "street"), ("hu", "utca")])
def test_the_backlog_counts_the_entries_that_wait_in_the_street_stream(lang, name):
    health = Health([], Backlog(0, 0, 0, 0, 0), 0, [], street_entries=19)
    assert {"name": name, "count": "19", "busy": True} in health_view(health, lang)["backlog"]
