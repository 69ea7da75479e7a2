"""Rounds on a stacked deck, beginning with the worked cases of the rules."""

import sys
from typing import ClassVar

import pytest

from barlang.dealer.dealer import Dealer, Referee
from barlang_shared.game.chance import derive_chance
from barlang_shared.game.deck import Deck
from barlang_shared.game.money import exact
from barlang_shared.game.money import from_dollars as usd
from barlang_shared.game.player import Cheater, Player
from barlang_shared.game.rules import Terms
from barlang_shared.game.strategy import STRATEGIES, Guarded, Partner, Rival, Strategy
from barlang_shared.messages.log import Entry, to_record
from tests.support.dens import rules


class Liar(Player):
    lie: ClassVar[int]

    def declare(self, chance, cheat_rate):
        return self.lie


class Says21(Liar):
    lie = 21


class Says22(Liar):
    lie = 22


def scripted(cards, sees_partners=False, **answers):
    """Buys until it holds so many cards. Any other answer may be given as a function."""
    answers = {"buys": lambda turn: len(turn.cards) < cards} | answers
    methods = {decision: staticmethod(answer) for decision, answer in answers.items()}
    return type("Scripted", (Strategy,), {"sees_partners": sees_partners, **methods})()


class Table:
    def __init__(self, monkeypatch):
        self.monkeypatch = monkeypatch
        self.players, self.opening, self.later = [], [], []

    def sit(self, name, *cards, kind=Player, wallet=100, swapped_in=(), **answers):
        self.monkeypatch.setitem(STRATEGIES, name, Guarded(scripted(len(cards), **answers)))
        self.players.append(kind(name, usd(wallet), name))
        self.opening += cards[:2]
        self.later += [*cards[2:], *swapped_in]
        return self

    def play(self, kind=Dealer, till=100, credit=0, **house_rules):
        deck = Deck(0)
        deck.cards = self.opening + self.later

        class Stacking(kind):
            def fresh_deck(self, players, chance):
                return deck

        self.dealer, self.log = Stacking("T", usd(till), Terms.within(rules(**house_rules)), 1), []
        brought = sum(player.wallet for player in self.players) + usd(till)
        for player in self.players:
            self.dealer.seat(player, self.log)
        self.dealer.play_round(derive_chance(1, 1, 1, "T"), usd(credit), self.log)
        assert sum(player.wallet for player in self.players) + self.dealer.till == brought
        return self

    def logged(self, kind, *fields):
        records = [to_record(Entry(0, 0, 0, event)) for event in self.log]
        return [tuple(r[field] for field in fields) for r in records if r["type"] == kind]

    @property
    def prizes(self):
        return dict(self.logged("prize_paid", "player", "amount"))

    @property
    def pot_and_till(self):
        return self.logged("round_ended", "pot", "till")[0]


@pytest.fixture
def table(monkeypatch):
    return Table(monkeypatch)


def test_a_natural_beats_21_from_three_cards(table):
    table.sit("A", 10, 11).sit("B", 7, 7, 7).play()
    assert (table.prizes, table.pot_and_till) == ({"A": "13"}, ("13", "100"))


def test_the_bank_matches_the_pot_for_a_second_natural(table):
    table.sit("A", 11, 11).sit("B", 10, 11).sit("C", 9, 9).play()
    assert (table.prizes, table.pot_and_till) == ({"A": "15", "B": "15"}, ("15", "85"))
    assert not table.logged("loss_reported")


def test_the_bank_pays_as_far_as_till_and_credit_go(table):
    table.sit("A", 11, 11).sit("B", 10, 11).sit("C", 10, 11).play(till=10, credit=12)
    assert table.logged("prize_paid", "player", "amount", "unpaid") == [
        ("A", "15", "0"),
        ("B", "15", "0"),
        ("C", "7", "8"),
    ]
    assert table.pot_and_till == ("15", "-12")
    assert table.logged("loss_reported", "amount") == [("20",)]


def test_equal_totals_share_the_pot_exactly(table):
    table.sit("A", 10, 10).sit("B", 9, 11).sit("C", 5, 5, 10).sit("D", 9, 9).play()
    assert table.prizes == dict.fromkeys("ABC", "23/3")
    assert exact(table.players[0].wallet) == "308/3"


def test_with_no_winner_the_pot_goes_into_the_till(table):
    table.sit("A", 6, 6, 10).sit("B", 8, 8).play()
    assert (table.prizes, table.pot_and_till) == ({}, ("13", "113"))
    assert table.logged("house_won", "amount") == [("13",)]


