"""What browsers are sent, with the test in the aggregator's place."""

import json

import fakeredis
import msgspec
import pytest

from barlang.web import live_feed
from barlang.web.live import Viewer
from barlang.web.live_feed import LiveFeed
from barlang.web.views.log import Filter
from barlang_shared.bus.connection import Bus
from barlang_shared.bus.keys import STATE_FORMAT
from barlang_shared.bus.lines import LINES_KEPT
from barlang_shared.bus.reset import clear_den
from barlang_shared.log.floor import Floor
from barlang_shared.messages.events import PlayerRefused
from barlang_shared.messages.log import Entry, encode_lines


@pytest.fixture
def bus():
    return Bus(fakeredis.FakeRedis(), "den", "redis://fake")


@pytest.fixture
def feed(bus, monkeypatch):
    for name in ("LOOK_SECONDS", "BEAT_SECONDS"):
        monkeypatch.setattr(live_feed, name, 0)
    return LiveFeed(bus, "en", "barlang feed PLAYERS")


def publish(bus, first, last, den="one"):
    entries = [Entry(seq, 1, 0, PlayerRefused(f"P{seq}")) for seq in range(first, last + 1)]
    bus.redis.hset(bus.keys.den, mapping={"id": den, "format": STATE_FORMAT})
    lines = encode_lines(entries).rstrip()
    bus.redis.xadd(bus.keys.lines, {"den": den, "seq": first, "lines": lines})
    bus.redis.hset(bus.keys.picture, "floor", msgspec.json.encode(Floor(seq=last)))


def news(viewer):
    return json.loads(msgspec.json.encode(viewer.news()))


def names(message):
    return [line["text"].split()[0] for line in message["log"]["lines"]]


def test_a_browser_gets_everything_first_and_then_only_what_changed(bus, feed):
    publish(bus, 1, 2)
    viewer = Viewer(feed, Filter("player", "P2"), "en")
    first = news(viewer)
    assert (first.keys(), names(first)) == ({"room", "crew", "log"}, ["P2"])
    assert news(viewer) == {}
    publish(bus, 3, 3)
    assert news(viewer).keys() == {"room"}


def test_nothing_piles_up_for_a_stalled_browser(bus, feed):
    stalled, lively = (Viewer(feed, Filter(), "en") for _ in range(2))
    news(stalled)
    for first in range(1, 2 * LINES_KEPT, 1000):
        publish(bus, first, first + 999)
        latest = news(lively)
    assert sum(len(block.splitlines()) for block in feed.look().blocks) == LINES_KEPT
    assert news(stalled) == latest


def test_browsers_share_one_reading_and_it_changes_nothing(bus, monkeypatch):
    monkeypatch.setattr(live_feed, "LOOK_SECONDS", 3600)
    publish(bus, 1, 2)
    before = {key: bus.redis.dump(key) for key in bus.redis.scan_iter()}
    feed = LiveFeed(bus, "en", "barlang feed PLAYERS")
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


@pytest.mark.parametrize(
    ("key", "field", "remedy"),
    [("den", "format", "upgrade barlang"), ("picture", "floor", "the same release")],
)
def test_a_den_of_another_release_is_explained(bus, feed, key, field, remedy):
    publish(bus, 1, 1)
    bus.redis.hset(getattr(bus.keys, key), field, "99")
    viewer = Viewer(feed, Filter(), "en")
    assert remedy in news(viewer)["crew"]["notes"][0]["text"]
    publish(bus, 2, 2)
    assert names(news(viewer)) == ["P1", "P2"]
