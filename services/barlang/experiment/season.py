"""A season: many runs of days in a row, and whether the den lasts."""

from collections.abc import Container, Iterable
from fractions import Fraction

from barlang.coordinator.state import RUINS
from barlang.estimates import Estimate, chance_interval, enough_for, estimate, happens_more, sign
from barlang.experiment import charts
from barlang.experiment.findings import ENOUGH_RUNS, RUNS_FOR_99
from barlang.experiment.presenter import HeadedCells, Presenter
from barlang.experiment.results import SeasonResult
from barlang.experiment.runs import honest_return
from barlang.experiment.verdict import sentence
from barlang.output import Block, Tiles
from barlang_shared.game.money import DOLLAR, to_dollars
from barlang_shared.wording.figures import NOTHING

EMPTIED = ("no_guests",)
NEWCOMERS_TO_TRY = 3


class SeasonPresenter(Presenter[SeasonResult]):
    TOPIC, UNIT = "season", "run"

    @property
    def _days(self) -> int:
        return self.found.request.size()["days"]

    def _result(self, place: int) -> SeasonResult:
        found, runs = self.found, self.found.runs[place]
        ruined, emptied = self._last_days(place, RUINS), self._last_days(place, EMPTIED)
        ruin, guests_out = (chance_interval(len(ends), len(runs)) for ends in (ruined, emptied))
        needs = sorted(run.reserve_needed for run in runs)
        return SeasonResult(
            varied=found.scenarios[place].varied,
            ruin_chance=len(ruined) / len(runs),
            ruin_chance_low=ruin[0],
            ruin_chance_high=ruin[1],
            ruin_day=enough_for(ruined, 50) if ruined else None,
            guests_out_chance=len(emptied) / len(runs),
            guests_out_chance_low=guests_out[0],
            guests_out_chance_high=guests_out[1],
            guests_out_day=enough_for(emptied, 50) if emptied else None,
            lasting_chance=sum(run.outcome == "lasted" for run in runs) / len(runs),
            reserve_needed=to_dollars(enough_for(needs, 95)),
            reserve_needed_99=to_dollars(enough_for(needs, 99)),
            funded_lasting_chance=sum(run.lasts_if_funded for run in runs) / len(runs),
            house_profit=estimate([run.profit for run in runs]),
            honest_profit=estimate([run.honest.profit for run in runs]),
            cheater_profit=estimate([run.cheaters.profit for run in runs]),
            honest_return=honest_return(runs),
            effects=found.effects[place],
            strategies=found.strategies[place],
            outcomes=tuple(run.outcome for run in runs),
            profits=tuple(to_dollars(run.profit) for run in runs),
            reserves=tuple(tuple(map(to_dollars, run.reserves)) for run in runs),
            guests=tuple(tuple(run.guests) for run in runs),
            rounds=sum(run.rounds for run in runs),
            hands=sum(run.hands for run in runs),
            best_run=found.replay(place, max),
            worst_run=found.replay(place, min),
            objection=found.objections.get(place),
        )

    def _last_days(self, place: int, outcomes: Container[str]) -> list[int]:
        return sorted(
            len(run.reserves) for run in self.found.runs[place] if run.outcome in outcomes
        )

    def _answer(self) -> tuple[str, list[str], list[str]]:
        clause, after = self._compared() if self.found.compared else self._alone()
        return clause, after + self._reserve(), self._advice()

    def _alone(self) -> tuple[str, list[str]]:
        say, (result,) = self.say, self.results
        gains = sign(result.house_profit)
        verdict = {1: "makes", -1: "loses", 0: "unclear"}[gains]
        ruin = "ruin.few" if self.found.is_small else "ruin"
        honest, cheaters = map(self._amount, (result.honest_profit, result.cheater_profit))
        said = [
            *self._ends(0),
            say(ruin, chance=say.percent(result.ruin_chance), span=self._ruin_span(result)),
            say(f"profit.{verdict}", amount=self._amount(result.house_profit, signed=not gains)),
            say("guests", honest=honest, cheaters=cheaters),
        ]
        if result.objection == "cleaned_out":
            said.append(sentence(self.verdict.objection(0)))
        return self._lasting(), said

    def _compared(self) -> tuple[str, list[str]]:
        clause, after = self.verdict.comparison()
        after += self._contrast("ruin", RUINS) or self._contrast("end", (*RUINS, *EMPTIED))
        after += self.verdict.edges()
        if (best := self.found.best()) is not None:
            after += self._ends(best)
        after += [self.say("overall", clause=self._lasting()), sentence(self.verdict.pays())]
        return clause, after

    def _lasting(self) -> str:
        say, runs = self.say, self.found.experiment.runs
        lasted = [result.outcomes.count("lasted") for result in self.results]
        low, high = min(lasted), max(lasted)
        key = "some" if low == high else "range"
        key = "always" if low == runs else "never" if not high else key
        counts = {"low": say.count(low), "high": say.count(high)}
        return say(f"lasts.{key}", runs, days=self.shared("days", self._days), **counts)

    def _ends(self, place: int) -> list[str]:
        """How often and when the runs end early."""
        say, said = self.say, []
        for key, outcomes in (("ruined", RUINS), ("emptied", EMPTIED)):
            if not (days := self._last_days(place, outcomes)):
                continue
            how, ranks = ("spread", (5, 95)) if len(days) >= ENOUGH_RUNS else ("range", (1, 100))
            low, high, middle = (say.count(enough_for(days, rank)) for rank in (*ranks, 50))
            when = say("when" if low == high else f"when.{how}", day=middle, low=low, high=high)
            said.append(self.verdict.about([place], say(key, len(days), when=when)))
        return said

    def _contrast(self, key: str, outcomes: Container[str]) -> list[str]:
        """Names the scenarios with the fewest of these endings and the one with the most, if the
        gap is more than chance. A den that stands empty gets no credit for escaping ruin."""
        ends = [[run.outcome in outcomes for run in runs] for runs in self.found.runs]
        counts, pairs = [sum(each) for each in ends], self.found.profits.pairs
        worst, say, listed = counts.index(max(counts)), self.say, self.verdict.listed
        safest = [
            place
            for place, count in enumerate(counts)
            if count == min(counts)
            and self.found.objections.get(place) not in ("idle", "guests_out")
            and happens_more(ends[worst], ends[place], pairs)
        ]
        if not safest:
            return []
        names = {"safest": listed(safest), "worst": listed([worst])}
        times = {"fewest": say.count(min(counts)), "most": say.count(max(counts))}
        return [say(f"contrast.{key}", len(ends[0]), **names, **times)]

    def _reserve(self) -> list[str]:
        """A reserve is suggested only for a den that it would keep open."""
        say, found, results, said = self.say, self.found, self.results, []
        helped = [place for place in found.places if _reserve_helps(results[place])]
        if hopeless := [place for place in found.places if place not in helped]:
            ever = any(results[place].funded_lasting_chance for place in hopeless)
            said.append(self.verdict.about(hopeless, say(f"needed.{'seldom' if ever else 'none'}")))
        if (best := found.best()) is not None:
            helped = [best]
        if not helped:
            return said
        most = self._span(results[place].reserve_needed for place in helped)
        nearly_all = self._span(results[place].reserve_needed_99 for place in helped)
        key = "few" if found.is_small else "95" if found.experiment.runs < RUNS_FOR_99 else "99"
        clause = say(f"needed.{key}", most=most, nearly_all=nearly_all)
        said.append(self.verdict.about(helped, clause))
        if any(results[place].funded_lasting_chance < 1 for place in helped):
            said.append(say("needed.guests"))
        if any(found.profits.pays[place] < 0 for place in helped):
            said.append(say("needed.losses", days=self.shared("days", self._days)))
        return said

    def _advice(self) -> list[str]:
        found, say, request = self.found, self.say, self.found.request
        calendars = [scenario.calendar for scenario in found.scenarios if scenario.calendar]
        refilled = any(calendar.income or calendar.newcomers for calendar in calendars)
        if not refilled and any(result.funded_lasting_chance < 1 for result in self.results):
            changes = {"newcomers": NEWCOMERS_TO_TRY, **request.size()}
            return [say("try.overnight", command=request.command("season", changes))]
        if not any(found.profits.pays[place] > 0 for place in found.profits.contenders()):
            command = request.command("plan", {"days": self._days}, vary=False)
            return [say("try.plan", command=command)]
        return []

    def _premises(self) -> tuple[list[str], list[str]]:
        say, shared, found = self.say, self.shared, self.found
        calendars = [scenario.calendar for scenario in found.scenarios if scenario.calendar]
        incomes = dict.fromkeys(say.dollars(calendar.income) for calendar in calendars)
        newcomers = dict.fromkeys(say.count(calendar.newcomers) for calendar in calendars)
        size = {"runs": shared("runs", found.experiment.runs), "days": shared("days", self._days)}
        played = [
            say("played.each" if found.compared else "played", 0, **size),
            say("overnight", income=" / ".join(incomes), newcomers=" / ".join(newcomers)),
        ]
        assumed = [say("assumed.run"), say("assumed.reserve")]
        if len(found.places) > charts.MOST_CHARTED:
            assumed.append(say("charted", charts.MOST_CHARTED))
        return played, assumed

    def _blocks(self) -> list[Block]:
        say, found, results = self.say, self.found, self.results
        profits: list[HeadedCells] = [
            [(self.shared("profit"), self._mean_profit(p))] for p in found.places
        ]
        fates = [
            [*self._fate(result), *profit, *self._needs(result)[:1]]
            for result, profit in zip(results, profits, strict=True)
        ]
        blocks: list[Block] = [self._table(say("table.fate"), fates, "always"), *self._strategies()]
        if not (found.compared or found.is_idle):
            ruin, *_, guests_out, _ = self._fate(results[0])
            profit = (say("tile.profit"), self._mean_profit(0))
            blocks.insert(0, Tiles([ruin, guests_out, profit, self._needs(results[0])[0]]))
        blocks += charts.day_by_day(found, results, say)
        if found.compared:
            effects = [profits[place] + self._effects(place) for place in found.places]
            note = self.shared("legend.compared")
            blocks.append(self._table(say("table.profit"), effects, note=note))
        ruins = [
            [self._fate(each)[0], (say("after_day"), self._day(each.ruin_day)), *self._needs(each)]
            for each in results
        ]
        return [
            *blocks,
            self._table(say("table.reserve"), ruins),
            self._table(say("table.guests"), list(map(self._guests, results))),
        ]

    def _fate(self, result: SeasonResult) -> HeadedCells:
        say = self.say
        return [
            (say("ruin_chance"), self._chance(result.ruin_chance)),
            *[(say("interval"), self._ruin_span(result))] * (not self.found.is_small),
            (say("guests_out"), self._chance(result.guests_out_chance)),
            (say("after_day"), self._day(result.guests_out_day)),
        ]

    def _needs(self, result: SeasonResult) -> HeadedCells:
        needs = {"few" if self.found.is_small else "95": result.reserve_needed}
        if self.found.experiment.runs >= RUNS_FOR_99:
            needs["99"] = result.reserve_needed_99
        say, helps = self.say, _reserve_helps(result)
        return [
            (say(f"reserve.{key}"), say.money(need * DOLLAR) if helps else NOTHING)
            for key, need in needs.items()
        ]

    def _guests(self, result: SeasonResult) -> HeadedCells:
        figures = 2 * len(self.results)
        return [
            (self.say("honest"), self._one_of(result.honest_profit, figures)),
            (self.shared("return.honest"), self.say.percent(result.honest_return, decimals=2)),
            (self.shared("cheaters"), self._one_of(result.cheater_profit, figures)),
        ]

    def _ruin_span(self, result: SeasonResult) -> str:
        low, high = map(self.say.percent, (result.ruin_chance_low, result.ruin_chance_high))
        return self.say("span", low=low, high=high)

    def _span(self, amounts: Iterable[Fraction]) -> str:
        texts = [self.say.dollars(amount * DOLLAR) for amount in sorted(set(amounts))]
        return self.say("span", low=texts[0], high=texts[-1]) if len(texts) > 1 else texts[0]

    def _amount(self, found: Estimate, signed: bool = True) -> str:
        mean = found.mean if signed else abs(found.mean)
        return self.verdict.with_margin(self.say.money(mean * DOLLAR, signed=signed), found)

    def _day(self, day: int | None) -> str:
        return NOTHING if day is None else self.say.count(day)


def _reserve_helps(result: SeasonResult) -> bool:
    """Whether most runs would last with enough money."""
    return result.funded_lasting_chance > 0.5
