"""What was varied, in sentences. A study and a season share them."""

from typing import Literal

from barlang.estimates import Estimate, margin
from barlang.experiment.combinations import Combination, label
from barlang.experiment.comparison import Comparison
from barlang.experiment.design import Design
from barlang_shared.game.money import DOLLAR
from barlang_shared.game.rules import MIN_PLAYERS, SEATS
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.words import Words

Unit = Literal["day", "run"]

COMBINATIONS_LISTED = 4
# A forecast of more than so many times what was played rests on a lead that is all noise.
_FAR_OFF = 1000

# The numbers that an owner chooses, with the values beyond which there is nothing to try.
_CHOICES: dict[str, tuple[float, ...]] = {
    **dict.fromkeys(("ante", "card_price", "swap_price", "min_till", "match_cap"), (0,)),
    "till": (),
    "hours": (),
    "capacity": (MIN_PLAYERS,),
    "seats": (MIN_PLAYERS, SEATS),
    "rake": (0, 1),
    "dealers": (1,),
    "referees": (0,),
}


def with_margin(text: str, found: Estimate, lang: Lang) -> str:
    say, width = Words("comparison", lang), margin(found)
    return say("margin", text=text, margin=say.money(width * DOLLAR)) if width else text


def listed(varied: list[dict[str, str]], lang: Lang) -> str:
    say = Words("comparison", lang)
    labels = [f"({label(each)})" if len(each) > 1 else label(each) for each in varied]
    if (more := len(labels) - COMBINATIONS_LISTED) > 1:
        labels[COMBINATIONS_LISTED:] = [say("others", more)]
    *most, last = labels
    return say("and", most=", ".join(most), last=last) if most else label(varied[0])


class Verdicts:
    def __init__(self, design: Design, comparison: Comparison, unit: Unit, lang: Lang) -> None:
        self._design, self._found, self._unit = design, comparison, unit
        self._say = Words("comparison", lang)

    def finding(self) -> tuple[str, list[str]]:
        """The main clause of the answer, and the sentences that follow from it."""
        found, say = self._found, self._say
        leader, *others = found.ranked()
        verdicts = {other: found.verdict(leader, other) for other in others}
        tied = sorted([leader, *(other for other in others if verdicts[other] == "tie")])
        close = [other for other in others if verdicts[other] == "unclear"]
        if len(tied) == len(found.places):
            return self._no_difference(found.compared()), []
        after = [self._setting(name) for name in found.compared()]
        after = after if len(after) > 1 else []
        if close:
            behind = len(found.places) - len(tied) - len(close)
            clause = self._unclear(sorted([*tied, *close]))
            after[:0] = [self._needed(leader, close[0]), *[say("behind", behind)] * (behind > 0)]
        elif len(tied) > 1:
            second = others[len(tied) - 1]
            clause = say(
                "tie", len(tied), combinations=self._list(tied), **self._lead(leader, second)
            )
        elif objection := found.objections.get(leader):
            clause = say("objection", leader=self._list([leader]), objection=objection)
        else:
            key = "better" if len(others) == 1 else "best"
            lead = self._lead(leader, others[0])
            clause = say(key, len(found.places), leader=self._list([leader]), **lead)
        return clause, after

    def edges(self) -> list[str]:
        """Where the best is the highest or the lowest that was tried, and there is more to try."""
        if (best := self._found.best()) is None:
            return []
        combinations, said = self._design.combinations, []
        staff = len(self._design.plan.staff_of(combinations[best].setup))
        for name in filter(_CHOICES.__contains__, self._found.compared()):
            values = [_number(each, name) for each in combinations]
            value, ends = values[best], (*_CHOICES[name], *[staff] * (name == "referees"))
            if value in (min(values), max(values)) and value not in (*ends, float("inf")):
                side = "highest" if value == max(values) else "lowest"
                chosen = label({name: combinations[best].varied[name]})
                said.append(self._say(f"edge.{side}", value=chosen))
        return [self._say("edge", sides=", ".join(said))] if said else []

    def _lead(self, leader: int, second: int) -> dict[str, str]:
        return {"second": self._list([second]), "amount": self._gap(leader, second)}

    def _unclear(self, contenders: list[int]) -> str:
        played = self._say(f"{self._unit}s", len(self._found.profits[0]))
        if len(self._found.places) > 2:
            return self._say("unclear", played=played, combinations=self._list(contenders))
        amount, this, that = self._gap(1, 0, signed=True), self._list([1]), self._list([0])
        return self._say("unclear.two", played=played, this=this, that=that, amount=amount)

    def _needed(self, leader: int, rival: int) -> str:
        say, played = self._say, len(self._found.profits[0])
        needed, pair = self._found.needed(leader, rival), self._list(sorted([leader, rival]))
        if played == 1:
            return say("needed.more", flag=f"--{self._unit}s")
        if needed is None or needed > _FAR_OFF * played:
            gap = self._found.difference(leader, rival)
            most = say.money(max(map(abs, gap.interval or [0])) * DOLLAR)
            return say("needed.level", pair=pair, most=say(f"per.{self._unit}", amount=most))
        return say("needed", needed=say(f"{self._unit}s", needed), pair=pair)

    def _setting(self, name: str) -> str:
        """What one setting does, at each value of the others."""
        found, say = self._found, self._say
        groups = found.alike_but_for(name)
        if all(found.verdict(group[0], other) == "tie" for group in groups for other in group):
            return say("sentence", clause=self._no_difference([name]))
        bests = [best for group in groups if (best := found.best(group)) is not None]
        values = {found.varied[best][name] for best in bests}
        rest = ", ".join(other for other in found.compared() if other != name)
        if len(values) != 1:
            return say("setting.depends" if values else "setting.unclear", name=name, rest=rest)
        key = "setting.always" if len(bests) == len(groups) else "setting.some"
        return say(key, len(groups), value=label({name: values.pop()}), rest=rest, times=len(bests))

    def _no_difference(self, names: list[str]) -> str:
        return self._say(f"same.{self._unit}", names=", ".join(names))

    def _gap(self, this: int, that: int, signed: bool = False) -> str:
        say, gap = self._say, self._found.difference(this, that)
        amount = say(f"per.{self._unit}", amount=say.money(gap.mean * DOLLAR, signed=signed))
        return with_margin(amount, gap, say.lang)

    def _list(self, places: list[int]) -> str:
        """Leaves out a setting that has but one value."""
        names = self._found.compared()
        varied = [{name: self._found.varied[place][name] for name in names} for place in places]
        return listed(varied, self._say.lang)


def _number(combination: Combination, name: str) -> float:
    """No cap is the highest cap."""
    owner = combination.setup if name in ("dealers", "referees") else combination.settings
    value = getattr(owner, name)
    return float("inf" if value is None else value)
