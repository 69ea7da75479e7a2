"""A season as one page."""

from barlang.experiment.page import page_of
from barlang.experiment.premises import assumptions
from barlang.experiment.season.charts import MOST_CHARTED, charts
from barlang.experiment.season.findings import SeasonFindings
from barlang.experiment.season.summary import season_summary
from barlang.experiment.sheets import figure
from barlang_shared.game.money import DOLLAR
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.words import Words


def season_page(findings: SeasonFindings, lang: Lang) -> str:
    say, results = Words("season", lang), findings.season.results
    assumed = [say("assumed.run"), say("assumed.reserve"), *assumptions(findings.design, lang)]
    if len(results) > MOST_CHARTED:
        assumed.append(say("charted", MOST_CHARTED))
    summary, drawn = season_summary(findings, lang), charts(findings, say)
    return page_of(summary, say, ("", _tiles(findings, say)), drawn, assumed)


def _tiles(findings: SeasonFindings, say: Words) -> list[tuple[str, str]]:
    result, *others = findings.season.results
    if others or not result.rounds:
        return []
    return [
        (say("ruin_chance"), say.percent(result.ruin_chance)),
        (say("guests_out"), say.percent(result.guests_out_chance)),
        (say("tile.profit"), figure(result.house_profit, findings.comparison.pays[0] != 0, say)),
        (say("needed.95"), say.money(result.reserve_needed * DOLLAR)),
    ]
