"""The days that a study or a season must play. A plan is plain data, so any process can play a
part of it.

Each of a plan's `days` founds a new den. In a study that den plays the one day. In a season it
plays on, by its setup's `calendar`, so there the plan's days are the first days of the runs.
"""

from hashlib import blake2b
from math import ceil

import msgspec

from barlang.embedded.town import Calendar
from barlang.scenario import Scenario
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Hire

# A part is about this many rounds: a fraction of a second, so that little is lost with a worker,
# and no core waits long for another at the end. It is never less than one run.
ROUNDS_A_PART = 4000
FEWEST_PARTS = 64
MOST_PARTS = 10_000

# So many that two days do not share a seed, yet exact in any JSON reader and spreadsheet.
_SEEDS = 10**15


Setup = Scenario


class Part(msgspec.Struct, frozen=True, order=True, array_like=True):
    """Consecutive days of one setup."""

    setup: int
    first_day: int
    days: int


class Plan(msgspec.Struct):
    seed: int
    days: int
    players: list[Player]
    staff: list[Hire]
    setups: list[Setup]

    def day_seed(self, day: int) -> int:
        """The same in every setup, which makes their days comparable in pairs."""
        digest = blake2b(f"study/{self.seed}/{day}".encode(), digest_size=8).digest()
        return int.from_bytes(digest) % _SEEDS

    def players_of(self, setup: Setup) -> list[Player]:
        return setup.players_from(self.players)

    def staff_of(self, setup: Setup) -> list[Hire]:
        return setup.staff_from(self.staff)

    def strategies(self) -> set[str]:
        own = {player.strategy for player in self.players}
        defaults = {setup.rules.strategy for setup in self.setups} if "" in own else set()
        return (own | defaults) - {""}

    def parts(self) -> list[Part]:
        all_days = self.days * len(self.setups)
        parts = []
        for place, setup in enumerate(self.setups):
            rounds = setup.rules.ticks * len(self.staff_of(setup)) + len(self.players)
            size = ROUNDS_A_PART // (rounds * (setup.calendar or Calendar()).days)
            size = max(min(size, all_days // FEWEST_PARTS), ceil(all_days / MOST_PARTS))
            for first in range(0, self.days, size):
                parts.append(Part(place, first, min(size, self.days - first)))
        return parts
