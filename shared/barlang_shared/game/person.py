"""A player whose decisions come from outside the den, as recorded answers.

A round does not wait for a person. It is played from its start with the answers so far, and stops
at the first question beyond them. Chance is derived, so each replay deals the same cards.
"""

from collections.abc import Iterable, Iterator
from typing import ClassVar, Literal

import msgspec

from barlang_shared.game.chance import Chance
from barlang_shared.game.player import Cheater, Player
from barlang_shared.game.strategy import Seat, Strategy, Turn

QuestionKind = Literal["join", "move", "declare"]

# For one who does not answer, or is leaving. None of them costs anything.
SAFE_CHOICES: dict[QuestionKind, str] = {"join": "pass", "move": "hold", "declare": "truth"}


class Question(msgspec.Struct, frozen=True, omit_defaults=True):
    """Shown only to this player, since only a hand worse than 21 is asked whether to lie."""

    player: str
    kind: QuestionKind
    choices: list[str]
    """`play`, `pass`; `hold`, `buy`, `swap N` for the Nth card of the hand; `truth`, `lie`."""
    lie: int | None = None
    """The total that `lie` would declare."""


class RoundChoices(msgspec.Struct):
    """All that the persons at one table have decided about one round."""

    choices: list[str] = []
    """In the order in which the questions came, whoever was asked."""
    leaving: list[str] = []
    """Who stands up afterwards. It changes no question, so a name may be added at any time."""

    def give_to(self, players: Iterable[Player]) -> None:
        choices = iter(self.choices)
        for player in players:
            if isinstance(player, Person):
                player.recorded = Recorded(player.name, choices, player.name in self.leaving)


class Unanswered(Exception):
    def __init__(self, question: Question) -> None:
        self.question = question


class Recorded(Strategy):
    """Plays one person's part in one round. Raises Unanswered when the choices run out."""

    def __init__(self, player: str, choices: Iterator[str], is_leaving: bool) -> None:
        self._player, self._choices, self.is_leaving = player, choices, is_leaving
        self._move = "buy"

    def joins(self, seat: Seat) -> bool:
        return self.ask("join", ["play", "pass"]) == "play"

    def buys(self, turn: Turn) -> bool:
        self._move = self._ask_move(turn, ["hold", "buy"])
        return self._move == "buy"

    def swaps(self, turn: Turn) -> int | None:
        """`buys` has usually heard this answer already. It is not called if no card is on sale."""
        move = self._ask_move(turn, ["hold"]) if self._move == "buy" else self._move
        return None if move == "hold" else turn.cards[int(move.removeprefix("swap ")) - 1]

    def leaves(self, seat: Seat) -> bool:
        return self.is_leaving

    def ask(self, kind: QuestionKind, choices: list[str], lie: int | None = None) -> str:
        if (choice := next(self._choices, None)) is None:
            raise Unanswered(Question(self._player, kind, choices, lie))
        if choice not in choices:
            raise ValueError(f"{self._player} was not offered {choice!r}")
        return choice

    def _ask_move(self, turn: Turn, choices: list[str]) -> str:
        if turn.wallet >= turn.swap_price:
            choices += [f"swap {place}" for place in range(1, len(turn.cards) + 1)]
        return self.ask("move", choices)


class Person(Cheater):
    """Has the strategy `PERSON`. They may lie as a cheater does, but are not marked as one."""

    cheater: ClassVar[bool] = False
    recorded = Recorded("", iter(()), is_leaving=False)
    only_table = ""
    """If set, a seat anywhere else is declined. It is not stored."""

    def plays_by(self) -> Strategy:
        return self.recorded

    def wants_to_sit(self, seat: Seat) -> bool:
        return self.wallet >= seat.ante and self.only_table in ("", seat.table)

    def declare(self, chance: Chance, cheat_rate: float) -> int:
        lie = super().declare(chance, 1.0)
        if lie != self.total and self.recorded.ask("declare", ["truth", "lie"], lie) == "lie":
            return lie
        return self.total

    def get_bored(self, chance: Chance) -> bool:
        return self.recorded.is_leaving
