"""Logged days for the report's tests."""

import io
import json
from fractions import Fraction

from barlang.report.reading import read_day
from barlang_shared.game.rules import Hire
from barlang_shared.log.reader import Log
from barlang_shared.messages.orders import feed_of
from tests.support.dens import HOUSE_RULES, Played, charter, crowd, rules

AWKWARD_NAMES = [
    "<script>alert(1)</script>",
    "[bold]Anna[/] :smile:",
    "=1+1",
    "@SUM(A1)",
    "-2+3",
    "Béla;=2+2",
    r"$\frac{a$ & $b$",
    "_Előd",
    "山田 太郎",
]


def lively_day(seed=3):
    return Played(crowd(20), charter(seed), rules(ticks=30, capacity=10)).finish()


def awkward_day():
    players = [p.arriving(name=name) for p, name in zip(crowd(), AWKWARD_NAMES, strict=False)]
    staff = [Hire(name) for name in AWKWARD_NAMES]
    return Played(players, charter(staff=staff), rules(capacity=10)).finish()


def costly_day(reserve=430):
    """It has house rules and wages, a banned guest, and a table that the reserve cannot fund."""
    day_rules = rules(ticks=30, capacity=10, dealer_wage=40, referee_wage=70, **HOUSE_RULES)
    return Played(crowd(20), charter(3, reserve), day_rules, banned=["Vendég 1"]).finish()


def many_days(days):
    """More come each day than the room takes, so the street carries over."""
    played = Played(crowd(30, "Nap 1"), day_rules=rules(ticks=5)).finish()
    for day in range(2, days + 1):
        played.order(*feed_of(crowd(15, f"Nap {day}")))
        played.finish()
    return played


def stream_of(log):
    return Log(io.BytesIO(log), "log")


def report_of(played, day=None):
    return read_day(stream_of(played.log()), day)


def lines_of(records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def total(events, field):
    return sum(Fraction(event[field]) for event in events)
