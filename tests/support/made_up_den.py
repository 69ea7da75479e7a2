"""Stands in for the runs of a plan, with a den whose best settings can be worked out."""

from random import Random

from barlang.experiment.runs import Run, Takings
from barlang_shared.game.money import DOLLAR

STAKES_A_SEAT = 50_000


def mean_run(dealers, referees, seats, rake, filled=14):
    """The guests fill only so many seats, and cheats take more where fewer tables are checked."""
    staked = STAKES_A_SEAT * min(dealers * seats, filled)
    edge = rake + {4: 0.01, 3: 0.03, 2: 0.09}[seats]
    return staked, edge, 0.1 * (1 - referees / dealers) ** 2


class Model:
    def __init__(self, emptied=lambda scenario, run: False, noise=0.0003, hands=100_000, **shape):
        self.hands = hands
        self.emptied, self.noise, self.shape, self.played = emptied, noise, shape, []

    def __call__(self, experiment, stage):
        numbers = range(experiment.first_run, experiment.first_run + experiment.runs)
        self.played += [(stage, number) for number in numbers]
        return [[self.run(experiment, each, n) for n in numbers] for each in experiment.scenarios]

    def run(self, experiment, scenario, number):
        terms, people = scenario.rules, (scenario.dealers, scenario.referees)
        staked, edge, stolen = mean_run(*people, terms.seats, terms.rake, **self.shape)
        edge += Random(f"{number} {scenario.varied}").gauss(0, self.noise)
        staked *= DOLLAR
        loot = 2000 * DOLLAR if scenario.referees == 1 < scenario.dealers else 0
        need = scenario.dealers * terms.till
        ending = "no_guests" if self.emptied(scenario, number) else "lasted"
        return Run(
            outcome="unpaid_wages" if ending == "lasted" and scenario.reserve < need else ending,
            wages=30 * terms.payroll(experiment.staff_of(scenario)),
            honest=Takings(-round(staked * (edge + stolen)), staked, self.hands),
            cheaters=Takings(round(staked * stolen) + loot),
            carried_out=loot,
            lies=1,
            rounds=1,
            reserves=[0] * 30,
            guests=[20] * 30,
            reserve_needed=need,
        )
