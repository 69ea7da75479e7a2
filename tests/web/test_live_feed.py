"""What browsers are sent, with the test in the aggregator's place."""

import json

import fakeredis
import msgspec
import pytest

from barlang.web import live, log_view
from barlang.web.live import LiveFeed, Viewer
from barlang_shared.bus.connection import Bus
from barlang_shared.bus.lines import LINES_KEPT
from barlang_shared.bus.state import clear_den
from barlang_shared.log.reader import Filter
from tests.web.logs import publish, write_log


@pytest.fixture
def bus():
    return Bus(fakeredis.FakeRedis(), "den", "redis://fake")


@pytest.fixture
def feed(bus, monkeypatch, tmp_path):
    for name in ("POLL_SECONDS", "BEAT_SECONDS"):
        monkeypatch.setattr(live, name, 0)
    return LiveFeed(bus, tmp_path, "en", "barlang feed PLAYERS")


def news(viewer):
    return json.loads(msgspec.json.encode(viewer.news()))


def names(message):
    return [line["text"].split()[0] for line in message["log"]["lines"]]


def test_a_browser_gets_everything_first_and_then_only_what_changed(bus, feed):
    publish(bus, 1, 2)
    viewer = Viewer(feed, Filter(players=("P2",)), "en")
    first = news(viewer)
    assert (first.keys(), names(first)) == ({"room", "health", "log"}, ["P2"])
    assert news(viewer) == {}
    publish(bus, 3, 3)
    assert news(viewer).keys() == {"room"}


def test_nothing_piles_up_for_a_stalled_browser(bus, feed):
    stalled, lively = (Viewer(feed, Filter(), "en") for _ in range(2))
    news(stalled)
    for first in range(1, 2 * LINES_KEPT, 1000):
        publish(bus, first, first + 999)
        latest = news(lively)
    assert sum(len(chunk.lines) for chunk in feed.snapshot().chunks) == LINES_KEPT
    assert news(stalled) == latest


def test_browsers_share_one_reading_and_it_changes_nothing(bus, monkeypatch, tmp_path):
    monkeypatch.setattr(live, "POLL_SECONDS", 3600)
    publish(bus, 1, 2)
    before = {key: bus.redis.dump(key) for key in bus.redis.scan_iter()}
    feed = LiveFeed(bus, tmp_path, "en", "barlang feed PLAYERS")
    first = news(Viewer(feed, Filter(), "en"))
    assert {key: bus.redis.dump(key) for key in bus.redis.scan_iter()} == before
    publish(bus, 3, 3)
    assert news(Viewer(feed, Filter(), "en")) == first


def test_the_log_never_bridges_a_gap_or_a_reset(bus, feed):
    viewer = Viewer(feed, Filter(), "en")
    publish(bus, 1, 2)
    assert names(news(viewer)) == ["P1", "P2"]
    publish(bus, 8, 8)
    assert names(news(viewer)) == ["P8"]
    clear_den(bus)
    message = news(viewer)
    assert (message["room"]["seq"], names(message)) == (0, [])
    publish(bus, 1, 1, den="two")
    assert names(news(viewer)) == ["P1"]


def test_what_redis_has_dropped_comes_from_the_file(bus, feed, tmp_path):
    write_log(tmp_path, 900)
    publish(bus, 801, 900)
    viewer = Viewer(feed, Filter(players=("P7", "P850", "P901")), "en")
    message = news(viewer)
    assert (names(message), message["log"].get("note")) == (["P7", "P850"], None)
    publish(bus, 901, 910)
    assert names(news(viewer)) == ["P7", "P850", "P901"]


@pytest.mark.parametrize(("last", "den"), [(900, "another"), (700, "one")])
def test_the_page_says_so_if_the_file_is_not_at_hand(bus, feed, tmp_path, last, den):
    write_log(tmp_path, last, den)
    publish(bus, 801, 900)
    message = news(Viewer(feed, Filter(players=("P7", "P850")), "en"))
    assert names(message) == ["P850"]
    assert "Earlier lines are missing" in message["log"]["note"]


def test_a_search_is_bounded_and_says_where_to_go_on(bus, feed, tmp_path, monkeypatch):
    monkeypatch.setattr(log_view, "LINES_SEARCHED", 300)
    write_log(tmp_path, 900)
    publish(bus, 801, 900)
    log = news(Viewer(feed, Filter(players=("P600",)), "en"))["log"]
    assert (log["lines"], log["earlier"]) == ([], "lines/1/601?player=P600")


def test_lines_that_a_resumed_den_repeats_are_shown_once(bus, feed, tmp_path):
    write_log(tmp_path, 6)
    viewer = Viewer(feed, Filter(), "en")
    publish(bus, 1, 4)
    news(viewer)
    publish(bus, 3, 6)
    assert names(news(viewer)) == [f"P{seq}" for seq in range(1, 7)]


@pytest.mark.parametrize(
    ("key", "field", "remedy"),
    [("den", "format", "upgrade barlang"), ("picture", "floor", "the same release")],
)
def test_a_den_of_another_release_is_explained(bus, feed, key, field, remedy):
    publish(bus, 1, 1)
    bus.redis.hset(getattr(bus.keys, key), field, "99")
    viewer = Viewer(feed, Filter(), "en")
    assert remedy in news(viewer)["health"]["notes"][0]["text"]
    publish(bus, 2, 2)
    assert names(news(viewer)) == ["P1", "P2"]
