"""Tells what happens at the table, from the views of one seat."""

from collections.abc import Callable, Iterator
from functools import partial

from barlang.play.terminal import DIM, GREEN, PLAIN, RED, YELLOW, Terminal
from barlang_shared.game.hand import kind_of_hand
from barlang_shared.messages.seats import SeenHand, TableView
from barlang_shared.wording import Words
from barlang_shared.wording.figures import clock

# Each step shows one thing. A later view of a tick gives the same steps, and then more.
Steps = Iterator[Callable[[], None]]


class Narrator:
    def __init__(self, terminal: Terminal, say: Words) -> None:
        self._terminal, self._say = terminal, say
        self._tick, self._steps_told = (0, 0), 0
        self._table, self._has_just_sat = "", False
        self._jokes = 0
        self.has_just_joked = False
        """The dealer jokes at every tick of a wait, but only the first joke is shown."""

    def tell(self, view: TableView) -> None:
        """Show what is new since the last view."""
        if (view.day, view.tick) != self._tick:
            self._tick, self._steps_told = (view.day, view.tick), 0
            # Over a link, the view in which the person sat down may have been missed.
            self._has_just_sat = view.me.is_new or view.table != self._table
            self._table = view.table
        steps = list(self._story(view))
        for step in steps[self._steps_told :]:
            step()
        self._steps_told = len(steps)

    def _story(self, view: TableView) -> Steps:
        rivals = [player for player in view.players if player.name != view.you]
        if self._has_just_sat:
            yield partial(self._sit_down, view)
            newcomers = view.players[view.players.index(view.me) + 1 :]
        else:
            newcomers = [rival for rival in rivals if rival.is_new]
        yield from (self._line("rival.sat", DIM, name=rival.name) for rival in newcomers)
        yield from (self._line("rival.sat_out", DIM, name=r.name) for r in rivals if r.sits_out)
        if view.hands:
            yield partial(self._start_round, view)
            yield from self._turns(view)
            yield from self._declarations(view)
        if view.is_over:
            yield from self._payout(view) if view.hands else [self._joke]
            yield from (self._line(f"stood.{r.stood}", DIM, name=r.name) for r in rivals if r.stood)
            if view.me.stood == "bankrupt":
                yield self._line("stood.you", YELLOW)

    def _turns(self, view: TableView) -> Steps:
        say, ante = self._say, view.terms.ante
        pot = ante * len(view.hands)
        if mine := view.hands.get(view.you):
            yield partial(self._show_cards, mine.dealt[:2])
        for name, hand in view.hands.items():
            pot += hand.stake - ante
            if name == view.you:
                yield from self._own_turn(hand)
            elif hand.has_played:
                bought = hand.card_count - 2
                moves = "_and_".join(["buys"] * bool(bought) + ["swaps"] * hand.has_swapped)
                amounts = {"paid": say.dollars(hand.stake - ante), "pot": say.dollars(pot)}
                yield self._terminal.pause
                yield self._line(f"rival.{moves or 'holds'}", PLAIN, bought, name=name, **amounts)

    def _own_turn(self, hand: SeenHand) -> Steps:
        for count in range(3, len(hand.dealt) + 1):
            yield partial(self._show_cards, hand.dealt[:count])
        if hand.has_swapped:
            yield partial(self._show_cards, hand.cards)
        if hand.found_deck_empty:
            yield self._line("deck_empty", YELLOW)

    def _declarations(self, view: TableView) -> Steps:
        for place, (name, hand) in enumerate(view.hands.items()):
            if hand.declared is None:
                return
            if not place:
                yield self._terminal.tell
            if name == view.you:
                kind = "you"
            else:
                kind = "shown" if hand.cards else "hidden"
                yield self._terminal.pause
            fields = {"name": name, "total": hand.declared, "cards": as_a_sum(hand.cards)}
            yield self._line(f"declared.{kind}", PLAIN, hand.card_count, **fields)
            if hand.caught:
                key = "caught.you" if name == view.you else "caught"
                yield self._line(key, RED, name=name, total=sum(hand.cards))

    def _payout(self, view: TableView) -> Steps:
        dollars = self._say.dollars
        if view.rake:
            yield self._line("rake", amount=dollars(view.rake))
        for name, hand in view.hands.items():
            if hand.prize is not None:
                key, style = ("won.you", GREEN) if name == view.you else ("won", YELLOW)
                yield self._line(key, style, name=name, amount=dollars(hand.prize))
            if hand.unpaid:
                yield self._line("unpaid", YELLOW, amount=dollars(hand.unpaid))
        if all(hand.prize is None for hand in view.hands.values()):
            yield self._line("house_won", YELLOW, amount=dollars(view.pot))
        if mine := view.me.hand:
            net = dollars(mine.profit, signed=True)
            yield self._line("round_ended", net=net, wallet=dollars(view.me.wallet))

    def _sit_down(self, view: TableView) -> None:
        say, tell = self._say, self._terminal.tell
        self.has_just_joked = False
        names = ("ante", "card_price", "swap_price")
        prices = {name: say.dollars(getattr(view.terms, name)) for name in names}
        tell()
        tell(say("sat.referee" if view.referee else "sat.dealer", 0, table=view.table, **prices))
        if earlier := view.players[: view.players.index(view.me)]:
            tell(say("sat.beside", names=", ".join(player.name for player in earlier)), DIM)

    def _start_round(self, view: TableView) -> None:
        say, self.has_just_joked = self._say, False
        role = say("referee" if view.referee else "dealer")
        names = ", ".join(say("you") if name == view.you else name for name in view.hands)
        self._terminal.heading(f"{clock(view.tick)} · {view.table}, {role}")
        self._terminal.tell(say("round", names=names, ante=say.dollars(view.terms.ante)))

    def _show_cards(self, cards: list[int]) -> None:
        self._terminal.cards(cards, self._say(f"hand.{kind_of_hand(cards)}", total=sum(cards)))

    def _joke(self) -> None:
        if not self.has_just_joked:
            jokes = self._say("jokes").splitlines()
            self._terminal.tell(self._say("joke", joke=jokes[self._jokes % len(jokes)]))
            self._jokes, self.has_just_joked = self._jokes + 1, True

    def _line(
        self, key: str, style: str = PLAIN, count: int = 0, /, **fields: object
    ) -> Callable[[], None]:
        return partial(self._terminal.tell, self._say(key, count, **fields), style)


def as_a_sum(cards: list[int]) -> str:
    return " + ".join(map(str, cards))
