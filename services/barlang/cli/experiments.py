"""`barlang study` and `barlang season`."""

import sys
from contextlib import closing
from typing import Self

from pydantic import model_validator

from barlang.cli.rosters import warn
from barlang.cli.spreadsheets import save_rows
from barlang.experiment.combinations import Combination, combine
from barlang.experiment.cores import play_on_cores, usable_cores
from barlang.experiment.design import Design, design_study
from barlang.experiment.findings import conclude
from barlang.experiment.plan import Part
from barlang.experiment.records import study_json, study_rows
from barlang.experiment.request import ExperimentRequest, SeasonRequest, StudyRequest
from barlang.experiment.season.findings import conclude_season
from barlang.experiment.season.limits import (
    DEFAULT_DAYS_IN_A_ROW,
    check_size,
)
from barlang.experiment.season.records import season_json, season_rows
from barlang.experiment.season.summary import season_summary
from barlang.experiment.summary import print_summary, study_summary, with_progress
from barlang.experiment.tally import Tally
from barlang.output.files import check_targets, save
from barlang.request import Outputs, option
from barlang_shared.settings import BROKER_SETTINGS
from barlang_shared.wording.catalogue import say


class ExperimentCommand(ExperimentRequest, Outputs):
    queue: bool = option("have the `barlang serve jobs` workers play the days", False)
    details: bool = option("print every table, and commands to play again", False)

    @model_validator(mode="after")
    def _plays_in_one_place(self) -> Self:
        if self.queue and self.jobs:
            raise ValueError("--jobs counts this machine's processes: leave it out with --queue")
        return self


class StudyCommand(StudyRequest, ExperimentCommand):
    """Example: barlang study players.csv dealers.csv --vary referees=0,2,4 --vary ante=5,10"""

    SETTINGS = (*StudyRequest.SETTINGS, "lang", *BROKER_SETTINGS)


class SeasonCommand(SeasonRequest, ExperimentCommand):
    """Example: barlang season players.csv dealers.csv --dealer-wage 40 --vary newcomers=0,10"""

    SETTINGS = (*SeasonRequest.SETTINGS, "lang", *BROKER_SETTINGS)


def study(request: StudyCommand) -> None:
    design, lang = _design(request, combine(request), request.days), request.settings.lang
    findings = conclude(design, _play(request, design, say("study", "playing", lang)), lang)
    try:
        save_rows(request, study_rows(findings))
        if request.html:
            from barlang.experiment.page import study_page  # Loads matplotlib.

            save(request.html, study_page(findings, lang))
    finally:  # A full disk must not cost the result.
        if request.as_json:
            print(study_json(findings))
        else:
            print_summary(study_summary(findings, lang), lang, request.details)


def season(request: SeasonCommand) -> None:
    combinations, days = combine(request), request.settings.days or DEFAULT_DAYS_IN_A_ROW
    check_size(days, request.runs, len(combinations))
    design, lang = _design(request, combinations, request.runs), request.settings.lang
    played = _play(request, design, say("season", "playing", lang))
    findings = conclude_season(design, days, played, lang)
    try:
        save_rows(request, season_rows(findings))
        if request.html:
            from barlang.experiment.season.page import season_page  # Loads matplotlib.

            save(request.html, season_page(findings, lang))
    finally:  # A full disk must not cost the result.
        if request.as_json:
            print(season_json(findings))
        else:
            print_summary(season_summary(findings, lang), lang, request.details)


def _design(request: ExperimentCommand, combinations: list[Combination], days: int) -> Design:
    settings, files = request.settings, request.file_names
    check_targets([request.html, request.csv, request.xlsx], [*files, settings.strategy_file])
    players, staff, warnings = request.read_people()
    design = design_study(combinations, files, players, staff, days)
    warn([*warnings, *design.warnings(settings.lang)])
    return design


def _play(request: ExperimentCommand, design: Design, task: str) -> list[tuple[Part, Tally]]:
    """`task` is what the progress bar says."""
    if request.queue:
        from barlang.jobs.dispatch import play_on_workers  # Loads redis.

        played = play_on_workers(design.plan, request.settings, _tell)
    else:
        played = play_on_cores(design.plan, request.jobs or usable_cores())
    with closing(played):
        return with_progress(design.plan, played, task)


def _tell(news: str) -> None:
    print(f"barlang: {news}", file=sys.stderr)
