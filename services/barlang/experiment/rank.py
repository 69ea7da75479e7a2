"""A ranking: a study in which the strategies are dealt out among the players afresh each day."""

from functools import partial

from barlang.estimates import is_clear, sign
from barlang.experiment import charts, premises
from barlang.experiment.presenter import figures_of
from barlang.experiment.study import StudyPresenter
from barlang.output.charts import label
from barlang.output.document import Chart, Document, Text

# How many players and cheaters a strategy has changes from day to day.
_NOT_FIXED = ("players", "cheaters")


class RankPresenter(StudyPresenter):
    TOPIC = "rank"

    def document(self) -> Document:
        found, say, experiment = self.found, self.say, self.found.experiment
        field = found.ranking(0)
        headline, *lead = self._sentences()
        whole = {"seed": experiment.seed, "days": experiment.runs}
        figures = [
            {name: value for name, value in figures_of(each).items() if name not in _NOT_FIXED}
            for each in field
        ]
        assumed = premises.assumptions(found, self.lang)
        played = say("played", days=self.shared("days", experiment.runs))
        return Document(
            lang=self.lang,
            title=say("title"),
            headline=headline,
            lead=lead,
            blocks=[
                *self._strategies(),
                *self._charts(),
                Text([f"{played} {premises.people(experiment, self.lang)}"]),
                Text(assumed, self.shared("assumed"), shown="details"),
            ],
            record={
                "answer": " ".join([headline, *lead]),
                **whole,
                "best": found.best_strategy(0),
                "warnings": [],
                "results": figures,
            },
            rows=[each | {"ahead_of": ", ".join(each["ahead_of"])} | whole for each in figures],
        )

    def _sentences(self) -> list[str]:
        say, field = self.say, self.found.ranking(0)
        said = self.verdict.ranking() or [say("too_few")]
        if field[1].rank and not self.found.best_strategy(0):
            said.append(say("more_days"))
        if absent := [self.shared("quoted", name=each.strategy) for each in field if not each.rank]:
            said.append(say("unranked", strategies=", ".join(absent)))
        return [*said, say("field")]

    def _charts(self) -> list[Chart]:
        field, days = self.found.ranking(0), self.found.experiment.runs
        marks = {
            label(each.strategy): (gain, sign(gain) * is_clear(gain, days, len(field)))
            for each in field
            if (gain := each.hand_profit)
        }
        draw = partial(charts.intervals, list(marks.values()), list(marks), self.say)
        height = max(2.2, 0.8 + 0.3 * len(marks))
        return [Chart(self.say("chart"), draw, self.say("caption"), height)] if marks else []
