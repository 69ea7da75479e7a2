from collections import Counter
from hashlib import sha256

import pytest

from barlang.audit import audit
from barlang.solution import ring_play
from barlang_shared.game.money import from_dollars as usd
from barlang_shared.game.rules import Hire, Terms
from barlang_shared.game.strategy import STRATEGIES, Partner, Turn
from tests.support.dens import Played, charter, crowd, honest, rules

# The house's gain a round against a simple ring, from a separate model.
SIMPLE_RING = [
    (4, {}, -4.50),
    (3, {}, -0.77),
    (4, {"stop_at_bust": True}, -0.59),
    (4, {"match_cap": 20}, -0.05),
    (4, {"match_cap": 0}, 0.34),
    (4, {"stop_at_bust": True, "rake": 0.05}, 0.97),
]


@pytest.mark.slow
@pytest.mark.parametrize(("players", "given", "gain"), SIMPLE_RING, ids=str)
def test_our_ring_takes_more_than_a_simple_one(players, given, gain):
    measured = ring_play(Terms.within(rules(**given)), players, 100_000, seed=1)
    print(measured)
    assert measured.house_gain_high < gain


def turn(cards, *partners, wallet=2000, cards_left=80, outsiders=0, **given):
    terms = Terms.within(rules(**given))
    return Turn(
        *(cards, sum(cards), usd(wallet), usd(20), terms.card_price, terms.swap_price),
        rivals=len(partners) + outsiders,
        to_play=outsiders,
        whim=0.5,
        terms=terms,
        partners=tuple(Partner(hand, usd(2000), has_played=True) for hand in partners),
        cards_left=cards_left,
    )


NATURALS = ((10, 11), (11, 11))
RING = STRATEGIES["ring"]


def test_a_partner_swells_the_pot_only_where_the_bank_will_match_it():
    bust = (9, 9, 9)
    assert RING.buys(turn(bust, *NATURALS))
    assert RING.buys(turn(bust, *NATURALS, rake=0.4))
    assert not RING.buys(turn(bust, *NATURALS, rake=0.6))
    assert not RING.buys(turn(bust, *NATURALS, match_cap=20))
    assert not RING.buys(turn(bust, (10, 11), (9, 9)))


def test_a_partner_swaps_a_good_hand_for_the_chance_of_a_second_natural():
    assert RING.swaps(turn((11, 9), (10, 11))) == 9
    assert RING.swaps(turn((11, 9), (10, 11), match_cap=0)) is None


def test_no_pot_is_swelled_for_outsiders_to_win():
    assert not RING.buys(turn((9, 9, 9), (9, 9), outsiders=2))


def test_partners_find_one_another_among_other_guests():
    guests = [honest(f"G{n}", 5000, "ring" if n % 3 == 0 else "sensible") for n in range(12)]
    staff = [Hire(name, till=usd(2000)) for name in "ABCD"]
    played = Played(guests, charter(staff=staff), rules(capacity=12, ticks=120)).finish()
    partners = {guest.name for guest in guests if guest.strategy == "ring"}
    groups = Counter(len(partners & {*e["players"]}) for e in played.events("round_started"))
    together = sum(size * rounds for size, rounds in groups.items() if size >= 3)
    # Seated at random, a partner would have two or three others at the table one time in seven.
    assert together > 0.5 * sum(size * rounds for size, rounds in groups.items())


PINNED_RULES = {"seats": 3, "stop_at_bust": True, "rake": 0.035, "match_cap": 10}


@pytest.mark.parametrize(
    ("strategy", "given", "digest"),
    [
        ("best", {}, "c8711177ed2da09f"),
        ("best", PINNED_RULES, "c70956d768c144d1"),
        ("ring", {}, "7a377bf3a31b12a1"),
        ("ring", PINNED_RULES, "7cbef3129ef97e92"),
    ],
)
def test_a_seed_gives_one_lawful_log_on_every_machine(strategy, given, digest):
    played = Played(crowd(20), day_rules=rules(ticks=30, strategy=strategy, **given)).finish()
    assert audit(played.log()).rounds > 20
    assert sha256(played.log()).hexdigest()[:16] == digest
