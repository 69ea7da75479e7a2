"""One round at one table: the deal, the turns, and who is owed what."""

from barlang_shared.game.chance import Chance, whim
from barlang_shared.game.deck import Deck, EmptyDeck
from barlang_shared.game.guard import StrategyError
from barlang_shared.game.hand import LOSING, NATURAL, strength
from barlang_shared.game.money import Money
from barlang_shared.game.player import AnyPlayer
from barlang_shared.game.rules import Terms
from barlang_shared.game.strategy import Partner, Turn
from barlang_shared.messages import events as ev


class Round:
    def __init__(
        self, table: str, terms: Terms, players: list[AnyPlayer], deck: Deck, log: list[ev.Event]
    ) -> None:
        self.table, self.terms, self.players, self.deck, self.log = table, terms, players, deck, log
        self.pot: Money = 0
        self.hands: list[tuple[AnyPlayer, int]] = []
        """The strength of each hand that counts, as it was declared."""

    def deal(self) -> None:
        for player in self.players:
            self._charge(player, self.terms.ante)
            self.log.append(ev.AntePaid(self.table, player.name, self.terms.ante))
            self._deal_card(player, 0)
            self._deal_card(player, 0)

    def take_turns(self, chance: Chance) -> None:
        for place, player in enumerate(self.players, 1):
            others_paid = self.pot - self.terms.ante
            try:
                self._take_turn(player, len(self.players) - place, whim(chance))
            except EmptyDeck:
                self.log.append(ev.DeckEmpty(self.table, player.name))
            except StrategyError as error:
                self.log.append(ev.StrategyFailed.of(error, self.table, player.name))
            stake = self.pot - others_paid
            self.log.append(ev.PlayerStopped(self.table, player.name, player.total, stake))

    def accept(self, player: AnyPlayer, declared: int) -> None:
        self.hands.append((player, strength(declared, len(player.cards))))

    def best_hand(self) -> int:
        return max([hand for _, hand in self.hands], default=LOSING)

    def winners(self) -> list[AnyPlayer]:
        """All who hold the strongest hand, in seat order, unless even that one loses."""
        best = self.best_hand()
        return [player for player, hand in self.hands if hand == best != LOSING]

    def payout(self) -> tuple[Money, list[tuple[AnyPlayer, Money]]]:
        """The rake, and what each winner is owed."""
        winners = self.winners()
        if not winners:
            return 0, []
        rake = self.terms.rake_of(self.pot)
        prize = self.pot - rake
        if len(winners) > 1 and self.best_hand() == NATURAL:
            # The first natural takes the pot, and the bank matches it for each of the others.
            first, *others = winners
            return rake, [
                (first, prize),
                *((other, self.terms.match_of(prize)) for other in others),
            ]
        return rake, [(winner, prize // len(winners)) for winner in winners]

    def _take_turn(self, player: AnyPlayer, to_play: int, whim: float) -> None:
        """The player buys cards for as long as they wish, and may then swap one."""
        terms = self.terms
        partners = self._partners_of(player, to_play) if player.team else None
        turn = self._view(player, to_play, whim, partners)
        while terms.sells_card_to(player.total) and player.wants_card(turn):
            self._deal_card(player, terms.card_price)
            turn = self._view(player, to_play, whim, partners)
        if (old := player.card_to_swap(turn)) is not None:
            new = self.deck.draw()
            self._charge(player, terms.swap_price)
            player.give_up_card(old)
            player.take_card(new)
            self.log.append(ev.CardSwapped(self.table, player.name, old, new, terms.swap_price))

    def _deal_card(self, player: AnyPlayer, price: Money) -> None:
        card = self.deck.draw()
        if price:
            self._charge(player, price)
        player.take_card(card)
        self.log.append(ev.CardDealt(self.table, player.name, card, price))

    def _charge(self, player: AnyPlayer, amount: Money) -> None:
        player.pay(amount)
        self.pot += amount

    def _view(
        self, player: AnyPlayer, to_play: int, whim: float, partners: tuple[Partner, ...] | None
    ) -> Turn:
        return Turn(
            cards=player.cards,
            total=player.total,
            wallet=player.wallet,
            pot=self.pot,
            card_price=self.terms.card_price,
            swap_price=self.terms.swap_price,
            rivals=len(self.players) - 1,
            to_play=to_play,
            whim=whim,
            terms=self.terms,
            partners=partners or (),
            cards_left=None if partners is None else len(self.deck.cards),
        )

    def _partners_of(self, player: AnyPlayer, to_play: int) -> tuple[Partner, ...]:
        first_to_play = len(self.players) - to_play
        return tuple(
            Partner(cards=other.cards, wallet=other.wallet, has_played=place < first_to_play)
            for place, other in enumerate(self.players)
            if other.team == player.team and other is not player
        )
