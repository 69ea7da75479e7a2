"""A plan for people: the answer, then why, on one page."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from statistics import fmean

from msgspec.structs import replace

from barlang.coordinator.state import RUINS
from barlang.estimates import Estimate, estimate, margin, paired_difference, sign
from barlang.experiment import premises
from barlang.experiment.runs import Run
from barlang.output import Block, Cell, Commands, Document, Table, Text, Tiles
from barlang.plan.limits import honest_loss
from barlang.plan.planner import ATTACK_DAYS, Alternative, Recommendation
from barlang.plan.request import plain_settings
from barlang.plan.results import Plan, lost_on, plan_of
from barlang.plan.trials import Trial
from barlang.scenario import as_word
from barlang.solution import bank_never_pays
from barlang_shared.game.money import DOLLAR
from barlang_shared.wording import Lang, Words
from barlang_shared.wording.settings import house_rules, settings_phrase

# The first and the last days are compared over this share of the horizon.
_ENDS = 0.2
# A further table is idle if it adds less than this share of a table's hands.
_IDLE = 0.25


class PlanPresenter:
    def __init__(self, recommendation: Recommendation, lang: Lang) -> None:
        self._recommendation, self._den, self._say = (
            recommendation,
            recommendation.den,
            Words("plan", lang),
        )
        self._scenario = recommendation.trials.scenario(**recommendation.den.candidate)
        self._settings = plain_settings(self._scenario)
        self._days = Words("experiment", lang)("days", recommendation.request.size()["days"])

    def plan(self) -> Plan:
        return plan_of(self._recommendation, " ".join(self._answer()))

    def document(self) -> Document:
        say, (headline, *lead) = self._say, self._answer()
        blocks: list[Block] = [
            self._runners_up(),
            Text([*self._idle_tables(), *self._few_referees(), *self._fading()], say("why")),
            Text([" ".join(self._assumptions())], say("assumed")),
            Commands("", self._commands()),
        ]
        if not self._den.failure:
            blocks = [self._tiles(), *blocks, Text([say("signature")], shown="page")]
        return Document(
            lang=say.lang,
            title=say("title"),
            headline=headline,
            lead=lead,
            blocks=blocks,
            record=asdict(self.plan()),
        )

    def _answer(self) -> list[str]:
        if self._den.failure:
            return self._do_not_open()
        say, runs, limits = self._say, self._den.runs, self._recommendation.request.limits
        against, worst = self._recommendation.worst_attack()
        ruined, lasted = _count(runs, *RUINS), _count(runs, "lasted")
        profit = say("makes", days=self._days, profit=self._amount(_profit(runs)))
        reserve = say.dollars(self._scenario.reserve)
        return [
            say("open", staff=self._staff(), reserve=reserve),
            *self._rules(),
            premises.assuming(self._recommendation.trials.base, profit, say.lang),
            say("honest", loss=self._loss(runs), limit=say.percent(limits.honest_loss)),
            say(
                "lasts" if ruined or lasted < len(runs) else "lasts.always",
                len(runs),
                ruined=say.count(ruined),
                lasted=say.count(lasted),
            ),
            say(
                "safe" if bank_never_pays(self._scenario.rules) else "safe.so_far",
                against=say(f"against.{against}"),
                amount=self._amount(worst, signed=True),
            ),
            *([say("wages_uncovered")] if sign(worst) < 0 else []),
        ]

    def _do_not_open(self) -> list[str]:
        say, den, recommendation = self._say, self._den, self._recommendation
        limits, runs = recommendation.request.limits, den.runs
        ended = len(runs) - _count(runs, "lasted")
        is_cleaned_out = den.failure == "guests_out" and not ended
        why = say(
            "fails.cleaned_out" if is_cleaned_out else f"fails.{den.failure}",
            len(runs),
            loss=self._loss(runs),
            limit=say.percent(limits.ruin if den.failure == "ruin" else limits.honest_loss),
            ended=say.count(ended),
            ruined=say.count(_count(runs, *RUINS)),
            days=self._days,
            profit=self._amount(_profit(runs), signed=True),
            reserve=say.dollars(self._scenario.reserve),
        )
        said = [
            say(f"closed.{den.failure}"),
            " ".join([say("closest", staff=self._staff()), *self._rules()]),
            premises.assuming(recommendation.trials.base, why, say.lang),
        ]
        if not (changed := recommendation.changed_den):
            return [*said, say("no_change")]
        change, profit = self._phrase(recommendation.change), self._amount(_profit(changed.runs))
        return [*said, say("change", change=change, profit=profit, days=self._days)]

    def _staff(self) -> str:
        dealers, referees = self._settings["dealers"], self._settings["referees"]
        key = "all" if referees == dealers else "some" if referees else "none"
        return self._say(f"staff.{key}", dealers, referees=self._say.count(referees))

    def _rules(self) -> list[str]:
        """The house rules, and whatever else was chosen, as one line or none."""
        say, rules, vary = self._say, self._scenario.rules, self._recommendation.request.vary
        said = [house_rules(rules, say.lang)]
        if rules.match_cap == 0:
            said = [house_rules(replace(rules, match_cap=None), say.lang), say("one_natural")]
        told = ("dealers", "referees", *rules.house_rules())
        if others := {name: self._settings[name] for name in vary if name not in told}:
            said.append(say("also", settings=self._phrase(others)))
        return [" ".join(said).strip()] if any(said) else []

    def _tiles(self) -> Tiles:
        say, runs = self._say, self._den.runs
        return Tiles(
            [
                (say("tile.profit", days=self._days), self._cell(_profit(runs))),
                (say("tile.reserve"), say.dollars(self._scenario.reserve)),
                (say("honest_lose"), self._loss(runs)),
                (say("tile.worst"), self._cell(self._recommendation.worst_attack()[1])),
            ]
        )

    def _runners_up(self) -> Table:
        say, alternatives = self._say, self._recommendation.alternatives
        rows: list[Sequence[Cell | str]] = [
            (
                self._phrase(self._differences(other)),
                say(f"lost.{lost_on(other)}"),
                self._cell(other.gain),
                self._loss(other.trial.runs),
            )
            for other in alternatives
        ]
        columns = [say(key) for key in ("instead", "lost_on", "gain", "honest_lose")]
        own = self._den.runs[: len(alternatives[0].trial.runs)] if alternatives else []
        note = say("alternatives.note", len(own), loss=self._loss(own)) if own else ""
        title = say("alternatives.closed" if self._den.failure else "alternatives")
        return Table(title, columns, rows, labels=2, note=note)

    def _differences(self, other: Alternative) -> dict[str, object]:
        theirs, own = other.trial.candidate, self._den.candidate
        return {name: value for name, value in theirs.items() if value != own[name]}

    def _changing(self, name: str) -> dict[int, Trial]:
        """Those that differ in this count alone, and the den on the same seeds, by count."""
        trials = [
            other.trial for other in self._recommendation.alternatives if other.changed == name
        ]
        if trials:
            den = self._den
            trials.append(Trial(den.candidate, den.runs[: len(trials[0].runs)], den.failure))
        return {trial.candidate[name]: trial for trial in trials}

    def _idle_tables(self) -> Iterator[str]:
        trials, tables = self._changing("dealers"), self._settings["dealers"]
        larger = trials.get(tables + 1)
        if self._den.failure or not larger or larger.failure == "guests_out":
            return
        hands, more = _mean(trials[tables].runs, "hands"), _mean(larger.runs, "hands")
        if more - hands < _IDLE * hands / tables:
            rules = self._scenario.rules
            is_full = tables * rules.seats >= rules.capacity
            yield self._say("why.room_full" if is_full else "why.few_guests", rules.capacity)

    def _few_referees(self) -> Iterator[str]:
        say, trials = self._say, self._changing("referees")
        if not (none := trials.get(0)):
            return
        if (one := trials.get(1)) and (loot := _mean(one.runs, "carried_out")):
            lead = paired_difference(_profits(none.runs), _profits(one.runs))
            if sign(lead) > 0:
                yield say("why.one_referee", less=self._amount(lead), loot=self._dollars(loot))
        if none.failure == "honest_loss" != self._den.failure and _mean(none.runs, "lies"):
            yield say("why.no_referee", loss=self._loss(none.runs))

    def _fading(self) -> Iterator[str]:
        reserves = [
            [self._scenario.reserve, *run.reserves]
            for run in self._den.runs
            if run.outcome == "lasted"
        ]
        if not reserves or not (days := int((len(reserves[0]) - 1) * _ENDS)):
            return
        first = fmean(each[days] - each[0] for each in reserves) / days
        last = fmean(each[-1] - each[-1 - days] for each in reserves) / days
        if first > 0 and last < 0.6 * first:
            yield self._say("why.fading", first=self._dollars(first), last=self._dollars(last))

    def _assumptions(self) -> Iterator[str]:
        say, recommendation, rules = self._say, self._recommendation, self._scenario.rules
        base, seen = recommendation.trials.base, recommendation.trials.seen
        wage = rules.dealer_wage if rules.referee_wage is None else rules.referee_wage
        yield say(
            "given",
            len(base.players),
            staff=say.count(len(base.staff)),
            capacity=say.count(rules.capacity),
            newcomers=say.count(self._settings["newcomers"]),
            income=say.dollars(self._settings["income"] * DOLLAR),
            dealer=say.dollars(rules.dealer_wage),
            referee=say.dollars(wage),
            most=say.dollars(base.scenarios[0].reserve),
        )
        ante, card, swap = map(say.dollars, (rules.ante, rules.card_price, rules.swap_price))
        yield Words("solve", say.lang)("prices", ante=ante, card_price=card, swap_price=swap)
        if fixed := {name: own[0] for name, own in recommendation.choices.items() if len(own) == 1}:
            yield say("fixed", settings=self._phrase(fixed))
        runs = say.count(sum(map(len, seen.values())))
        yield say("method", len(seen), runs=runs, unseen=len(self._den.runs), seed=base.seed)
        if recommendation.attacks:
            yield say("method.attacks", ATTACK_DAYS)

    def _commands(self) -> list[tuple[str, str]]:
        say, request, change = self._say, self._recommendation.request, self._recommendation.change
        days = request.size()["days"]
        if not self._den.failure:
            files = map(as_word, request.file_names)
            words = ["barlang", "season", *files, *self._scenario.flags, "--days", str(days)]
            return [(say("check"), shlex.join(words))]
        given = {name: getattr(request, name) for name in ("honest_loss", "ruin")}
        limits = {name: value for name, value in given.items() if name in request.model_fields_set}
        command = request.command("plan", {**limits, "days": days, **change})
        return [(say("again"), command)] if change else []

    def _phrase(self, values: Mapping[str, object]) -> str:
        return settings_phrase(values, self._say.lang)

    def _loss(self, runs: Sequence[Run]) -> str:
        return self._say.percent(honest_loss(runs), decimals=2)

    def _dollars(self, amount: float, signed: bool = False) -> str:
        """To the dollar, since no mean here is known to the cent."""
        return self._say.dollars(round(amount / DOLLAR) * DOLLAR, signed=signed)

    def _cell(self, found: Estimate, signed: bool = True) -> Cell:
        width = round(margin(found) or 0)
        text = self._dollars(float(found.mean * DOLLAR), signed)
        return Cell(text, sign(found), self._say.count(width) if width else "")

    def _amount(self, found: Estimate, signed: bool = False) -> str:
        cell = self._cell(found, signed)
        return f"{cell.text} ± {cell.margin}" if cell.margin else cell.text


def _profit(runs: Sequence[Run]) -> Estimate:
    return estimate(_profits(runs))


def _profits(runs: Sequence[Run]) -> list[int]:
    return [run.profit for run in runs]


def _count(runs: Sequence[Run], *outcomes: str) -> int:
    return sum(run.outcome in outcomes for run in runs)


def _mean(runs: Sequence[Run], figure: str) -> float:
    return fmean(getattr(run, figure) for run in runs)
