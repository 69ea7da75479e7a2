"""A study as one page."""

from barlang.analysis.render.numbers import percent
from barlang.analysis.render.page import commands, key_figures, page, prose, table
from barlang.analysis.study.answer import ranked, remarks, usd
from barlang.analysis.study.charts import charts
from barlang.analysis.study.combinations import label
from barlang.analysis.study.design import Design
from barlang.analysis.study.results import Study
from barlang.analysis.study.sheets import replays, sheets
from barlang_shared.settings import GAME_SETTINGS


def study_page(design: Design, study: Study) -> str:
    best = ranked(study.results)[0]
    figures = {
        "mean profit a day": usd(best.house_profit.mean, signed=True),
        "house edge": percent(best.house_edge, decimals=2),
        "losing days": percent(best.losing_day_chance),
        "days with a bust table": percent(best.table_closing_chance),
    }
    which = f"At best, with {label(best.varied)}" if len(study.results) > 1 else ""
    parts = [
        key_figures(figures.items(), which),
        *charts(study),
        *map(table, sheets(study)),
        commands("Days to replay", replays(study)),
        prose("What was assumed", _assumptions(design)),
    ]
    return page("Does the den pay?", study.answer, [" ".join(remarks(design, study))], parts)


def _assumptions(design: Design) -> list[str]:
    varied, settings, _ = design.combinations[0]
    fixed = [f"{name}={getattr(settings, name)}" for name in GAME_SETTINGS if name not in varied]
    return [
        f"The players are those of {design.files[0]}, and the dealers those of {design.files[1]}.",
        f"Held fixed: {', '.join(fixed) or 'nothing'}.",
        *(f"Note that {warning}." for warning in design.warnings()),
        "Every day is the first of a new den: the same people come with the same money, and "
        "nobody is banned yet. A table is bust when it is closed for a low till.",
        "The intervals cover chance alone. Players who decide otherwise give other figures.",
    ]
