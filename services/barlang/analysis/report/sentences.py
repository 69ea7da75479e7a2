"""A day's report in sentences."""

from barlang.analysis.report.accounts import DayReport
from barlang_shared.wording.figures import clock
from barlang_shared.wording.house_rules import house_rules
from barlang_shared.wording.words import Words

NAMES_LISTED = 30


def title(report: DayReport, say: Words) -> str:
    return say("title", day=report.day, seed=report.opening.seed)


def result(report: DayReport, say: Words) -> str:
    outcome = "won" if report.profit > 0 else "lost" if report.profit < 0 else "even"
    return say(f"house.{outcome}", amount=say.money(abs(report.profit)))


def course(report: DayReport, say: Words) -> tuple[str, str]:
    """How the day ended, and what was staked."""
    ending = say(f"ending.{report.ending}", clock=clock(report.tick))
    if not report.staked:
        return ending, say("stakes.none")
    staked, edge = say.money(report.staked), say.percent(report.edge, decimals=2)
    stakes = [
        say("stakes", report.rounds, staked=staked, edge=edge),
        house_rules(report.opening, say.lang),
        say("rake", amount=say.money(report.rake)) if report.rake else "",
    ]
    return ending, " ".join(filter(None, stakes))


def incidents(report: DayReport, say: Words) -> list[str]:
    """Lies, bans, and whatever went wrong."""
    lies = report.lies
    names = say.some(report.banned, NAMES_LISTED)
    lines = [
        say(
            "lies" if lies.told else "lies.none",
            told=say.count(lies.told),
            caught=say.count(lies.caught),
            unnoticed=say.count(lies.unnoticed),
            amount=say.money(lies.winnings),
        ),
        say("banned" if report.banned else "banned.none", names=names),
    ]
    if unpaid := sum(table.unpaid for table in report.tables):
        lines.append(say("unpaid", amount=say.money(unpaid)))
    if report.strategy_failures:
        lines.append(say("failures", report.strategy_failures))
    return lines


def books(report: DayReport, say: Words) -> list[str]:
    if report.balanced:
        reserve = say.money(report.opening.reserve + report.profit - report.wages)
        return [say("books" if report.ending else "books.open", reserve=reserve)]
    return [say("books.wrong")] + [
        say(
            "discrepancy",
            seq=found.seq,
            what=say(f"holding.{found.what}", owner=found.owner),
            stated=say.dollars(found.stated),
            counted=say.dollars(found.counted),
        )
        for found in report.discrepancies
    ]
