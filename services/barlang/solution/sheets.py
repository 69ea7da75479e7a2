"""Solutions in sentences and tables, for the terminal and the page alike."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from barlang.experiment.combinations import label
from barlang.output.sheet import Sheet
from barlang.solution.chart import Cell, ChartRow, strategy_chart
from barlang.solution.results import RingPlay, Solution
from barlang.solution.solution import verdict, worst_for_best, worst_for_ring
from barlang_shared.game.money import CENT, DOLLAR
from barlang_shared.game.rules import Terms
from barlang_shared.game.solver.equilibrium import equilibrium
from barlang_shared.wording.figures import localised
from barlang_shared.wording.house_rules import house_rules
from barlang_shared.wording.words import Words


class RuleSet(NamedTuple):
    varied: Mapping[str, str]
    terms: Terms
    solution: Solution


class ShownChart(NamedTuple):
    sheet: Sheet
    cells: list[tuple[Cell, ...]]
    """Behind the sheet's rows, for their colours."""
    note: str


def answer(sets: Sequence[RuleSet], say: Words) -> str:
    if len(sets) == 1:
        return sets[0].solution.answer
    verdicts = [verdict(each.terms, each.solution.tables) for each in sets]
    safe = [
        label(each.varied) for each, found in zip(sets, verdicts, strict=True) if found in _SAFE
    ]
    beaten = sum(found.startswith("beaten") for found in verdicts)
    return say(
        "compared.all" if len(safe) == len(sets) else "compared.some" if safe else "compared.none",
        len(sets),
        beaten=beaten,
        safe=say.some([f"‘{each}’" for each in safe], 4),
    )


_SAFE = ("holds", "cannot_lose")


def remarks(sets: Sequence[RuleSet], say: Words) -> list[str]:
    """What the figures assume."""
    terms, tables = sets[0].terms, [table for each in sets for table in each.solution.tables]
    ante, card, swap = map(say.dollars, (terms.ante, terms.card_price, terms.swap_price))
    played = [
        say("prices", ante=ante, card_price=card, swap_price=swap),
        house_rules(terms, say.lang),
    ]
    gap = max(table.best.gap for table in tables)
    stake = max(table.ring.largest_stake for table in tables)
    holds = any(verdict(each.terms, each.solution.tables) == "holds" for each in sets)
    return [
        (say("first_set") + " " if len(sets) > 1 else "") + " ".join(played).rstrip(),
        say("about.best", gap=localised(f"{100 * gap:,.2f}", say.lang)),
        say(
            "about.ring",
            tables[0].ring.rounds,
            seed=sets[0].solution.seed,
            stake=say.dollars(round(stake * DOLLAR)),
        ),
        *([say("about.lies")] if holds else []),
    ]


def sheets(sets: Sequence[RuleSet], say: Words) -> list[Sheet]:
    return [_side_by_side(sets, say)] if len(sets) > 1 else _of_one(sets[0].solution, say)


def charts(terms: Terms, sizes: Sequence[int], say: Words) -> list[ShownChart]:
    shown = []
    for players in sizes:
        chart = strategy_chart(equilibrium(terms, players))
        columns = [say("cards"), say("total"), *(say("seat", n) for n in range(1, players + 1))]
        rows = [
            [say(f"kind.{row.kind}"), _totals(row), *(_advice(cell, say) for cell in row.cells)]
            for row in chart.rows
        ]
        sheet = Sheet(say("chart", players), columns, rows, labels=len(columns))
        note = say("chart.note", cost=localised(f"{float(chart.cost / CENT):,.1f}", say.lang))
        shown.append(ShownChart(sheet, [row.cells for row in chart.rows], note))
    return shown


def _of_one(solution: Solution, say: Words) -> list[Sheet]:
    gains = [
        [
            str(table.players),
            _gain(table.best.house_gain, say),
            say.percent(table.best.house_edge, decimals=2),
            _ring_gain(table.ring, say),
        ]
        for table in solution.tables
    ]
    most = solution.tables[-1].players
    values = [
        [
            str(table.players),
            *(_gain(value, say) for value in table.best.seat_values),
            *[""] * (most - table.players),
        ]
        for table in solution.tables
    ]
    seats = [say("seat", number) for number in range(1, most + 1)]
    return [
        Sheet(say("gains"), [say(key) for key in ("players", "best", "edge", "ring")], gains),
        Sheet(say("values"), [say("players"), *seats], values),
    ]


def _side_by_side(sets: Sequence[RuleSet], say: Words) -> Sheet:
    rows = []
    for varied, terms, solution in sets:
        best, ring = worst_for_best(solution.tables), worst_for_ring(solution.tables)
        found = say(f"verdict.{verdict(terms, solution.tables)}")
        gains = [_gain(best.best.house_gain, say), _ring_gain(ring.ring, say), str(ring.players)]
        rows.append([*varied.values(), found, *gains])
    columns = [*sets[0].varied, *(say(key) for key in ("verdict", "best", "ring", "ring_size"))]
    return Sheet(say("compared"), columns, rows, labels=len(sets[0].varied) + 1)


def _gain(dollars: float, say: Words) -> str:
    return say.money(dollars * DOLLAR, signed=True)


def _ring_gain(ring: RingPlay, say: Words) -> str:
    margin = localised(f"{ring.house_gain_high - ring.house_gain:,.2f}", say.lang)
    return f"{_gain(ring.house_gain, say)} ± {margin}"


def _totals(row: ChartRow) -> str:
    return str(row.lowest) if row.lowest == row.highest else f"{row.lowest}–{row.highest}"


def _advice(cell: Cell, say: Words) -> str:
    move = say(cell.move.name.lower())
    if not cell.later:
        return move
    pot, later = cell.later
    return say("by_pot", move=move, later=say(later.name.lower()), pot=say.dollars(pot))
