import random
import statistics
from fractions import Fraction

import pytest

from barlang.estimates import (
    chance_interval,
    estimate,
    happens_more,
    is_clear,
    paired_difference,
    percentile,
    ratio_sample,
    sign,
    size_to_tell,
    student,
)
from barlang_shared.game.money import DOLLAR


@pytest.mark.parametrize(
    ("freedom", "tabled"),
    [(1, 12.706), (4, 2.776), (5, 2.571), (10, 2.228), (30, 2.042), (10**6, 1.960)],
)
def test_students_t_is_as_tabled(freedom, tabled):
    assert student(freedom) == pytest.approx(tabled, abs=0.001)


def test_a_worked_interval():
    found = estimate([dollars * DOLLAR for dollars in (1, 2, 3, 4, 6)])
    assert found.mean == Fraction(16, 5)
    assert found.interval == pytest.approx((0.8116, 5.5884), abs=0.001)
    assert sign(found) == 1


def test_one_day_gives_no_interval_and_no_verdict():
    assert estimate([DOLLAR]).interval is None
    assert sign(estimate([DOLLAR])) == 0


def test_the_interval_holds_the_truth_95_times_in_100():
    chance = random.Random(1)
    samples = ([round(chance.gauss(0, 10**5)) for _ in range(8)] for _ in range(4000))
    assert 0.94 < statistics.mean(sign(estimate(sample)) == 0 for sample in samples) < 0.96


def test_pairing_takes_out_what_the_days_share():
    first = [0, 900 * DOLLAR, -700 * DOLLAR]
    assert paired_difference([day - DOLLAR for day in first], first).interval == (-1, -1)


def test_percentiles_agree_with_the_standard_library():
    days = sorted(random.Random(2).sample(range(-9000, 9000), 37))
    expected = statistics.quantiles([Fraction(d, DOLLAR) for d in days], n=100, method="inclusive")
    assert [percentile(days, rank) for rank in range(1, 100)] == expected


@pytest.mark.parametrize(
    ("freedom", "miss", "tabled"),
    [
        (1, 0.01, 63.657),
        (2, 0.001, 31.599),
        (5, 0.001, 6.869),
        (30, 0.01, 2.750),
        (99, 0.05, 1.984),
    ],
)
def test_students_t_is_as_tabled_far_out(freedom, miss, tabled):
    assert student(freedom, miss) == pytest.approx(tabled, abs=0.001)


def test_a_sign_that_is_clear_alone_may_not_be_among_many():
    amounts = [dollars * DOLLAR for dollars in (1, 2, 3, 4, 6)]
    for many, clear in ((1, True), (2, True), (3, False)):
        assert is_clear(estimate(amounts), 5, many) == sign(estimate(amounts, many)) == clear


def test_a_chance_of_never_or_always_has_an_interval():
    assert chance_interval(0, 100) == (0, pytest.approx(0.0370, abs=0.0001))
    assert chance_interval(100, 100) == (pytest.approx(0.9630, abs=0.0001), 1)
    assert chance_interval(81, 263) == pytest.approx((0.2553, 0.3662), abs=0.0001)


def test_it_takes_six_runs_that_differ_to_be_sure():
    assert [happens_more([True] * n, [False] * n, 1) for n in (0, 5, 6)] == [False, False, True]
    assert not happens_more([True] * 6, [False] * 6, comparisons=3)
    assert not happens_more([False] * 9, [True] * 9, 1)


def test_the_days_that_are_said_to_be_needed_do_tell_four_times_in_five():
    chance = random.Random(3)
    needed = size_to_tell(estimate([(3 + side) * DOLLAR for side in (-10, 10) * 10]), 20, 1)
    samples = ([round(chance.gauss(300, 1000)) for _ in range(needed)] for _ in range(1000))
    assert 0.77 < statistics.mean(sign(estimate(sample)) for sample in samples) < 0.87


def test_the_interval_of_a_ratio_holds_the_truth_95_times_in_100():
    chance, held = random.Random(4), []
    for _ in range(600):
        hands = [chance.randrange(20, 400) for _ in range(30)]
        won = [round(chance.gauss(DOLLAR * n, 9 * DOLLAR * n**0.5)) for n in hands]
        found = estimate(ratio_sample(won, hands))
        assert found.mean == Fraction(sum(won), sum(hands) * DOLLAR)
        held.append(found.interval[0] < 1 < found.interval[1])
    assert 0.92 < statistics.mean(held) < 0.975
