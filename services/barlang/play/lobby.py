"""Where a person who is standing chooses a table."""

from barlang.coordinator.state import DenState, TableSummary
from barlang.play.menu import Choice, Menu
from barlang_shared.game.money import Money
from barlang_shared.wording.words import Words

_MOST_LISTED = 12


def choose_table(state: DenState, wallet: Money, last: str, menu: Menu, say: Words) -> str | None:
    """None if the person leaves. `last` is the table that they came from, or waited for in vain."""

    def appeal(table: TableSummary) -> tuple[bool, ...]:
        """The advice assumes honest rivals, and a referee sees to that."""
        has_room = len(table.seated) < state.rules.seats
        return table.name != last, has_room and bool(table.seated), has_room, table.referee

    def label(table: TableSummary) -> str:
        free = state.rules.seats - len(table.seated)
        return say(
            "table.own_prices" if has_own_prices else "table",
            table=table.name,
            role=say("referee" if table.referee else "dealer"),
            seats=say("table.free", free, seats=state.rules.seats) if free else say("table.full"),
            ante=say.dollars(table.ante),
            card_price=say.dollars(table.card_price),
        )

    tables = [table for table in state.tables.values() if table.ante <= wallet]
    has_own_prices = len({(table.ante, table.card_price) for table in tables}) > 1
    best = sorted(tables, key=appeal, reverse=True)[:_MOST_LISTED]
    choices = [
        Choice(table.name, [str(number)], label(table))
        for number, table in enumerate((table for table in tables if table in best), 1)
    ]
    return menu.ask(say("ask.table", wallet=say.dollars(wallet)), choices, best[0].name)
