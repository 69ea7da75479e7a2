"""A day's report in sentences."""

from barlang.analysis.render.numbers import count, money, percent
from barlang.analysis.report.accounts import DayReport
from barlang_shared.wording.catalogue import Lang, say
from barlang_shared.wording.figures import clock, dollars

NAMES_LISTED = 30


def title(report: DayReport, lang: Lang) -> str:
    return say("report", "title", lang, day=report.day, seed=report.opening.seed)


def result(report: DayReport, lang: Lang) -> str:
    outcome = "won" if report.profit > 0 else "lost" if report.profit < 0 else "even"
    return say("report", f"house.{outcome}", lang, amount=money(abs(report.profit), lang))


def ending(report: DayReport, lang: Lang) -> str:
    return say("report", f"ending.{report.ending}", lang, clock=clock(report.tick))


def stakes(report: DayReport, lang: Lang) -> str:
    return say(
        "report",
        "stakes" if report.staked else "stakes.none",
        lang,
        rounds=count(report.rounds, lang),
        staked=money(report.staked, lang),
        edge=percent(report.edge, lang, decimals=2),
    )


def incidents(report: DayReport, lang: Lang) -> list[str]:
    """Lies, bans, and whatever went wrong."""
    lies = report.lies
    names = ", ".join(report.banned[:NAMES_LISTED])
    if len(report.banned) > NAMES_LISTED:
        names = say(
            "report", "more", lang, names=names, more=count(len(report.banned) - NAMES_LISTED, lang)
        )
    lines = [
        say(
            "report",
            "lies" if lies.told else "lies.none",
            lang,
            told=count(lies.told, lang),
            caught=count(lies.caught, lang),
            unnoticed=count(lies.unnoticed, lang),
            amount=money(lies.winnings, lang),
        ),
        say("report", "banned" if names else "banned.none", lang, names=names),
    ]
    if unpaid := sum(table.unpaid for table in report.tables):
        lines.append(say("report", "unpaid", lang, amount=money(unpaid, lang)))
    if report.strategy_failures:
        lines.append(say("report", "failures", lang, count=count(report.strategy_failures, lang)))
    return lines


def books(report: DayReport, lang: Lang) -> list[str]:
    if report.balanced:
        reserve = money(report.opening.reserve + report.profit, lang)
        return [say("report", "books" if report.ending else "books.open", lang, reserve=reserve)]
    return [say("report", "books.wrong", lang)] + [
        say(
            "report",
            "discrepancy",
            lang,
            seq=found.seq,
            what=say("report", f"holding.{found.what}", lang, owner=found.owner),
            stated=dollars(found.stated, lang),
            counted=dollars(found.counted, lang),
        )
        for found in report.discrepancies
    ]
