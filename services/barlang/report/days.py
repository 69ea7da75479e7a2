"""Several days of one den, summed up."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import chain, dropwhile, groupby
from typing import NamedTuple

from barlang.embedded.town import Outcome
from barlang.output.sheet import Sheet
from barlang.output.terminal import print_heading, print_lines, print_sheet
from barlang.report.accounts import DayReport
from barlang.report.day import sum_up_day
from barlang_shared.game.money import Money
from barlang_shared.messages import events as ev
from barlang_shared.messages.log import Entry
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.words import Words

NAMES_LISTED = 30


class DayLine(NamedTuple):
    day: int
    guests: int
    rounds: int
    profit: Money
    wages: Money
    """Paid or not."""
    reserve: Money


@dataclass
class DaysReport:
    seed: int = 0
    opening_reserve: Money = 0
    lines: list[DayLine] = field(default_factory=list)
    cheaters_profit: Money = 0
    unpaid_wages: Money = 0
    banned: list[str] = field(default_factory=list)
    strategy_failures: int = 0
    unbalanced: list[int] = field(default_factory=list)

    @property
    def balanced(self) -> bool:
        return not self.unbalanced

    def add(self, day: DayReport) -> None:
        if not self.lines:
            self.seed, self.opening_reserve = day.opening.seed, day.opening.reserve
        reserve = day.opening.reserve + day.profit - day.wages
        wages = day.wages + day.unpaid_wages
        guests = len(day.players)
        self.lines.append(DayLine(day.day, guests, day.rounds, day.profit, wages, reserve))
        self.cheaters_profit += sum(player.profit for player in day.players if player.cheater)
        self.unpaid_wages += day.unpaid_wages
        self.banned += day.banned
        self.strategy_failures += day.strategy_failures
        if not day.balanced:
            self.unbalanced.append(day.day)


def sum_up_days(entries: Iterable[Entry]) -> DaysReport:
    report = DaysReport()
    for _, of_a_day in groupby(entries, lambda entry: entry.day):
        rest = dropwhile(lambda entry: type(entry.event) is not ev.DayOpened, of_a_day)
        if opening := next(rest, None):  # The last morning may have been refused.
            report.add(sum_up_day(chain([opening], rest)))
    return report


def print_days(report: DaysReport, outcome: Outcome, lang: Lang) -> None:
    say, lines = Words("days", lang), report.lines
    gross, wages = sum(line.profit for line in lines), sum(line.wages for line in lines)
    amount = say.money(abs(gross - wages))
    print_heading(say("title", len(lines), seed=report.seed))
    print_lines(
        say(f"outcome.{outcome}", day=lines[-1].day, unpaid=say.money(report.unpaid_wages)),
        say(
            "house.lost" if gross < wages else "house.won",
            amount=say("after_wages", amount=amount, wages=say.money(wages)) if wages else amount,
        ),
        say("reserve", start=say.money(report.opening_reserve), end=say.money(lines[-1].reserve)),
        say(
            "guests",
            honest=say.money(-gross - report.cheaters_profit, signed=True),
            cheaters=say.money(report.cheaters_profit, signed=True),
        ),
    )
    print_sheet(_sheet(lines, say))
    print_lines("", say("banned", names=say.some(report.banned, NAMES_LISTED)))
    if report.strategy_failures:
        print_lines(say("failures", report.strategy_failures))
    days = ", ".join(map(str, report.unbalanced))
    print_lines(say("books" if report.balanced else "books.wrong", days=days))


def _sheet(lines: list[DayLine], say: Words) -> Sheet:
    paid = any(line.wages for line in lines)
    rows = [
        {
            "day": say.count(line.day),
            "guests": say.count(line.guests),
            "rounds": say.count(line.rounds),
            "result": say.money(line.profit, signed=True),
            **({"wages": say.money(line.wages)} if paid else {}),
            "reserve": say.money(line.reserve),
        }
        for line in lines
    ]
    columns = [say(f"column.{key}") for key in rows[0]]
    return Sheet(say("sheet"), columns, [list(row.values()) for row in rows], labels=0)
