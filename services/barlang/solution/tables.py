"""The figures of one size of table: worked out for best play, and measured for a ring."""

from collections.abc import Iterator
from fractions import Fraction

from barlang.dealer.dealer import Dealer, Log
from barlang.estimates import estimate
from barlang.solution.results import BestPlay, RingPlay
from barlang_shared.game.chance import derive_chance
from barlang_shared.game.money import DOLLAR, MAX_DOLLARS, Money
from barlang_shared.game.player import Player
from barlang_shared.game.rules import Terms
from barlang_shared.game.solver.equilibrium import equilibrium
from barlang_shared.messages.events import PlayerStopped

# More than a round can cost anybody, at any prices.
DEEP = 1000 * MAX_DOLLARS * DOLLAR


def best_play(terms: Terms, players: int) -> BestPlay:
    seats = equilibrium(terms, players).seats
    gain, pot = -sum(seat.value for seat in seats), sum(seat.stake for seat in seats)
    return BestPlay(
        house_gain=_dollars(gain),
        house_edge=round(float(gain / pot), 6) if pot else None,
        mean_pot=_dollars(pot),
        seat_values=tuple(_dollars(seat.value) for seat in seats),
        gap=_dollars(max(seat.gap for seat in seats)),
    )


def ring_play(terms: Terms, players: int, rounds: int, seed: int) -> RingPlay:
    gains, stakes = zip(*play_rounds("ring", terms, players, rounds, seed), strict=True)
    gain = estimate(gains)
    assert gain.interval
    return RingPlay(
        house_gain=float(gain.mean),
        house_gain_low=gain.interval[0],
        house_gain_high=gain.interval[1],
        rounds=rounds,
        largest_stake=max(stakes) / DOLLAR,
    )


def play_rounds(
    strategy: str, terms: Terms, players: int, rounds: int, seed: int
) -> Iterator[tuple[Money, Money]]:
    """At a real table with deep wallets and till: each round's gain and its largest stake."""
    for number in range(rounds):
        dealer = Dealer("Dealer", DEEP, terms, seed)
        log: Log = []
        for place in range(players):
            dealer.seat(Player(f"Player {place}", DEEP, strategy), log)
        dealer.play_round(derive_chance(seed, players, number, "solve"), 0, log)
        stakes = [event.stake for event in log if type(event) is PlayerStopped]
        yield dealer.till - DEEP, max(stakes, default=0)


def _dollars(amount: Fraction | int) -> float:
    """The solver is good to about a millionth of the largest pot."""
    return round(float(amount / DOLLAR), 5) + 0.0
