"""The days that a study or a season must play. A plan is plain data, so any process can play a
part of it.

Each of a plan's `days` founds a new den. In a study that den plays the one day. In a season it
plays on, by its setup's `calendar`, so there the plan's days are the first days of the runs.
"""

from hashlib import blake2b
from math import ceil

import msgspec

from barlang.embedded.overrides import with_cheaters, with_dealers, with_referees
from barlang.embedded.town import Calendar
from barlang_shared.game.money import Money
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Hire, Rules

# A part is about this many rounds: a fraction of a second, so that little is lost with a worker,
# and no core waits long for another at the end. It is never less than one run.
ROUNDS_A_PART = 4000
FEWEST_PARTS = 64
MOST_PARTS = 10_000

# So many that two days do not share a seed, yet exact in any JSON reader and spreadsheet.
_SEEDS = 10**15


class Setup(msgspec.Struct, frozen=True):
    """One combination. What is None stays as the files have it."""

    rules: Rules
    reserve: Money
    referees: int | None = None
    cheaters: float | None = None
    dealers: int | None = None
    calendar: Calendar | None = None
    """None in a study."""

    def players_from(self, players: list[Player]) -> list[Player]:
        return players if self.cheaters is None else with_cheaters(players, self.cheaters)

    def staff_from(self, staff: list[Hire]) -> list[Hire]:
        if self.dealers is not None:
            staff = with_dealers(staff, self.dealers)
        return staff if self.referees is None else with_referees(staff, self.referees)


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
