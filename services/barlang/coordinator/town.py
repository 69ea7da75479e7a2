"""Days in a row: the guests at home, their income, and the newcomers of each morning."""

from collections.abc import Iterable, Iterator
from itertools import count

import msgspec

from barlang.coordinator.state import DenState
from barlang_shared.game.chance import Chance, derive_chance
from barlang_shared.game.money import DOLLAR, MAX_DOLLARS, Money
from barlang_shared.game.names import MAX_NAME_LENGTH, name_key
from barlang_shared.game.person import Person
from barlang_shared.game.player import Player
from barlang_shared.messages.orders import MOST_ON_STREET
from barlang_shared.tracked_dict import TrackedDict


class Calendar(msgspec.Struct, frozen=True):
    """How many days follow one another, and what happens each night between two."""

    days: int = 1
    income: Money = 0
    newcomers: int = 0


ONE_DAY = Calendar()


class Town:
    """With a calendar of one day nobody comes back, so nobody is remembered."""

    def __init__(
        self,
        calendar: Calendar,
        fed: TrackedDict[Player],
        people: TrackedDict[Player],
        at_home: TrackedDict[str],
    ) -> None:
        self.calendar = calendar
        self.fed = fed
        """The players as they were fed. Each newcomer is a copy of one."""
        self.people = people
        """Everybody, newcomers too. The wallet here is what they have at home."""
        self.at_home = at_home
        """Keys of `people`, in the order in which they came home."""

    def remember(self, players: Iterable[Player]) -> None:
        """A feed says what its players have now, so it replaces any savings of theirs."""
        if self.calendar.days == 1:
            return
        for player in players:
            key = name_key(player.name)
            self.fed.add(key, player.arriving())
            self.people.add(key, player.arriving(wallet=0))
            if key in self.at_home:
                self.at_home.take(key)

    def come_home(self, player: Player) -> None:
        if self.calendar.days == 1 or isinstance(player, Person):
            return
        key = name_key(player.name)
        if key not in self.people:  # Fed while `days` was 1, when nobody is remembered.
            self.remember([player.arriving(wallet=player.brought)])
        self._save(key, player.wallet)
        self.at_home.add(key, key)

    def morning(self, state: DenState, lowest_ante: Money) -> list[Player]:
        """Who joins the street today, as far as it has room."""
        chance = derive_chance(state.seed, state.day, 0, "town")
        room = MOST_ON_STREET - state.street
        returning = sorted(self._returning(lowest_ante, room), key=lambda _: chance())
        newcomers = min(self.calendar.newcomers, room - len(returning)) if self.fed else 0
        return [*returning, *self._newcomers(newcomers, state, chance)]

    def _returning(self, lowest_ante: Money, room: int) -> list[Player]:
        """Whoever stays at home gets the income again the next night, and so saves up."""
        coming: list[Player] = []
        for key in list(self.at_home):
            person = self._save(key, self.calendar.income)
            if person.wallet >= lowest_ante and len(coming) < room:
                wallet = min(person.wallet, MAX_DOLLARS * DOLLAR)
                person.wallet -= wallet
                self.at_home.take(key)
                coming.append(person.arriving(wallet=wallet))
        return coming

    def _newcomers(self, how_many: int, state: DenState, chance: Chance) -> Iterator[Player]:
        """A newcomer is `Nagy Anna #41`, since a ban on Nagy Anna would cover `Nagy Anna (2)`."""
        models = list(self.fed) if how_many else []
        for _ in range(how_many):
            model = models[chance() % len(models)]
            stem = model.name[: MAX_NAME_LENGTH - 12].rstrip()
            for number in count(max(state.last_newcomer, len(models)) + 1):
                name = f"{stem} #{number}"
                if name_key(name) not in self.people:
                    break
            state.last_newcomer = number
            self.people.add(name_key(name), model.arriving(name, wallet=0))
            yield model.arriving(name)

    def _save(self, key: str, amount: Money) -> Player:
        person = self.people[key]
        person.wallet += amount
        self.people.add(key, person)
        return person
