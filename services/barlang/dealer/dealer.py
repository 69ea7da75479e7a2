"""The dealer, who keeps one table, and the referee, who also checks what is declared."""

from collections.abc import Iterable
from typing import ClassVar

from mypy_extensions import mypyc_attr

from barlang.dealer.round import Round, share_out
from barlang_shared.game.chance import Chance, whim
from barlang_shared.game.deck import COPIES_PER_PLAYER, Deck
from barlang_shared.game.guard import StrategyError
from barlang_shared.game.money import Money
from barlang_shared.game.plain_struct import PlainStruct
from barlang_shared.game.player import Player
from barlang_shared.game.rules import MIN_PLAYERS, Terms
from barlang_shared.game.strategy import Seat
from barlang_shared.messages import events as ev

Events = list[ev.Event]


@mypyc_attr(allow_interpreted_subclasses=True)
class Dealer(PlainStruct):
    """Oszto: keeps one table, its till and its seats. The table goes by its dealer's name."""

    __match_args__ = ("name", "till", "terms", "seed", "seats", "stood", "to_eject")
    referee: ClassVar[bool] = False

    def __init__(
        self, name: str, till: Money, terms: Terms, seed: int, seats: Iterable[Player] = ()
    ) -> None:
        self.name, self.till, self.terms, self.seed = name, till, terms, seed
        self.seats = list(seats)
        # Those who have left their seats, until they are handed back to the den.
        self.stood: list[Player] = []
        self.to_eject: list[Player] = []

    def seat(self, player: Player, log: Events) -> bool:
        """jatekosLeul: give the player a seat. False if the table is full."""
        if len(self.seats) == self.terms.seats:
            return False
        player.sit_down()
        self.seats.append(player)
        log.append(ev.PlayerSat(self.name, player.name))
        return True

    def unseat(self, player: Player, reason: ev.StandingReason, log: Events) -> None:
        """jatekosFelall: stand the player up."""
        self.seats = [other for other in self.seats if other is not player]
        player.stand_up()
        (self.to_eject if reason in ("cheating", "banned") else self.stood).append(player)
        log.append(ev.PlayerStood(self.name, player.name, reason))

    def close(self, reason: ev.ClosingReason, log: Events) -> None:
        """befejez: stand everybody up, and close the table."""
        for player in self.seats:
            self.unseat(player, "closing", log)
        log.append(ev.TableClosed(self.name, self.till, reason))

    def play_round(
        self, chance: Chance, credit: Money, log: Events, logs_details: bool = True
    ) -> None:
        """jatekBonyolit: play a round, or tell a joke. The till may be overdrawn by `credit`.

        The details are the round's start, and each ante, card, declaration and prize. Leaving them
        out of the log makes a study faster.
        """
        players = self._invite(chance, log) if len(self.seats) >= MIN_PLAYERS else []
        if len(players) < MIN_PLAYERS:
            self._tell_joke(chance, log)
            return
        if logs_details:
            log.append(ev.RoundStarted(self.name, [player.name for player in players], credit))
        deck = self.fresh_deck(len(players), chance)
        played = Round(self.name, self.terms, players, deck, log, self.referee, logs_details)
        played.deal()
        played.take_turns(chance)
        self._hear_declarations(played, chance, log)
        self._pay_out(played, credit, log)
        log.append(ev.RoundEnded(self.name, played.pot, self.till))
        for player in players:
            player.end_round()
        for cheat in played.caught:
            self.unseat(cheat, "cheating", log)
        self._see_off(chance, log)

    def fresh_deck(self, players: int, chance: Chance) -> Deck:
        deck = Deck(COPIES_PER_PLAYER * players)
        deck.shuffle(chance)
        return deck

    def believes(self, player: Player, declared: int) -> bool:
        return True

    def _invite(self, chance: Chance, log: Events) -> list[Player]:
        players = []
        for player in self.seats:
            try:
                if player.wants_to_join(self._seat_of(player, chance)):
                    players.append(player)
                    continue
            except StrategyError as error:
                log.append(ev.StrategyFailed.of(error, self.name, player.name))
            log.append(ev.PlayerSatOut(self.name, player.name))
        return players

    def _tell_joke(self, chance: Chance, log: Events) -> None:
        log.append(ev.JokeTold(self.name))
        for player in self.seats:
            log.append(ev.PlayerBored(self.name, player.name))
            if player.get_bored(chance):
                self.unseat(player, "bored", log)

    def _hear_declarations(self, played: Round, chance: Chance, log: Events) -> None:
        for player in played.players:
            declared = played.declaration_of(player, chance)
            if declared != player.total:
                log.append(ev.LieTold(self.name, player.name, declared, player.total))
            if self.believes(player, declared):
                played.accept(player, declared)
            else:
                log.append(ev.CheatCaught(self.name, player.name, declared, player.total))
                played.reject(player)

    def _pay_out(self, played: Round, credit: Money, log: Events) -> None:
        """The pot goes into the till, and the prizes come out, as far as till and credit go."""
        rake, prizes = share_out(self.terms, played.pot, played.strengths)
        if rake:
            log.append(ev.RakeTaken(self.name, rake))
        if not prizes:
            log.append(ev.HouseWon(self.name, played.pot))
        self.till += played.pot
        shortfall = -self.till
        for place, prize in prizes:
            winner = played.players[place]
            paid = min(prize, self.till + credit)
            self.till -= paid
            winner.collect(paid)
            if played.logs_details:
                log.append(ev.PrizePaid(self.name, winner.name, paid, prize - paid))
            shortfall += prize
        if shortfall > 0:
            log.append(ev.LossReported(self.name, shortfall))

    def _see_off(self, chance: Chance, log: Events) -> None:
        for player in self.seats:
            try:
                if player.wallet < self.terms.ante:
                    self.unseat(player, "bankrupt", log)
                elif player.wants_to_leave(self._seat_of(player, chance)):
                    self.unseat(player, "choice", log)
            except StrategyError as error:
                log.append(ev.StrategyFailed.of(error, self.name, player.name))

    def _seat_of(self, player: Player, chance: Chance) -> Seat:
        terms, team = self.terms, player.team
        partners = [other.team for other in self.seats].count(team) - 1 if team else 0
        # By position, since matching this many keywords would slow every round.
        return Seat(
            player.wallet,
            player.brought,
            terms.ante,
            terms.card_price,
            len(self.seats) - 1,
            self.referee,
            whim(chance),
            terms,
            partners,
            self.name,
        )


@mypyc_attr(allow_interpreted_subclasses=True)
class Referee(Dealer):
    """OsztoBiro: a dealer who turns every hand over."""

    referee: ClassVar[bool] = True

    def believes(self, player: Player, declared: int) -> bool:
        """ellenőrzés: check the declared total against the cards."""
        return declared == player.total
