"""One table's turn in a tick: a round from the invitation to the last who stands up, or a joke."""

from dataclasses import dataclass
from fractions import Fraction
from math import floor

from barlang.audit.books import FEWEST_PLAYERS, PERSON, AuditedPlayer, AuditedTable, Books
from barlang.audit.reader import Reader
from barlang_shared.game.money import CENT, Money
from barlang_shared.messages import events as ev

CHECKED = (
    ev.PlayerSatOut,
    ev.JokeTold,
    ev.PlayerBored,
    ev.RoundStarted,
    ev.AntePaid,
    ev.CardDealt,
    ev.CardSwapped,
    ev.DeckEmpty,
    ev.StrategyFailed,
    ev.PlayerStopped,
    ev.HandDeclared,
    ev.LieTold,
    ev.CheatCaught,
    ev.RakeTaken,
    ev.PrizePaid,
    ev.HouseWon,
    ev.LossReported,
    ev.RoundEnded,
    ev.PlayerStood,
)
# With these strategies a cheater lies at the cheat rate. Any other may choose when to lie.
_LIE_AT_THE_RATE = ("threshold", "sensible", "odds", "timid", "bold", "best", "ring")


@dataclass(slots=True)
class AuditedHand:
    guest: AuditedPlayer
    cards: list[int]
    stake: Money
    declared: int = 0

    def is_natural(self) -> bool:
        return len(self.cards) == 2 and self.declared in (21, 22)

    def lies(self) -> tuple[int, ...]:
        """The totals that a liar may declare. There are none if the true total is as good."""
        best = (21, 22) if len(self.cards) == 2 else (21,)
        return () if sum(self.cards) in best else best


