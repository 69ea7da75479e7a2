"""The dealer, who keeps one table, and the referee, who also checks what is declared."""

from typing import ClassVar

import msgspec

from barlang.dealer.showdown import pay_out
from barlang_shared.game.chance import ROLLS, Chance
from barlang_shared.game.deck import COPIES_PER_PLAYER, Deck, EmptyDeck
from barlang_shared.game.guard import StrategyError
from barlang_shared.game.hand import LOSING, strength
from barlang_shared.game.money import Money
from barlang_shared.game.player import AnyPlayer
from barlang_shared.game.rules import MIN_PLAYERS, SEATS
from barlang_shared.game.strategy import Seat, Turn
from barlang_shared.messages.events import (
    AntePaid,
    CardDealt,
    CardSwapped,
    CheatCaught,
    ClosingReason,
    DeckEmpty,
    Event,
    HandDeclared,
    JokeTold,
    LieTold,
    PlayerBored,
    PlayerSat,
    PlayerSatOut,
    PlayerStood,
    PlayerStopped,
    RoundEnded,
    RoundStarted,
    StandingReason,
    StrategyFailed,
    TableClosed,
)

Log = list[Event]


class Dealer(msgspec.Struct, tag="dealer", gc=False):
    """A table goes by its dealer's name."""

    referee: ClassVar[bool] = False

    name: str
    till: Money
    ante: Money
    card_price: Money
    swap_price: Money
    cheat_rate: float
    seed: int
    seats: list[AnyPlayer] = []
    stood: list[AnyPlayer] = []
    to_eject: list[AnyPlayer] = []
    """With `stood`: those who have left their seats, until they are handed back to the den."""

    def seat(self, player: AnyPlayer, log: Log) -> bool:
        if len(self.seats) == SEATS:
            return False
        self.seats.append(player)
        log.append(PlayerSat(self.name, player.name))
        return True

    def unseat(self, player: AnyPlayer, reason: StandingReason, log: Log) -> None:
        self.seats = [other for other in self.seats if other is not player]
        player.stand_up()
        (self.to_eject if reason in ("cheating", "banned") else self.stood).append(player)
        log.append(PlayerStood(self.name, player.name, reason))

    def close(self, reason: ClosingReason, log: Log) -> None:
        for player in self.seats:
            self.unseat(player, "closing", log)
        log.append(TableClosed(self.name, self.till, reason))

    def play_round(self, chance: Chance, credit: Money, log: Log) -> None:
        players = self._invite(chance, log) if len(self.seats) >= MIN_PLAYERS else []
        if len(players) < MIN_PLAYERS:
            self._tell_joke(chance, log)
            return
        deck = self.fresh_deck(len(players), chance)
        log.append(RoundStarted(self.name, [player.name for player in players], credit))
        pot = self._deal(players, deck, log)
        rivals = to_play = len(players) - 1
        for player in players:
            pot = self._serve(player, deck, pot, rivals, to_play, chance() / ROLLS, log)
            to_play -= 1
        winners, best, cheats = self._hear_declarations(players, chance, log)
        self.till = pay_out(self.name, winners, best, pot, self.till, credit, log)
        log.append(RoundEnded(self.name, pot, self.till))
        for cheat in cheats:
            self.unseat(cheat, "cheating", log)
        self._see_off(chance, log)

    def fresh_deck(self, players: int, chance: Chance) -> Deck:
        deck = Deck(COPIES_PER_PLAYER * players)
        deck.shuffle(chance)
        return deck

    def believes(self, player: AnyPlayer, declared: int) -> bool:
        return True

    def _invite(self, chance: Chance, log: Log) -> list[AnyPlayer]:
        players = []
        ante, price, others, referee = self.ante, self.card_price, len(self.seats) - 1, self.referee
        for player in self.seats:
            seat = Seat(
                player.wallet, player.brought, ante, price, others, referee, chance() / ROLLS
            )
            try:
                if player.wants_to_join(seat):
                    players.append(player)
                    continue
            except StrategyError as failure:
                log.append(self._failed(player, failure))
            log.append(PlayerSatOut(self.name, player.name))
        return players

    def _tell_joke(self, chance: Chance, log: Log) -> None:
        log.append(JokeTold(self.name))
        for player in self.seats:
            log.append(PlayerBored(self.name, player.name))
            if player.get_bored(chance):
                self.unseat(player, "bored", log)

    def _deal(self, players: list[AnyPlayer], deck: Deck, log: Log) -> Money:
        table, ante = self.name, self.ante
        for player in players:
            first, second = deck.draw(), deck.draw()
            player.pay(ante)
            player.take_hand(first, second)
            name = player.name
            log += (
                AntePaid(table, name, ante),
                CardDealt(table, name, first, 0),
                CardDealt(table, name, second, 0),
            )
        return ante * len(players)

    def _serve(
        self,
        player: AnyPlayer,
        deck: Deck,
        pot: Money,
        rivals: int,
        to_play: int,
        whim: float,
        log: Log,
    ) -> Money:
        """One player's turn: the cards that they buy, then the swap. Returns the new pot."""
        table, name, price, swap_price = self.name, player.name, self.card_price, self.swap_price
        others_paid = pot - self.ante
        try:
            while True:
                turn = Turn(
                    player.cards, player.total, player.wallet, pot,
                    price, swap_price, rivals, to_play, whim,
                )  # fmt: skip
                if not player.wants_card(turn):
                    break
                card = deck.draw()
                player.pay(price)
                player.take_card(card)
                pot += price
                log.append(CardDealt(table, name, card, price))
            old = player.card_to_swap(turn)
            if old is not None:
                card = deck.draw()
                player.pay(swap_price)
                player.give_up_card(old)
                player.take_card(card)
                pot += swap_price
                log.append(CardSwapped(table, name, old, card, swap_price))
        except EmptyDeck:
            log.append(DeckEmpty(table, name))
        except StrategyError as failure:
            log.append(self._failed(player, failure))
        log.append(PlayerStopped(table, name, player.total, pot - others_paid))
        return pot

    def _hear_declarations(
        self, players: list[AnyPlayer], chance: Chance, log: Log
    ) -> tuple[list[AnyPlayer], int, list[AnyPlayer]]:
        """Those with the strongest hand, its strength, and the cheats whose hands are out."""
        table, cheat_rate, best = self.name, self.cheat_rate, LOSING
        winners: list[AnyPlayer] = []
        cheats: list[AnyPlayer] = []
        for player in players:
            declared = player.declare(chance, cheat_rate)
            log.append(HandDeclared(table, player.name, declared))
            if declared != player.total:
                log.append(LieTold(table, player.name, declared, player.total))
            if not self.believes(player, declared):
                log.append(CheatCaught(table, player.name, declared, player.total))
                cheats.append(player)
            elif (hand := strength(declared, len(player.cards))) > best:
                best, winners = hand, [player]
            elif hand == best:
                winners.append(player)
            player.end_round()
        return winners, best, cheats

    def _see_off(self, chance: Chance, log: Log) -> None:
        ante, price, referee = self.ante, self.card_price, self.referee
        for player in self.seats:
            if (wallet := player.wallet) < ante:
                self.unseat(player, "bankrupt", log)
                continue
            others = len(self.seats) - 1
            seat = Seat(wallet, player.brought, ante, price, others, referee, chance() / ROLLS)
            try:
                if player.wants_to_leave(seat):
                    self.unseat(player, "choice", log)
            except StrategyError as failure:
                log.append(self._failed(player, failure))

    def _failed(self, player: AnyPlayer, failure: StrategyError) -> Event:
        return StrategyFailed(self.name, player.name, failure.decision, failure.error)


class Referee(Dealer, tag="referee"):
    referee: ClassVar[bool] = True

    def believes(self, player: AnyPlayer, declared: int) -> bool:
        return declared == player.total


AnyDealer = Dealer | Referee
