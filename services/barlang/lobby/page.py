"""The seat's page, and a seat in the words that it shows. The script only puts them in place."""

from collections.abc import Sequence
from typing import Any

from barlang.output.page import render
from barlang_shared.game.hand import kind_of_hand
from barlang_shared.game.money import Money
from barlang_shared.game.person import Question
from barlang_shared.messages.seats import Invitee, SeenHand, SeenPlayer, TableView
from barlang_shared.wording import Lang, Words
from barlang_shared.wording.figures import clock
from barlang_shared.wording.settings import house_rules


def seat_page(lang: Lang) -> str:
    return render("lobby/seat.html", Words("seat", lang))


def page_view(seat: Invitee, lang: Lang) -> dict[str, Any]:
    say, now, last = Words("seat", lang), seat.table, seat.last_round
    # Until the next deal, the last round stays on the table.
    shown = now if now and (now.hands or not last) else last
    return {
        "name": seat.name,
        "wallet": _dollars(say, seat.wallet),
        "status": _status(seat, say),
        "missed": say("missed", seat.misses) if seat.misses and not seat.leaving else None,
        "table": shown and _table(shown, say),
        "company": _company(now, say) if now and now is not shown else None,
        "result": _result(last, say) if last else None,
        "turn": _turn(now, seat.asked.question, say) if now and seat.asked else None,
        "may_leave": not seat.leaving,
    }


def _status(seat: Invitee, say: Words) -> str:
    if seat.place == "home":
        return say(f"home.{seat.leaving}", wallet=_dollars(say, seat.wallet))
    if seat.leaving:
        return say("leaving")
    if not (view := seat.table):
        return say(seat.place)
    if seat.asked:
        kind = seat.asked.question.kind
        return say(f"ask.{kind}.referee" if kind == "declare" and view.referee else f"ask.{kind}")
    if view.is_over:
        return say("between_rounds" if view.hands else "too_few")
    # Nobody is named at the showdown, where only a hand below 21 is asked.
    turns = [name for name, hand in view.hands.items() if not hand.has_played]
    return say("their_turn", name=turns[0]) if turns and turns[0] != view.you else say("waiting")


def _company(view: TableView, say: Words) -> str:
    names = [player.name for player in view.players if player is not view.me and not player.stood]
    return say("company", table=view.table, names=say.some(names, len(names)))


def _table(view: TableView, say: Words) -> dict[str, Any]:
    prices = {
        name: _dollars(say, getattr(view.terms, name))
        for name in ("ante", "card_price", "swap_price")
    }
    return {
        "name": view.table,
        "role": f"{say('referee' if view.referee else 'dealer')} · {clock(view.tick)}",
        "pot": _dollars(say, view.pot) if view.hands else None,
        "terms": f"{say('prices', 0, **prices)} {house_rules(view.terms, say.lang)}",
        "players": [_player(player, view, say) for player in view.players],
    }


def _player(player: SeenPlayer, view: TableView, say: Words) -> dict[str, Any]:
    hand, is_you = player.hand, player is view.me
    notes = _deeds(hand, say) if hand else [say("sits_out")] * player.sits_out
    if player.stood:
        notes.append(say("stands_up"))
    cards: Sequence[int | None] = hand.cards if hand else []
    if hand and not cards:
        cards = [None] * hand.card_count
    return {
        "name": say("you") if is_you else player.name,
        "is_you": is_you,
        "wallet": _dollars(say, player.wallet),
        "cards": [{"value": card} for card in cards],
        "count": hand and say("cards", hand.card_count),
        "total": _total(hand.cards, say) if hand and hand.cards else None,
        "notes": " · ".join(notes) or None,
        "fate": hand and ("caught" if hand.caught else None if hand.prize is None else "won"),
    }


def _total(cards: list[int], say: Words) -> str:
    return Words("play", say.lang)(f"hand.{kind_of_hand(cards)}", total=sum(cards))


def _deeds(hand: SeenHand, say: Words) -> list[str]:
    bought = hand.card_count - 2
    deeds = {
        say("holds"): hand.has_played and not (bought or hand.has_swapped),
        say("buys", bought): bought,
        say("swaps"): hand.has_swapped,
        say("deck_empty"): hand.found_deck_empty,
        say("declares", total=hand.declared): hand.declared is not None,
        say("caught"): hand.caught,
        say("wins", amount=_dollars(say, hand.prize or 0)): hand.prize is not None,
        say("unpaid", amount=_dollars(say, hand.unpaid)): hand.unpaid,
    }
    return [deed for deed, happened in deeds.items() if happened]


def _result(view: TableView, say: Words) -> dict[str, Any]:
    winners = [name for name, hand in view.hands.items() if hand.prize is not None]
    outcome = "won.you" if view.you in winners else "won" if winners else "won.nobody"
    sentences = [say(outcome, len(winners), names=", ".join(winners))]
    if view.rake:
        sentences.append(say("rake", amount=_dollars(say, view.rake)))
    net = view.me.hand.profit if view.me.hand else None
    return {
        "text": " ".join(sentences),
        "net": None if net is None else _dollars(say, net, signed=True),
        "trend": net and ("up" if net > 0 else "down"),
    }


def _turn(view: TableView, question: Question, say: Words) -> dict[str, Any]:
    """A swap's button shows only its card, so that a long hand's buttons leave the hand in view."""
    terms, cards = view.terms, view.me.hand.cards if view.me.hand else []
    prices = {"play": terms.ante, "buy": terms.card_price, "swap": terms.swap_price}
    buttons, swap_offer = [], None
    for choice in question.choices:
        move, _, place = choice.partition(" ")
        number = cards[int(place) - 1] if place else question.lie if move == "lie" else sum(cards)
        price = _dollars(say, prices.get(move, 0))
        label = say(f"button.{move}", number=number, price=price)
        text, key = (number, place) if place else (label, say(f"key.{move}"))
        buttons.append({"choice": choice, "label": label, "text": text, "key": key})
        if place:
            swap_offer = say("swap_offer", price=price)
    return {"buttons": buttons, "swap_offer": swap_offer}


def _dollars(say: Words, amount: Money, signed: bool = False) -> str:
    """A Hungarian amount has spaces, at which a line must not break."""
    return say.dollars(amount, signed=signed).replace(" ", "\N{NO-BREAK SPACE}")
