from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from barlang_shared.console import printable
from barlang_shared.game.chance import derive_chance
from barlang_shared.game.deck import Deck, EmptyDeck
from barlang_shared.game.hand import NATURAL, strength
from barlang_shared.game.money import CENT, exact, from_dollars, to_dollars
from barlang_shared.game.names import ban_key, clean_name, name_key
from barlang_shared.game.player import Cheater, Player
from barlang_shared.tracked_dict import TrackedDict


def shuffled(copies, tick=0):
    deck = Deck(copies)
    deck.shuffle(derive_chance(1, 1, tick, "test"))
    return deck


def test_a_deck_gives_each_card_once_and_then_raises():
    deck = shuffled(4)
    cards = [deck.draw() for _ in range(44)]
    assert Counter(cards) == dict.fromkeys(range(1, 12), 4)
    assert cards != list(range(1, 12)) * 4
    with pytest.raises(EmptyDeck):
        deck.draw()


def test_naturals_in_the_opening_deal_come_as_often_as_they_should():
    deals, naturals = 20_000, Counter()
    for tick in range(deals):
        deck = shuffled(8, tick)
        hands = [strength(deck.draw() + deck.draw(), 2) for _ in range(4)]
        naturals[min(hands.count(NATURAL), 2)] += 1
    for count, chance in enumerate((0.906520, 0.090851, 0.002629)):
        four_sigma = 4 * (chance * (1 - chance) / deals) ** 0.5
        assert naturals[count] / deals == pytest.approx(chance, abs=four_sigma)


def test_chance_follows_from_each_of_its_four_parts_and_nothing_else():
    places = [(1, 1, 1, "a"), (2, 1, 1, "a"), (1, 2, 1, "a"), (1, 1, 2, "a"), (1, 1, 1, "b")]
    rolls = [derive_chance(*place)() for place in places]
    assert len(set(rolls)) == len(places)
    assert rolls == [derive_chance(*place)() for place in places]


@given(st.integers(-(10**15), 10**15))
def test_money_as_text_is_read_back_exactly(amount):
    assert Fraction(exact(amount)) == to_dollars(amount)
    assert from_dollars(exact(amount)) == amount


@pytest.mark.parametrize("winners", [1, 2, 3, 4])
def test_a_cent_can_be_shared_by_any_table(winners):
    assert CENT // winners * winners == CENT


def test_money_too_fine_to_hold_is_refused():
    with pytest.raises(ValueError, match="twelfths"):
        from_dollars("1/7")


def test_case_spacing_and_composition_do_not_tell_names_apart_but_accents_do():
    assert name_key("Szu\u030bcs  O\u0308DO\u0308N") == name_key("szűcs ödön")
    assert name_key("Szucs Odon") != name_key("Szűcs Ödön")
    assert ban_key("Nagy Anna (12)") == ban_key("nagy anna") != ban_key("Nagy Anna (ifj.)")


@pytest.mark.parametrize("text", ["", " \t", "a\x1b[31m", "a\x00", "a\x9b1m", "x" * 101])
def test_what_cannot_be_a_name_is_refused(text):
    with pytest.raises(ValueError, match="name"):
        clean_name(text)


@given(st.text(max_size=30))
def test_a_clean_name_is_one_harmless_line_and_stays_as_it_is(text):
    try:
        name = clean_name(text)
    except ValueError:
        return
    assert name.splitlines() == [name]
    assert clean_name(name) == printable(name) == name


def declarations(kind, cards, rate, times=2000):
    player, chance = kind("A", 0, cards=cards, total=sum(cards)), derive_chance(1, 1, 1, "test")
    return Counter(player.declare(chance, rate) for _ in range(times))


def test_an_honest_player_never_lies():
    assert declarations(Player, (2, 3), 1).keys() == {5}


def test_a_cheater_lies_at_the_cheat_rate():
    assert declarations(Cheater, (2, 3), 0.1)[5] == pytest.approx(1800, abs=55)
    assert declarations(Cheater, (2, 3), 0).keys() == {5}


def test_a_lie_fits_the_number_of_cards():
    with_two = declarations(Cheater, (9, 9), 1)
    assert with_two.keys() == {21, 22}
    assert with_two[21] == pytest.approx(1000, abs=90)
    assert declarations(Cheater, (9, 9, 4), 1).keys() == {21}


@pytest.mark.parametrize("cards", [(10, 11), (11, 11), (7, 7, 7)])
def test_a_cheater_with_the_best_hand_has_no_need_to_lie(cards):
    assert declarations(Cheater, cards, 1).keys() == {sum(cards)}


def test_boredom_grows():
    chance = derive_chance(1, 1, 1, "test")
    gone = [
        sum(Player("A", 0, boredom=n).get_bored(chance) for _ in range(1000)) for n in (0, 2, 9)
    ]
    assert 0 < gone[0] < gone[1] < gone[2] < 1000


@given(st.lists(st.tuples(st.sampled_from(["add", "take", "save"]), st.sampled_from("abcde"))))
def test_a_register_is_restored_in_order_from_its_changes_alone(steps):
    register, model, stored = TrackedDict(), {}, {}
    for value, (step, key) in enumerate([*steps, ("save", "")]):
        if step == "add":
            register.add(key, value)
            model[key] = value
        elif step == "take" and key in model:
            assert register.take(key) == model.pop(key)
        elif step == "save":
            added, taken = register.drain_changes()
            stored |= {entry[1]: entry for entry in added}
            stored = {key: entry for key, entry in stored.items() if key not in taken}
            register = TrackedDict(stored.values())
            assert list(register) == list(model.values())
