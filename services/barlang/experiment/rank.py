"""A ranking: a study in which the strategies are dealt out among the players afresh each day."""

from functools import partial

from barlang.estimates import is_clear, sign
from barlang.experiment import charts, premises
from barlang.experiment.records import figures_of
from barlang.experiment.study import StudyPresenter
from barlang.output.charts import label
from barlang.output.document import Block, Chart, Document, Text


class RankPresenter(StudyPresenter):
    TOPIC = "rank"

    def document(self) -> Document:
        found, experiment = self.found, self.found.experiment
        played = self.say("played", days=self.shared("days", experiment.runs))
        assumed = premises.assumptions(experiment, found.request.file_names, self.lang)
        blocks: list[Block] = [
            *self._strategies(),
            *self._charts(),
            Text([f"{played} {premises.people(experiment, self.lang)}"]),
            Text(assumed, self.shared("assumed"), shown="details"),
        ]
        results = [figures_of(each, experiment.runs) for each in found.ranking(0)]
        for each in results:
            del each["players"], each["cheaters"]  # They change from day to day.
        whole = {"seed": experiment.seed, "days": experiment.runs}
        rows = [each | {"ahead_of": ", ".join(each["ahead_of"])} | whole for each in results]
        record = self.summary() | {"best": found.best_strategy(0), "results": results}
        return self._document(blocks, record, rows)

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
