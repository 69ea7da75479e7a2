"""Accounts as the tables and tiles of a document."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from barlang.output import Cell, Table, Tiles
from barlang.report.accounts import HouseAccount, PlayAccount
from barlang_shared.game.money import Money
from barlang_shared.wording import Words
from barlang_shared.wording.figures import clock

_Account = TypeVar("_Account", bound=PlayAccount)
_Column = Callable[[Any, Words], Cell | str]

# Each column goes by the key of its heading in the wording.
_LABELS: dict[str, _Column] = {
    "name": lambda account, say: account.name,
    "role": lambda table, say: say("referee" if table.referee else "dealer"),
    "state": lambda table, say: say(
        f"closed.{table.closed}", clock=clock(table.closed_at_tick or 0)
    ),
    "kind": lambda player, say: say(player.kind),
    "left": lambda player, say: say(f"left.{player.left}"),
    "day": lambda line, say: say("day.so_far", day=line.day) if line.in_progress else str(line.day),
}
_COLUMNS: dict[str, _Column] = _LABELS | {
    "guests": lambda line, say: say.count(line.guests),
    "rounds": lambda bank, say: say.count(bank.rounds),
    "hands": lambda account, say: say.count(account.hands),
    "told": lambda account, say: say.count(account.lies_told),
    "caught": lambda account, say: say.count(account.lies_caught),
    "unnoticed": lambda account, say: say.count(account.lies_unnoticed),
    "gross_prizes": lambda account, say: say.money(account.lies_winnings),
    "brought": lambda player, say: say.money(player.brought),
    "staked": lambda account, say: say.money(account.staked),
    "rake": lambda bank, say: say.money(bank.rake),
    "till": lambda table, say: say.money(table.till),
    "wages": lambda house, say: say.money(house.wages_due),
    "reserve": lambda line, say: say.money(line.reserve),
    "result": lambda account, say: _gain(account.profit, say),
    "net_result": lambda account, say: _gain(account.profit, say),
    "after_wages": lambda house, say: _gain(house.profit_after_wages, say),
    "edge": lambda bank, say: say.percent(bank.edge, decimals=2),
}


def table(
    key: str, columns: str, accounts: Sequence[PlayAccount], say: Words, most: int = 0
) -> Table:
    """`key` is that of its title, and `columns` are set apart by spaces."""
    names, shown = columns.split(), extremes(accounts, most or len(accounts))
    return Table(
        say(key),
        [say(name) for name in names],
        [[_COLUMNS[name](account, say) for name in names] for account in shown],
        labels=sum(name in _LABELS for name in names),
        note=selection(key, len(shown), len(accounts), say),
    )


def tiles(house: HouseAccount, so_far: str, say: Words) -> Tiles:
    results = {f"house{so_far}": "result"}
    if house.wages_due:
        results = {
            f"after_wages{so_far}": "after_wages",
            "before_wages": "result",
            "wages": "wages",
        }
    columns = results | {"staked": "staked", "edge": "edge"}
    figures = [(say(key), _COLUMNS[column](house, say)) for key, column in columns.items()]
    caught = f"{say.count(house.lies_caught)} / {say.count(house.lies_told)}"
    return Tiles([*figures, (say("lies_caught"), caught)])


def extremes(accounts: Sequence[_Account], most: int) -> Sequence[_Account]:
    """All as they stand, or if there are more than `most`, only the best and the worst."""
    if len(accounts) <= most:
        return accounts
    ranked = sorted(accounts, key=lambda account: -account.profit)
    return ranked[: most // 2] + ranked[-(most // 2) :]


def selection(key: str, shown: int, total: int, say: Words) -> str:
    """A note for when `extremes` has left some out."""
    return say(f"{key}.some", total, shown=shown) if shown < total else ""


def _gain(profit: Money, say: Words) -> Cell:
    return Cell(say.money(profit, signed=True), tone=profit)
