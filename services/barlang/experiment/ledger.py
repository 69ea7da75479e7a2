"""Follows the reserve through a run of days, and finds how much of it the run needed."""

import msgspec

from barlang.embedded.town import Outcome
from barlang_shared.game.money import CENT, DOLLAR, Money
from barlang_shared.messages import events as ev

# More than the highest wages of the largest staff could use up in the longest run.
BOTTOMLESS: Money = 10**20 * DOLLAR


class Run(msgspec.Struct, array_like=True):
    outcome: Outcome
    reserves: list[Money]
    """As each day closed."""
    guests: list[int]
    """Let in on each day."""
    reserve_needed: Money


class ReserveLedger:
    """Its amounts are changes from the founding reserve, whatever that was."""

    def __init__(self) -> None:
        self.closings: list[Money] = []
        self.guests: list[int] = []
        self.needed: Money = 0
        """The least founding reserve that opens every table, and pays every prize and wage."""
        self._change: Money = 0
        self._tables = self._admitted = 0

    def note(self, event: ev.Event) -> None:
        credit = 0
        match event:
            case ev.TableOpened():
                self._change -= event.till
                self._tables += 1
            case ev.TableClosed():
                self._change += event.till
                self._tables -= 1
            case ev.LossReported():
                # A table may overdraw by its equal share of the reserve, in whole cents.
                credit = _up_to_a_cent(event.amount) * self._tables
            case ev.WagesPaid():
                self._change -= event.amount
            case ev.PlayerAdmitted():
                self._admitted += 1
            case ev.DayClosed():
                self.closings.append(self._change)
                self.guests.append(self._admitted)
                self._admitted = 0
        self.needed = max(self.needed, _up_to_a_cent(credit - self._change))


def _up_to_a_cent(amount: Money) -> Money:
    return amount + -amount % CENT
