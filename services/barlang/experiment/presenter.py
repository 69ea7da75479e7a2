"""From the findings to a Document: what a study and a season show alike."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import Any, ClassVar, Generic, Literal, TypeVar

from barlang.estimates import Estimate, is_clear, margin
from barlang.experiment import premises
from barlang.experiment.findings import Findings
from barlang.experiment.records import flat_row, scenario_record
from barlang.experiment.request import users_strategies
from barlang.experiment.results import Effect, Result, SeasonResult, StrategyResult
from barlang.experiment.verdict import VerdictWriter
from barlang.output import Block, Cell, Commands, Document, Record, Shown, Table, Text
from barlang_shared.game.money import DOLLAR
from barlang_shared.settings import OVERNIGHT_SETTINGS
from barlang_shared.wording import Lang, Words
from barlang_shared.wording.figures import NOTHING
from barlang_shared.wording.settings import setting_name, setting_value, settings_phrase

# Each cell with its column's heading.
HeadedCells = list[tuple[str, Cell | str]]

DOUBT = " ?"

R = TypeVar("R", bound=Result | SeasonResult)


class Presenter(ABC, Generic[R]):
    TOPIC: ClassVar[str]
    UNIT: ClassVar[Literal["day", "run"]]

    def __init__(self, found: Findings, lang: Lang) -> None:
        self.found, self.lang = found, lang
        self.say, self.shared = Words(self.TOPIC, lang), Words("experiment", lang)
        self.verdict = VerdictWriter(found, self.UNIT, lang)
        self.results: tuple[R, ...] = tuple(map(self._result, found.places))

    @abstractmethod
    def _result(self, place: int) -> R:
        """The figures of one scenario."""

    @abstractmethod
    def _answer(self) -> tuple[str, list[str], list[str]]:
        """The main clause, the sentences that follow from it, and what to do next."""

    @abstractmethod
    def _blocks(self) -> list[Block]:
        """The tiles, tables and charts, with the table that answers the question first."""

    @abstractmethod
    def _premises(self) -> tuple[list[str], list[str]]:
        """What was played, and what else a page says was assumed."""

    def summary(self) -> dict[str, Any]:
        """The fields of a Study or a Season."""
        experiment, best = self.found.experiment, self.found.best()
        return {
            "answer": " ".join(self._sentences()),
            "seed": experiment.seed,
            **self.found.request.size(),
            "best": None if best is None else self.results[best],
            "warnings": tuple(premises.warnings(experiment, self.lang)),
            "results": self.results,
        }

    def document(self) -> Document:
        found, shared, summary = self.found, self.shared, self.summary()
        played, assumed = self._premises()
        played.insert(1, premises.people_and_wages(found.experiment, self.lang))
        assumed += premises.assumptions(found.experiment, found.request.file_names, self.lang)
        blocks = [
            *self._blocks(),
            Text([" ".join(played)]),
            Commands(shared("replays"), self._replays(), shown="details"),
            Text(assumed, shared("assumed"), shown="page"),
        ]
        results = [scenario_record(found, *each) for each in enumerate(self.results)]
        record = {
            "best": summary["best"] and summary["best"].varied,
            "rounds": sum(result.rounds for result in self.results),
            "hands": sum(result.hands for result in self.results),
            "results": results,
        }
        return self._document(blocks, summary | record, [flat_row(found, r) for r in results])

    def _document(self, blocks: list[Block], record: Record, rows: Sequence[Record]) -> Document:
        headline, *lead = self._sentences()
        return Document(
            lang=self.lang,
            title=self.say("title"),
            headline=headline,
            lead=lead,
            blocks=blocks,
            record=record,
            rows=rows,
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
            after = [*self.verdict.ranking(), *self._try_rank(), *after, *advice]
        return [premises.assuming(experiment, clause, self.lang), *after]

    def _try_rank(self) -> list[str]:
        """For someone who seems to be comparing strategies with one another."""
        found = self.found
        # What a Python program has registered by itself is out of any command's reach.
        loaded = set(users_strategies() if found.request.settings.strategy_files else ())
        played = found.experiment.strategies()
        if any(len(field) > 1 for field in found.strategies):
            key = "try.rank"
        elif len(loaded) > 1 or (loaded & played and len(played) > 1):
            key = "try.rank.apart" if loaded & played else "try.rank.unplayed"
        else:
            return []
        known = loaded | {player.strategy for player in found.experiment.players}
        changes = dict.fromkeys(("strategy", *OVERNIGHT_SETTINGS))
        if len(played) > 1:
            changes["against"] = ",".join(sorted(played - known)) or None
        command = found.request.command("rank", changes, vary=False)
        return [self.shared(key, command=command)]

    def _table(
        self,
        title: str,
        rows: Sequence[HeadedCells],
        shown: Shown = "details",
        places: Sequence[int] = (),
        labels: int = 0,
        note: str = "",
    ) -> Table:
        """Begins each row with the varied values of its scenario. `places` has the scenario of
        each row, if there is not one row for each. A row's first `labels` cells are words."""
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

    def _one_of(self, found: Estimate, figures: int) -> Cell:
        """Among so many figures, one needs to lie further from zero to be clear."""
        return self._figure(found, is_clear(found, self.found.experiment.runs, figures))

    def _mean_profit(self, place: int) -> Cell:
        return self._figure(self.results[place].house_profit, self.found.profits.pays[place] != 0)

    def _chance(self, share: float) -> str:
        """A count where a percentage would mislead: in a small sample, and as 0% or 100%."""
        runs = self.found.experiment.runs
        if self.found.is_small or share in (0, 1):
            return self.shared("times", runs, times=self.say.count(round(share * runs)))
        return self.say.percent(share)

    def _effects(self, place: int) -> HeadedCells:
        """The columns are the effects of the last scenario, which has one for every setting."""
        own, row = {effect.setting: effect for effect in self.found.effects[place]}, HeadedCells()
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

        figure = partial(self._one_of, figures=len(listed))

        def row(place: int, each: StrategyResult) -> HeadedCells:
            ranks = {other.strategy: other.rank or 0 for other in found.strategies[place]}
            players: HeadedCells = [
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


def _spans(ranks: list[int]) -> str:
    """
    >>> _spans([2, 4, 5, 6])
    '2, 4–6'
    """
    firsts = [rank for rank in ranks if rank - 1 not in ranks]
    lasts = [rank for rank in ranks if rank + 1 not in ranks]
    return ", ".join(f"{a}–{b}" if a < b else str(a) for a, b in zip(firsts, lasts, strict=True))
