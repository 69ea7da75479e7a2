"""Solves every size of table, and gives the verdict."""

from collections.abc import Callable, Sequence
from typing import Literal

from barlang.solution.results import Solution, SolvedTable
from barlang.solution.tables import best_play, ring_play
from barlang_shared.game.money import DOLLAR
from barlang_shared.game.rules import MIN_PLAYERS, Terms
from barlang_shared.wording.words import Words

DEFAULT_ROUNDS = 12_000
# A ring's takings come in one round of a hundred or so: with few of those, no interval holds.
FEWEST_ROUNDS = 2000
MOST_ROUNDS = 10_000_000
DEFAULT_SEED = 1

# The terms that a solution depends on. Its players are honest, whatever the cheat rate.
SOLVED_TERMS = tuple(name for name in Terms.__struct_fields__ if name != "cheat_rate")

Verdict = Literal["beaten_by_best", "beaten", "unclear", "holds", "cannot_lose"]


def solve_terms(
    terms: Terms,
    rounds: int,
    seed: int | None,
    say: Words,
    on_table: Callable[[], None] = lambda: None,
) -> Solution:
    tables, seed = [], DEFAULT_SEED if seed is None else seed
    for players in range(MIN_PLAYERS, terms.seats + 1):
        best, ring = best_play(terms, players), ring_play(terms, players, rounds, seed)
        tables.append(SolvedTable(players=players, best=best, ring=ring))
        on_table()
    return Solution(seed=seed, answer=_answer(terms, tables, say), tables=tuple(tables))


def verdict(terms: Terms, tables: Sequence[SolvedTable]) -> Verdict:
    pot = terms.ante + terms.card_price + terms.swap_price
    if not terms.match_of(pot - terms.rake_of(pot)):  # That is all that the house ever pays.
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


def _answer(terms: Terms, tables: Sequence[SolvedTable], say: Words) -> str:
    best, ring = worst_for_best(tables), worst_for_ring(tables)
    found = verdict(terms, tables)
    # Where the house loses, the sentence tells what the players take.
    best_sign = -1 if found == "beaten_by_best" else 1
    ring_sign = -1 if found == "beaten" else 1
    return say(
        f"answer.{found}",
        best=say.money(best_sign * best.best.house_gain * DOLLAR),
        best_size=best.players,
        ring=say.money(ring_sign * ring.ring.house_gain * DOLLAR),
        margin=say.money((ring.ring.house_gain_high - ring.ring.house_gain) * DOLLAR),
        ring_size=ring.players,
    )
