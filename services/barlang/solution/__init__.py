"""What the best players and a ring can take from the house, at each size of table.

Best play is worked out, and a ring is measured. The four dataclasses are public. Their money is
dollars a round, as a float, since none of it is a sum that was paid.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from barlang.dealer.dealer import Dealer, Events
from barlang.estimates import estimate
from barlang.request import option
from barlang.scenario_request import VariedRequest
from barlang_shared.game.chance import derive_chance
from barlang_shared.game.money import DOLLAR, MAX_DOLLARS, Money
from barlang_shared.game.player import Player
from barlang_shared.game.rules import MIN_PLAYERS, Terms
from barlang_shared.game.solver.equilibrium import equilibrium
from barlang_shared.messages.events import PlayerStopped
from barlang_shared.settings import GAME_SETTINGS, Count
from barlang_shared.wording import Words

DEFAULT_ROUNDS = 12_000
# A ring's takings come in one round of a hundred or so: with few of those, no interval holds.
FEWEST_ROUNDS = 2000
MOST_ROUNDS = 10_000_000
DEFAULT_SEED = 1

# More than a round can cost anybody, at any prices.
DEEP = 1000 * MAX_DOLLARS * DOLLAR

# The terms that a solution depends on. Its players are honest, whatever the cheat rate.
SOLVED_TERMS = tuple(name for name in Terms.__struct_fields__ if name != "cheat_rate")

Safety = Literal["beaten_by_best", "beaten", "unclear", "holds", "cannot_lose"]


class SolveRequest(VariedRequest):
    SETTINGS = ("seed", *SOLVED_TERMS, "strategy_file")
    VARIABLES = SOLVED_TERMS
    REFUSED = dict.fromkeys(
        (name for name in GAME_SETTINGS if name not in SOLVED_TERMS),
        "does not count in `solve`, which looks at one round of honest play: "
        "leave it out, or ask `barlang plan` about a whole den",
    )

    rounds: Count = option(
        "rounds that the ring plays at each size of table",
        DEFAULT_ROUNDS,
        "N",
        ge=FEWEST_ROUNDS,
        le=MOST_ROUNDS,
    )


@dataclass(frozen=True, kw_only=True)
class BestPlay:
    """An equilibrium among honest players, with an endless deck."""

    house_gain: float
    house_edge: float | None
    """Over the mean pot. None where nothing is staked."""
    mean_pot: float
    seat_values: tuple[float, ...]
    gap: float
    """The most that any one seat could gain by playing otherwise."""


@dataclass(frozen=True, kw_only=True)
class RingPlay:
    """A whole table of `ring`, as measured, with a 95% confidence interval."""

    house_gain: float
    house_gain_low: float
    house_gain_high: float
    rounds: int
    largest_stake: float
    """The most that one partner paid in one round."""


@dataclass(frozen=True, kw_only=True)
class SolvedTable:
    players: int
    best: BestPlay
    ring: RingPlay


@dataclass(frozen=True, kw_only=True)
class Solution:
    seed: int
    answer: str
    """For people."""
    tables: tuple[SolvedTable, ...]
    """From two players up."""


def solve_terms(terms: Terms, rounds: int, seed: int | None, say: Words) -> Solution:
    seed = DEFAULT_SEED if seed is None else seed
    tables = tuple(solve_table(terms, size, rounds, seed) for size in table_sizes(terms))
    return Solution(seed=seed, answer=" ".join(answer(terms, tables, say)), tables=tables)


def solve_table(terms: Terms, players: int, rounds: int, seed: int) -> SolvedTable:
    best, ring = best_play(terms, players), ring_play(terms, players, rounds, seed)
    return SolvedTable(players=players, best=best, ring=ring)


def table_sizes(terms: Terms) -> range:
    return range(MIN_PLAYERS, terms.seats + 1)


def best_play(terms: Terms, players: int) -> BestPlay:
    seats = equilibrium(terms, players).seats
    gain, pot = -sum(seat.value for seat in seats), sum(seat.stake for seat in seats)
    return BestPlay(
        house_gain=rounded_dollars(gain),
        house_edge=round(float(gain / pot), 6) if pot else None,
        mean_pot=rounded_dollars(pot),
        seat_values=tuple(rounded_dollars(seat.value) for seat in seats),
        gap=rounded_dollars(max(seat.gap for seat in seats)),
    )


def ring_play(terms: Terms, players: int, rounds: int, seed: int) -> RingPlay:
    gains, stakes = zip(*_ring_rounds(terms, players, rounds, seed), strict=True)
    gain = estimate(gains)
    assert gain.interval
    return RingPlay(
        house_gain=float(gain.mean),
        house_gain_low=gain.interval[0],
        house_gain_high=gain.interval[1],
        rounds=rounds,
        largest_stake=max(stakes) / DOLLAR,
    )


def _ring_rounds(
    terms: Terms, players: int, rounds: int, seed: int
) -> Iterator[tuple[Money, Money]]:
    """At a real table with deep wallets and till: each round's gain and its largest stake."""
    for number in range(rounds):
        dealer = Dealer("Dealer", DEEP, terms, seed)
        log: Events = []
        for place in range(players):
            dealer.seat(Player(f"Player {place}", DEEP, "ring"), log)
        dealer.play_round(derive_chance(seed, players, number, "solve"), 0, log, logs_details=False)
        stakes = [event.stake for event in log if type(event) is PlayerStopped]
        yield dealer.till - DEEP, max(stakes, default=0)


def bank_never_pays(terms: Terms) -> bool:
    """A further natural is all that the house ever pays, so without that it cannot lose a round."""
    pot = terms.ante + terms.card_price + terms.swap_price
    return not terms.match_of(pot - terms.rake_of(pot))


def verdict(terms: Terms, tables: Sequence[SolvedTable]) -> Safety:
    if bank_never_pays(terms):
        return "cannot_lose"
    if worst_for_best(tables).best.house_gain < -0.005:
        return "beaten_by_best"
    if any(table.ring.house_gain_high < 0 for table in tables):
        return "beaten"
    return "holds" if all(table.ring.house_gain_low > 0 for table in tables) else "unclear"


def worst_for_best(tables: Sequence[SolvedTable]) -> SolvedTable:
    return min(tables, key=lambda table: table.best.house_gain)


def worst_for_ring(tables: Sequence[SolvedTable]) -> SolvedTable:
    """Where the house surely loses most, or else where its gain is least sure."""
    beaten = [table for table in tables if table.ring.house_gain_high < 0]
    return min(beaten or tables, key=lambda table: table.ring.house_gain_low)


def answer(terms: Terms, tables: Sequence[SolvedTable], say: Words) -> list[str]:
    """The verdict, and the cure if one is needed."""
    best, ring = worst_for_best(tables), worst_for_ring(tables)
    found = verdict(terms, tables)
    # Where the house loses, the sentence tells what the players take.
    best_sign = -1 if found == "beaten_by_best" else 1
    ring_sign = -1 if found == "beaten" else 1
    sentence = say(
        f"answer.{found}",
        best=say.money(best_sign * best.best.house_gain * DOLLAR),
        best_size=best.players,
        ring=say.money(ring_sign * ring.ring.house_gain * DOLLAR),
        margin=say.money((ring.ring.house_gain_high - ring.ring.house_gain) * DOLLAR),
        ring_size=ring.players,
    )
    return [sentence] if found in ("holds", "cannot_lose") else [sentence, say("cure")]


def rounded_dollars(amount: Fraction | int) -> float:
    """The solver is good to about a millionth of the largest pot."""
    return round(float(amount / DOLLAR), 5) + 0.0
