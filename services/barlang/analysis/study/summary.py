"""A study in the terminal."""

import sys
from collections.abc import Iterable

from barlang.analysis.render.terminal import print_heading, print_lines, print_sheet
from barlang.analysis.study.answer import remarks
from barlang.analysis.study.design import Design
from barlang.analysis.study.plan import Part, Plan
from barlang.analysis.study.results import Study
from barlang.analysis.study.sheets import replays, sheets
from barlang.analysis.study.tally import Tally
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.words import Words


def print_study(design: Design, study: Study, lang: Lang) -> None:
    say = Words("study", lang)
    print_heading(study.answer)
    print_lines(*remarks(design, study, say))
    for sheet in sheets(study, say):
        print_sheet(sheet)
    print()
    print_heading(say("replays"))
    for what, command in replays(study, say):
        print_lines(f"  {what}", f"    {command}")


def with_progress(plan: Plan, played: Iterable[tuple[Part, Tally]]) -> list[tuple[Part, Tally]]:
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
        days = bar.add_task("Playing days", total=plan.days * len(plan.setups))
        for part, tally in played:
            parts.append((part, tally))
            bar.update(days, advance=part.days, refresh=True)
    return parts
