"""A report for other programs: as JSON, as a spreadsheet's rows, as hands and as players."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

from barlang.report.accounts import DayReport, PlayAccount
from barlang.report.period import Period
from barlang_shared.game.hand import NATURAL, strength
from barlang_shared.game.money import DOLLAR, exact
from barlang_shared.game.player import Cheater, Player
from barlang_shared.game.strategy import PERSON
from barlang_shared.messages.log import Entry, to_record
from barlang_shared.wording.figures import clock

Record = dict[str, Any]

# The keys of each kind of account, which are also the names of its attributes.
_ACCOUNT = (
    "profit", "staked", "hands",
    "lies_told", "lies_caught", "lies_unnoticed", "lies_paid", "lies_winnings",
)  # fmt: skip
_BANK = (*_ACCOUNT, "edge", "rounds", "rake", "unpaid")
_HOUSE = (
    *_BANK,
    "wages",
    "unpaid_wages",
    "profit_after_wages",
    "cheater_profit",
    "outsider_profit",
)
_TABLE = ("name", "referee", *_BANK, "opening_till", "till", "closed", "closed_at_tick")
_PLAYER = ("name", "cheater", "outsider", "strategy", *_ACCOUNT, "brought", "won", "left")
_PLAYER_TOTAL = ("name", "cheater", "outsider", *_ACCOUNT)
_DAY_LINE = (*_HOUSE, "guests", "reserve", "in_progress")

# In JSON these are exact text, as in the log.
_MONEY = {
    "profit", "staked", "lies_winnings", "rake", "unpaid", "wages", "unpaid_wages",
    "profit_after_wages", "cheater_profit", "outsider_profit", "opening_till", "till", "brought",
    "won", "opening_reserve", "reserve",
}  # fmt: skip

HAND_COLUMNS = (
    "round", "day", "tick", "table", "referee", "players", "seat", "player", "cheater", "strategy",
    "first_card", "second_card", "bought", "swapped_out", "swapped_in", "cards", "total", "natural",
    "declared", "lied", "caught", "won", "stake", "prize", "unpaid", "profit", "pot",
)  # fmt: skip


def day_record(report: DayReport) -> Record:
    opening = to_record(Entry(0, 0, 0, report.opening))
    return {
        "day": report.day,
        "seed": report.opening.seed,
        "in_progress": report.in_progress,
        "clock": clock(report.tick),
        "ticks": report.tick,
        "ending": report.ending,
        "balanced": report.balanced,
        "discrepancies": [
            {**found._asdict(), "stated": exact(found.stated), "counted": exact(found.counted)}
            for found in report.discrepancies
        ],
        "strategy_failures": report.strategy_failures,
        "banned": report.banned,
        "refused": report.refused,
        "unfunded": [{"name": name, "till": exact(till)} for name, till in report.unfunded.items()],
        "house_rules": {name: opening[name] for name in report.opening.house_rules()},
        "house": {
            **_figures(report, _HOUSE),
            "opening_reserve": exact(report.opening.reserve),
            "tables_unfunded": len(report.unfunded),
            "players_refused": len(report.refused),
        },
        "tables": [_figures(table, _TABLE) for table in report.tables],
        "players": [_figures(player, _PLAYER) for player in report.ranking()],
    }


def day_rows(record: Record) -> list[Record]:
    """Made from a `day_record`."""
    row = partial(_row, record["day"])
    return [
        row("house", record["house"] | {"in_progress": record["in_progress"]}),
        *(row("table", table) for table in record["tables"]),
        *(row("player", player) for player in record["players"]),
    ]


def period_record(period: Period) -> Record:
    return {
        "first_day": period.lines[0].day,
        "last_day": period.last_day.day,
        "seed": period.opening.seed,
        "in_progress": period.last_day.in_progress,
        "balanced": not period.unbalanced_days,
        "house": {
            **_figures(period.house, _HOUSE),
            "guests": period.guests,
            "opening_reserve": exact(period.opening.reserve),
            "reserve": exact(period.last_day.reserve),
        },
        "tables": [_figures(table, ("name", *_BANK)) for table in period.tables.values()],
        "winners": [_figures(player, _PLAYER_TOTAL) for player in period.winners],
        "losers": [_figures(player, _PLAYER_TOTAL) for player in period.losers],
        "days": [partial(period.record_of, line.day) for line in period.lines],
    }


def period_rows(period: Period) -> list[Record]:
    """Only the house has a row for each day. The other rows are of all the days together."""
    record = period_record(period)
    return [
        *(_row(line.day, "house", _figures(line, _DAY_LINE)) for line in period.lines),
        _row(None, "total", record["house"] | {"in_progress": record["in_progress"]}),
        *(_row(None, "table", table) for table in record["tables"]),
        *(_row(None, "player", player) for player in record["winners"] + record["losers"][::-1]),
    ]


def hand_rows(report: DayReport) -> Iterator[Record]:
    """Of a report that kept its hands. Money is dollars, as floats."""
    for tick, referee, played, admissions in report.played:
        hands = zip(played.hands.values(), admissions, strict=True)
        for seat, (hand, came) in enumerate(hands, 1):
            first_card, second_card, *bought = hand.dealt
            yield {
                "round": played.seq,
                "day": report.day,
                "tick": tick,
                "table": played.table,
                "referee": referee,
                "players": len(admissions),
                "seat": seat,
                "player": came.player,
                "cheater": came.cheater,
                "strategy": came.strategy,
                "first_card": first_card,
                "second_card": second_card,
                "bought": len(bought),
                "swapped_out": hand.swap and hand.swap.old,
                "swapped_in": hand.swap and hand.swap.new,
                "cards": " ".join(map(str, hand.cards)),
                "total": hand.total,
                "natural": strength(hand.total, len(hand.cards)) == NATURAL,
                "declared": hand.declared,
                "lied": hand.lied,
                "caught": hand.caught,
                "won": hand.prize is not None,
                "stake": hand.stake / DOLLAR,
                "prize": (hand.prize or 0) / DOLLAR,
                "unpaid": hand.unpaid / DOLLAR,
                "profit": hand.profit / DOLLAR,
                "pot": played.pot / DOLLAR,
            }


def players_at_home(report: DayReport) -> Iterator[Player]:
    """One who played by the den's default, or from outside, will follow the next den's default."""
    for came, wallet in report.at_home.values():
        strategy = "" if came.strategy in (PERSON, report.opening.strategy) else came.strategy
        yield (Cheater if came.cheater else Player)(came.player, wallet, strategy)


def _figures(account: PlayAccount, keys: tuple[str, ...]) -> Record:
    values = {key: getattr(account, key) for key in keys}
    return {key: exact(value) if key in _MONEY else value for key, value in values.items()}


def _row(day: int | None, kind: str, figures: Record) -> Record:
    """Money is rounded to the cent, since a spreadsheet would take the exact 23/3 for a date."""
    money = figures.keys() & _MONEY
    cents = {key: Decimal(round(Fraction(figures[key]) * 100)).scaleb(-2) for key in money}
    return {"day": day, "kind": kind, "name": ""} | figures | cents
