"""A study or a season before it is played: its plan, and what makes sense of the tallies."""

import shlex
from typing import NamedTuple

from barlang.embedded.direct import play_day
from barlang.experiment.combinations import PEOPLE, Combination, label
from barlang.experiment.faults import forget_answers
from barlang.experiment.plan import Plan, Setup
from barlang_shared.errors import BadInput
from barlang_shared.game.money import Money, exact
from barlang_shared.game.player import Player
from barlang_shared.game.rules import MIN_PLAYERS, Charter, Hire
from barlang_shared.settings import GAME_SETTINGS, flag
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
        """It spells out every setting that was given in any way, so it needs no environment."""
        settings, setup = combination.settings, combination.setup
        given = {
            name: getattr(settings, name)
            for name in (*GAME_SETTINGS, "strategy_file", "encoding")
            if name in settings.model_fields_set
        }
        # What was unset on purpose must stay so, whatever the environment says.
        given |= {name: "none" for name in GAME_SETTINGS if given.get(name, "") is None}
        options = {"seed": seed, **{name: getattr(setup, name) for name in PEOPLE}, **given}
        if calendar := setup.calendar:
            options |= {"days": calendar.days, "income": exact(calendar.income)}
            options |= {"newcomers": calendar.newcomers}
        words = ["barlang", "run", *map(_word, self.files)]
        for name, value in options.items():
            if isinstance(value, bool):
                words.append(flag(name if value else f"no_{name}"))
            elif value is not None:
                words += [flag(name), _word(value)]
        return shlex.join(words)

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


def _word(value: object) -> str:
    """A file whose name begins with a dash would be taken for a flag."""
    word = str(value)
    return f"./{word}" if word.startswith("-") and word != "-" else word
