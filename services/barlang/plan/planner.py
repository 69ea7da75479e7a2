"""From a search to a recommendation: confirms the winner, attacks it, and sets it beside others. If
nothing keeps the limits, looks for the least change that would."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from math import ceil, floor
from statistics import fmean

import msgspec

from barlang.estimates import Estimate, estimate, paired_difference
from barlang.experiment import Experiment
from barlang.experiment.runs import Run
from barlang.plan.limits import Limits, ample_reserve, confident_headroom, high, honest_loss
from barlang.plan.request import PlanRequest, free_choices, plain_settings
from barlang.plan.search import (
    MOST_HEADROOM,
    Choices,
    Search,
    final_runs,
    first_candidate,
    with_value,
)
from barlang.plan.trials import Candidate, Play, Trial, Trials
from barlang_shared.game.money import DOLLAR, MAX_DOLLARS, Money
from barlang_shared.game.player import Cheater, Player

MOST_ATTEMPTS = 5
MOST_CHANGES = 6
ATTACKERS = ("best", "ring", "liar")
ATTACK_DAYS = 10
ATTACKERS_ANTES = 400
"""What each attacker brings."""
HIGHER_RAKE = 0.005
MOST_ALTERNATIVE_RUNS = 12


@dataclass(frozen=True)
class Alternative:
    trial: Trial
    changed: str
    """The one setting in which it differs from the plan, or nothing if there are more."""
    gain: Estimate
    """Over the plan, on the same seeds."""


@dataclass(frozen=True)
class Recommendation:
    """Every trial here was played on seeds that the search never saw."""

    request: PlanRequest
    trials: Trials
    choices: Choices
    den: Trial
    """The plan, or if it has a failure, the den that came closest."""
    alternatives: list[Alternative] = field(default_factory=list)
    attacks: dict[str, list[Run]] = field(default_factory=dict)
    """Days on which everybody plays this strategy."""
    change: dict[str, object] = field(default_factory=dict)
    """For a den that should not open: the arguments with which it could."""
    changed_den: Trial | None = None

    def worst_attack(self) -> tuple[str, Estimate]:
        days = {name: estimate([day.profit for day in own]) for name, own in self.attacks.items()}
        return min(days.items(), key=lambda item: item[1].mean)


def decide(request: PlanRequest, base: Experiment, play: Play) -> Recommendation:
    trials, choices = Trials(base, request.scenario, play), request.choices(len(base.staff))
    planner = _Planner(trials, request)
    search = Search(trials, choices, request.limits)
    first = first_candidate(choices, request.limits, base.scenarios[0].rules.capacity)
    den = planner.confirm(search, search.find(first))
    recommendation = Recommendation(request, trials, choices, den, planner.compare(search, den))
    if not den.failure:
        return replace(recommendation, attacks=_attack(trials, den.candidate, play))
    if cure := planner.free_a_setting(search, den) or planner.ease(search, den):
        return replace(recommendation, change=cure[0], changed_den=cure[1])
    return recommendation


class _Planner:
    def __init__(self, trials: Trials, request: PlanRequest) -> None:
        self._trials, self._request = trials, request

    def confirm(self, search: Search, proposal: Trial) -> Trial:
        """A proposal that fails gives way to a more careful one, which gets new seeds again."""
        trials, most = self._trials, self._trials.scenario(**proposal.candidate).reserve
        size = self._request.runs or max(self._request.size()["runs"], final_runs(proposal))
        for attempt in range(1, MOST_ATTEMPTS + 1):
            reserve = most if proposal.failure else min(ample_reserve(proposal.runs), most)
            candidate = proposal.candidate.but(reserve=_dollars(reserve))
            first_run = trials.take_unseen(size)
            (runs,) = trials.play([candidate], first_run, size, "confirming")
            trial = trials.judge(candidate, runs, search.limits, confident_headroom(size))
            if trial.failure in (None, proposal.failure):
                break
            failed = replace(trial, candidate=proposal.candidate)
            if trial.failure == "ruin" and reserve < most:
                proposal = replace(failed, failure=None)  # These runs ask for a larger reserve.
            elif fallback := search.retreat(failed, attempt):
                proposal = fallback
            else:
                break
        return replace(trial, first_run=first_run)

    def compare(self, search: Search, den: Trial) -> list[Alternative]:
        """An alternative has the whole reserve, and with its few runs, the benefit of the doubt."""
        own = _chosen(den, search.choices)
        alternatives = {each: name for name, each in _nearby(own, search.choices)}
        for trial in search.finalists():
            if trial.candidate.but(rake=own["rake"]) != own:
                alternatives.setdefault(trial.candidate, "")
        runs = min(final_runs(den) // 2, MOST_ALTERNATIVE_RUNS)
        played = self._trials.play(list(alternatives), den.first_run, runs, "comparing")
        profits = [run.profit for run in den.runs[:runs]]
        return [
            Alternative(
                self._trials.judge(candidate, theirs, search.limits, -confident_headroom(runs)),
                changed,
                paired_difference([run.profit for run in theirs], profits),
            )
            for (candidate, changed), theirs in zip(alternatives.items(), played, strict=True)
        ]

    def free_a_setting(self, search: Search, den: Trial) -> tuple[dict[str, object], Trial] | None:
        """Whether one of the settings that the owner has fixed is all that stands in the way."""
        closest = _chosen(den, search.choices)
        for name, values in free_choices(len(self._trials.base.staff)).items():
            if list(values) == list(search.choices[name]):
                continue
            choices = {**_pinned(closest, search.choices), name: values}
            if name == "dealers":
                choices["referees"] = search.choices["referees"]
            freed = Search(self._trials, choices, search.limits)
            if not (den := self._find_and_confirm(freed, closest)).failure:
                return {name: den.candidate[name]}, den
        return None

    def ease(self, search: Search, den: Trial) -> tuple[dict[str, object], Trial] | None:
        """Eases whatever the closest den fails on, again and again, until it passes."""
        change: dict[str, object] = {}
        closest, limits = _chosen(den, search.choices), search.limits
        for _ in range(MOST_CHANGES):
            if not (step := self._remedy(den, limits, len(search.choices["rake"]) > 1)):
                break
            change |= step
            limits = replace(limits, honest_loss=step.pop("honest_loss", limits.honest_loss))
            closest = closest.but(**step)
            eased = Search(self._trials, _pinned(closest, search.choices), limits)
            if not (den := self._find_and_confirm(eased, closest)).failure:
                return change, den
        return None

    def _find_and_confirm(self, search: Search, start: Candidate) -> Trial:
        proposal = search.find(start)
        return proposal if proposal.failure else self.confirm(search, proposal)

    def _remedy(self, den: Trial, limits: Limits, is_rake_free: bool) -> dict[str, float]:
        settings, runs = plain_settings(self._trials.scenario(**den.candidate)), den.runs
        shortfall = high([-run.profit for run in runs], 2 * MOST_HEADROOM)
        match den.failure:
            case "honest_loss":  # With room for the rake that covers the wages.
                staked = fmean(run.honest.staked + run.cheaters.staked for run in runs)
                rake = max(0, shortfall) / staked if is_rake_free else 0
                loss = honest_loss(runs, 2 * MOST_HEADROOM) + rake
                return {"honest_loss": min(1, ceil(1000 * loss) / 1000)}
            case "guests_out":
                return {"newcomers": max(1, 2 * settings["newcomers"])}
            case "beatable":
                return {"match_cap": 0}
            case "profit" if wages := fmean(run.wages for run in runs):
                share = max(0, 1 - shortfall / wages)
                names = [name for name in ("dealer_wage", "referee_wage") if settings[name]]
                return {name: floor(settings[name] * share) for name in names}
            case "ruin":
                return {"reserve": min(_dollars(ample_reserve(runs)), MAX_DOLLARS)}
        return {}


def _chosen(den: Trial, choices: Choices) -> Candidate:
    """Without the reserve that was found for it."""
    return Candidate({name: den.candidate[name] for name in choices})


def _pinned(candidate: Candidate, choices: Choices) -> Choices:
    """Only the rake is still free."""
    return {**{name: [value] for name, value in candidate.items()}, "rake": choices["rake"]}


def _nearby(own: Candidate, choices: Choices) -> Iterator[tuple[str, Candidate]]:
    """The nearest other values of each setting, which show what its choice is worth."""
    for name, values in choices.items():
        place = values.index(own[name])
        near = [*values[max(0, place - 1) : place], *values[place + 1 : place + 2]]
        if name == "rake":
            higher = [rake for rake in values if rake > own[name] + 0.99 * HIGHER_RAKE]
            near = higher[:1] or near
        elif name == "referees":
            near += [count for count in (1, 0) if count in values and count < own[name] - 1]
        for value in near:
            other = with_value(own, name, value, choices)
            if other["referees"] <= other["dealers"]:
                yield name, other


def _attack(trials: Trials, candidate: Candidate, play: Play) -> dict[str, list[Run]]:
    """Single days on which rich players of one kind fill every seat."""
    scenario = trials.scenario(**candidate)
    staff, rules = trials.base.staff_of(scenario), scenario.rules
    ante = max(rules.ante, rules.card_price, *(hire.ante or 0 for hire in staff))
    wallet = min(ATTACKERS_ANTES * max(ante, DOLLAR), MAX_DOLLARS * DOLLAR)
    seats = min(rules.capacity, len(staff) * rules.seats)
    days = {}
    for strategy in ATTACKERS:
        kind = Cheater if strategy == "liar" else Player
        players = [kind(f"Player {number}", wallet, strategy) for number in range(seats)]
        one_day = msgspec.structs.replace(scenario, calendar=None, cheaters=None)
        first_run = trials.take_unseen(ATTACK_DAYS)
        experiment = Experiment(trials.base.seed, players, staff, [one_day], ATTACK_DAYS, first_run)
        (days[strategy],) = play(experiment, "attacking")
    return days


def _dollars(amount: Money) -> float:
    return amount // DOLLAR if amount % DOLLAR == 0 else amount / DOLLAR
