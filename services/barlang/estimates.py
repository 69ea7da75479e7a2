"""The statistics. Sums are exact, and only an interval's square root is a float."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from math import ceil, comb, cos, log10, pi, sin, sqrt, tan
from statistics import NormalDist

from barlang_shared.game.money import DOLLAR, Money

MISS = 0.05
"""How often chance may fool all of one answer's comparisons together."""
POWER = 0.8
"""How often a sample of the size that `size_to_tell` gives shows the difference."""

Amount = Money | Fraction

# With more observations than this, exact sums are slow and the normal curve is as good.
_MANY = 2000
_normal = NormalDist().inv_cdf


@dataclass(frozen=True, kw_only=True)
class Estimate:
    """A mean over the days or runs, and its 95% confidence interval. One alone gives none."""

    mean: Fraction
    interval: tuple[float, float] | None


def estimate(amounts: Sequence[Amount], comparisons: int = 1) -> Estimate:
    """The interval is widened so that as many as `comparisons` all hold together (Bonferroni)."""
    size, total = len(amounts), sum(amounts)
    mean = Fraction(total, size * DOLLAR)
    if size == 1:
        return Estimate(mean=mean, interval=None)
    spread = size * sum(amount * amount for amount in amounts) - total * total
    error = sqrt(spread / (size * size * (size - 1))) / DOLLAR
    margin = student(size - 1, MISS / comparisons) * error
    return Estimate(mean=mean, interval=(mean - margin, mean + margin))


def paired_difference(
    these: Sequence[Amount], those: Sequence[Amount], comparisons: int = 1
) -> Estimate:
    return estimate([this - that for this, that in zip(these, those, strict=True)], comparisons)


def ratio_sample(amounts: Sequence[Money], counts: Sequence[int]) -> list[Fraction]:
    """A sample whose mean is the sum of the amounts over the sum of the counts, and whose spread
    is that ratio's uncertainty (the delta method)."""
    ratio, mean_count = Fraction(sum(amounts), sum(counts)), Fraction(sum(counts), len(counts))
    pairs = zip(amounts, counts, strict=True)
    return [ratio + (amount - ratio * count) / mean_count for amount, count in pairs]


def sign(found: Estimate) -> int:
    """1 or -1 if the whole interval lies on that side of zero. Otherwise the sample cannot tell."""
    low, high = found.interval or (0, 0)
    return (low > 0) - (high < 0)


def margin(found: Estimate) -> float | None:
    return found.interval and (found.interval[1] - found.interval[0]) / 2


def is_clear(found: Estimate, size: int, comparisons: int) -> bool:
    """Whether a plain estimate's sign would stand, were its interval widened."""
    if not (width := margin(found)):
        return sign(found) != 0
    return abs(found.mean) > width * student(size - 1, MISS / comparisons) / student(size - 1)


def size_to_tell(found: Estimate, size: int, comparisons: int) -> int | None:
    """How large a sample would show a mean of this size four times in five, to two digits."""
    if not (found.mean and (width := margin(found))):
        return None
    miss = MISS / comparisons
    errors = (_normal(1 - miss / 2) + _normal(POWER)) / student(size - 1, miss)
    needed = max(size * (errors * width / found.mean) ** 2, 2 * size, 10)
    step: int = 10 ** (int(log10(needed)) - 1)
    return ceil(needed / step) * step


def chance_interval(times: int, trials: int) -> tuple[float, float]:
    """Wilson's 95% interval, which has a width even if it never or always happened."""
    z = _normal(1 - MISS / 2)
    square = z**2
    middle = times + square / 2
    reach = z * sqrt(times * (trials - times) / trials + square / 4)
    low, high = ((middle + side * reach) / (trials + square) for side in (-1, 1))
    return low if times else 0.0, high if times < trials else 1.0


def happens_more(these: Sequence[bool], those: Sequence[bool], comparisons: int) -> bool:
    """Whether it clearly does in `these`, by the exact sign test on the pairs that differ."""
    differing = [this for this, that in zip(these, those, strict=True) if this != that]
    tosses, against = len(differing), differing.count(False)
    if tosses > _MANY:
        tail = NormalDist(tosses / 2, sqrt(tosses) / 2).cdf(against + 0.5)
    else:
        tail = sum(comb(tosses, heads) for heads in range(against + 1)) / 2**tosses
    return 2 * tail <= MISS / comparisons


def percentile(ordered: Sequence[Money], percent: int) -> Fraction:
    """In dollars, interpolated between the two nearest values."""
    below, beyond = divmod((len(ordered) - 1) * percent, 100)
    step = ordered[below + 1] - ordered[below] if beyond else 0
    return (ordered[below] + Fraction(step * beyond, 100)) / DOLLAR


def enough_for(ordered: Sequence[int], percent: int) -> int:
    """The least of the values that this share of them do not exceed."""
    return ordered[ceil(len(ordered) * percent / 100) - 1]


@cache
def student(freedom: int, miss: float = MISS) -> float:
    """The value that Student's t exceeds, on either side, with the chance `miss`.

    SciPy has this too, but takes over 100 MB to install and half a second to import.
    """
    if freedom > _MANY:  # Out here the distance from the normal curve falls as 1 / freedom.
        limit = _normal(1 - miss / 2)
        return limit + (student(_MANY, miss) - limit) * _MANY / freedom
    low, high = 0.0, pi / 2
    for _ in range(50):
        angle = (low + high) / 2
        low, high = (angle, high) if _within(angle, freedom) < 1 - miss else (low, angle)
    return sqrt(freedom) * tan(high)


def _within(angle: float, freedom: int) -> float:
    """The chance that |t| is under √freedom · tan(angle), which is a finite sum of cosines."""
    odd = freedom % 2
    total, term = 0.0, cos(angle) if odd else 1.0
    for power in range(odd, freedom - 1, 2):
        total += term
        term *= cos(angle) ** 2 * (power + 1) / (power + 2)
    return (angle + sin(angle) * total) * 2 / pi if odd else sin(angle) * total
