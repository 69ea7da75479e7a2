"""A study: many independent days, and whether the den pays or which strategy is best."""

from collections.abc import Callable
from functools import partial
from math import ceil

from barlang.estimates import estimate, is_clear, paired_difference, percentile, sign
from barlang.experiment import charts, premises
from barlang.experiment.findings import ENOUGH_RUNS, is_cleaned_out, share_bankrupt
from barlang.experiment.presenter import HeadedCells, Presenter
from barlang.experiment.records import figures_of
from barlang.experiment.results import Result
from barlang.experiment.runs import Takings, honest_return, share_taken
from barlang.experiment.verdict import sentence
from barlang.output import Block, Chart, Document, Table, Text, Tiles
from barlang.output.charts import label
from barlang_shared.game.money import DOLLAR, to_dollars
from barlang_shared.wording.figures import ratio

PERCENTILES = (5, 25, 50, 75, 95)


class StudyPresenter(Presenter[Result]):
    TOPIC, UNIT = "study", "day"

    def _result(self, place: int) -> Result:
        found, days = self.found, self.found.runs[place]
        profits = [day.profit for day in days]
        ordered, losing = sorted(profits), sum(profit < 0 for profit in profits)
        cheaters = Takings.total(day.cheaters for day in days)
        staked = cheaters.staked + sum(day.honest.staked for day in days)
        return Result(
            varied=found.scenarios[place].varied,
            wages=to_dollars(days[0].wages),
            house_profit=estimate(profits),
            difference=paired_difference(profits, found.profits.samples[0]) if place else None,
            daily_profits=tuple(map(to_dollars, profits)),
            percentiles={percent: percentile(ordered, percent) for percent in PERCENTILES},
            losing_day_chance=losing / len(days),
            unpaid_wages_chance=sum(day.outcome == "unpaid_wages" for day in days) / len(days),
            table_closing_chance=sum(day.busts > 0 for day in days) / len(days),
            tables_closed_share=ratio(sum(d.busts for d in days), sum(d.tables for d in days)),
            house_edge=ratio(sum(day.before_wages for day in days), staked),
            guests_money_taken=share_taken(days),
            guests_bankrupt=share_bankrupt(days),
            honest_return=honest_return(days),
            cheater_return=cheaters.stake_return,
            cheater_profit=to_dollars(cheaters.profit) / len(days),
            lies_caught_share=ratio(sum(d.caught for d in days), sum(d.lies for d in days)),
            rounds=sum(day.rounds for day in days),
            hands=sum(day.hands for day in days),
            staked=to_dollars(staked),
            best_day=found.replay(place, max),
            worst_day=found.replay(place, min),
            effects=found.effects[place],
            strategies=found.strategies[place],
            objection=found.objections.get(place),
        )

    def _answer(self) -> tuple[str, list[str], list[str]]:
        verdict = self.verdict
        takings = self.say("with_takings", verdict=verdict.pays(), takings=self._takings())
        if self.found.compared:
            clause, after = verdict.comparison()
            after += [sentence(takings), *verdict.edges()]
        else:
            clause, after = takings, [sentence(verdict.objection(p)) for p in self.found.objections]
        return clause, after + self._reserve_used_up(), self._advice()

    def _takings(self) -> str:
        """Without a clear best, give the range: the top figure alone would flatter the den."""
        say, results, best = self.say, self.results, self.found.best()
        means = [result.house_profit.mean * DOLLAR for result in results]
        if best is None and min(means) != max(means):
            text = say("range", low=say.money(min(means)), high=say.money(max(means)))
            return say("after_wages", amount=text) if any(r.wages for r in results) else text
        result, mean = results[best or 0], means[best or 0]
        text = say("loses" if mean < 0 else "makes", amount=say.money(abs(mean)))
        text = say("after_wages", amount=text) if result.wages else text
        text = self.verdict.with_margin(text, result.house_profit)
        if best is None:
            return text
        return self.shared("with", combination=self.verdict.listed([best]), clause=text)

    def _reserve_used_up(self) -> list[str]:
        """Every day of a study starts with a full reserve, so say when losses would use it up."""
        found = self.found
        lives = {
            place: to_dollars(found.scenarios[place].reserve) / -result.house_profit.mean
            for place, result in enumerate(self.results)
            if found.profits.pays[place] < 0
        }
        if not lives or (found.compared and "reserve" not in found.compared):
            return []
        place = min(lives, key=lives.__getitem__)
        reserve = self.say.dollars(found.scenarios[place].reserve)
        return [self.verdict.about([place], self.say("gone", ceil(lives[place]), reserve=reserve))]

    def _advice(self) -> list[str]:
        found, say, said = self.found, self.say, []
        gains = any(result.house_profit.mean > 0 for result in self.results)
        if gains or found.objections or "reserve" in found.compared:
            said.append(say("try.season", command=found.request.command("season")))
        too_good = self.verdict.edges() or any(map(is_cleaned_out, found.runs))
        if too_good and "best" not in found.experiment.strategies():
            changes = {"strategy": "best", **found.request.size()}
            said.append(say("try.best", command=found.request.command("study", changes)))
        return said

    def _premises(self) -> tuple[list[str], list[str]]:
        say, days = self.say, self.found.experiment.runs
        played = [say("played.each" if self.found.compared else "played", days=say("days", days))]
        played += [say("few_days", ENOUGH_RUNS)] * self.found.is_small
        return played, [say("assumed.days")]

    def _blocks(self) -> list[Block]:
        say, found, results = self.say, self.found, self.results
        note = self.shared("legend.compared") if found.compared else ""
        profit = self._table(
            say("table.profit"), list(map(self._profit, found.places)), "always", note=note
        )
        details: list[Table] = [
            self._table(say(f"table.{key}"), list(map(row, results)))
            for key, row in (("risks", self._risks), ("returns", self._returns))
        ]
        if not found.is_small:
            details.insert(0, self._table(say("table.spread"), list(map(self._spread, results))))
        first = [profit, *self._strategies()] if found.compared else [*self._strategies(), profit]
        if found.is_idle:
            return [*first, *details]
        return [*self._tiles(), *first, *self._charts(), *details]

    def _tiles(self) -> list[Tiles]:
        """Of the only scenario, or of the best."""
        say, place = self.say, self.found.best() if self.found.compared else 0
        if place is None:
            return []
        result = self.results[place]
        figures: HeadedCells = [
            (say("tile.profit"), self._mean_profit(place)),
            (say("edge"), say.percent(result.house_edge, decimals=2)),
            (say("tile.losing"), self._chance(result.losing_day_chance)),
            (say("tile.bust"), self._chance(result.table_closing_chance)),
        ]
        title = self.shared("at_best", best=self._phrase(place)) if self.found.compared else ""
        return [Tiles(figures, title)]

    def _profit(self, place: int) -> HeadedCells:
        say, result = self.say, self.results[place]
        paid = any(each.wages for each in self.results)
        return [
            *[(say("wages"), say.money(result.wages * DOLLAR))] * paid,
            (self.shared("profit"), self._mean_profit(place)),
            *self._effects(place),
            (say("taken"), say.percent(result.guests_money_taken)),
            (say("bankrupt"), say.percent(result.guests_bankrupt, decimals=0)),
        ]

    def _spread(self, result: Result) -> HeadedCells:
        return [
            (self.shared("median") if rank == 50 else f"{rank}%", self.say.money(value * DOLLAR))
            for rank, value in result.percentiles.items()
        ]

    def _risks(self, result: Result) -> HeadedCells:
        say = self.say
        row: HeadedCells = [
            (say("tile.losing"), self._chance(result.losing_day_chance)),
            (say("tile.bust"), self._chance(result.table_closing_chance)),
        ]
        if not self.found.is_small:
            row.append((say("tables_bust"), say.percent(result.tables_closed_share, decimals=2)))
        return row

    def _returns(self, result: Result) -> HeadedCells:
        """These have no interval, so none is coloured as a gain."""
        say = self.say
        return [
            (say("edge"), say.percent(result.house_edge, decimals=2)),
            (self.shared("return.honest"), say.percent(result.honest_return, decimals=2)),
            (say("return.cheaters"), say.percent(result.cheater_return, decimals=2)),
            (say("their_gain"), say.money(result.cheater_profit * DOLLAR)),
            (say("lies_caught"), say.percent(result.lies_caught_share)),
        ]

    def _charts(self) -> list[Chart]:
        say, found, results = self.say, self.found, self.results
        names, height, shown = charts.names_of(results, say), charts.height_of(results), []

        def add(key: str, draw: Callable[..., None], *data: object, value: str = "") -> None:
            title, caption = say(f"chart.{key}", value=value), say(f"caption.{key}")
            shown.append(Chart(title, partial(draw, *data, say), caption, height))

        for model in found.effects[-1]:
            gaps = [
                next((each.difference for each in own if each.setting == model.setting), None)
                for own in found.effects
            ]
            marks = [gap and (gap, sign(gap)) for gap in gaps]
            add("effect", charts.intervals, marks, names, value=self._first_value(model))
        if found.compared:
            means = [(r.house_profit, p) for r, p in zip(results, found.profits.pays, strict=True)]
            add("means", charts.intervals, means, names)
        if not found.is_small:
            add("days", charts.distributions, results)
        add("gains", charts.returns, results)
        return shown


class RankPresenter(StudyPresenter):
    """A study in which the strategies are dealt out among the players afresh each day."""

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
