"""A study or a season before it is played: its plan, and what makes sense of the tallies."""

import shlex
from typing import NamedTuple

from barlang.embedded.direct import play_day
from barlang.experiment.combinations import Combination, label
from barlang.experiment.faults import forget_answers
from barlang.experiment.plan import Plan, Setup
from barlang.scenario import as_word
from barlang_shared.errors import BadInput
from barlang_shared.game.money import Money
from barlang_shared.game.player import Player
from barlang_shared.game.rules import MIN_PLAYERS, Charter, Hire
from barlang_shared.wording.catalogue import Lang, say

DEFAULT_DAYS = 200
MOST_DAYS = 1_000_000


class Design(NamedTuple):
    plan: Plan
    combinations: list[Combination]
    files: tuple[str, str]

    def payroll(self, setup: Setup) -> Money:
        return setup.rules.payroll(self.plan.staff_of(setup))

    def replay_command(self, combination: Combination, seed: int) -> str:
        scenario = combination.setup
        words = ["barlang", "run", *map(as_word, self.files), "--seed", str(seed), *scenario.flags]
        return shlex.join(
            words + (["--days", str(scenario.calendar.days)] if scenario.calendar else [])
        )

    def own_terms(self, name: str) -> tuple[int, int, str]:
        """How many have a value of their own in their file, of how many, and who they are."""
        if name == "strategy":
            players = self.plan.players
            return sum(bool(player.strategy) for player in players), len(players), "players"
        staff = max(map(self.plan.staff_of, self.plan.setups), key=len)
        return sum(getattr(hire, name, None) is not None for hire in staff), len(staff), "dealers"

    def warnings(self, lang: Lang = "en") -> list[str]:
        """What is varied, but does not reach everybody."""
        return [
            say("study", f"unreached.{among}", lang, name=name, count=own)
            for name in self.combinations[0].varied
            for own, _, among in [self.own_terms(name)]
            if own
        ]


def design_study(
    combinations: list[Combination],
    files: tuple[str, str],
    players: list[Player],
    staff: list[Hire],
    days: int,
) -> Design:
    """Raises BadInput now for a combination under which no day could open."""
    seed = combinations[0].settings.charter(staff).seed
    plan = Plan(seed, days, players, staff, [combination.setup for combination in combinations])
    for varied, _, setup in combinations:
        try:
            charter = Charter(seed, setup.reserve, tuple(plan.staff_of(setup)))
            next(play_day(charter, setup.rules, plan.players_of(setup)[:MIN_PLAYERS]))
        except BadInput as error:
            raise BadInput(f"with {label(varied)}, {error}" if varied else str(error)) from None
    forget_answers(plan.strategies())
    return Design(plan, combinations, files)
