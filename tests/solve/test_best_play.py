"""The solver against independent figures, and against `best` at the real tables."""

from statistics import fmean, stdev

import pytest

from barlang.dealer.dealer import Dealer
from barlang.solution import best_play
from barlang.solution.chart import strategy_chart
from barlang_shared.game.chance import derive_chance
from barlang_shared.game.deck import CARDS, Deck
from barlang_shared.game.hand import Move
from barlang_shared.game.money import CENT, DOLLAR
from barlang_shared.game.money import from_dollars as usd
from barlang_shared.game.rules import Terms
from barlang_shared.game.solver.equilibrium import equilibrium
from barlang_shared.game.strategy import STRATEGIES, Turn
from barlang_shared.messages.events import RoundEnded
from tests.support.dens import honest, rules

RULE_SETS = [{}, {"stop_at_bust": True}, {"rake": 0.05}, {"match_cap": 0}]
STANDARD_ERRORS = 3.5
# The most by which a real deck moves the house's gain and the mean pot, in dollars a round.
DECK_COSTS = (0.1, 0.3)


def terms(**given):
    return Terms.within(rules(**given))


class EndlessDeck(Deck):
    def draw(self):
        return CARDS[self._chance() % len(CARDS)]


class EndlessDealer(Dealer):
    def fresh_deck(self, players, chance):
        deck = EndlessDeck(0)
        deck.shuffle(chance)
        return deck


def at_the_table(given, players, rounds, kind):
    """The house's gain and the pot, each as a mean and its standard error."""
    gains, pots = [], []
    for number in range(rounds):
        dealer, log = kind("T", 0, given, 1), []
        dealer.seats = [honest(str(seat), 10_000, "best") for seat in range(players)]
        dealer.play_round(derive_chance(1, players, number, "T"), usd(10_000), log)
        gains.append(dealer.till / DOLLAR)
        pots += [event.pot / DOLLAR for event in log if type(event) is RoundEnded]
    return [(fmean(sample), stdev(sample) / rounds**0.5) for sample in (gains, pots)]


def compare(given, players, rounds, allowances, kind=Dealer):
    solved = best_play(given, players)
    measured = at_the_table(given, players, rounds, kind)
    for figure, (mean, error), allowance in zip(
        (solved.house_gain, solved.mean_pot), measured, allowances, strict=True
    ):
        print(f"{players} players: solved {figure:.3f}, measured {mean:.3f} ± {1.96 * error:.3f}")
        assert mean == pytest.approx(figure, abs=STANDARD_ERRORS * error + allowance)
    assert solved.gap < 0.005


def test_two_players_lose_what_a_separate_model_found():
    solved = best_play(terms(), 2)
    assert solved.house_gain == pytest.approx(1.535, abs=0.001)
    assert solved.seat_values == pytest.approx((-0.882, -0.653), abs=0.001)
    assert solved.house_edge == pytest.approx(solved.house_gain / solved.mean_pot, abs=1e-5)


@pytest.mark.parametrize("rounds", [2500, pytest.param(100_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize("given", RULE_SETS, ids=str)
def test_best_brings_the_solved_figures_at_a_real_table(given, players, rounds):
    compare(terms(**given), players, rounds, DECK_COSTS)


@pytest.mark.parametrize("rounds", [6000, pytest.param(400_000, marks=pytest.mark.slow)])
def test_with_an_endless_deck_nothing_need_be_allowed_for(rounds):
    """Free cards and swaps are taken often, and make a second natural common enough to count."""
    given = terms(card_price=1, swap_price=0, rake=0.1, match_cap=5)
    compare(given, 4, rounds, (0, 0), EndlessDealer)


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3, 4])
def test_what_the_endless_deck_costs(players):
    compare(terms(), players, 1_000_000, DECK_COSTS)


@pytest.mark.parametrize(
    "given",
    [{"ante": 0, "card_price": 0, "swap_price": 0}, {"card_price": 10}, {"rake": 1}, {"ante": 20}],
    ids=str,
)
def test_the_gap_is_under_half_a_cent_at_odd_prices(given):
    assert best_play(terms(**given), 3).gap < 0.005


@pytest.mark.parametrize("dear", [["swap_price"], ["card_price"], ["card_price", "swap_price"]])
def test_a_price_that_nobody_pays_may_be_as_high_as_it_likes(dear):
    high, highest = (best_play(terms(**dict.fromkeys(dear, price)), 3) for price in (500, 10**9))
    assert highest.seat_values == pytest.approx(high.seat_values, abs=0.005)
    assert highest.house_edge == pytest.approx(high.house_edge, abs=0.001)


def turn(cards, given, wallet=100, pot=None, to_play=1):
    pot = 2 * given.ante if pot is None else usd(pot)
    prices = (given.card_price, given.swap_price)
    return Turn(cards, sum(cards), usd(wallet), pot, *prices, 1, to_play, 0.5, given)


def test_best_does_not_buy_an_overpriced_card():
    assert STRATEGIES["best"].buys(turn((5, 6), terms()))
    assert not STRATEGIES["best"].buys(turn((5, 6), terms(card_price=100)))


def test_best_still_buys_where_a_swap_is_priced_out_of_reach():
    assert STRATEGIES["best"].buys(turn((5, 6), terms(swap_price=10**9)))


def test_best_makes_do_with_what_its_wallet_can_pay():
    bust = {"cards": (10, 6, 9), "given": terms(), "pot": 80, "to_play": 0}
    assert equilibrium(terms(), 2).move(turn(**bust)) is Move.SWAP
    assert equilibrium(terms(), 2).move(turn(**bust, wallet=9)) is Move.HOLD


def test_best_answers_for_a_pot_that_it_never_makes():
    assert STRATEGIES["best"].swaps(turn((10, 6, 9), terms(), pot=500, to_play=0)) in (9, 10)


def test_no_float_takes_part_in_a_move():
    seat = equilibrium(terms(), 2).seats[1]
    arrays = [seat.worth, seat.pot_chances, *seat.reply.worths, *seat.mixture[0]]
    assert {array.dtype.kind for array in arrays} == {"i"}


def test_the_chart_is_close_to_best_play():
    chart = strategy_chart(equilibrium(terms(), 2))
    first_seat = {(row.kind, row.lowest, row.highest): row.seats[0].move for row in chart.rows}
    assert (first_seat["ten", 11, 16], first_seat["ten", 17, 20]) == (Move.BUY, Move.HOLD)
    assert 0 < chart.cost < 5 * CENT
