"""Players, honest or not. A player and their wallet are in one place at a time."""

from typing import ClassVar

from mypy_extensions import mypyc_attr

from barlang_shared.game.chance import ROLLS, Chance
from barlang_shared.game.hand import BEST_TOTAL, NATURAL_TOTALS, Cards, strength
from barlang_shared.game.money import Money
from barlang_shared.game.plain_struct import PlainStruct
from barlang_shared.game.strategy import STRATEGIES, Seat, Strategy, Turn, UnknownStrategy

# After n ticks without a game, a player stands up with a chance of n / (n + PATIENCE).
PATIENCE = 3


@mypyc_attr(allow_interpreted_subclasses=True)
class Player(PlainStruct):
    """Jatekos: a guest of the den, with a wallet and, during a round, a hand."""

    __match_args__ = ("name", "wallet", "strategy", "brought", "boredom", "cards", "total", "team")
    cheater: ClassVar[bool] = False

    def __init__(
        self,
        name: str,
        wallet: Money,
        strategy: str = "",
        brought: Money = 0,
        boredom: int = 0,
        cards: Cards = (),
        total: int = 0,
        team: str = "",
    ) -> None:
        self.name, self.wallet, self.brought, self.boredom = name, wallet, brought, boredom
        self.cards, self.total = cards, total
        self.strategy = strategy
        """Empty until the door, for one who plays by the den's default."""
        self.team = team
        """While seated: the strategy's name, if its players see one another's cards."""

    def arriving(self, name: str | None = None, wallet: Money | None = None) -> "Player":
        """A copy that has only what a player brings to the street."""
        wallet = self.wallet if wallet is None else wallet
        return type(self)(name or self.name, wallet, self.strategy)

    def admit(self, default_strategy: str) -> None:
        """beenged: come in at the door, and remember the wallet as it was then."""
        self.strategy = self.strategy or default_strategy
        self.brought = self.wallet

    def send_home(self) -> Money:
        """hazakuld: leave the den, and take the wallet along."""
        wallet, self.wallet = self.wallet, 0
        return wallet

    def plays_by(self) -> Strategy:
        """The strategy that makes this player's decisions."""
        try:
            return STRATEGIES[self.strategy]
        except KeyError:
            raise UnknownStrategy(self.strategy) from None

    def own_team(self) -> str:
        """The strategy's name if its players are a team, and otherwise nothing."""
        return self.strategy if self.strategy and self.plays_by().sees_partners else ""

    def wants_to_sit(self, seat: Seat) -> bool:
        return self.wallet >= seat.ante and self.plays_by().sits(seat)

    def wants_to_join(self, seat: Seat) -> bool:
        """beszall_e: whether to pay the ante for this round."""
        return self.wallet >= seat.ante and self.plays_by().joins(seat)

    def wants_card(self, turn: Turn) -> bool:
        """lapotker: whether to buy another card."""
        return self.wallet >= turn.card_price and self.plays_by().buys(turn)

    def card_to_swap(self, turn: Turn) -> int | None:
        return self.plays_by().swaps(turn) if self.wallet >= turn.swap_price else None

    def wants_to_leave(self, seat: Seat) -> bool:
        return self.plays_by().leaves(seat)

    def take_card(self, card: int) -> None:
        """lapotkap: add a card to the hand."""
        self.cards += (card,)
        self.total += card

    def give_up_card(self, card: int) -> None:
        place = self.cards.index(card)
        self.cards = self.cards[:place] + self.cards[place + 1 :]
        self.total -= card

    def could_gain_by_a_lie(self) -> bool:
        return strength(self.total, len(self.cards)) < BEST_TOTAL

    def declare(self, chance: Chance, cheat_rate: float) -> int:
        """lapokOsszege: the total that the player announces, which is the true one."""
        return self.total

    def end_round(self) -> None:
        self.cards, self.total, self.boredom = (), 0, 0

    def pay(self, amount: Money) -> None:
        """levonas: take this much out of the wallet."""
        self.wallet -= amount

    def collect(self, amount: Money) -> None:
        """nyeremeny: put a prize into the wallet."""
        self.wallet += amount

    def get_bored(self, chance: Chance) -> bool:
        """unatkozik: wait one more tick for a game. True if that was one too many."""
        self.boredom += 1
        return chance() % (self.boredom + PATIENCE) < self.boredom

    def sit_down(self) -> None:
        self.team = self.own_team()

    def stand_up(self) -> None:
        """felallit: leave the seat, and stay in the room."""
        self.boredom, self.team = 0, ""


@mypyc_attr(allow_interpreted_subclasses=True)
class Cheater(Player):
    """CsalafintaJatekos: a player who may declare a better hand than they hold."""

    cheater: ClassVar[bool] = True

    def declare(self, chance: Chance, cheat_rate: float) -> int:
        """lapokOsszege: a lie with the chance `cheat_rate`, unless the hand needs none."""
        if not self.could_gain_by_a_lie() or chance() >= cheat_rate * ROLLS:
            return self.total
        # Everybody sees the number of cards, and 22 from more than two would lose.
        return NATURAL_TOTALS[chance() % 2] if len(self.cards) == 2 else BEST_TOTAL