def test_a_plain_dealer_believes_a_lie(table):
    table.sit("A", 9, 8).sit("B", 2, 3, kind=Says22).play()
    assert table.prizes == {"B": "10"}
    assert table.logged("lie_told", "player", "declared", "actual") == [("B", 22, 5)]
    assert not table.dealer.to_eject


def test_a_referee_catches_a_lie_and_the_other_hand_wins(table):
    table.sit("A", 9, 8).sit("B", 2, 3, kind=Says22).play(Referee)
    assert table.prizes == {"A": "10"}
    assert table.logged("cheat_caught", "player", "declared", "actual") == [("B", 22, 5)]
    assert table.logged("player_stood", "player", "reason") == [("B", "cheating")]
    assert [(cheat.name, cheat.wallet) for cheat in table.dealer.to_eject] == [("B", usd(95))]


def test_a_caught_cheats_stake_goes_to_the_till_if_nobody_wins(table):
    table.sit("A", 9, 7).sit("B", 2, 3, kind=Says21).play(Referee)
    assert (table.prizes, table.pot_and_till) == ({}, ("10", "110"))
    assert [cheat.name for cheat in table.dealer.to_eject] == ["B"]


def test_a_swap_is_paid_into_the_pot_and_can_make_a_natural(table):
    table.sit("A", 11, 2, swapped_in=[10], swaps=lambda turn: 2).sit("B", 7, 7, 7).play()
    assert table.logged("card_swapped", "old", "new", "price") == [(2, 10, "10")]
    assert table.prizes == {"A": "23"}
    assert table.logged("player_stopped", "total", "stake") == [(21, "15"), (21, "8")]


def test_a_player_buys_and_swaps_only_what_they_can_pay_for(table):
    table.sit("A", 2, 2, 2, wallet=9, buys=lambda turn: True, swaps=lambda turn: 2)
    table.sit("B", 9, 9).play()
    assert table.logged("hand_declared", "total") == [(6,), (18,)]
    assert table.logged("player_stood", "player", "reason") == [("A", "bankrupt")]


def test_a_player_may_buy_above_21_until_the_deck_is_empty(table):
    table.sit("A", 11, 10, 9, buys=lambda turn: True).sit("B", 9, 9, swaps=lambda turn: 9).play()
    assert table.logged("deck_empty", "player") == [("A",), ("B",)]
    assert table.prizes == {"B": "13"}


def test_the_rake_is_rounded_down_to_a_cent_and_the_rest_is_shared(table):
    table.sit("A", 10, 10).sit("B", 9, 11).sit("C", 5, 5, 10).sit("D", 9, 9).play(rake=0.035)
    assert (table.prizes, table.pot_and_till) == (dict.fromkeys("ABC", "7.40"), ("23", "100.80"))
    assert table.logged("rake_taken", "amount") == [("0.80",)]


def test_the_rake_is_the_share_as_typed_not_the_nearest_float():
    assert Terms.within(rules(rake=0.29)).rake_of(usd(100)) == usd(29)


def test_what_the_cap_cuts_off_is_not_unpaid(table):
    table.sit("A", 11, 11).sit("B", 10, 11).sit("C", 9, 9).play(rake=0.1, match_cap=10)
    assert table.logged("prize_paid", "amount", "unpaid") == [("13.50", "0"), ("10", "0")]
    assert table.pot_and_till == ("15", "91.50")


def test_a_pot_that_nobody_wins_is_not_raked(table):
    table.sit("A", 6, 6, 10).sit("B", 8, 8).play(rake=0.1)
    assert (table.pot_and_till, table.logged("rake_taken")) == (("13", "113"), [])


def test_with_stop_at_bust_a_hand_above_21_gets_no_card_but_may_swap(table):
    table.sit("A", 11, 10, 9, swapped_in=[1], buys=lambda turn: True, swaps=lambda turn: 11)
    table.sit("B", 9, 9).play(stop_at_bust=True)
    assert table.logged("player_stopped", "total", "stake")[0] == (20, "18")


def test_only_a_team_sees_its_partners_cards(table):
    seen = []
    table.sit("A", 2, 3, 4, swaps=seen.append, sees_partners=True).sit("B", 9, 8, swaps=seen.append)
    table.sit("C", 5, 6, 7).players[2].strategy = "A"
    table.play()
    first, outsider, last = dict.fromkeys(seen)  # The guard asks again.
    assert (first.partners, first.cards_left) == ((Partner((5, 6), usd(95), False),), 1)
    assert (outsider.partners, outsider.cards_left) == ((), None)
    assert last.partners == (Partner((2, 3, 4), usd(92), True),)


