"""Logs for the page to show."""

from barlang_shared.messages.log import number
from barlang_shared.messages.orders import Dismiss, feed_of
from barlang_shared.picture.picture import Picture
from tests.support.dens import Played, crowd, rules


def two_days():
    """Each lasts 30 ticks. The first has lies, catches, and a table that closes in tick 12."""
    played = Played(crowd(30), day_rules=rules(capacity=12, ticks=30)).tick(12)
    played.order(Dismiss("Előd"))
    played.finish().order(*feed_of(crowd(30, "Másnap")))
    return played.finish()


def floor_at(played, day, tick):
    picture = Picture()
    picture.follow(e for e in number(played.batches) if (e.day, e.tick) <= (day, tick))
    return picture.floor()


def written(log, folder):
    path = folder / "events.jsonl"
    path.write_bytes(log)
    return path
