"""A study as one page."""

from barlang.analysis.render.page import render
from barlang.analysis.study.answer import ranked, remarks
from barlang.analysis.study.charts import charts
from barlang.analysis.study.combinations import label
from barlang.analysis.study.design import Design
from barlang.analysis.study.results import Study
from barlang.analysis.study.sheets import replays, sheets
from barlang_shared.game.money import DOLLAR
from barlang_shared.settings import GAME_SETTINGS
from barlang_shared.wording.catalogue import Lang
from barlang_shared.wording.words import Words


def study_page(design: Design, study: Study, lang: Lang) -> str:
    say, best = Words("study", lang), ranked(study.results)[0]
    return render(
        "analysis/study/page.html",
        say,
        title=say("title"),
        headline=study.answer,
        lead=[" ".join(remarks(design, study, say))],
        best=label(best.varied) if len(study.results) > 1 else "",
        tiles=[
            (say("tile.profit"), say.money(best.house_profit.mean * DOLLAR, signed=True)),
            (say("edge"), say.percent(best.house_edge, decimals=2)),
            (say("tile.losing"), say.percent(best.losing_day_chance)),
            (say("tile.bust"), say.percent(best.table_closing_chance)),
        ],
        charts=charts(study, say),
        sheets=sheets(study, say),
        replays=replays(study, say),
        assumptions=_assumptions(design, say),
    )


def _assumptions(design: Design, say: Words) -> list[str]:
    varied, settings, _ = design.combinations[0]
    fixed = {name: getattr(settings, name) for name in GAME_SETTINGS if name not in varied}
    fixed = {name: value for name, value in fixed.items() if value is not None}
    return [
        say("assumed.files", players=design.files[0], dealers=design.files[1]),
        say("assumed.fixed", settings=label(fixed) or say("nothing")),
        *(say("assumed.note", warning=warning) for warning in design.warnings(say.lang)),
        say("assumed.days"),
        say("assumed.chance"),
    ]
