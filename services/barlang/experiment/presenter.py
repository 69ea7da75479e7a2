"""From the findings to a Document: what a study and a season show alike."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import fields
from fractions import Fraction
from typing import Any, ClassVar, Literal

from barlang.estimates import Estimate, estimate, is_clear, margin
from barlang.experiment import premises
from barlang.experiment.findings import Findings
from barlang.experiment.request import users_strategies
from barlang.experiment.results import (
    Effect,
    Replay,
    Result,
    Season,
    SeasonResult,
    StrategyResult,
    Study,
)
from barlang.experiment.verdict import Verdict
from barlang.output.document import Block, Cell, Commands, Document, Record, Shown, Table, Text
from barlang_shared.game.money import DOLLAR
from barlang_shared.settings import OVERNIGHT_SETTINGS
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.figures import NOTHING
from barlang_shared.wording.settings import setting_name, setting_value, settings_phrase
from barlang_shared.wording.words import Words

# Each cell with its column's heading.
Row = list[tuple[str, Cell | str]]

DOUBT = " ?"


class Presenter(ABC):
    TOPIC: ClassVar[str]
    UNIT: ClassVar[Literal["day", "run"]]

    def __init__(self, found: Findings, lang: Lang) -> None:
        self.found, self.lang = found, lang
        self.say, self.shared = Words(self.TOPIC, lang), Words("experiment", lang)
        self.verdict = Verdict(found, self.UNIT, lang)

    @abstractmethod
    def outcome(self) -> Study | Season:
        """What Python gets."""

    @abstractmethod
    def _answer(self) -> tuple[str, list[str], list[str]]:
        """The main clause, the sentences that follow from it, and what to do next."""

    @abstractmethod
    def _blocks(self) -> list[Block]:
        """The tiles, tables and charts, with the table that answers the question first."""

    @abstractmethod
    def _premises(self) -> tuple[list[str], list[str]]:
        """What was played, and what else a page says was assumed."""

    def document(self) -> Document:
        found, shared, outcome = self.found, self.shared, self.outcome()
        (headline, *lead), (played, assumed) = self._sentences(), self._premises()
        played.insert(1, premises.people_and_wages(found.experiment, self.lang))
        whole = {"seed": outcome.seed, **found.request.size()}
        records = [self._record(place, outcome.results[place]) for place in found.places]
        assumed += premises.assumptions(found, self.lang)
        return Document(
            lang=self.lang,
            title=self.say("title"),
            headline=headline,
            lead=lead,
            blocks=[
                *self._blocks(),
                Text([" ".join(played)]),
                Commands(shared("replays"), self._replays(), shown="details"),
                Text(assumed, shared("assumed"), shown="page"),
            ],
            record={
                "answer": outcome.answer,
                **whole,
                "rounds": sum(result.rounds for result in outcome.results),
                "hands": sum(result.hands for result in outcome.results),
                "best": outcome.best and outcome.best.varied,
                "warnings": outcome.warnings,
                "results": records,
            },
            rows=[_row(record, whole) for record in records],
        )

    def _sentences(self) -> list[str]:
        """The answer, with its headline first."""
        experiment, shared = self.found.experiment, self.shared
        if self.found.is_idle:
            clause = shared("idle")
            after = [shared("idle.advice", command=self.found.replay(0, max).command)]
        else:
            clause, after, advice = self._answer()
            after += premises.changing_referees(experiment, self.lang)
            after += self.verdict.ranking() + self._try_rank() + advice
        return [premises.assuming(experiment, clause, self.lang), *after]

    def _try_rank(self) -> list[str]:
        """For someone who seems to be comparing strategies with one another."""
        found, loaded = self.found, set(users_strategies())
        mixed = {each.strategy for field in found.strategies if len(field) > 1 for each in field}
        if not mixed and (len(loaded) < 2 or loaded & found.experiment.strategies()):
            return []
        known = loaded | {player.strategy for player in found.experiment.players}
        changes = dict.fromkeys(("strategy", *OVERNIGHT_SETTINGS))
        changes["against"] = ",".join(sorted(mixed - known)) or None
        command = found.request.command("rank", changes, vary=False)
        return [self.shared("try.rank" if mixed else "try.rank.unplayed", command=command)]

    def _table(
        self,
        title: str,
        rows: Sequence[Row],
        shown: Shown = "details",
        places: Sequence[int] = (),
        labels: int = 0,
        note: str = "",
    ) -> Table:
        """Each row stands behind what was varied in its scenario: by default, one row for each.
        `labels` more of its cells are words."""
        varied = [self.found.scenarios[place].varied for place in places or self.found.places]
        cells = [Cell.of(cell) for row in rows for _, cell in row]
        notes = [
            note,
            self.shared("legend") if any(cell.margin for cell in cells) else "",
            self.shared("legend.doubt") if any(c.text.endswith(DOUBT) for c in cells) else "",
        ]
        return Table(
            title,
            [*(setting_name(name, self.lang) for name in varied[0]), *(h for h, _ in rows[0])],
            [
                [*(setting_value(*each, self.lang) for each in own.items()), *(c for _, c in row)]
                for own, row in zip(varied, rows, strict=True)
            ],
            labels=len(varied[0]) + labels,
            note=" ".join(filter(None, notes)),
            shown=shown,
        )

    def _figure(self, found: Estimate, clear: bool) -> Cell:
        """A mean whose sign could be chance is marked, and not coloured."""
        width, mean = margin(found), self.say.money(found.mean * DOLLAR, signed=True)
        reach = self.say.money(width * DOLLAR) if width else ""
        if clear or width == 0:
            return Cell(mean, float(found.mean), reach)
        return Cell(mean + DOUBT, margin=reach)

    def _mean_profit(self, place: int) -> Cell:
        profits = self.found.profits
        return self._figure(estimate(profits.samples[place]), profits.pays[place] != 0)

    def _chance(self, share: float) -> str:
        """A small sample gives only the count."""
        runs = self.found.experiment.runs
        if self.found.is_small:
            return self.shared("times", runs, times=self.say.count(round(share * runs)))
        return self.say.percent(share)

    def _effects(self, place: int) -> Row:
        """The last scenario has no setting at its first value, so it has every effect."""
        own, row = {effect.setting: effect for effect in self.found.effects[place]}, Row()
        for model in self.found.effects[-1]:
            cell: Cell | str = NOTHING
            if (effect := own.get(model.setting)) and effect.verdict == "tie":
                cell = self.shared("tied")
            elif effect:
                cell = self._figure(effect.difference, effect.verdict != "unclear")
            row.append((self.shared("against", value=self._first_value(model)), cell))
        return row

    def _first_value(self, effect: Effect) -> str:
        return settings_phrase({effect.setting: effect.against}, self.lang)

    def _phrase(self, place: int) -> str:
        return settings_phrase(self.found.scenarios[place].varied, self.lang)

    def _strategies(self) -> list[Table]:
        """The ranking, if the field is mixed."""
        found, shared = self.found, self.shared
        listed = [(place, each) for place in found.places for each in found.ranking(place)]
        if len(listed) == len(found.places):
            return []

        def figure(mean: Estimate) -> Cell:
            return self._figure(mean, is_clear(mean, found.experiment.runs, len(listed)))

        def row(place: int, each: StrategyResult) -> Row:
            ranks = {other.strategy: other.rank or 0 for other in found.strategies[place]}
            players: Row = [
                (shared("players"), shared.count(each.players)),
                (shared("cheaters"), shared.count(each.cheaters)),
                (shared(f"together.{self.UNIT}"), figure(each.profit)),
            ]
            return [
                (shared("plays"), f"{each.rank}. {each.strategy}" if each.rank else each.strategy),
                (shared("a_hand"), figure(each.hand_profit) if each.hand_profit else NOTHING),
                (shared("ahead_of"), _spans([ranks[name] for name in each.ahead_of]) or NOTHING),
                (shared("hands"), shared.count(each.hands)),
                *([] if found.experiment.contestants else players),
                (shared("return"), shared.percent(each.stake_return, decimals=2)),
            ]

        rows, places = [row(*each) for each in listed], [place for place, _ in listed]
        title, note = shared("table.strategies"), shared("legend.ranking")
        return [self._table(title, rows, "always", places, labels=1, note=note)]

    def _replays(self) -> list[tuple[str, str]]:
        """What each notable run was, and its command."""
        said = []
        for place in self.found.places:
            for which, pick in (("best", max), ("worst", min)):
                name, replay = self.say(f"replay.{which}"), self.found.replay(place, pick)
                if phrase := self._phrase(place):
                    name = self.shared("replay.with", run=name, combination=phrase)
                amount = self.say.money(replay.house_profit * DOLLAR, signed=True)
                if self.found.runs[place][0].wages:
                    after = self.say.money(pick(self.found.profits.samples[place]), signed=True)
                    amount = self.shared("before_wages", amount=amount, after=after)
                said.append((f"{name}: {amount}", replay.command))
        return said

    def _record(self, place: int, result: Result | SeasonResult) -> dict[str, Any]:
        experiment, scenario = self.found.experiment, self.found.scenarios[place]
        staff, players = experiment.staff_of(scenario), experiment.players_of(scenario)
        people = {
            "referees": sum(hire.referee for hire in staff),
            "cheaters": sum(player.cheater for player in players) / len(players),
            "dealers": len(staff),
        }
        return {
            "varied": result.varied,
            "settings": scenario.settings | people,
            **figures_of(result),
            "effects": [figures_of(effect) for effect in result.effects],
            "strategies": [figures_of(each) for each in result.strategies],
        }


def figures_of(result: Result | SeasonResult | Effect | StrategyResult) -> dict[str, Any]:
    """Each field under its own name, but none with a value a run. Money is a number of dollars."""
    record: dict[str, object] = {}
    for field in fields(result):
        name, value = field.name, getattr(result, field.name)
        if field.type in (Estimate, Estimate | None):
            low, high = (value and value.interval) or (None, None)
            record |= {f"{name}_mean": value and float(value.mean), f"{name}_low": low}
            record[f"{name}_high"] = high
        elif isinstance(value, Replay):
            record[f"{name}_profit"] = float(value.house_profit)
            record |= {f"{name}_seed": value.seed, f"{name}_command": value.command}
        elif name == "percentiles":
            record |= {f"house_profit_p{rank}": float(profit) for rank, profit in value.items()}
        elif isinstance(value, Fraction):
            record[name] = float(value)
        elif isinstance(value, str | int | float | None) or name == "ahead_of":
            record[name] = value
    return record


def _row(record: dict[str, Any], whole: Record) -> Record:
    """The record with no nesting, for a spreadsheet. A lone strategy gets no columns."""
    figures = dict(record)
    varied, settings = figures.pop("varied"), figures.pop("settings")
    groups = [("effect", "setting", each) for each in figures.pop("effects")]
    if len(strategies := figures.pop("strategies")) > 1:
        groups += [("strategy", "strategy", each) for each in strategies]
    nested = {
        f"{kind}_{each[name]}_{key}": ", ".join(value) if key == "ahead_of" else value
        for kind, name, each in groups
        for key, value in each.items()
        if key != name
    }
    return {**{name: settings[name] for name in varied}, **figures, **whole, **settings, **nested}


def _spans(ranks: list[int]) -> str:
    """
    >>> _spans([2, 4, 5, 6])
    '2, 4–6'
    """
    firsts = [rank for rank in ranks if rank - 1 not in ranks]
    lasts = [rank for rank in ranks if rank + 1 not in ranks]
    return ", ".join(f"{a}–{b}" if a < b else str(a) for a, b in zip(firsts, lasts, strict=True))
