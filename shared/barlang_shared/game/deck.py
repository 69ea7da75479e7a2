"""The deck."""

from typing import Final

from mypy_extensions import mypyc_attr

from barlang_shared.game.chance import Chance

CARDS = range(1, 12)
COPIES_PER_PLAYER: Final = 2

_ONE_OF_EACH: Final = list(CARDS)


class EmptyDeck(Exception):
    """There is no card left to draw."""


@mypyc_attr(allow_interpreted_subclasses=True)
class Deck:
    """KartyaPakli: `copies` cards of each value, drawn from the top until it is shuffled."""

    __slots__ = ("_chance", "cards")

    def __init__(self, copies: int) -> None:
        self.cards = _ONE_OF_EACH * copies
        self._chance: Chance = _top

    def shuffle(self, chance: Chance) -> None:
        """megkever: shuffle. Few cards are used, so each is just drawn from a random place."""
        self._chance = chance

    def draw(self) -> int:
        """kovetkezo: take the next card. Raises EmptyDeck if there is none."""
        cards, chance = self.cards, self._chance
        if not cards:
            raise EmptyDeck
        return cards.pop(chance() % len(cards))


def _top() -> int:
    return 0
