"""The advice, and the split of the result."""

import re
from fractions import Fraction
from itertools import combinations_with_replacement

import pytest

from barlang.dealer.dealer import Dealer
from barlang.dealer.preview import preview
from barlang.play.advice import BUY, HOLD, Adviser, Option, Score
from barlang_shared.game.deck import CARDS
from barlang_shared.game.hand import Move
from barlang_shared.game.money import CENT, DOLLAR
from barlang_shared.game.odds import card_to_give_up
from barlang_shared.game.person import Person, RoundChoices
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Terms
from barlang_shared.game.strategies import equilibrium_at
from barlang_shared.game.strategy import PERSON, Turn
from barlang_shared.messages.commands import PlayRound
from tests.play.answers import SMALL, enter, replying
from tests.support.dens import rules

TERMS = Terms.within(rules(seats=2, cheat_rate=0.1))
RICH = ("--money", "1000000")


def turn_with(*cards):
    pot = 2 * TERMS.ante + (len(cards) - 2) * TERMS.card_price
    prices = TERMS.card_price, TERMS.swap_price
    return Turn(cards, sum(cards), 100 * DOLLAR, pot, *prices, 1, 1, 0.5, TERMS)


def worths_of(*cards):
    players = [Person("Éva", 100 * DOLLAR, PERSON), Player("Anna", 100 * DOLLAR, "threshold")]
    answers = RoundChoices(["play", *["buy"] * (len(cards) - 2)])
    view = preview(Dealer("T", 0, TERMS, 1), PlayRound("T", players, 0), answers).views["Éva"]
    view.me.hand.cards = list(cards)
    options = [HOLD, BUY, *(Option(Move.SWAP, card) for card in cards)]
    return Adviser(lambda players: None).worths(view, options)


def test_a_swap_of_the_solvers_card_has_the_solvers_worth():
    for cards in combinations_with_replacement(CARDS, 3):
        turn = turn_with(*cards)
        worth = worths_of(*cards)[Option(Move.SWAP, card_to_give_up(cards))]
        assert abs(worth - equilibrium_at(turn).worths(turn)[Move.SWAP]) <= 1


def test_a_swap_that_cannot_help_loses_the_whole_stake():
    worths = worths_of(2, 11)
    assert worths[Option(Move.SWAP, 11)] == -15 * DOLLAR < worths[Option(Move.SWAP, 2)]


def test_hands_beyond_the_solver():
    lost = worths_of(*range(1, 12))
    assert (lost[HOLD], lost[BUY]) == (-32 * DOLLAR, -35 * DOLLAR)
    assert worths_of(1, 1, 1, 1, 2, 2, 2, 2, 3, 3) == {}


def test_the_move_that_enter_takes_is_marked_and_worth_most(play):
    day = play(enter, *SMALL, *RICH, "--swap-price", "2", "--hours", "2")
    taken = set()
    for question in (question for question in day.questions if "Your turn" in question):
        rows = re.findall(r"^(.) (\w): .*  ([-+]?)\$([\d.]+)$", question, re.MULTILINE)
        worths = {key: Fraction(sign + amount) for _, key, sign, amount in rows}
        [marked] = [key for mark, key, *_ in rows if mark == "›"]
        assert worths[marked] == max(worths.values())
        assert question.splitlines()[-1].startswith(f"[{marked}")
        taken.add(marked)
    assert taken == set("hbs")


def test_hidden_advice_shows_no_figure_and_is_still_taken(play):
    hidden = play([""] * 20, *SMALL, "--no-advice")
    assert hidden.log == play([""] * 20, *SMALL).log
    assert not re.search(r"›|expects|\[[hbs]", "".join(hidden.questions))


def test_the_wrong_card_costs_the_difference_that_was_shown(play):
    def answer(question):
        if "Which card" in question:
            worths.update(re.findall(r"give up the (\d+) ([-+]\$[\d.]+)", question))
            return min(worths, key=lambda card: Fraction(worths[card].replace("$", "")))
        if "Your turn" in question:
            best.append(re.search(r"› .*? ([-+]\$[\d.]+)", question)[1])
            return "s"
        return None if worths else ""

    worths, best = {}, []
    day = play(answer, *SMALL, "--swap-price", "1", seed=3)
    amounts = sorted(Fraction(text.replace("$", "")) for text in worths.values())
    assert amounts[0] < amounts[1]
    cost = Fraction(best[0].replace("$", "")) - amounts[0]
    assert abs(day.split["Your departures"] + cost) <= Fraction(1, 100)


def test_a_lie_is_worth_the_prize_less_what_the_truth_would_have_won(play, files):
    den = files("Anna,9000,no\n")
    day = play(replying(declare="l"), *den, *SMALL, *RICH, "--hours", "2", "--strategy", "best")
    gained = 0
    for lie in day.mine("lie_told"):
        events = [event for event in day.log if event["tick"] == lie["tick"]]
        of = {(event["type"], event.get("player")): event for event in events}
        pot = Fraction(of["round_ended", None]["pot"])
        mine, hers = lie["actual"], of["hand_declared", "Anna"]["total"]
        cards = [e for e in events if e["type"] == "card_dealt" and e["player"] == "Anna"]
        hers = hers if hers <= 21 or (hers == 22 and len(cards) == 2) else 0
        if 17 <= mine <= 20 and mine >= hers:
            gained -= pot / 2 if mine == hers else pot
        gained += Fraction(of.get(("prize_paid", "Guest"), {"amount": 0})["amount"])
    assert day.split["Your lies"] == gained > 0


def test_a_caught_lie_costs_the_pot_that_the_hand_would_have_won(play, files):
    def lie_with_20(question):
        return "l" if "truth, 20" in question else ""

    den = files("Anna,9000,no\n", "name,role\nDóra,referee\n")
    day = play(lie_with_20, *den, *SMALL, *RICH, "--strategy", "timid")
    assert day.split["Your lies"] == -Fraction(day.events("round_ended")[-1]["pot"])


@pytest.mark.parametrize("answer", [replying(move="h"), replying(move="s")], ids=["hold", "swap"])
def test_bad_play_is_not_put_down_to_luck(play, files, answer):
    """Against an honest rival who plays best, luck is only the cards, and averages out."""
    den = files("Anna,1000000,no\n")
    day = play(answer, *den, *SMALL, *RICH, "--strategy=best", "--cheat-rate=0", "--hours=20")
    # A round's result has a deviation of at most $12, so 600 rounds have one of under $300.
    assert abs(day.split["Luck"]) < 600 < 1500 < -day.split["Your departures"]


def test_shares_of_a_cent_still_add_up():
    score = Score(0, result=CENT // 2, expected=CENT + 5, won_by_lying=CENT + 5)
    assert score.split() == (CENT, 0, CENT, -2 * CENT, 0)
