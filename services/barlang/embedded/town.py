"""Days in a row. The town watches who goes home, and feeds the den each morning as an operator
would, so the services keep nothing new."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count
from typing import Literal

from barlang.coordinator.town import Calendar as Calendar
from barlang.embedded.direct import DirectDen, opening_orders
from barlang_shared.game.chance import Chance, derive_chance
from barlang_shared.game.money import DOLLAR, MAX_DOLLARS, Money
from barlang_shared.game.names import MAX_NAME_LENGTH, name_key
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Charter, Rules, Terms
from barlang_shared.messages import events as ev
from barlang_shared.messages.orders import Order

MOST_DAYS_IN_A_ROW = 10_000

Outcome = Literal["lasted", "unpaid_wages", "no_funds", "no_guests"]
RUINS: tuple[Outcome, ...] = ("unpaid_wages", "no_funds")

_WATCHED = frozenset((ev.PlayerLeft, ev.WagesPaid, ev.DayClosed, ev.OpeningRefused))


class Town:
    def __init__(
        self,
        charter: Charter,
        rules: Rules,
        calendar: Calendar,
        players: Sequence[Player],
        banned: Iterable[str] = (),
    ) -> None:
        self.outcome: Outcome = "lasted"
        self.is_night = False
        """The day has closed, or could not open."""
        self._seed, self._calendar, self._file, self._banned = (
            charter.seed, calendar, players, banned,
        )  # fmt: skip
        antes = (Terms.within(rules, ante=hire.ante).ante for hire in charter.staff)
        self._lowest_ante = min(antes, default=0)
        self._people = {name_key(player.name): player for player in players}
        self._savings: dict[str, Money] = {}
        self._at_home: list[str] = []
        self._numbers = count(len(players) + 1)

    def mornings(self) -> Iterator[list[Order]]:
        """Each day's orders. The town must `watch` all of a day before the next is asked for."""
        yield opening_orders(self._file, self._banned)
        for day in range(2, self._calendar.days + 1):
            if self.outcome != "lasted":
                return
            self.is_night = False
            chance = derive_chance(self._seed, day, 0, "town")
            yield opening_orders([*self._returning(chance), *self._newcomers(chance)])

    def watch(self, events: list[ev.Event]) -> None:
        if _WATCHED.isdisjoint(map(type, events)):
            return
        for event in events:
            match event:
                case ev.PlayerLeft(player=name, wallet=wallet):
                    self._savings[name] = self._savings.get(name, 0) + wallet
                    self._at_home.append(name)
                case ev.WagesPaid(unpaid=unpaid) if unpaid:
                    self.outcome = "unpaid_wages"
                case ev.DayClosed():
                    self.is_night = True
                case ev.OpeningRefused(reason=reason):
                    self.is_night = True
                    self.outcome = "no_guests" if reason == "too_few_players" else "no_funds"

    def _returning(self, chance: Chance) -> list[Player]:
        """Whoever stays at home gets the income again the next night, and so saves up."""
        coming, staying = [], []
        for name in self._at_home:
            self._savings[name] += self._calendar.income
            if self._savings[name] < self._lowest_ante:
                staying.append(name)
                continue
            wallet = min(self._savings[name], MAX_DOLLARS * DOLLAR)  # No more may be fed.
            self._savings[name] -= wallet
            coming.append(self._people[name_key(name)].arriving(wallet=wallet))
        self._at_home = staying
        return sorted(coming, key=lambda _: chance())

    def _newcomers(self, chance: Chance) -> Iterator[Player]:
        """A newcomer is `Nagy Anna #41`, since a ban on Nagy Anna would cover `Nagy Anna (2)`."""
        for _ in range(self._calendar.newcomers):
            model = self._file[chance() % len(self._file)]
            stem = model.name[: MAX_NAME_LENGTH - 12].rstrip()
            names = (f"{stem} #{number}" for number in self._numbers)
            name = next(name for name in names if name_key(name) not in self._people)
            self._people[name_key(name)] = newcomer = model.arriving(name=name)
            yield newcomer


def play_days(charter: Charter, rules: Rules, town: Town) -> Iterator[ev.Batch]:
    """The days of a new den, exactly as `barlang run --days` logs them."""
    den = DirectDen(charter, rules)
    for day, orders in enumerate(town.mornings(), 1):
        opening = den.open(orders) if day == 1 else chain.from_iterable(map(den.take, orders))
        for batch in chain(opening, den.play_out()):
            town.watch(batch.events)
            yield batch
