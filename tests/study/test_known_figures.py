"""One table of `threshold` players who never run out of money, against independent figures."""

from math import hypot, sqrt

import pytest

from barlang import run_study
from tests.study.studies import write_files

THEIR_ROUNDS = 150_000
ROUNDS_A_DAY = 240

# Players, whether they cheat, the house's gain a round with its 95% margin, and the mean pot.
FIGURES = [
    (2, "no", 1.84, 0.03, 18.16),
    (3, "no", 0.81, 0.03, 27.32),
    (4, "no", 0.25, 0.02, 36.44),
    (4, "yes", -0.035, 0.02, 36.46),
]

# A hand buys about 1.4 cards at $3, give or take one card.
STAKE_DEVIATION = 3.0
# A right engine is this many standard errors off in one comparison of a thousand.
STANDARD_ERRORS = 3.3


@pytest.mark.parametrize("rounds", [12_000, pytest.param(THEIR_ROUNDS, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("players", "cheat", "gain", "margin", "pot"), FIGURES)
def test_the_house_gains_what_is_known(rounds, players, cheat, gain, margin, pot):
    files = write_files(
        ["name,money,cheater", *(f"Player {letter},100000,{cheat}" for letter in "ABCD"[:players])],
        ["name,role", "Dealer Dora,dealer"],
    )
    days = rounds // ROUNDS_A_DAY
    settings = {"strategy": "threshold", "till": 10_000, "seed": 1}
    (result,) = run_study(*files, days=days, jobs=1, **settings).results
    assert (result.rounds, result.hands) == (rounds, rounds * players)

    found_gain = float(result.house_profit.mean) / ROUNDS_A_DAY
    found_margin = result.house_profit.interval[1] / ROUNDS_A_DAY - found_gain
    found_pot = float(result.staked / rounds)
    print(f"gain {found_gain:.3f} ± {found_margin:.3f}, pot {found_pot:.3f}")
    gain_error = hypot(margin, found_margin) / 1.96
    pot_error = STAKE_DEVIATION * sqrt(players * (1 / rounds + 1 / THEIR_ROUNDS))
    assert found_gain == pytest.approx(gain, abs=STANDARD_ERRORS * gain_error)
    assert found_pot == pytest.approx(pot, abs=STANDARD_ERRORS * pot_error)
