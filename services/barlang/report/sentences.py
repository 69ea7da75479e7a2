"""A day's report in sentences."""

from barlang.report.accounts import DayReport
from barlang_shared.game.money import Money
from barlang_shared.wording.figures import clock
from barlang_shared.wording.house_rules import house_rules
from barlang_shared.wording.words import Words

NAMES_LISTED = 30


def title(report: DayReport, say: Words) -> str:
    return say("title", day=report.day, seed=report.opening.seed)


def result(report: DayReport, say: Words) -> str:
    return _outcome("net" if report.wages_due else "house", report.profit_after_wages, say)


def ending(report: DayReport, say: Words) -> str:
    return say(f"ending.{report.ending}", clock=clock(report.tick))


def takings(report: DayReport, say: Words) -> list[str]:
    """What the result is made of: the wages, the stakes and the house rules."""
    staked, edge = say.money(report.staked), say.percent(report.edge, decimals=2)
    rake = say("rake.total", amount=say.money(report.rake)) if report.rake else ""
    lines = [
        _wages(report, say),
        say("stakes" if report.staked else "stakes.none", report.rounds, staked=staked, edge=edge),
        f"{house_rules(report.opening, say.lang)} {rake}".strip(),
    ]
    return [line for line in lines if line]


def incidents(report: DayReport, say: Words) -> list[str]:
    """Lies, bans, and whatever went wrong."""
    lies, lines = report.lies, []
    if any(player.cheater and player.hands for player in report.players):
        lines.append(_outcome("cheaters", report.cheater_profit, say))
    lines += [
        say(
            "lies" if lies.told else "lies.none",
            told=say.count(lies.told),
            caught=say.count(lies.caught),
            unnoticed=say.count(lies.unnoticed),
            amount=say.money(lies.winnings),
        ),
        say("banned" if report.banned else "banned.none", names=_some(report.banned, say)),
    ]
    if report.refused:
        lines.append(say("refused", names=_some(report.refused, say)))
    if shut := [f"{name} ({say.dollars(till)})" for name, till in report.unfunded.items()]:
        lines.append(say("unfunded", names=_some(shut, say)))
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


def _wages(report: DayReport, say: Words) -> str:
    if not report.wages_due:
        to_come = report.opening.dealer_wage or report.opening.referee_wage
        return say("wages.later") if to_come and not report.ending else ""
    due, unpaid = say.money(report.wages_due), say.money(report.unpaid_wages)
    wages = say("wages.short" if report.unpaid_wages else "wages.full", due=due, unpaid=unpaid)
    return f"{_outcome('gross', report.profit, say)} {wages}"


def _outcome(key: str, profit: Money, say: Words) -> str:
    outcome = "won" if profit > 0 else "lost" if profit < 0 else "even"
    return say(f"{key}.{outcome}", amount=say.money(abs(profit)))


def _some(names: list[str], say: Words) -> str:
    return say.some(names, NAMES_LISTED)
