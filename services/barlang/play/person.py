"""The person as the den knows them: a strategy and a player whose answers come from a menu."""

from typing import ClassVar, Literal

from barlang.play.advice import BUY, Adviser, Option, best_of
from barlang.play.lobby import choose_table
from barlang.play.menu import Menu
from barlang.play.moves import choose_move, options_at
from barlang.play.narrator import Narrator
from barlang.play.score import Departure, Score
from barlang.play.terminal import DIM, YELLOW, Terminal
from barlang.play.watched_den import WatchedDen
from barlang_shared.game.chance import Chance
from barlang_shared.game.money import CENT
from barlang_shared.game.player import Cheater
from barlang_shared.game.rules import MIN_PLAYERS, TICK_MINUTES
from barlang_shared.game.strategy import PERSON, Seat, Strategy, Turn, strategy_named
from barlang_shared.wording.words import Words

# A wait goes by in silence for so many ticks, and then the person is asked again.
_WAIT_FOR_A_SEAT = 15
_WAIT_FOR_RIVALS = 5

_Plan = Literal["join", "sit_out", "change"]


class Person(Strategy):
    def __init__(
        self, den: WatchedDen, score: Score, terminal: Terminal, say: Words, shows_advice: bool
    ) -> None:
        self._den, self._score, self._terminal, self._say = den, score, terminal, say
        self._menu = Menu(terminal, say, shows_advice)
        self._adviser = Adviser(lambda players: terminal.tell(say("solving", players), DIM))
        self._narrator = Narrator(den, score, self._adviser, terminal, say)
        den.on_event = self._narrator.follow
        self._table = ""
        """The one that was last chosen."""
        self._is_waiting = False
        """For a seat there."""
        self._waited = 0
        self._plan: _Plan | None = None
        """For the next round. One answer serves both `leaves` and the `joins` after it."""
        self._move: Option | None = None
        """Likewise for `buys` and `swaps`."""
        self._has_passed_up_a_lie = False

    @property
    def has_left(self) -> bool:
        return self._terminal.has_left or self._narrator.is_out

    def look_for_a_table(self) -> None:
        """Due before each tick."""
        state, say = self._den.state, self._say
        if self._narrator.dealer or not state.tables or state.tick >= state.rules.ticks:
            return
        if self._is_waiting and self._table not in state.tables:
            self._terminal.tell(say("table_closed"), YELLOW)
        elif self._is_waiting:
            self._waited += 1
            if self._waited == 1:
                self._terminal.tell(say("waiting", table=self._table), DIM)
            if self._waited < _WAIT_FOR_A_SEAT:
                return
            self._terminal.tell(say("waited", self._waited * TICK_MINUTES))
        self._table = choose_table(state, self._score.wallet, self._table, self._menu, say) or ""
        self._is_waiting, self._waited, self._plan = True, 0, None

    def sits(self, seat: Seat) -> bool:
        if self._is_waiting and self._den.room.on_offer == self._table:
            self._is_waiting, self._waited = False, 0
            return True
        return False

    def joins(self, seat: Seat) -> bool:
        self._den.catch_up()
        plan = self._plan or self._ask_plan(seat)
        self._plan, self._waited = plan if plan == "change" else None, 0
        if plan == "change":
            self._narrator.dealer = None  # The seat is given up only after this round.
        self._narrator.expect_a_joke()
        return plan == "join"

    def buys(self, turn: Turn) -> bool:
        move = self._ask_move(turn, may_buy=True)
        self._move = None if move == BUY else move
        return move == BUY

    def swaps(self, turn: Turn) -> int | None:
        return (self._move or self._ask_move(turn, may_buy=False)).card

    def leaves(self, seat: Seat) -> bool:
        self._den.catch_up()
        state = self._den.state
        if state.tick + 1 < state.rules.ticks:
            self._plan = self._plan or self._ask_plan(seat)
        return self._plan == "change"

    def tires_of_waiting(self) -> bool:
        self._den.catch_up()
        if self._plan == "change":
            return True
        self._plan, self._waited = None, self._waited + 1
        if self._waited < _WAIT_FOR_RIVALS:
            return False
        menu, question = self._menu, self._say("ask.wait", self._waited * TICK_MINUTES)
        self._waited = 0
        self._narrator.expect_a_joke()
        choices = [menu.choice(False, "wait"), menu.choice(True, "change")]
        return menu.ask(question, [*choices, menu.choice(None, "home")], True) is not False

    def declares(self, total: int, lie: int, cheat_rate: float) -> int:
        """At a cheat rate of 1 a cheater always lies, so the first choice holds for the day."""
        self._den.catch_up()
        self._move = None
        menu, say, is_binding = self._menu, self._say, cheat_rate == 1
        if lie == total or not cheat_rate or (is_binding and self._has_passed_up_a_lie):
            return total
        if is_binding and self._score.lies:
            self._terminal.tell(say("must_lie"), DIM)
            return lie
        is_checked = self._den.tables[self._table].referee
        question = say("ask.declare.referee" if is_checked else "ask.declare.dealer")
        if is_binding:
            question += " " + say("ask.declare.binding")
        choices = [menu.choice(total, "truth", total=total), menu.choice(lie, "lie", total=lie)]
        declared = menu.ask(question, choices, total) or total
        self._has_passed_up_a_lie |= declared == total
        return declared

    def _ask_plan(self, seat: Seat) -> _Plan:
        menu, say, dealer = self._menu, self._say, self._den.tables[self._table]
        seated = [player.name for player in dealer.seats]
        question = say("ask.plan")
        if menu.shows_advice and len(seated) >= MIN_PLAYERS and not self.has_left:
            place = seated.index(self._score.name)
            value = self._adviser.seat_value(dealer.terms, len(seated), place)
            question += " " + say("seat_value", value=say.money(value, signed=True))
        plans: tuple[_Plan, ...] = ("join", "sit_out", "change")
        choices = [menu.choice(plan, plan, ante=say.dollars(seat.ante)) for plan in plans]
        return menu.ask(question, [*choices, menu.choice(None, "home")], "join") or "change"

    def _ask_move(self, turn: Turn, may_buy: bool) -> Option:
        self._den.catch_up()
        options = options_at(turn, may_buy)
        worths = self._adviser.worths(turn, options)
        if not worths and self._menu.shows_advice:
            self._terminal.tell(self._say("advice.none"), DIM)
        chosen = choose_move(turn, options, worths, self._menu, self._say)
        if self.has_left:
            self._terminal.tell(self._say("left_in_a_round"), DIM)
        advised = best_of(options, worths)
        if worths and (cost := worths[advised] - worths[chosen]) > CENT // 2:
            self._score.departures.append(Departure(cost, turn.cards, chosen, advised))
        return chosen


class Visitor(Cheater):
    """Lies and tires of waiting by choice, where the others do so by chance."""

    cheater: ClassVar[bool] = False
    """Until the first lie, when the logbook corrects it."""

    def declare(self, chance: Chance, cheat_rate: float) -> int:
        return _person().declares(self.total, super().declare(chance, 1), cheat_rate)

    def get_bored(self, chance: Chance) -> bool:
        return _person().tires_of_waiting()


def _person() -> Person:
    person = strategy_named(PERSON)
    assert isinstance(person, Person)
    return person
