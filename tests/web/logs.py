"""Logs for the page to show."""

import msgspec

from barlang_shared.bus.keys import STATE_FORMAT
from barlang_shared.game.money import from_dollars as usd
from barlang_shared.game.player import Cheater, Player
from barlang_shared.game.rules import Hire
from barlang_shared.log.floor import Floor
from barlang_shared.log.picture import Picture
from barlang_shared.log.reader import DEN_ID, JSON_LOG
from barlang_shared.messages.events import PlayerRefused
from barlang_shared.messages.log import Entry, encode_lines, number
from barlang_shared.messages.orders import Dismiss, feed_of
from tests.support.dens import HOUSE_RULES, Played, charter, crowd, rules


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


def lines_of(first, last):
    seqs = range(first, last + 1)
    return encode_lines(Entry(seq, 1, 0, PlayerRefused(f"P{seq}")) for seq in seqs)


def write_log(folder, last, den="one"):
    (folder / DEN_ID).write_text(den)
    (folder / JSON_LOG).write_bytes(lines_of(1, last))


def publish(bus, first, last, den="one"):
    bus.redis.hset(bus.keys.den, mapping={"id": den, "format": STATE_FORMAT})
    lines = lines_of(first, last).rstrip()
    bus.redis.xadd(bus.keys.lines, {"den": den, "seq": first, "lines": lines})
    bus.redis.hset(bus.keys.picture, "floor", msgspec.json.encode(Floor(seq=last)))


def wide_day():
    """Names that are long, alike or very wide, and large sums, under every house rule."""
    long_name = "Szentgyörgyi-Hajdúböszörményi Anna"
    names = [f"{long_name} Mária", f"{long_name} Márta", "W" * 100, "山田太郎" * 20, "Révész Jolán"]
    names += ["Z" + "\u0308" * 80, *(f"Jakabffy-Pálinkás Eszter {n}" for n in "ABCDEF")]
    players = [
        (Player if place % 2 else Cheater)(name, usd(283_000_000 // 7 ** (place % 4)))
        for place, name in enumerate(names)
    ]
    staff = [Hire("Jakabffy-Szentmiklósi Benedek", referee=True), Hire("M" * 100), Hire("Előd")]
    money = {"till": 2_000_000, "ante": 12_500, "dealer_wage": 900_000}
    day_rules = rules(capacity=10, ticks=12, cheat_rate=0.4, **money | HOUSE_RULES)
    return Played(players, charter(reserve=90_000_000, staff=staff), day_rules).finish()