def test_a_fifth_player_is_refused():
    dealer = Dealer("T", 0, Terms.within(rules()), 1)
    assert [dealer.seat(Player(name, 0), []) for name in "ABCDE"] == [True] * 4 + [False]


def test_the_deck_is_sized_for_those_who_joined():
    deck = Dealer("T", 0, Terms.within(rules()), 1).fresh_deck(3, derive_chance(1, 1, 1, "T"))
    assert sorted(deck.cards) == sorted([*range(1, 12)] * 6)


def test_one_player_gets_a_joke(table):
    table.sit("A", 9, 9).play()
    assert table.logged("joke_told", "table") == [("T",)]
    assert table.logged("player_bored", "player") == [("A",)]


def test_with_fewer_than_two_joining_nobody_pays(table):
    table.sit("A", 9, 9).sit("B", joins=lambda seat: False).play()
    assert table.logged("player_sat_out", "player") == [("B",)]
    assert table.logged("player_bored", "player") == [("A",), ("B",)]
    assert not table.logged("ante_paid")


def test_a_player_may_leave_after_the_round(table):
    table.sit("A", 9, 9, leaves=lambda seat: True).sit("B", 9, 8).play()
    assert table.logged("player_stood", "player", "reason") == [("A", "choice")]


def test_a_strategy_is_shown_the_table_as_the_player_sees_it(table):
    seen = []
    table.sit("A", 2, 3, 4).sit("B", 9, 8, swaps=seen.append).sit("C", 5, 6).play()
    [turn] = set(seen)
    assert (turn.cards, turn.total, turn.rivals, turn.to_play) == ((9, 8), 17, 2, 1)
    assert (turn.wallet, turn.pot) == (usd(95), usd(18))


def test_a_turn_shows_what_the_rivals_did_but_not_their_cards(table):
    seen = []
    table.sit("A", 2, 3, 4, swapped_in=[9], swaps=lambda turn: 2)
    table.sit("B", 9, 8, swaps=seen.append).sit("C", 5, 6).play()
    assert seen[0].others == (
        Rival("A", usd(82), 3, True, True, None, False, ()),
        Rival("C", usd(95), 2, False, False, None, False, ()),
    )


@pytest.mark.parametrize(("kind", "shown"), [(Dealer, ()), (Referee, (2, 3))])
def test_a_cheater_who_chooses_has_heard_the_earlier_declarations(table, kind, shown):
    seen = []
    table.sit("A", 2, 3, kind=Says22)
    table.sit("B", 9, 8, 1, kind=Cheater, lies=lambda turn: not seen.append(turn))
    table.sit("C", 5, 6).play(kind, cheat_rate=0)
    first, last = seen[0].others
    assert (first.declared, first.caught, first.shown) == (22, kind.referee, shown)
    assert (last.declared, last.has_played, last.shown) == (None, True, ())
    assert (seen[0].referee, seen[0].may_lie) == (kind.referee, True)
    assert table.logged("hand_declared", "total") == [(22,), (21,), (11,)]


def test_only_a_cheater_with_a_need_is_asked_to_lie(table):
    table.sit("A", 2, 3, lies=sys.exit).sit("B", 10, 11, kind=Cheater, lies=sys.exit)
    table.sit("C", 5, 6, kind=Cheater, lies=lambda turn: False).play(cheat_rate=1)
    assert not table.logged("strategy_failed") and not table.logged("lie_told")


@pytest.mark.parametrize("decision", ["joins", "buys", "swaps", "lies", "leaves"])
@pytest.mark.parametrize(
    ("answer", "error"),
    [(lambda _: 1 / 0, "ZeroDivisionError"), (sys.exit, "SystemExit"), (lambda _: 7, None)],
)
def test_a_strategy_that_fails_says_no_and_the_round_goes_on(table, decision, answer, error):
    table.sit("B", 9, 9).sit("C", 9, 8).sit("A", 2, 3, kind=Cheater, **{decision: answer})
    table.play(cheat_rate=1 if decision == "lies" else 0)
    assert table.logged("strategy_failed", "player", "decision", "error") == [
        ("A", decision, error)
    ]
    assert table.prizes == {"B": "10" if decision == "joins" else "15"}
    assert len(table.dealer.seats) == 3
