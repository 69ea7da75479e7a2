"""A plan for people: the answer, then why, on one page."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from statistics import fmean

from barlang.coordinator.state import RUINS
from barlang.estimates import Estimate, estimate, margin, sign
from barlang.experiment import premises
from barlang.experiment.runs import Run
from barlang.output.document import Block, Cell, Commands, Document, Table, Text, Tiles
from barlang.plan.limits import honest_loss
from barlang.plan.planner import ATTACK_DAYS, Decision, Rival
from barlang.plan.request import plain_settings
from barlang.plan.results import Plan, lost_on, plan_of
from barlang.plan.trials import Trial
from barlang.scenario import as_word
from barlang.solution.solution import bank_never_pays
from barlang_shared.game.money import DOLLAR
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.house_rules import house_rules
from barlang_shared.wording.settings import settings_phrase
from barlang_shared.wording.words import Words

# The first and the last days are compared over this share of the horizon.
_ENDS = 0.2


class PlanPresenter:
    def __init__(self, decision: Decision, lang: Lang) -> None:
        self._decision, self._den, self._say = decision, decision.den, Words("plan", lang)
        self._scenario = decision.trials.scenario(**decision.den.candidate)
        self._settings = plain_settings(self._scenario)
        self._days = Words("experiment", lang)("days", decision.request.size()["days"])

    def outcome(self) -> Plan:
        return plan_of(self._decision, " ".join(self._answer()))

    def document(self) -> Document:
        say, (headline, *lead) = self._say, self._answer()
        blocks: list[Block] = [
            self._rivals(),
            Text(list(self._surprises()), say("why")),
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
            record=asdict(self.outcome()),
        )

    def _answer(self) -> list[str]:
        if self._den.failure:
            return self._do_not_open()
        say, runs, limits = self._say, self._den.runs, self._decision.request.limits
        against, worst = self._decision.worst_attack()
        ruined, lasted = _count(runs, *RUINS), _count(runs, "lasted")
        profit = say("makes", days=self._days, profit=self._amount(_profit(runs)))
        reserve = say.dollars(self._scenario.reserve)
        return [
            f"{say('open', staff=self._staff(self._den), reserve=reserve)} {self._rules()}".strip(),
            premises.assuming(self._decision.trials.base, profit, say.lang),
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
        ]

    def _do_not_open(self) -> list[str]:
        say, den, decision = self._say, self._den, self._decision
        limits, runs = decision.request.limits, den.runs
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
            f"{say('closest', staff=self._staff(den))} {self._rules()}".strip(),
            premises.assuming(decision.trials.base, why, say.lang),
        ]
        if not (changed := decision.changed_den):
            return [*said, say("no_change")]
        change, profit = self._phrase(decision.change), self._amount(_profit(changed.runs))
        return [*said, say("change", change=change, profit=profit, days=self._days)]

    def _staff(self, den: Trial) -> str:
        dealers, referees = den.candidate["dealers"], den.candidate["referees"]
        key = "all" if referees == dealers else "some" if referees else "none"
        return self._say(f"staff.{key}", dealers, referees=self._say.count(referees))

    def _rules(self) -> str:
        """The house rules, and whatever else was chosen."""
        say, rules, vary = self._say, self._scenario.rules, self._decision.request.vary
        told = ("dealers", "referees", *rules.house_rules())
        others = {name: self._settings[name] for name in vary if name not in told}
        also = say("also", settings=self._phrase(others)) if others else ""
        return f"{house_rules(rules, say.lang)} {also}".strip()

    def _tiles(self) -> Tiles:
        say, runs = self._say, self._den.runs
        return Tiles(
            [
                (say("tile.profit", days=self._days), self._cell(_profit(runs))),
                (say("tile.reserve"), say.dollars(self._scenario.reserve)),
                (say("honest_lose"), self._loss(runs)),
                (say("tile.worst"), self._cell(self._decision.worst_attack()[1])),
            ]
        )

    def _rivals(self) -> Table:
        say, rivals = self._say, self._decision.rivals
        rows: list[Sequence[Cell | str]] = [
            (
                self._phrase(self._differences(rival)),
                say(f"lost.{lost_on(rival)}"),
                self._cell(rival.gain),
                self._loss(rival.trial.runs),
            )
            for rival in rivals
        ]
        columns = [say(key) for key in ("instead", "lost_on", "gain", "honest_lose")]
        note = say("rivals.note", len(rivals[0].trial.runs)) if rivals else ""
        title = say("rivals.closed" if self._den.failure else "rivals")
        return Table(title, columns, rows, labels=2, note=note)

    def _differences(self, rival: Rival) -> dict[str, object]:
        theirs, own = rival.trial.candidate, self._den.candidate
        return {name: value for name, value in theirs.items() if value != own[name]}

    def _surprises(self) -> Iterator[str]:
        """Each is said only where the figures show it."""
        say, den = self._say, self._den
        for rival in self._decision.rivals:
            theirs, own = rival.trial.runs, den.runs[: len(rival.trial.runs)]
            value = rival.trial.candidate.get(rival.changed)
            if rival.changed == "dealers" and value > den.candidate["dealers"]:
                more = _mean(theirs, "hands") / max(1, _mean(own, "hands")) - 1
                if more < 0.25 / den.candidate["dealers"] and not den.failure:
                    yield say("why.tables", more=say.percent(more, decimals=0, signed=True))
            elif rival.changed == "referees" and value == 0 and _mean(own, "caught"):
                yield say(
                    "why.no_referee.more" if sign(rival.gain) > 0 else "why.no_referee",
                    loot=self._dollars(_mean(own, "carried_out")),
                    loss=self._loss(theirs),
                )
            elif rival.changed == "referees" and value == 1 and sign(rival.gain) < 0:
                loots = [_mean(runs, "carried_out") for runs in (theirs, own)]
                if den.candidate["referees"] > 1 and loots[0] > loots[1]:
                    more_loot, loot = map(self._dollars, loots)
                    yield say("why.one_referee", more=more_loot, loot=loot)
        yield from self._fading()

    def _fading(self) -> Iterator[str]:
        reserves = [
            [self._scenario.reserve, *run.reserves]
            for run in self._den.runs
            if run.ending == "lasted"
        ]
        if not reserves or not (days := int((len(reserves[0]) - 1) * _ENDS)):
            return
        first = fmean(each[days] - each[0] for each in reserves) / days
        last = fmean(each[-1] - each[-1 - days] for each in reserves) / days
        if first > 0 and last < 0.6 * first:
            yield self._say("why.fading", first=self._dollars(first), last=self._dollars(last))

    def _assumptions(self) -> Iterator[str]:
        say, decision, rules = self._say, self._decision, self._scenario.rules
        request, base, seen = decision.request, decision.trials.base, decision.trials.seen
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
        if fixed := {name: own[0] for name, own in decision.choices.items() if len(own) == 1}:
            yield say("fixed", settings=self._phrase(fixed))
        runs = say.count(sum(map(len, seen.values())))
        yield say("method", len(seen), runs=runs, unseen=request.size()["runs"], seed=base.seed)
        if decision.attacks:
            yield say("method.attacks", ATTACK_DAYS)

    def _commands(self) -> list[tuple[str, str]]:
        say, request, change = self._say, self._decision.request, self._decision.change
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
    return estimate([run.profit for run in runs])


def _count(runs: Sequence[Run], *endings: str) -> int:
    return sum(run.ending in endings for run in runs)


def _mean(runs: Sequence[Run], figure: str) -> float:
    return fmean(getattr(run, figure) for run in runs)
