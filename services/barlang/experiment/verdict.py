"""Which scenario is best, and which strategy, in sentences."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import Literal, get_args

from msgspec.structs import fields

from barlang.coordinator.state import RUINS
from barlang.estimates import Estimate, margin
from barlang.experiment.findings import Findings, share_bankrupt
from barlang.experiment.runs import share_taken
from barlang_shared.game.money import DOLLAR
from barlang_shared.game.rules import MIN_PLAYERS, Terms
from barlang_shared.wording import Lang, Words
from barlang_shared.wording.settings import setting_name, settings_phrase

MOST_LISTED = 4
# If telling two apart would take this many times the runs played, they are called level instead.
_FAR_OFF = 1000

# The numbers that an owner chooses, with the values beyond which there is nothing to try.
_CHOICES: Mapping[str, tuple[float | None, ...]] = {
    **{
        field.name: (setting.least or 0, setting.most)
        for field in fields(Terms)
        for kind, *_, setting in [get_args(field.type)]
        if kind is not bool and field.name != "cheat_rate"
    },
    "min_till": (0,),
    "till": (),
    "hours": (),
    "capacity": (MIN_PLAYERS,),
    "dealers": (1,),
    "referees": (0,),
}


def sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."


class VerdictWriter:
    def __init__(self, found: Findings, unit: Literal["day", "run"], lang: Lang) -> None:
        self._found, self._profits, self._unit = found, found.profits, unit
        self._say = Words("experiment", lang)

    def comparison(self) -> tuple[str, list[str]]:
        """The main clause of the answer, and the sentences that follow from it."""
        found, say = self._found, self._say
        if self._all_tie(found.places):
            return self._no_difference(found.compared), self._ruled_out(found.objections)
        top, contenders = self._profits.ranked()[0], self._profits.contenders()
        clause, after = self._race(contenders) if contenders else ("", [])
        if top in found.objections:
            but = say("highest", leader=self.listed([top]), objection=self.objection(top))
            if found.best() is None:
                after[:0] = [say("of_the_rest", clause=clause)] if clause else []
                clause, after = say("no_best", len(found.places)), [but, *after]
            else:
                after.append(but)
        after += self._ruled_out([place for place in found.objections if place != top])
        if len(found.compared) > 1 and top not in found.objections:
            after += map(self._setting, found.compared)
        return clause, after

    def objection(self, place: int) -> str:
        runs, say = self._found.runs[place], self._say
        outcomes, why = [run.outcome for run in runs], self._found.objections[place]
        return say(
            f"objection.{why}.{self._unit}" if why == "ruined" else f"objection.{why}",
            len(runs),
            ruined=say.count(sum(outcome in RUINS for outcome in outcomes)),
            emptied=say.count(outcomes.count("no_guests")),
            taken=say.percent(share_taken(runs), decimals=0),
            bankrupt=say.percent(share_bankrupt(runs), decimals=0),
        )

    def pays(self) -> str:
        """What is ruled out does not count as paying, however much it took."""
        say, pays, left = self._say, self._profits.pays, self._profits.contenders()
        paying, total = pays.count(1), len(pays)
        if self._found.experiment.runs == 1:
            return say("verdict.too_few", played=self._played())
        if (paying_left := sum(pays[place] > 0 for place in left)) < paying:
            key = "verdict.left" if paying_left else "verdict.not_for_long"
            return say(key, total, paying=paying_left)
        if 0 < paying < total:
            return say("verdict.some", total, paying=paying)
        verdict = "pays" if paying else "loses" if pays.count(-1) == total else "unclear"
        return say(f"verdict.{verdict}{'.two' if total == 2 else ''}", total)

    def edges(self) -> list[str]:
        """Where the best is the highest or the lowest that was tried, and there is more to try."""
        found, said = self._found, []
        if (best := found.best()) is None:
            return []
        staff = len(found.experiment.staff_of(found.scenarios[best]))
        for name in (name for name in found.compared if name in _CHOICES):
            typed = [each.settings.get(name, getattr(each, name, None)) for each in found.scenarios]
            values = [float("inf" if value is None else value) for value in typed]  # No cap.
            value, ends = values[best], (*_CHOICES[name], *[staff] * (name == "referees"))
            if value in (min(values), max(values)) and value not in (*ends, float("inf")):
                side = "highest" if value == max(values) else "lowest"
                said.append(self._say(f"edge.{side}", value=self._phrase(best, [name])))
        return [self._say("edge", sides=", ".join(said))] if said else []

    def ranking(self) -> list[str]:
        """Of a mixed field's strategies. With several scenarios, only the table has it."""
        say, ranked = self._say, [each for each in self._found.ranking(0) if each.rank]
        if self._found.compared or len(ranked) < 2:
            return []
        names = {each.strategy: say("quoted", name=each.strategy) for each in ranked}
        leader, *others = ranked
        rivals = [each.strategy for each in others if each.strategy not in leader.ahead_of]
        if rivals:
            level = self._joined([names[name] for name in (leader.strategy, *rivals)])
            said = [sentence(say("ranking.unclear", played=self._played(), strategies=level))]
        else:
            said = [say("ranking.clear", len(ranked), leader=names[leader.strategy])]
        if len(ranked) > 2 and any(each.ahead_of for each in ranked):
            is_sure = all(b.strategy in a.ahead_of for a, b in combinations(ranked, 2))
            said.append(say("ranking.all" if is_sure else "ranking.some"))
        if any(each.cheaters for each in self._found.strategies[0]):
            said.append(say("ranking.cheaters"))
        return said

    def with_margin(self, text: str, found: Estimate) -> str:
        say, width = self._say, margin(found)
        return say("margin", text=text, margin=say.money(width * DOLLAR)) if width else text

    def about(self, places: Sequence[int], clause: str) -> str:
        """A sentence about these scenarios, which it names if there are others."""
        if len(places) < len(self._found.places):
            clause = self._say("with", combination=self.listed(places), clause=clause)
        return sentence(clause)

    def listed(self, places: Sequence[int]) -> str:
        """Leaves out a setting that has but one value."""
        names = self._found.compared
        phrases = [self._phrase(place, names) for place in places]
        if len(names) > 1 and len(places) > 1:
            phrases = [f"({phrase})" for phrase in phrases]
        return self._joined(phrases)

    def _race(self, contenders: list[int]) -> tuple[str, list[str]]:
        """Compares the scenarios that are not ruled out, which come from the highest down."""
        say, profits, (leader, *others) = self._say, self._profits, contenders
        verdicts = {other: profits.verdict(leader, other) for other in others}
        tied = sorted([leader, *(other for other in others if verdicts[other] == "tie")])
        if close := [other for other in others if verdicts[other] == "unclear"]:
            behind = len(contenders) - len(tied) - len(close)
            after = [self._needed(leader, close[0]), *[say("behind", behind)] * (behind > 0)]
            return self._unclear(sorted([*tied, *close])), after
        is_best, total = self._found.best() == leader, len(self._found.places)
        named = {"leader": self.listed(tied)}
        if behind_them := others[len(tied) - 1 :]:
            second = behind_them[0]
            named |= {"second": self.listed([second]), "amount": self._gap(leader, second)}
            best = "better" if total == 2 else "best"
            key = "tie" if len(tied) > 1 else best if is_best else "leads"
        else:
            key = "tie.all" if len(tied) > 1 else "only.best" if is_best else "only"
        clause = say(key, total, **named)
        if profits.pays[leader] <= 0:
            clause = say("but.loses" if profits.pays[leader] else "but.may_lose", clause=clause)
        return clause, []

    def _ruled_out(self, places: Iterable[int]) -> list[str]:
        """A sentence for each kind of objection."""
        groups: dict[str, list[int]] = {}
        for place in places:
            groups.setdefault(self._found.objections[place], []).append(place)
        return [self.about(group, self._say(f"ruled_out.{why}")) for why, group in groups.items()]

    def _unclear(self, close: list[int]) -> str:
        if len(self._found.places) > 2:
            return self._say("unclear", played=self._played(), combinations=self.listed(close))
        amount, this, that = self._gap(1, 0, signed=True), self.listed([1]), self.listed([0])
        return self._say("unclear.two", played=self._played(), this=this, that=that, amount=amount)

    def _needed(self, leader: int, rival: int) -> str:
        say, played = self._say, self._found.experiment.runs
        needed, pair = self._profits.needed(leader, rival), self.listed(sorted([leader, rival]))
        if played == 1:
            return say("needed.more", flag=f"--{self._unit}s")
        if needed is None or needed > _FAR_OFF * played:
            gap = self._profits.difference(leader, rival)
            most = say.money(max(map(abs, gap.interval or [0])) * DOLLAR)
            return say("needed.level", pair=pair, most=say(f"per.{self._unit}", amount=most))
        return say("needed", needed=say(f"{self._unit}s", needed), pair=pair)

    def _setting(self, name: str) -> str:
        """What one setting does, at each value of the others."""
        found, say = self._found, self._say
        groups = found.alike_but_for(name)
        if all(map(self._all_tie, groups)):
            return say("also", clause=self._no_difference([name]))
        bests = [best for group in groups if (best := found.best(group)) is not None]
        values = {self._phrase(best, [name]) for best in bests}
        rest = self._names([other for other in found.compared if other != name])
        if len(values) != 1:
            key = "setting.depends" if values else "setting.unclear"
            return say(key, name=self._names([name]), rest=rest)
        key = "setting.always" if len(bests) == len(groups) else "setting.some"
        return say(key, len(groups), value=values.pop(), rest=rest, times=len(bests))

    def _all_tie(self, places: Sequence[int]) -> bool:
        samples = self._profits.samples
        return all(samples[place] == samples[places[0]] for place in places)

    def _no_difference(self, names: list[str]) -> str:
        return self._say(f"same.{self._unit}", names=self._names(names))

    def _gap(self, this: int, that: int, signed: bool = False) -> str:
        say, gap = self._say, self._profits.difference(this, that)
        amount = say(f"per.{self._unit}", amount=say.money(gap.mean * DOLLAR, signed=signed))
        return self.with_margin(amount, gap)

    def _played(self) -> str:
        return self._say(f"{self._unit}s", self._found.experiment.runs)

    def _phrase(self, place: int, names: list[str]) -> str:
        varied = self._found.scenarios[place].varied
        return settings_phrase({name: varied[name] for name in names}, self._say.lang)

    def _names(self, names: list[str]) -> str:
        return self._joined([setting_name(name, self._say.lang) for name in names])

    def _joined(self, items: list[str]) -> str:
        if (more := len(items) - MOST_LISTED) > 1:
            items = [*items[:MOST_LISTED], self._say("others", more)]
        *most, last = items
        return self._say("and", most=", ".join(most), last=last) if most else last
