"""A day for other programs: as JSON, as a spreadsheet's rows, as hands and as players."""

from collections.abc import Callable, Iterator
from decimal import Decimal
from fractions import Fraction

from barlang.report.accounts import (
    Account,
    BankAccount,
    DayReport,
    HouseAccount,
    PlayerAccount,
    TableAccount,
)
from barlang_shared.game.hand import NATURAL, strength
from barlang_shared.game.money import CENT, DOLLAR, Money, exact
from barlang_shared.game.player import Cheater, Player
from barlang_shared.game.strategy import PERSON
from barlang_shared.messages.log import Entry, to_record
from barlang_shared.wording.figures import clock

Record = dict[str, object]
Dollars = Callable[[Money], object]

HAND_COLUMNS = (
    "round", "day", "tick", "table", "referee", "players", "seat", "player", "cheater", "strategy",
    "first_card", "second_card", "bought", "swapped_out", "swapped_in", "cards", "total", "natural",
    "declared", "lied", "caught", "won", "stake", "prize", "unpaid", "profit", "pot",
)  # fmt: skip


def day_record(report: DayReport) -> Record:
    """Money is exact text, as in the log."""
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
        "house": _house(report, exact),
        "tables": [_table(table, exact) for table in report.tables],
        "players": [_player(player, exact) for player in report.ranking()],
    }


def day_rows(report: DayReport) -> list[Record]:
    rows = [
        ("house", {"name": "", **_house(report, cents), "in_progress": report.in_progress}),
        *(("table", _table(table, cents)) for table in report.tables),
        *(("player", _player(player, cents)) for player in report.ranking()),
    ]
    return [{"day": report.day, "kind": kind, **record} for kind, record in rows]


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


def cents(amount: Money) -> Decimal:
    """For a spreadsheet, which would take the exact 23/3 for a date."""
    return Decimal(round(Fraction(amount, CENT))).scaleb(-2)


def figures(account: Account, dollars: Dollars) -> Record:
    """Those that add up from day to day."""
    record = {
        "profit": dollars(account.profit),
        "staked": dollars(account.staked),
        "hands": account.hands,
        "lies_told": account.lies_told,
        "lies_caught": account.lies_caught,
        "lies_unnoticed": account.lies_unnoticed,
        "lies_paid": account.lies_paid,
        "lies_winnings": dollars(account.lies_winnings),
    }
    if isinstance(account, BankAccount):
        record |= {
            "edge": account.edge,
            "rounds": account.rounds,
            "rake": dollars(account.rake),
            "unpaid": dollars(account.unpaid),
        }
    if isinstance(account, HouseAccount):
        record |= {
            "wages": dollars(account.wages),
            "unpaid_wages": dollars(account.unpaid_wages),
            "profit_after_wages": dollars(account.profit_after_wages),
            "cheater_profit": dollars(account.cheater_profit),
            "outsider_profit": dollars(account.outsider_profit),
        }
    return record


def _house(report: DayReport, dollars: Dollars) -> Record:
    return {
        **figures(report, dollars),
        "opening_reserve": dollars(report.opening.reserve),
        "tables_unfunded": len(report.unfunded),
        "players_refused": len(report.refused),
    }


def _table(table: TableAccount, dollars: Dollars) -> Record:
    return {
        "name": table.name,
        "referee": table.referee,
        **figures(table, dollars),
        "opening_till": dollars(table.opening_till),
        "till": dollars(table.till),
        "closed": table.closed,
        "closed_at_tick": table.closed_at,
    }


def _player(player: PlayerAccount, dollars: Dollars) -> Record:
    return {
        "name": player.name,
        "cheater": player.cheater,
        "outsider": player.outsider,
        "strategy": player.strategy,
        **figures(player, dollars),
        "brought": dollars(player.brought),
        "won": dollars(player.staked + player.profit),
        "left": player.left,
    }
