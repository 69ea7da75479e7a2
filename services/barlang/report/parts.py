"""The sentences, tiles and cells that the report of one day shares with that of many."""

from collections.abc import Mapping, Sequence
from typing import TypeVar

from barlang.output.document import Cell, Table, Tiles
from barlang.report.accounts import Account, HouseAccount
from barlang_shared.game.money import Money
from barlang_shared.wording.words import Words

NAMES_LISTED = 30

_Account = TypeVar("_Account", bound=Account)
Row = Mapping[str, Cell | str]
"""Its keys are those of the columns' headings."""


def outcome(key: str, profit: Money, say: Words, **fields: object) -> str:
    side = "won" if profit > 0 else "lost" if profit < 0 else "even"
    return say(f"{key}.{side}", 0, amount=say.money(abs(profit)), **fields)


def takings(house: HouseAccount, so_far: str, say: Words) -> list[str]:
    """What the result is made of. `so_far` is `.so_far` while a day is played, or else empty."""
    lines = []
    if house.wages_due:
        due, unpaid = say.money(house.wages_due), say.money(house.unpaid_wages)
        wages = say("wages.short" if house.unpaid_wages else "wages.full", due=due, unpaid=unpaid)
        lines.append(f"{outcome('gross', house.profit, say)} {wages}")
    staked, edge = say.money(house.staked), say.percent(house.edge, decimals=2)
    key = "stakes" if house.staked else "stakes.none"
    lines.append(say(key + so_far, house.rounds, staked=staked, edge=edge))
    if house.rake:
        lines.append(say("rake.total", amount=say.money(house.rake)))
    return lines


def lies(house: HouseAccount, so_far: str, say: Words) -> list[str]:
    """The net gain of those who may lie comes first: the gross prizes would overstate it."""
    told = say(
        "lies" if house.lies_told else f"lies.none{so_far}",
        told=say.count(house.lies_told),
        caught=say.count(house.lies_caught),
        unnoticed=say.count(house.lies_unnoticed),
        amount=say.money(house.lies_winnings),
    )
    gains = {"cheaters": house.cheater_profit, "outsiders": house.outsider_profit}
    return [*(outcome(who + so_far, net, say) for who, net in gains.items() if net), told]


def bans(names: Sequence[str], total: int, so_far: str, say: Words) -> str:
    listed = say.some(names, NAMES_LISTED, total)
    return say("banned" if names else f"banned.none{so_far}", names=listed)


def mishaps(house: HouseAccount, say: Words) -> list[str]:
    lines = [say("unpaid", amount=say.money(house.unpaid))] if house.unpaid else []
    if house.strategy_failures:
        lines.append(say("failures", house.strategy_failures))
    return lines


def tiles(house: HouseAccount, so_far: str, say: Words) -> Tiles:
    results: list[tuple[str, Cell | str]] = [(say(f"house{so_far}"), gain(house.profit, say))]
    if house.wages_due:
        results = [
            (say(f"after_wages{so_far}"), gain(house.profit_after_wages, say)),
            (say("before_wages"), gain(house.profit, say)),
            (say("wages"), say.money(house.wages_due)),
        ]
    return Tiles(
        [
            *results,
            (say("staked"), say.money(house.staked)),
            (say("edge"), say.percent(house.edge, decimals=2)),
            (say("lies_caught"), f"{say.count(house.lies_caught)} / {say.count(house.lies_told)}"),
        ]
    )


def gain(profit: Money, say: Words) -> Cell:
    return Cell(say.money(profit, signed=True), tone=profit)


def table_of(title: str, rows: Sequence[Row], labels: int, say: Words, note: str = "") -> Table:
    columns = [say(key) for key in rows[0]] if rows else []
    return Table(title, columns, [list(row.values()) for row in rows], labels=labels, note=note)


def extremes(accounts: Sequence[_Account], most: int) -> Sequence[_Account]:
    """All as they stand, or if there are more than `most`, only the best and the worst."""
    if len(accounts) <= most:
        return accounts
    ranked = sorted(accounts, key=lambda account: -account.profit)
    return ranked[: most // 2] + ranked[-(most // 2) :]


def selection(key: str, shown: int, total: int, say: Words) -> str:
    """A note on `extremes` that left some out."""
    return say(f"{key}.some", total, shown=shown) if shown < total else ""
