"""The terminal's side of a seat. It knows of the den only the views that it is given."""

from typing import Literal

from rich.cells import cell_len

from barlang.play.advice import BUY, HOLD, Adviser, Departure, Option, Score, best_of
from barlang.play.menu import Menu, MenuItem
from barlang.play.narrator import Narrator, as_a_sum
from barlang.play.terminal import BOLD, DIM, PLAIN, YELLOW, Terminal
from barlang_shared.game.hand import Move
from barlang_shared.game.money import CENT, Money
from barlang_shared.game.person import Question
from barlang_shared.game.rules import MIN_PLAYERS, Terms
from barlang_shared.messages.seats import TableView
from barlang_shared.wording import Words
from barlang_shared.wording.settings import house_rules

Intent = Literal["join", "sit_out", "change"]

_ANY_SWAP = Option(Move.SWAP)


class TerminalGuest:
    """Once `terminal.has_left` is set, each question gets its safe choice, unasked."""

    def __init__(self, wallet: Money, terminal: Terminal, say: Words, shows_advice: bool) -> None:
        self.terminal, self.say, self.score = terminal, say, Score(wallet)
        self.menu, self.narrator = Menu(terminal, say, shows_advice), Narrator(terminal, say)
        self._adviser = Adviser(lambda players: terminal.tell(say("solving", players), DIM))

    def welcome(self, name: str, terms: Terms | None = None) -> None:
        self.terminal.heading("Kártyabarlang")
        self.terminal.tell(self.say("welcome", name=name))
        if terms:
            self.tell_house_rules(terms)
        self.terminal.tell(self.say("welcome.keys"), DIM)

    def tell_house_rules(self, terms: Terms) -> None:
        if in_force := house_rules(terms, self.say.lang):
            self.terminal.tell(in_force, YELLOW)

    def see(self, view: TableView) -> None:
        """Takes the views of a tick in order, and its last one only once."""
        self.narrator.tell(view)
        if view.is_over and view.me.hand:
            self.score.add_round(view, self._adviser)

    def answer(self, view: TableView, question: Question) -> str:
        """One of the question's choices. `see` the view first."""
        if question.kind == "join":
            return "play" if self.choose_intent(view, may_change=False) == "join" else "pass"
        if question.kind == "move":
            return self._choose_move(view, question)
        totals = {"truth": sum(view.hands[view.you].cards), "lie": question.lie}
        choices = [self.menu.choice(name, name, total=totals[name]) for name in question.choices]
        key = "ask.declare.referee" if view.referee else "ask.declare.dealer"
        return self.menu.ask(self.say(key), choices, "truth") or "truth"

    def choose_intent(self, view: TableView, may_change: bool) -> Intent:
        """What to do about the next round. One who goes home gives up the seat, as in `change`."""
        menu, say, question = self.menu, self.say, self.say("ask.next_round")
        seated = [player.name for player in view.players if not player.stood]
        if menu.shows_advice and len(seated) >= MIN_PLAYERS and not self.terminal.has_left:
            value = self._adviser.seat_value(view.terms, seated, view.you)
            question += " " + say("seat_value", value=say.money(value, signed=True))
        intents: list[Intent] = ["join", "sit_out", "change"] if may_change else ["join", "sit_out"]
        choices = [
            menu.choice(intent, intent, ante=say.dollars(view.terms.ante)) for intent in intents
        ]
        self.narrator.has_just_joked = False
        return menu.ask(question, [*choices, menu.choice(None, "home")], "join") or "change"

    def tell_result(self) -> None:
        terminal, say, score = self.terminal, self.say, self.score
        terminal.heading(say("result"))
        brought, wallet = say.dollars(score.brought), say.dollars(score.wallet)
        if not score.rounds:
            terminal.tell(say("result.no_rounds", wallet=wallet))
            return
        terminal.tell(say("result.rounds", score.rounds, brought=brought, wallet=wallet))
        counts = {"departures": len(score.departures), "lying": score.lies}
        rows = {
            part: (say(f"split.{part}", counts.get(part, 0)), say.money(amount, signed=True))
            for part, amount in score.split()._asdict().items()
            if part != "lying" or score.lies
        }
        column, width = (max(map(cell_len, texts)) for texts in zip(*rows.values(), strict=True))
        for part, (label, figure) in rows.items():
            style = BOLD if part == "result" else PLAIN
            terminal.row(label, figure.rjust(width), column, style, "  ")
        if worst := max(score.departures, key=lambda departure: departure.cost, default=None):
            chosen, advised = (
                say(f"move.{option.move.name.lower()}", card=option.card)
                for option in (worst.chosen, worst.advised)
            )
            cards, cost = as_a_sum(worst.cards), say.money(worst.cost)
            terminal.tell(
                say("result.costliest", cards=cards, chosen=chosen, advised=advised, cost=cost)
            )
        terminal.tell(say("result.about_luck"), DIM)

    def _choose_move(self, view: TableView, question: Question) -> str:
        cards = view.hands[view.you].cards
        # The cheapest come first, to win a tie.
        choices = {HOLD: "hold", BUY: "buy"} | {
            Option(Move.SWAP, card): f"swap {cards.index(card) + 1}" for card in sorted(cards)
        }
        options = [option for option, choice in choices.items() if choice in question.choices]
        worths = self._adviser.worths(view, options)
        if not worths and self.menu.shows_advice:
            self.terminal.tell(self.say("advice.none"), DIM)
        chosen, advised = self._ask_move(view, options, worths), best_of(options, worths)
        if self.terminal.has_left:
            self.terminal.tell(self.say("left_in_a_round"), DIM)
        if worths and (cost := worths[advised] - worths[chosen]) > CENT // 2:
            self.score.departures.append(Departure(cost, cards, chosen, advised))
        return choices[chosen]

    def _ask_move(
        self, view: TableView, options: list[Option], worths: dict[Option, Money]
    ) -> Option:
        menu, say = self.menu, self.say

        def choice(option: Option, name: str, price: Money = 0) -> MenuItem[Option]:
            named = menu.choice(option, name, price=say.dollars(price))
            return named._replace(worth=worths.get(option))

        choices = [choice(HOLD, "hold")]
        if BUY in options:
            choices.append(choice(BUY, "buy", view.terms.card_price))
        if swaps := [option for option in options if option.move is Move.SWAP]:
            # The menu lists a swap once, at its best. A shortcut such as `s 7` names the card.
            best = best_of(swaps, worths)
            choices.append(choice(best, "swap", view.terms.swap_price)._replace(value=_ANY_SWAP))
            choices += [
                MenuItem(s, [f"{k} {s.card}" for k in menu.keys("swap")], "") for s in swaps
            ]
        total, pot, wallet = sum(view.hands[view.you].cards), view.pot, view.me.wallet
        question = say("ask.move", total=total, pot=say.dollars(pot), wallet=say.dollars(wallet))
        while (answer := menu.ask(question, choices, best_of(options, worths))) == _ANY_SWAP:
            cards = [
                MenuItem(
                    swap, [str(swap.card)], say("choice.card", card=swap.card), worths.get(swap)
                )
                for swap in swaps
            ]
            answer = menu.ask(say("ask.card"), [*cards, menu.choice(_ANY_SWAP, "back")], best)
            if answer != _ANY_SWAP:
                break
        return answer or HOLD
