"""Programs that extend the game's classes, as the first release let them."""

import copy
import pickle
from unittest.mock import ANY

import msgspec
import pytest

from barlang.dealer.dealer import Dealer, Referee
from barlang_shared.game.player import Cheater, Player


class Lucky(Cheater, tag="lucky"):
    strategy: str = "bold"
    luck: int = 0
    charms: list = []  # noqa: RUF012 - each player gets a copy
    debts: dict = msgspec.field(default_factory=dict)

    def __post_init__(self):
        self.luck += 1


class Luckier(Lucky):
    omen: str = "cat"


class Tipped(Referee, tag="tipped"):
    tips: int = 0


def table(kind=Dealer, **more):
    return kind("T", 240_000, 6000, 3600, 12_000, 0.1, 1, **more)


def test_a_subclass_declares_fields_and_defaults():
    player, other = Luckier("A", 100, luck=2), Lucky("B", 100, "timid")
    player.admit("threshold")
    player.charms.append("horseshoe")
    assert (player.strategy, player.luck, player.omen, player.debts) == ("bold", 3, "cat", {})
    assert (other.strategy, other.luck, other.charms) == ("timid", 1, [])
    assert (table(Tipped).tips, table(Tipped, tips=5).tips) == (0, 5)


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda one: pickle.loads(pickle.dumps(one))]
)
def test_a_copy_is_equal_and_keeps_what_a_subclass_added(clone):
    dealer = table(Tipped, tips=5, seats=[Cheater("A", 100)])
    assert clone(dealer) == dealer and clone(dealer).tips == 5


def test_they_are_compared_shown_and_matched_by_their_fields():
    assert Player("A", 1) == Player("A", 1) == ANY
    assert Player("A", 2) != Player("A", 1) != Cheater("A", 1)
    assert table() == table() != table(Referee)
    assert repr(Player("A", 1)).startswith("Player(name='A', wallet=1")
    match Player("A", 1):
        case Player(name, wallet):
            assert (name, wallet) == ("A", 1)


def test_a_dealers_terms_are_read_and_set_one_by_one():
    dealer = table()
    dealer.ante += 1200
    assert (dealer.ante, dealer.card_price, dealer.cheat_rate) == (7200, 3600, 0.1)
