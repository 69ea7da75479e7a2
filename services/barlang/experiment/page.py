"""A study as one page. A season fills the same template."""

from barlang.experiment.charts import charts
from barlang.experiment.combinations import label
from barlang.experiment.findings import Findings
from barlang.experiment.premises import assumptions
from barlang.experiment.sheets import figure, legend
from barlang.experiment.summary import Summary, study_summary
from barlang.output.charts import Chart
from barlang.output.page import render
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.words import Words


def page_of(
    summary: Summary,
    say: Words,
    tiles: tuple[str, list[tuple[str, str]]],
    drawn: list[Chart],
    assumed: list[str],
) -> str:
    """`tiles` are a title and the figures under it."""
    headline, *lead = summary.sentences
    return render(
        "experiment/page.html",
        Words("study", say.lang),
        title=say("title"),
        headline=headline,
        lead=[*lead, summary.played],
        tiles_title=tiles[0],
        tiles=tiles[1],
        charts=drawn,
        sheets=summary.sheets,
        replays=summary.replays,
        legend=legend(summary.sheets, say.lang),
        assumptions=assumed,
    )


def study_page(findings: Findings, lang: Lang) -> str:
    say = Words("study", lang)
    assumed = [say("assumed.days"), *assumptions(findings.design, lang)]
    summary, drawn = study_summary(findings, lang), charts(findings, say)
    return page_of(summary, say, _tiles(findings, say), drawn, assumed)


def _tiles(findings: Findings, say: Words) -> tuple[str, list[tuple[str, str]]]:
    """Of the only combination, or of one that is clearly the best."""
    results, found = findings.study.results, findings.comparison
    place = found.best() if len(results) > 1 else 0
    if place is None or not (result := results[place]).rounds:
        return "", []
    return say("at_best", best=label(result.varied)) if len(results) > 1 else "", [
        (say("tile.profit"), figure(result.house_profit, found.pays[place] != 0, say)),
        (say("edge"), say.percent(result.house_edge, decimals=2)),
        (say("tile.losing"), say.percent(result.losing_day_chance)),
        (say("tile.bust"), say.percent(result.table_closing_chance)),
    ]
