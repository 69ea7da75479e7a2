import random
import statistics
from fractions import Fraction

import pytest

from barlang.analysis.study.estimates import (
    estimate,
    paired_difference,
    percentile,
    sign,
    student_975,
)
from barlang_shared.game.money import DOLLAR


@pytest.mark.parametrize(
    ("freedom", "tabled"), [(1, 12.706), (4, 2.776), (5, 2.571), (10, 2.228), (30, 2.042)]
)
def test_students_t_is_as_tabled(freedom, tabled):
    assert student_975(freedom) == pytest.approx(tabled, abs=0.001)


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
