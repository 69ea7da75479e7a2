"""Tells the person what they would see from their seat, and no more.

The log knows every card and every lie. Here a rival's cards are shown only when a referee checks
them: a plain dealer turns no hand over, which is why a lie works there.
"""

from itertools import takewhile

from barlang.dealer.dealer import Dealer
from barlang.play.advice import Adviser
from barlang.play.round_record import RecordedHand, RoundRecord
from barlang.play.score import Score
from barlang.play.terminal import DIM, GREEN, PLAIN, RED, YELLOW, Terminal
from barlang.play.watched_den import WatchedDen
from barlang_shared.game.hand import BEST_TOTAL, LOSING, NATURAL, strength
from barlang_shared.messages import events as ev
from barlang_shared.wording.figures import clock
from barlang_shared.wording.words import Words


class Narrator:
    def __init__(
        self, den: WatchedDen, score: Score, adviser: Adviser, terminal: Terminal, say: Words
    ) -> None:
        self._den, self._score, self._adviser = den, score, adviser
        self._terminal, self._say, self._me = terminal, say, score.name
        self.dealer: Dealer | None = None
        """Of the table that the person is watching."""
        self.is_out = False
        """The den has sent the person away."""
        self._round: RoundRecord | None = None
        self._jokes = 0
        self._has_just_joked = False

    def follow(self, event: ev.Event) -> None:
        match event:
            case ev.PlayerSat(player=self._me):
                self._sit_down(self._den.tables[event.table])
            case ev.PlayerEjected(player=self._me):
                self.is_out = True
                self._tell("ejected", RED)
            case ev.PlayerLeft(player=self._me, reason="bankrupt"):
                self.is_out = True
                self._tell("bankrupt", YELLOW)
            case ev.DayClosed() if event.reason != "ordered":
                self._tell(f"closed.{event.reason}", YELLOW)
            case _ if self.dealer and getattr(event, "table", None) == self.dealer.name:
                if self._round:
                    self._round.follow(event)
                    self._in_a_round(event, self._round, self.dealer)
                else:
                    self._between_rounds(event, self.dealer)

    def _sit_down(self, dealer: Dealer) -> None:
        say, terms = self._say, dealer.terms
        self.dealer, self._has_just_joked = dealer, False
        self._terminal.tell()
        self._tell(
            "sat.referee" if dealer.referee else "sat.dealer",
            table=dealer.name,
            ante=say.dollars(terms.ante),
            card_price=say.dollars(terms.card_price),
            swap_price=say.dollars(terms.swap_price),
        )
        names = (player.name for player in dealer.seats)
        if earlier := list(takewhile(lambda name: name != self._me, names)):
            self._tell("sat.beside", DIM, names=", ".join(earlier))

    def _between_rounds(self, event: ev.Event, dealer: Dealer) -> None:
        match event:
            case ev.RoundStarted():
                self._start_round(event, dealer)
            case ev.PlayerStood(player=self._me):
                if event.reason == "bankrupt":
                    self._tell("stood.you", YELLOW)
                if event.reason != "closing":  # The next event says why the table closes.
                    self.dealer = None
            case ev.TableClosed():
                self.dealer = None
                if event.reason == "low_till":
                    self._tell("table_closed", YELLOW)
            case ev.PlayerSat():
                self._tell("rival.sat", DIM, name=event.player)
            case ev.PlayerSatOut() if event.player != self._me:
                self._tell("rival.sat_out", DIM, name=event.player)
            case ev.PlayerStood() if event.reason != "closing":
                self._tell(f"stood.{event.reason}", DIM, name=event.player)
            case ev.JokeTold() if not self._has_just_joked:
                jokes = self._say("jokes").splitlines()
                self._tell("joke", joke=jokes[(dealer.seed + self._jokes) % len(jokes)])
                self._jokes, self._has_just_joked = self._jokes + 1, True

    def expect_a_joke(self) -> None:
        """A wait gets one joke, however many the dealer tells. This begins another wait."""
        self._has_just_joked = False

    def _start_round(self, event: ev.RoundStarted, dealer: Dealer) -> None:
        say, ante = self._say, dealer.terms.ante
        self._round, self._has_just_joked = RoundRecord(dealer.terms, event.players), False
        role = say("referee" if dealer.referee else "dealer")
        self._terminal.heading(f"{clock(self._den.state.tick)} · {dealer.name}, {role}")
        self._tell(
            "round",
            names=", ".join(say("you") if name == self._me else name for name in event.players),
            ante=say.dollars(ante),
        )

    def _in_a_round(self, event: ev.Event, played: RoundRecord, dealer: Dealer) -> None:
        say, mine = self._say, played.hands.get(self._me)
        match event:
            case ev.CardDealt(player=self._me) | ev.CardSwapped(player=self._me):
                if mine and len(mine.cards) > 1:
                    self._show_cards(mine.cards)
            case ev.DeckEmpty(player=self._me):
                self._tell("deck_empty", YELLOW)
            case ev.PlayerStopped() if event.player != self._me:
                self._tell_turn(event.player, played)
            case ev.HandDeclared():
                if event.player == next(iter(played.hands)):
                    self._terminal.tell()
                self._tell_declaration(event.player, played.hands[event.player], dealer.referee)
            case ev.CheatCaught():
                self._tell_of(event.player, "caught", RED, total=event.actual)
            case ev.RakeTaken():
                self._tell("rake", amount=say.dollars(event.amount))
            case ev.PrizePaid():
                style = GREEN if event.player == self._me else YELLOW
                self._tell_of(event.player, "won", style, amount=say.dollars(event.amount))
                if event.unpaid:
                    self._tell("unpaid", YELLOW, amount=say.dollars(event.unpaid))
            case ev.HouseWon():
                self._tell("house_won", YELLOW, amount=say.dollars(event.amount))
            case ev.RoundEnded():
                self._round = None
                if mine:
                    self._score.add_round(played, self._adviser)
                    net = say.dollars(mine.prize - mine.paid, signed=True)
                    self._tell("round_ended", net=net, wallet=say.dollars(self._score.wallet))

    def _show_cards(self, cards: list[int]) -> None:
        total = sum(cards)
        kinds = {NATURAL: "natural", LOSING: "over" if total > BEST_TOTAL else "under"}
        kind = kinds.get(strength(total, len(cards)), "good")
        self._terminal.cards(cards, self._say(f"hand.{kind}", total=total))

    def _tell_turn(self, name: str, played: RoundRecord) -> None:
        say, hand = self._say, played.hands[name]
        bought = len(hand.cards) - 2
        moves = ["buys"] * bool(bought) + ["swaps"] * hand.has_swapped
        self._terminal.pause()
        self._tell(
            "rival." + ("_and_".join(moves) or "holds"),
            name=name,
            count=bought,
            paid=say.dollars(hand.paid - played.terms.ante),
            pot=say.dollars(played.pot),
        )

    def _tell_declaration(self, name: str, hand: RecordedHand, is_checked: bool) -> None:
        if name == self._me:
            self._tell("declared.you", total=hand.declared)
            return
        self._terminal.pause()
        if is_checked:
            cards = " + ".join(map(str, hand.cards))
            self._tell("declared.shown", name=name, total=hand.declared, cards=cards)
        else:
            self._tell("declared.hidden", name=name, total=hand.declared, count=len(hand.cards))

    def _tell_of(self, name: str, key: str, style: str, /, **fields: object) -> None:
        self._tell(f"{key}.you" if name == self._me else key, style, 0, name=name, **fields)

    def _tell(self, key: str, style: str = PLAIN, /, count: int = 0, **fields: object) -> None:
        self._terminal.tell(self._say(key, count, **fields), style)
