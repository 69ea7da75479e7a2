"""A study or a season in the terminal."""

import sys
from collections.abc import Iterable
from typing import NamedTuple

from barlang.experiment.findings import Findings
from barlang.experiment.plan import Part, Plan
from barlang.experiment.premises import people_and_wages
from barlang.experiment.sheets import legend, replays, sheets
from barlang.experiment.tally import Tally
from barlang.output.sheet import Sheet
from barlang.output.terminal import print_heading, print_lines, print_sheet
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.words import Words


class Summary(NamedTuple):
    """What the terminal and the page both show."""

    sentences: list[str]
    played: str
    sheets: list[Sheet]
    replays: list[tuple[str, str]]


def study_summary(findings: Findings, lang: Lang) -> Summary:
    say, study = Words("study", lang), findings.study
    played = say(
        "played.each" if len(study.results) > 1 else "played", days=say("days", study.days)
    )
    played += " " + people_and_wages(findings.design, lang)
    return Summary(findings.sentences, played, sheets(findings, say), replays(findings, say))


def print_summary(summary: Summary, lang: Lang, details: bool) -> None:
    """The answer and one table, unless the details are wanted."""
    say, (headline, *rest) = Words("study", lang), summary.sentences
    shown = summary.sheets if details else summary.sheets[:1]
    print_heading(headline)
    for sentence in rest:
        print_lines(sentence)
    for sheet in shown:
        print_sheet(sheet)
    print_lines("", legend(shown, lang), summary.played, "" if details else say("details"))
    if details:
        print_heading(say("replays"))
        for what, command in summary.replays:
            print_lines(f"  {what}", f"    {command}")


def with_progress(
    plan: Plan, played: Iterable[tuple[Part, Tally]], task: str
) -> list[tuple[Part, Tally]]:
    """Wait for all the parts, with a bar if somebody is watching."""
    if not sys.stderr.isatty():
        return list(played)
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    parts = []
    # No thread refreshes it, since the study forks.
    with Progress(
        *columns, console=Console(stderr=True), transient=True, auto_refresh=False
    ) as bar:
        days = bar.add_task(task, total=plan.days * len(plan.setups))
        for part, tally in played:
            parts.append((part, tally))
            bar.update(days, advance=part.days, refresh=True)
    return parts
