"""What `solve` has to say about one set of rules, or about several side by side."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import NamedTuple, Self

from barlang.output import Block, Cell, Commands, Document, Fill, Record, Table, Text
from barlang.scenario import Scenario
from barlang.solution import (
    SOLVED_TERMS,
    RingPlay,
    Safety,
    Solution,
    SolveRequest,
    answer,
    rounded_dollars,
    solve_terms,
    table_sizes,
    verdict,
    worst_for_best,
    worst_for_ring,
)
from barlang.solution.chart import Advice, ChartRow, StrategyChart, strategy_chart
from barlang_shared.game.hand import Move
from barlang_shared.game.money import CENT, DOLLAR
from barlang_shared.game.rules import Terms
from barlang_shared.game.solver.equilibrium import equilibrium
from barlang_shared.wording import Words
from barlang_shared.wording.figures import localised
from barlang_shared.wording.settings import (
    house_rules,
    setting_name,
    setting_value,
    settings_phrase,
)

Rows = list[Sequence[Cell | str]]

_FILLS: dict[Move, Fill] = {Move.HOLD: "grey", Move.BUY: "blue", Move.SWAP: "amber"}


class Solved(NamedTuple):
    scenario: Scenario
    terms: Terms
    solution: Solution
    charts: dict[int, StrategyChart]
    """By the size of the table."""

    @classmethod
    def of(cls, scenario: Scenario, request: SolveRequest, say: Words) -> Self:
        terms = Terms.within(scenario.rules)
        solution = solve_terms(terms, request.rounds, request.settings.seed, say)
        charts = {size: strategy_chart(equilibrium(terms, size)) for size in table_sizes(terms)}
        return cls(scenario, terms, solution, charts)

    @property
    def verdict(self) -> Safety:
        return verdict(self.terms, self.solution.tables)


def solve_document(sets: Sequence[Solved], say: Words) -> Document:
    first, *others = sets
    if others:
        headline, *lead = _compared(sets, say)
        figures, charts = [_side_by_side(sets, say)], []
    else:
        headline, *lead = answer(first.terms, first.solution.tables, say)
        figures, charts = _figures(first.solution, say), _charts(first, say)
    record = _record(first)
    if first.scenario.varied:
        results = [{"varied": each.scenario.varied, **_record(each)} for each in sets]
        record = {"answer": " ".join([headline, *lead]), "results": results}
    return Document(
        lang=say.lang,
        title=say("title"),
        headline=headline,
        lead=[*lead, say("ring_is")],
        blocks=[
            *figures,
            Text(_assumptions(sets, say), say("assumed")),
            Commands(say("next"), [(say("next.plan"), "barlang plan PLAYERS DEALERS")]),
            *charts,
        ],
        record=record,
    )


def _compared(sets: Sequence[Solved], say: Words) -> list[str]:
    verdicts = [each.verdict for each in sets]
    safe = [
        f"‘{settings_phrase(each.scenario.varied, say.lang)}’"
        for each in sets
        if each.verdict in ("holds", "cannot_lose")
    ]
    key = "all" if len(safe) == len(sets) else "some" if safe else "none"
    beaten = sum(found.startswith("beaten") for found in verdicts)
    headline = say(f"compared.{key}", len(sets), beaten=beaten, safe=say.some(safe, 4))
    return [headline] if key == "all" else [headline, say("cure")]


def _figures(solution: Solution, say: Words) -> list[Table]:
    most = solution.tables[-1].players
    gains: Rows = []
    values: Rows = []
    for table in solution.tables:
        size, edge = str(table.players), say.percent(table.best.house_edge, decimals=2)
        gains.append((size, _gain(table.best.house_gain, say), edge, _ring_gain(table.ring, say)))
        seats = [_gain(value, say) for value in table.best.seat_values]
        values.append((size, *seats, *[""] * (most - table.players)))
    return [
        Table(say("gains"), [say(key) for key in ("players", "best", "edge", "ring")], gains),
        Table(say("values"), [say("players"), *_seats(most, say)], values),
    ]


def _side_by_side(sets: Sequence[Solved], say: Words) -> Table:
    names = list(sets[0].scenario.varied)
    rows: Rows = []
    for each in sets:
        best, ring = worst_for_best(each.solution.tables), worst_for_ring(each.solution.tables)
        values = [setting_value(name, each.scenario.varied[name], say.lang) for name in names]
        gains = (_gain(best.best.house_gain, say), _ring_gain(ring.ring, say), str(ring.players))
        rows.append((*values, say(f"verdict.{each.verdict}"), *gains))
    columns = [setting_name(name, say.lang) for name in names]
    columns += [say(key) for key in ("verdict", "best", "ring", "ring_size")]
    note = say("match_cap_is") if "match_cap" in names else ""
    return Table(say("compared"), columns, rows, labels=len(names) + 1, note=note)


def _assumptions(sets: Sequence[Solved], say: Words) -> list[str]:
    terms, tables = sets[0].terms, [table for each in sets for table in each.solution.tables]
    ante, card, swap = map(say.dollars, (terms.ante, terms.card_price, terms.swap_price))
    prices = say("prices", ante=ante, card_price=card, swap_price=swap)
    played = f"{prices} {house_rules(terms, say.lang)}".rstrip()
    gap = localised(f"{100 * max(table.best.gap for table in tables):,.2f}", say.lang)
    stake = say.dollars(round(max(table.ring.largest_stake for table in tables) * DOLLAR))
    said = [
        say("first_set", rules=played) if len(sets) > 1 else played,
        say("about.best", gap=gap),
        say("about.ring", tables[0].ring.rounds, seed=sets[0].solution.seed, stake=stake),
    ]
    return [*said, say("about.lies")] if any(each.verdict == "holds" for each in sets) else said


def _charts(solved: Solved, say: Words) -> list[Block]:
    key = [say(f"key.{part}") for part in ("cards", "moves", "pot", "swap")]
    blocks: list[Block] = [Text(key, say("key"))]
    for size, chart in reversed(solved.charts.items()):
        rows: Rows = [
            (say(f"kind.{row.kind}"), _totals(row), *(_advice(each, say) for each in row.seats))
            for row in chart.rows
        ]
        columns = [say("cards"), say("total"), *_seats(size, say)]
        note = say("chart.note", cost=localised(f"{float(chart.cost / CENT):,.1f}", say.lang))
        blocks.append(Table(say("chart", size), columns, rows, labels=len(columns), note=note))
    return blocks


def _seats(size: int, say: Words) -> list[str]:
    return [say("seat", number) for number in range(1, size + 1)]


def _gain(dollars: float, say: Words) -> Cell:
    return Cell(say.money(dollars * DOLLAR, signed=True), tone=round(dollars, 2))


def _ring_gain(ring: RingPlay, say: Words) -> Cell:
    margin = localised(f"{ring.house_gain_high - ring.house_gain:,.2f}", say.lang)
    tone = (ring.house_gain_low > 0) - (ring.house_gain_high < 0)
    return _gain(ring.house_gain, say)._replace(tone=tone, margin=margin)


def _totals(row: ChartRow) -> str:
    return str(row.lowest) if row.lowest == row.highest else f"{row.lowest}–{row.highest}"


def _advice(advice: Advice, say: Words) -> Cell:
    move = say(advice.move.name.lower())
    if not advice.later:
        return Cell(move, fills=(_FILLS[advice.move],))
    pot, later = advice.later
    text = say("by_pot", move=move, later=say(later.name.lower()), pot=say.dollars(pot))
    return Cell(text, fills=(_FILLS[advice.move], _FILLS[later]))


def _record(solved: Solved) -> Record:
    charts = [
        {
            "players": size,
            "cost": rounded_dollars(chart.cost),
            "rows": [
                {**row._asdict(), "seats": list(map(_advice_record, row.seats))}
                for row in chart.rows
            ],
        }
        for size, chart in solved.charts.items()
    ]
    settings = {name: solved.scenario.settings[name] for name in SOLVED_TERMS}
    return {"settings": settings, **asdict(solved.solution), "charts": charts}


def _advice_record(advice: Advice) -> Record:
    record: dict[str, object] = {"move": advice.move.name.lower()}
    if advice.later:
        pot, later = advice.later
        record |= {"from_pot": pot / DOLLAR, "then": later.name.lower()}
    return record
