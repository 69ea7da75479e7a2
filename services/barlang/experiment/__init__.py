"""An experiment: some runs of each of several scenarios, for a study, a season or a plan.

A run is the life of one new den: a single day in a study, and days in a row in a season. The
experiment is plain data, so any process can play a part of it.
"""

from hashlib import blake2b
from itertools import cycle, islice
from math import ceil

import msgspec

from barlang.coordinator.town import ONE_DAY
from barlang.local import LocalDen
from barlang.scenario import Scenario, assignments
from barlang_shared.errors import BadInput
from barlang_shared.game.chance import derive_chance
from barlang_shared.game.player import Player
from barlang_shared.game.rules import MIN_PLAYERS, Charter, Hire

# A part is about this many rounds: a fraction of a second, so that little is lost with a worker,
# and no core waits long for another at the end. It is never less than one run.
ROUNDS_A_PART = 4000
FEWEST_PARTS = 64
MOST_PARTS = 10_000

# So many that two runs do not share a seed, yet exact in any JSON reader and spreadsheet.
_SEEDS = 10**15


class Part(msgspec.Struct, frozen=True, order=True, array_like=True):
    """Consecutive runs of one scenario."""

    scenario: int
    first_run: int
    runs: int


class Experiment(msgspec.Struct, frozen=True):
    seed: int
    players: list[Player]
    staff: list[Hire]
    scenarios: list[Scenario]
    runs: int
    """How many times each scenario is played."""
    first_run: int = 0
    """Experiments with one seed share no run unless their numbers overlap."""
    find_reserve: bool = False
    """Whether to find the reserve that each run needed, which may take playing it twice."""
    contestants: list[str] = []
    """Strategies that are dealt out among the players afresh for each run, in place of their own.
    Otherwise the same people would sit together every day."""

    def run_seed(self, run: int) -> int:
        """The same in every scenario, so that their runs can be compared in pairs."""
        digest = blake2b(f"study/{self.seed}/{run}".encode(), digest_size=8).digest()
        return int.from_bytes(digest) % _SEEDS

    def players_of(self, scenario: Scenario, run: int = 0) -> list[Player]:
        players = scenario.players_from(self.players)
        if not self.contestants:
            return players
        chance = derive_chance(self.run_seed(run), 0, 0, "contestants")
        in_turn = cycle(sorted(self.contestants, key=lambda _: chance()))
        dealt = sorted(islice(in_turn, len(players)), key=lambda _: chance())
        pairs = zip(players, dealt, strict=True)
        return [type(player)(player.name, player.wallet, strategy) for player, strategy in pairs]

    def staff_of(self, scenario: Scenario) -> list[Hire]:
        return scenario.staff_from(self.staff)

    def strategies(self) -> set[str]:
        """The names of all that are played."""
        own = set(self.contestants) or {player.strategy for player in self.players}
        defaults = {each.rules.strategy for each in self.scenarios} if "" in own else set()
        return (own | defaults) - {""}

    def check(self) -> None:
        """Raises BadInput now for a scenario under which no day could open."""
        for scenario in self.scenarios:
            try:
                charter = Charter(self.seed, scenario.reserve, tuple(self.staff_of(scenario)))
                LocalDen(charter, scenario.rules, self.players_of(scenario)[:MIN_PLAYERS])
            except BadInput as error:
                under = f"with {assignments(scenario.varied)}, " if scenario.varied else ""
                raise BadInput(f"{under}{error}") from None

    def parts(self) -> list[Part]:
        all_runs, parts = self.runs * len(self.scenarios), []
        for place, scenario in enumerate(self.scenarios):
            rounds = scenario.rules.ticks * len(self.staff_of(scenario)) + len(self.players)
            size = ROUNDS_A_PART // (rounds * (scenario.calendar or ONE_DAY).days)
            size = max(min(size, all_runs // FEWEST_PARTS), ceil(all_runs / MOST_PARTS))
            for done in range(0, self.runs, size):
                parts.append(Part(place, self.first_run + done, min(size, self.runs - done)))
        return parts
