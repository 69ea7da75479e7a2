"""One round at one table: the deal, the turns, and who is owed what."""

from barlang_shared.game.chance import Chance, whim
from barlang_shared.game.deck import Deck, EmptyDeck
from barlang_shared.game.guard import StrategyError
from barlang_shared.game.hand import BEST_TOTAL, LOSING, NATURAL, strength
from barlang_shared.game.money import Money
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Terms
from barlang_shared.game.strategy import Partner, Rival, Turn
from barlang_shared.messages import events as ev


class Round:
    def __init__(
        self,
        table: str,
        terms: Terms,
        players: list[Player],
        deck: Deck,
        log: list[ev.Event],
        referee: bool,
        logs_details: bool,
    ) -> None:
        self.table, self.terms, self.players, self.deck, self.log = table, terms, players, deck, log
        self.referee, self.logs_details = referee, logs_details
        self._ante = terms.ante
        self._card_price, self._swap_price = terms.card_price, terms.swap_price
        self.pot: Money = 0
        self.caught: list[Player] = []
        self._swappers: list[str] = []
        self._declared: list[int] = []
        self.strengths: list[int] = []
        """Of the hands as they were declared, in seat order."""

    def deal(self) -> None:
        for player in self.players:
            player.pay(self._ante)
            if self.logs_details:
                self.log.append(ev.AntePaid(self.table, player.name, self._ante))
            self._deal_card(player, 0)
            self._deal_card(player, 0)
        self.pot = self._ante * len(self.players)

    def take_turns(self, chance: Chance) -> None:
        for place, player in enumerate(self.players, 1):
            others_paid = self.pot - self._ante
            try:
                self._take_turn(player, len(self.players) - place, whim(chance))
            except EmptyDeck:
                self.log.append(ev.DeckEmpty(self.table, player.name))
            except StrategyError as error:
                self.log.append(ev.StrategyFailed.of(error, self.table, player.name))
            stake = self.pot - others_paid
            self.log.append(ev.PlayerStopped(self.table, player.name, player.total, stake))

    def declaration_of(self, player: Player, chance: Chance) -> int:
        """Call it in seat order. A strategy's own choice takes the place of the cheat rate."""
        cheat_rate = self.terms.cheat_rate
        if player.cheater and player.plays_by().chooses_lies and player.could_gain_by_a_lie():
            partners, others = self._partners_of(player, 0), self._rivals_of(player, 0)
            turn = self._turn_of(player, 0, whim(chance), partners, others)
            try:
                cheat_rate = 1.0 if player.plays_by().lies(turn) else 0.0
            except StrategyError as error:
                self.log.append(ev.StrategyFailed.of(error, self.table, player.name))
                cheat_rate = 0.0
        declared = player.declare(chance, cheat_rate)
        self._declared.append(declared)
        if self.logs_details:
            self.log.append(ev.HandDeclared(self.table, player.name, declared))
        return declared

    def accept(self, player: Player, declared: int) -> None:
        self.strengths.append(strength(declared, len(player.cards)))

    def reject(self, cheat: Player) -> None:
        """The hand is out, and its stake stays in the pot."""
        self.strengths.append(LOSING)
        self.caught.append(cheat)

    def _take_turn(self, player: Player, to_play: int, whim: float) -> None:
        """The player buys cards for as long as they wish, and may then swap one."""
        partners, others = self._partners_of(player, to_play), self._rivals_of(player, to_play)
        while True:
            turn = self._turn_of(player, to_play, whim, partners, others)
            is_stopped = player.total > BEST_TOTAL and self.terms.stop_at_bust
            if is_stopped or not player.wants_card(turn):
                break
            self._deal_card(player, self._card_price)
        if (old := player.card_to_swap(turn)) is not None:
            self._swap_card(player, old, self._swap_price)

    def _deal_card(self, player: Player, price: Money) -> None:
        card = self.deck.draw()
        if price:
            player.pay(price)
            self.pot += price
        player.take_card(card)
        if self.logs_details:
            self.log.append(ev.CardDealt(self.table, player.name, card, price))

    def _swap_card(self, player: Player, old: int, price: Money) -> None:
        new = self.deck.draw()
        player.pay(price)
        self.pot += price
        player.give_up_card(old)
        player.take_card(new)
        self._swappers.append(player.name)
        self.log.append(ev.CardSwapped(self.table, player.name, old, new, price))

    def _turn_of(
        self,
        player: Player,
        to_play: int,
        whim: float,
        partners: tuple[Partner, ...],
        others: tuple[Rival, ...],
    ) -> Turn:
        # By position, since matching this many keywords would slow every decision.
        return Turn(
            player.cards,
            player.total,
            player.wallet,
            self.pot,
            self._card_price,
            self._swap_price,
            len(self.players) - 1,
            to_play,
            whim,
            self.terms,
            partners,
            len(self.deck.cards) if player.team else None,
            others,
            self.referee,
            player.cheater,
        )

    def _partners_of(self, player: Player, to_play: int) -> tuple[Partner, ...]:
        if not player.team:
            return ()
        first_to_play = len(self.players) - to_play
        return tuple(
            Partner(cards=other.cards, wallet=other.wallet, has_played=place < first_to_play)
            for place, other in enumerate(self.players)
            if other.team == player.team and other is not player
        )

    def _rivals_of(self, player: Player, to_play: int) -> tuple[Rival, ...]:
        if not player.plays_by().sees_rivals:
            return ()
        first_to_play, declared = len(self.players) - to_play, self._declared
        return tuple(
            Rival(
                name=other.name,
                wallet=other.wallet,
                card_count=len(other.cards),
                has_swapped=other.name in self._swappers,
                has_played=place < first_to_play,
                declared=declared[place] if place < len(declared) else None,
                caught=other in self.caught,
                shown=other.cards if self.referee and place < len(declared) else (),
            )
            for place, other in enumerate(self.players)
            if other is not player
        )


def share_out(terms: Terms, pot: Money, hands: list[int]) -> tuple[Money, list[tuple[int, Money]]]:
    """From the strengths of the hands: the rake, and each winner's place and what they are owed."""
    best = max(hands)
    if best == LOSING:
        return 0, []
    winners = [place for place, hand in enumerate(hands) if hand == best]
    rake = terms.rake_of(pot)
    prize = pot - rake
    if best == NATURAL:
        # The first natural takes the pot, and the bank matches it for each of the others.
        return rake, [(winners[0], prize)] + [
            (other, terms.match_of(prize)) for other in winners[1:]
        ]
    return rake, [(winner, prize // len(winners)) for winner in winners]
