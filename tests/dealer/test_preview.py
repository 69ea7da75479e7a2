"""Rounds with persons: put down at each question, and replayed from the answers."""

from random import Random

import msgspec
import pytest

from barlang.dealer.dealer import Dealer, Referee
from barlang.dealer.preview import has_person, preview
from barlang.dealer.tables import Tables
from barlang_shared.game.deck import Deck
from barlang_shared.game.money import from_dollars as usd
from barlang_shared.game.person import SAFE_CHOICES, Person, RoundChoices
from barlang_shared.game.player import Cheater, Player
from barlang_shared.game.rules import Terms
from barlang_shared.game.strategy import PERSON
from barlang_shared.messages import events as ev
from barlang_shared.messages.codec import decoder, encode
from barlang_shared.messages.commands import PlayRound
from barlang_shared.messages.seats import TableView
from tests.support.dens import rules


def person(name, dollars=100):
    return Person(name, usd(dollars), PERSON)


def table(*players, kind=Dealer, seed=1, **terms):
    """The first player is seated, and the others come with the round."""
    dealer = kind("T", usd(200), Terms.within(rules(**terms)), seed, players[:1])
    return dealer, PlayRound("T", list(players[1:]), 0)


def stacked(kind, *cards):
    class Stacking(kind):
        def fresh_deck(self, players, chance):
            deck = Deck(0)
            deck.cards = list(cards)
            return deck

    return Stacking


def play(dealer, command, choose):
    """Every preview on the way, then the events of the real round and its answer."""
    answers, previews, log = RoundChoices(), [], []
    while True:
        before = repr((dealer, command))
        previews.append(seen := preview(dealer, command, answers))
        assert repr((dealer, command)) == before
        if not seen.question:
            return previews, log, Tables({"T": dealer}).handle(command, log, answers)
        answers.choices.append(choose(seen.question))


@pytest.mark.parametrize("seed", range(30))
def test_a_replay_changes_no_card_that_was_shown_and_ends_as_the_real_round(seed):
    players = [person("Éva"), Cheater("Anna", usd(50), "bold"), person("Pál", 17)]
    dealer, command = table(*players, kind=[Dealer, Referee][seed % 2], seed=seed)
    random = Random(seed)
    previews, log, _ = play(dealer, command, lambda question: random.choice(question.choices))
    for name in ("Éva", "Pál"):
        views = [seen.views[name] for seen in previews]
        dealt = [e.card for e in log if isinstance(e, ev.CardDealt) and e.player == name]
        assert all(v.me.hand.dealt == dealt[: len(v.me.hand.dealt)] for v in views if v.me.hand)
        assert [seen.wallet for seen in views[-1].players] == [each.wallet for each in players]
        assert all(v.question is None or v.question.player == name for v in views)
        assert msgspec.json.decode(msgspec.json.encode(views), type=list[TableView]) == views


@pytest.mark.parametrize("kind", [Dealer, Referee])
def test_a_view_does_not_depend_on_what_a_player_could_not_know(kind):
    """An honest 10 + 11 and a cheat who calls 7 + 8 the same look alike, until turned over."""

    def views(rival, cards, seed, cheat_rate):
        players = person("Éva"), rival("Anna", usd(50), "timid")
        dealer, command = table(
            *players, kind=stacked(kind, 11, 11, *cards), seed=seed, cheat_rate=cheat_rate
        )
        previews, _, _ = play(dealer, command, lambda question: question.choices[0])
        return [seen.views["Éva"] for seen in previews]

    honest = views(Player, (10, 11), seed=99, cheat_rate=0.1)
    lies = (views(Cheater, (7, 8), seed, cheat_rate=1) for seed in range(20))
    lying = next(seen for seen in lies if seen[-1].hands["Anna"].declared == 21)
    assert honest[:-1] == lying[:-1] and len(honest) == 3
    assert (honest[-1] == lying[-1]) == (kind is Dealer)
    assert lying[-1].hands["Anna"].cards == ([7, 8] if kind is Referee else [])


@pytest.mark.parametrize(
    ("dollars", "terms", "moves"),
    [
        (
            100,
            {},
            [["hold", "buy", "swap 1", "swap 2"], ["hold", "buy", "swap 1", "swap 2", "swap 3"]],
        ),
        (
            100,
            {"stop_at_bust": True},
            [["hold", "buy", "swap 1", "swap 2"], ["hold", "swap 1", "swap 2", "swap 3"]],
        ),
        (8, {}, [["hold", "buy"]]),
        (5, {}, []),
    ],
)
def test_only_what_is_allowed_is_offered(dollars, terms, moves):
    players = person("Éva", dollars), Player("Anna", usd(50), "timid")
    dealer, command = table(*players, kind=stacked(Dealer, 9, 8, 7, 7, 10), **terms)
    wishes = iter(["play", "buy"])

    def choose(question):
        wish = next(wishes, None)
        return wish if wish in question.choices else SAFE_CHOICES[question.kind]

    questions = [seen.question for seen in play(dealer, command, choose)[0][:-1]]
    assert [question.choices for question in questions if question.kind == "move"] == moves
    assert (questions[0].kind, questions[-1].kind) == ("join", "declare")


def test_a_swap_names_a_place_and_a_hand_of_21_is_not_asked_to_lie():
    players = person("Éva"), Player("Anna", usd(50), "timid")
    dealer, command = table(*players, kind=stacked(Dealer, 2, 11, 7, 7, 10))
    seen = preview(dealer, command, RoundChoices(["play", "swap 1"]))
    assert seen.question is None and seen.views["Éva"].me.hand.cards == [11, 10]
    with pytest.raises(ValueError, match="not offered 'swap 3'"):
        preview(dealer, command, RoundChoices(["play", "swap 3"]))


@pytest.mark.parametrize(("rivals", "reason"), [(2, "choice"), (1, "bored")])
def test_a_person_stands_up_only_when_leaving(rivals, reason):
    others = [Player(name, usd(50), "threshold") for name in "AB"[:rivals]]
    dealer, command = table(person("Éva"), *others)
    dealer.seats[0].boredom = 10**6
    assert has_person(dealer, command) and not has_person(*table(*others))
    assert preview(dealer, command, RoundChoices(["pass"])).views["Éva"].me.stood is None
    assert preview(dealer, command, RoundChoices(["pass"], ["Éva"])).views["Éva"].me.stood == reason


def test_a_person_is_stored_as_one():
    assert (
        decoder(Player)(encode(person("Éva"))) == person("Éva") != Player("Éva", usd(100), PERSON)
    )
