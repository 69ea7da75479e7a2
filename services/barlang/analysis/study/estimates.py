"""The statistics. Sums are exact, and only an interval's square root is a float."""

from collections.abc import Sequence
from fractions import Fraction
from math import fsum, sqrt

from barlang.analysis.study.results import Estimate
from barlang_shared.game.money import DOLLAR, Money

_NORMAL_975 = 1.959963984540054
# For 1 to 4 degrees of freedom, where the series below is not yet good to three decimals.
_STUDENT_975 = (12.7062, 4.3027, 3.1824, 2.7764)


def estimate(amounts: Sequence[Money]) -> Estimate:
    days, total = len(amounts), sum(amounts)
    mean = Fraction(total, days * DOLLAR)
    if days == 1:
        return Estimate(mean=mean, interval=None)
    spread = days * sum(amount * amount for amount in amounts) - total * total
    margin = student_975(days - 1) * sqrt(spread / (days * days * (days - 1))) / DOLLAR
    return Estimate(mean=mean, interval=(mean - margin, mean + margin))


def paired_difference(these: Sequence[Money], those: Sequence[Money]) -> Estimate:
    return estimate([this - that for this, that in zip(these, those, strict=True)])


def sign(found: Estimate) -> int:
    """1 or -1 if the whole interval lies on that side of zero. Otherwise the days cannot tell."""
    low, high = found.interval or (0, 0)
    return (low > 0) - (high < 0)


def percentile(ordered: Sequence[Money], percent: int) -> Fraction:
    """In dollars, interpolated between the two nearest days."""
    below, beyond = divmod((len(ordered) - 1) * percent, 100)
    step = ordered[below + 1] - ordered[below] if beyond else 0
    return (ordered[below] + Fraction(step * beyond, 100)) / DOLLAR


def student_975(freedom: int) -> float:
    """The 97.5% point of Student's t, by its Cornish-Fisher series."""
    if freedom <= len(_STUDENT_975):
        return _STUDENT_975[freedom - 1]
    z = _NORMAL_975
    terms = (
        z,
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return fsum(term / freedom**power for power, term in enumerate(terms))
