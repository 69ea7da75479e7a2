"""The question of a turn: hold, buy or swap, with what each is worth."""

from barlang.play.advice import BUY, HOLD, Option, best_of
from barlang.play.menu import Choice, Menu
from barlang_shared.game.hand import Move
from barlang_shared.game.money import Money
from barlang_shared.game.strategy import Turn
from barlang_shared.wording.words import Words

_ANY_SWAP = Option(Move.SWAP)


def options_at(turn: Turn, may_buy: bool) -> list[Option]:
    """The cheapest come first, to win a tie."""
    cards = sorted(set(turn.cards)) if turn.wallet >= turn.swap_price else []
    return [HOLD, *[BUY] * may_buy, *(Option(Move.SWAP, card) for card in cards)]


def choose_move(
    turn: Turn, options: list[Option], worths: dict[Option, Money], menu: Menu, say: Words
) -> Option:
    """One who leaves holds, and so pays nothing more."""

    def choice(option: Option, name: str, price: Money = 0) -> Choice[Option]:
        named = menu.choice(option, name, price=say.dollars(price))
        return named._replace(worth=worths.get(option))

    advised = best_of(options, worths)
    choices = [choice(HOLD, "hold")]
    if BUY in options:
        choices.append(choice(BUY, "buy", turn.card_price))
    if swaps := [option for option in options if option.move is Move.SWAP]:
        # The menu lists a swap once, at its best. A shortcut such as `s 7` names the card.
        best_swap = best_of(swaps, worths)
        choices.append(choice(best_swap, "swap", turn.swap_price)._replace(value=_ANY_SWAP))
        choices += [
            Choice(swap, [f"{key} {swap.card}" for key in menu.keys("swap")], "") for swap in swaps
        ]
    question = say(
        "ask.move", total=turn.total, pot=say.dollars(turn.pot), wallet=say.dollars(turn.wallet)
    )
    while (answer := menu.ask(question, choices, advised)) == _ANY_SWAP:
        cards = [
            Choice(swap, [str(swap.card)], say("choice.card", card=swap.card), worths.get(swap))
            for swap in swaps
        ]
        answer = menu.ask(say("ask.card"), [*cards, menu.choice(_ANY_SWAP, "back")], best_swap)
        if answer != _ANY_SWAP:
            break
    return answer or HOLD
