"""One round, put together from its events. It knows more than a player may be shown."""

from dataclasses import dataclass, field

from barlang.dealer.round import Round
from barlang_shared.game.deck import Deck
from barlang_shared.game.money import Money
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Terms
from barlang_shared.messages import events as ev


@dataclass
class RecordedHand:
    cards: list[int] = field(default_factory=list)
    has_swapped: bool = False
    paid: Money = 0
    declared: int = 0
    is_caught: bool = False
    prize: Money = 0


class RoundRecord:
    def __init__(self, terms: Terms, players: list[str]) -> None:
        self.terms = terms
        self.hands = {name: RecordedHand() for name in players}

    @property
    def pot(self) -> Money:
        return sum(hand.paid for hand in self.hands.values())

    def follow(self, event: ev.Event) -> None:
        hand = self.hands.get(getattr(event, "player", ""))
        if hand is None:
            return
        match event:
            case ev.AntePaid():
                hand.paid += event.amount
            case ev.CardDealt():
                hand.cards.append(event.card)
                hand.paid += event.price
            case ev.CardSwapped():
                hand.cards[hand.cards.index(event.old)] = event.new
                hand.has_swapped = True
                hand.paid += event.price
            case ev.HandDeclared():
                hand.declared = event.total
            case ev.CheatCaught():
                hand.is_caught = True
            case ev.PrizePaid():
                hand.prize = event.amount

    def prize_for_the_truth(self, name: str) -> Money:
        """What this player would have been owed, had the others declared as they did."""
        retried = Round("", self.terms, [], Deck(0), [])
        retried.pot = self.pot
        for holder, hand in self.hands.items():
            player = Player(holder, 0, cards=tuple(hand.cards))
            if holder == name:
                retried.accept(player, sum(hand.cards))
            elif not hand.is_caught:
                retried.accept(player, hand.declared)
        return sum(prize for winner, prize in retried.payout()[1] if winner.name == name)