def prizes(
    hands: list[AuditedHand], pot: Money, cap: Money | None
) -> list[tuple[AuditedPlayer, Money]]:
    """What each winner is owed, in seat order."""
    if naturals := [(hand.guest, pot) for hand in hands if hand.is_natural()]:
        matched = pot if cap is None else min(pot, cap)
        return naturals[:1] + [(guest, matched) for guest, _ in naturals[1:]]
    highest = max((hand.declared for hand in hands if 17 <= hand.declared <= 21), default=None)
    winners = [hand.guest for hand in hands if hand.declared == highest]
    return [(winner, pot // len(winners)) for winner in winners]


class RoundCheck:
    def __init__(self, log: Reader, books: Books, table: AuditedTable, today: ev.DayOpened) -> None:
        self._log, self._books, self._table, self._today = log, books, table, today
        self._deck: dict[int, int] = {}
        self._caught: list[AuditedPlayer] = []

    def follow(self, credit: Money) -> list[AuditedPlayer]:
        """Returns the cheats who were caught."""
        log, table = self._log, self._table
        players = self._invite()
        if len(players) < FEWEST_PLAYERS:
            self._joke()
            return []
        log.expect(
            ev.RoundStarted(table.name, [guest.name for guest in players], credit),
            "each open table in turn plays with all who join, on its share of the reserve",
        )
        self._deck = dict.fromkeys(range(1, 12), 2 * len(players))
        hands = [self._deal(guest) for guest in players]
        for hand in hands:
            self._turn(hand)
        pot = table.pot
        self._settle([hand for hand in hands if self._declare(hand)], credit)
        log.expect(
            ev.RoundEnded(table.name, pot, table.till),
            "the best hands are paid, and the sums add up",
        )
        self._books.account.rounds += 1
        self._see_off()
        return self._caught

    def _invite(self) -> list[AuditedPlayer]:
        log, table = self._log, self._table
        if len(table.seats) < FEWEST_PLAYERS:
            return []
        players = []
        for guest in table.seats:
            sat_out = ev.PlayerSatOut(table.name, guest.name)
            if self._failed(guest, "joins"):
                log.expect(sat_out, "a player whose strategy fails does not join")
            elif not log.accept(sat_out):
                players.append(guest)
        return players

    def _joke(self) -> None:
        log, table = self._log, self._table
        log.expect(ev.JokeTold(table.name), "each open table in turn jokes if fewer than two join")
        for guest in list(table.seats):
            log.expect(
                ev.PlayerBored(table.name, guest.name), "a joke bores everyone who is seated"
            )
            if log.accept(ev.PlayerStood(table.name, guest.name, "bored")):
                self._stand(guest)

    def _deal(self, guest: AuditedPlayer) -> AuditedHand:
        table, hand = self._table, AuditedHand(guest, [], 0)
        self._log.expect(
            ev.AntePaid(table.name, guest.name, table.terms.ante),
            "each pays the ante, in seat order",
        )
        self._pay(hand, table.terms.ante)
        for _ in range(2):
            self._draw(hand, 0, "the ante buys two cards")
        return hand

    def _turn(self, hand: AuditedHand) -> None:
        log, table, guest = self._log, self._table, hand.guest
        card_price, swap_price = table.terms.card_price, table.terms.swap_price
        why = "one at a time, in seat order, players buy cards and then one swap"
        while isinstance(event := log.next, ev.CardDealt):
            log.require(guest.wallet >= card_price, f"{guest.name} cannot pay for a card")
            log.require(self._may_buy(hand), "no card is sold to a hand above 21")
            self._draw(hand, card_price, why)
        if isinstance(event, ev.CardSwapped):
            log.require(guest.wallet >= swap_price, f"{guest.name} cannot pay for a swap")
            log.require(event.old in hand.cards, f"{guest.name} does not hold the old card")
            self._take_from_deck(event.new)
            log.expect(
                ev.CardSwapped(table.name, guest.name, event.old, event.new, swap_price), why
            )
            hand.cards[hand.cards.index(event.old)] = event.new
            self._pay(hand, swap_price)
        elif isinstance(event, ev.DeckEmpty):
            log.require(not any(self._deck.values()), "the deck still has cards")
            log.require(
                (self._may_buy(hand) and guest.wallet >= card_price) or guest.wallet >= swap_price,
                "there is no money to ask with",
            )
            log.expect(ev.DeckEmpty(table.name, guest.name), why)
        elif isinstance(event, ev.StrategyFailed):
            asked = {
                "buys": self._may_buy(hand) and guest.wallet >= card_price,
                "swaps": guest.wallet >= swap_price,
            }
            log.require(asked.get(event.decision), f"{guest.name} cannot have been asked this")
            self._failed(guest, event.decision)
        log.expect(
            ev.PlayerStopped(table.name, guest.name, sum(hand.cards), hand.stake),
            "a turn ends with the sum of the cards dealt, and of the prices paid",
        )

    def _may_buy(self, hand: AuditedHand) -> bool:
        return not (self._today.stop_at_bust and sum(hand.cards) > 21)

    def _declare(self, hand: AuditedHand) -> bool:
        """Returns False if a referee has caught a lie, so that the hand is out."""
        log, table, guest, account = self._log, self._table, hand.guest, self._books.account
        why = "each declares a total, in seat order"
        may_lie = guest.cheater or guest.strategy == PERSON
        failed = may_lie and hand.lies() and self._failed(guest, "lies")
        actual, declared = sum(hand.cards), log.look(ev.HandDeclared, why).total
        rate = self._today.cheat_rate if guest.strategy in _LIE_AT_THE_RATE else None
        if declared != actual:
            log.require(may_lie, f"{guest.name} is honest, and holds {actual}")
            log.require(not failed, "a player whose strategy fails declares the truth")
            log.require(rate != 0, "this strategy never lies at a cheat rate of 0")
            log.require(declared in hand.lies(), f"no cheater with {hand.cards} tells this lie")
        elif guest.cheater and rate == 1:
            log.require(not hand.lies(), "at a cheat rate of 1, a cheater lies with this hand")
        log.expect(ev.HandDeclared(table.name, guest.name, declared), why)
        hand.declared = declared
        account.hands += 1
        if declared == actual:
            return True
        lie = (table.name, guest.name, declared, actual)
        log.expect(ev.LieTold(*lie), "the total declared is not that of the cards")
        account.lies += 1
        if table.terms.referee:
            log.expect(ev.CheatCaught(*lie), "a referee catches every lie")
            account.caught += 1
            self._caught.append(guest)
        return not table.terms.referee

    def _settle(self, hands: list[AuditedHand], credit: Money) -> None:
        log, table, pot = self._log, self._table, self._table.pot
        rake = floor(Fraction(str(self._today.rake)) * pot / CENT) * CENT if self._today.rake else 0
        owed = prizes(hands, pot - rake, self._today.match_cap)
        table.till, table.pot = table.till + pot, 0
        if not owed:
            log.expect(ev.HouseWon(table.name, pot), "no hand wins, so the pot goes into the till")
        elif rake:
            log.expect(ev.RakeTaken(table.name, rake), "the house takes its share of a won pot")
        unpaid = 0
        for guest, prize in owed:
            paid = min(prize, table.till + credit)
            log.expect(
                ev.PrizePaid(table.name, guest.name, paid, prize - paid),
                "the best hands win, and are paid as far as the pot, the till and the credit go",
            )
            guest.wallet += paid
            table.till -= paid
            unpaid += prize - paid
        if shortfall := max(0, -table.till) + unpaid:
            log.expect(ev.LossReported(table.name, shortfall), "the till was short of the prizes")

    def _see_off(self) -> None:
        log, table = self._log, self._table
        for cheat in self._caught:
            log.expect(
                ev.PlayerStood(table.name, cheat.name, "cheating"), "a caught cheat stands up"
            )
            table.seats.remove(cheat)
        for guest in list(table.seats):
            if guest.wallet < table.terms.ante:
                why = "whoever cannot pay the next ante stands up"
                log.expect(ev.PlayerStood(table.name, guest.name, "bankrupt"), why)
                self._stand(guest)
            elif log.accept(ev.PlayerStood(table.name, guest.name, "choice")):
                self._stand(guest)
            else:
                self._failed(guest, "leaves")

    def _draw(self, hand: AuditedHand, price: Money, why: str) -> None:
        card = self._log.look(ev.CardDealt, why).card
        self._take_from_deck(card)
        self._log.expect(ev.CardDealt(self._table.name, hand.guest.name, card, price), why)
        hand.cards.append(card)
        self._pay(hand, price)

    def _take_from_deck(self, card: int) -> None:
        self._log.require(self._deck.get(card), "the deck has no such card left")
        self._deck[card] -= 1

    def _pay(self, hand: AuditedHand, amount: Money) -> None:
        hand.guest.wallet -= amount
        hand.stake += amount
        self._table.pot += amount

    def _stand(self, guest: AuditedPlayer) -> None:
        self._table.seats.remove(guest)
        self._books.standing[guest.name] = guest

    def _failed(self, guest: AuditedPlayer, decision: str) -> bool:
        """Take the next line if it says that this player's strategy failed at this decision."""
        event = self._log.next
        return (
            isinstance(event, ev.StrategyFailed)
            and event.decision == decision
            and self._log.accept(
                ev.StrategyFailed(self._table.name, guest.name, event.decision, event.error)
            )
        )
