"""Which combination earns the house more, where that is clear of chance.

The leader is picked after the figures are seen, so any pair could end up being compared. Every
interval here is therefore widened for all the pairs.
"""

from collections.abc import Iterable, Mapping, Sequence
from math import comb

from barlang.estimates import Estimate, estimate, paired_difference, sign, size_to_tell
from barlang.experiment.results import Effect, Verdict
from barlang_shared.game.money import Money

_VERDICTS: dict[int, Verdict] = {1: "better", -1: "worse", 0: "unclear"}


class Comparison:
    """A combination goes by its place in `varied`. Its `profits` pair up with every other's."""

    def __init__(
        self,
        varied: Sequence[dict[str, str]],
        profits: Sequence[list[Money]],
        objections: Mapping[int, str],
    ) -> None:
        self.varied, self.profits = varied, profits
        self.objections = objections
        """Why a combination may not be named best, whatever it earns."""
        self.places = range(len(varied))
        distinct = len(set(map(tuple, profits)))  # A tie gives chance no second try.
        self.pairs = max(1, comb(distinct, 2))
        self.pays = [sign(estimate(each, distinct)) for each in profits]
        """For each: 1 if it clearly pays, -1 if it clearly loses, and otherwise 0."""
        self._totals = [sum(each) for each in profits]

    def difference(self, this: int, that: int) -> Estimate:
        return paired_difference(self.profits[this], self.profits[that], self.pairs)

    def verdict(self, this: int, that: int) -> Verdict:
        if self.profits[this] == self.profits[that]:
            return "tie"
        return _VERDICTS[sign(self.difference(this, that))]

    def needed(self, this: int, that: int) -> int | None:
        return size_to_tell(self.difference(this, that), len(self.profits[this]), self.pairs)

    def ranked(self, among: Iterable[int] | None = None) -> list[int]:
        return sorted(among or self.places, key=lambda place: -self._totals[place])

    def best(self, among: Iterable[int] | None = None) -> int | None:
        """The one that is clearly ahead of all the others, if nothing speaks against it."""
        leader, *others = self.ranked(among)
        ahead = others and all(self.verdict(leader, other) == "better" for other in others)
        return leader if ahead and leader not in self.objections else None

    def alike_but_for(self, name: str) -> list[list[int]]:
        """The groups of combinations that differ in this setting alone."""
        groups: dict[tuple[str, ...], list[int]] = {}
        for place, varied in enumerate(self.varied):
            rest = tuple(value for other, value in varied.items() if other != name)
            groups.setdefault(rest, []).append(place)
        return list(groups.values())

    def compared(self) -> list[str]:
        """The settings that have more than one value."""
        return [name for name in self.varied[0] if len(self.alike_but_for(name)[0]) > 1]

    def effects(self) -> list[tuple[Effect, ...]]:
        """For each combination: what each setting does, against its first value."""
        found: list[list[Effect]] = [[] for _ in self.places]
        for name in self.compared():
            for first, *others in self.alike_but_for(name):
                for place in others:
                    found[place].append(self._effect(name, place, first))
        return list(map(tuple, found))

    def _effect(self, name: str, place: int, first: int) -> Effect:
        verdict = self.verdict(place, first)
        return Effect(
            setting=name,
            against=self.varied[first][name],
            difference=self.difference(place, first),
            verdict=verdict,
            needed=self.needed(place, first) if verdict == "unclear" else None,
        )
