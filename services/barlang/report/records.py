"""A day's report as JSON and as a spreadsheet's rows."""

from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction

from barlang.output.records import to_json
from barlang.report.accounts import DayReport, Lies, PlayerAccount, TableAccount
from barlang_shared.game.money import CENT, Money, exact
from barlang_shared.messages.log import Entry, to_record
from barlang_shared.wording.figures import ratio

_Record = dict[str, object]
_Dollars = Callable[[Money], object]

# A spreadsheet's formulas count on these places. Any other column follows them.
_FIRST_COLUMNS = (
    "day", "kind", "name", "profit", "staked", "edge", "rounds", "hands", "lies_told",
    "lies_caught", "lies_unnoticed", "lies_paid", "lies_winnings", "opening_reserve", "referee",
    "opening_till", "till", "unpaid", "closed", "closed_at_tick", "cheater", "strategy", "brought",
    "won", "left",
)  # fmt: skip


def report_json(report: DayReport) -> str:
    """Money is exact text, as in the log."""
    discrepancies = [
        {**found._asdict(), "stated": exact(found.stated), "counted": exact(found.counted)}
        for found in report.discrepancies
    ]
    return to_json(
        {
            "day": report.day,
            "seed": report.opening.seed,
            "ticks": report.tick,
            "ending": report.ending,
            "balanced": report.balanced,
            "discrepancies": discrepancies,
            "strategy_failures": report.strategy_failures,
            "banned": report.banned,
            "refused": report.refused,
            "unfunded": [{"name": name, "till": exact(t)} for name, t in report.unfunded.items()],
            "house_rules": _house_rules(report),
            "house": _house(report, exact),
            "tables": [_table(table, exact) for table in report.tables],
            "players": [_player(player, exact) for player in report.ranking()],
        }
    )


def report_records(report: DayReport) -> list[_Record]:
    """A spreadsheet's rows. Money is rounded to the cent, since it would take 23/3 for a date."""
    rows = [
        ("house", {"name": "", **_house(report, _cents)}),
        *(("table", _table(table, _cents)) for table in report.tables),
        *(("player", _player(player, _cents)) for player in report.ranking()),
    ]
    blank = dict.fromkeys(_FIRST_COLUMNS)
    return [blank | {"day": report.day, "kind": kind, **record} for kind, record in rows]


def _house_rules(report: DayReport) -> _Record:
    logged = to_record(Entry(0, 0, 0, report.opening))
    return {name: logged[name] for name in report.opening.house_rules()}


def _house(report: DayReport, dollars: _Dollars) -> _Record:
    return {
        "profit": dollars(report.profit),
        "staked": dollars(report.staked),
        "edge": report.edge,
        "rounds": report.rounds,
        "hands": report.hands,
        **_lies(report.lies, dollars),
        "opening_reserve": dollars(report.opening.reserve),
        "rake": dollars(report.rake),
        "wages": dollars(report.wages),
        "unpaid_wages": dollars(report.unpaid_wages),
        "profit_after_wages": dollars(report.profit_after_wages),
        "cheater_profit": dollars(report.cheater_profit),
        "tables_unfunded": len(report.unfunded),
        "players_refused": len(report.refused),
    }


def _table(table: TableAccount, dollars: _Dollars) -> _Record:
    return {
        "name": table.name,
        "referee": table.referee,
        "profit": dollars(table.profit),
        "staked": dollars(table.staked),
        "edge": ratio(table.profit, table.staked),
        "rounds": table.rounds,
        "opening_till": dollars(table.opening_till),
        "till": dollars(table.till),
        "unpaid": dollars(table.unpaid),
        "closed": table.closed,
        "closed_at_tick": table.closed_at,
        **_lies(table.lies, dollars),
        "rake": dollars(table.rake),
    }


def _player(player: PlayerAccount, dollars: _Dollars) -> _Record:
    return {
        "name": player.name,
        "cheater": player.cheater,
        "strategy": player.strategy,
        "profit": dollars(player.profit),
        "staked": dollars(player.staked),
        "brought": dollars(player.brought),
        "won": dollars(player.won),
        "hands": player.hands,
        "left": player.left,
        **_lies(player.lies, dollars),
    }


def _lies(lies: Lies, dollars: _Dollars) -> _Record:
    return {
        "lies_told": lies.told,
        "lies_caught": lies.caught,
        "lies_unnoticed": lies.unnoticed,
        "lies_paid": lies.paid,
        "lies_winnings": dollars(lies.winnings),
    }


def _cents(amount: Money) -> Decimal:
    return Decimal(round(Fraction(amount, CENT))).scaleb(-2)
