"""Small dens for tests."""

import fakeredis

from barlang.local import LocalDen
from barlang_shared.bus.connection import Bus
from barlang_shared.game.money import from_dollars as usd
from barlang_shared.game.player import Cheater, Player
from barlang_shared.game.rules import Charter, Hire, Rules
from barlang_shared.messages.events import DayOpened
from barlang_shared.messages.log import MONEY_FIELDS, encode_lines, number, to_record

STAFF = (Hire("Piroska", referee=True), Hire("Gábor"), Hire("Előd"))
HOUSE_RULES = {"seats": 3, "stop_at_bust": True, "rake": 0.035, "match_cap": 10}


def fake_bus(server=None, namespace="barlang"):
    server = server or fakeredis.FakeServer(version=(7, 0))
    return Bus(fakeredis.FakeRedis(server=server, protocol=2), namespace, "redis://in-memory")


def rules(capacity=8, ticks=10, cheat_rate=0.3, strategy="sensible", **others):
    """Money is given in dollars."""
    given = {"till": 200, "min_till": 20, "ante": 5, "card_price": 3, "swap_price": 10} | others
    given |= {name: usd(given[name]) for name in MONEY_FIELDS[DayOpened] if given.get(name)}
    return Rules(capacity=capacity, ticks=ticks, cheat_rate=cheat_rate, strategy=strategy, **given)


def charter(seed=1, reserve=10_000, staff=STAFF):
    return Charter(seed, usd(reserve), tuple(staff))


def honest(name, dollars=100, strategy=""):
    return Player(name, usd(dollars), strategy)


def crowd(size=14, prefix="Vendég"):
    """Every third cheats, and some will soon be bankrupt."""
    return [
        (Player if number % 3 else Cheater)(f"{prefix} {number}", usd(8 + 23 * (number % 5)))
        for number in range(size)
    ]


class Played:
    """A den that opens at once, with its log so far."""

    def __init__(self, players, terms=None, day_rules=None, banned=()):
        self.den = LocalDen(terms or charter(), day_rules or rules(), players, banned)
        self.state = self.den.coordinator.state
        self.batches = list(self.den.opening)

    def order(self, *parts):
        self.batches += self.den.take(*parts)
        return self.den.receipts[-1]

    def tick(self, count=1):
        for _ in range(count):
            self.batches += self.den.play_tick()
        return self

    def finish(self):
        while self.state.is_open:
            self.tick()
        return self

    def events(self, *types):
        records = map(to_record, number(self.batches))
        return [record for record in records if not types or record["type"] in types]

    def names(self, kind):
        return [event["player"] for event in self.events(kind)]

    def log(self):
        return encode_lines(number(self.batches))
