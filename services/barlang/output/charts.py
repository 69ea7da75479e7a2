"""Charts as SVG, and their shared parts. matplotlib is slow to load, so it loads on first use."""

import io
import re
import warnings
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from barlang.output import Chart
from barlang_shared.console import printable
from barlang_shared.game.money import CENT
from barlang_shared.wording import Words
from barlang_shared.wording.figures import localised

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes
    from matplotlib.axis import Axis

GAIN, LOSS, INK, FAINT = "#1f8a5c", "#c8503f", "#20262b", "#8a9299"
# Okabe and Ito's colours, which the colour-blind can tell apart too.
SERIES = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#000000", "#8a9299")

# A phone shows a chart at about a pixel for each point, so its text is some 12 pixels high.
_WIDTH_INCHES = 4.3
_FONT_POINTS = 11.5
_WIDTH_EMS = _WIDTH_INCHES * 72 / _FONT_POINTS
_WIDEST_LABEL_EMS = 11

_PILED_ACCENTS = re.compile("(?<=[\u0300-\u036f]{2})[\u0300-\u036f]+")

_STYLE: dict[str, Any] = {
    "svg.fonttype": "none",  # The browser draws the text, so every script shows.
    "text.parse_math": False,  # A name may hold dollar signs.
    "font.size": _FONT_POINTS,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": FAINT,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.spines.left": False,
    "axes.axisbelow": True,
    "grid.color": "#e9e6de",
    "xtick.color": FAINT,
    "xtick.labelcolor": INK,
    "ytick.left": False,
    "ytick.labelcolor": INK,
    "legend.frameon": False,
    "legend.handlelength": 1.2,
    "legend.handletextpad": 0.5,
    "legend.columnspacing": 1,
    "lines.linewidth": 1.5,
}


def to_svg(chart: Chart) -> str:
    import matplotlib.style
    from matplotlib.figure import Figure

    # A fixed salt gives the same bytes each time, and the title keeps two charts' ids apart.
    style = {**_STYLE, "svg.hashsalt": chart.title}
    svg = io.StringIO()
    with matplotlib.style.context(["default", style]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", r"Glyph \d+|Matplotlib currently does not support")
        drawing = Figure(figsize=(_WIDTH_INCHES, chart.height_inches), layout="constrained")
        chart.draw(drawing.subplots())
        no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        drawing.savefig(svg, format="svg", metadata=no_metadata, transparent=True)
    return svg.getvalue()


def money_axis(axis: "Axis", say: Words) -> None:
    """For values in dollars. Call each `*_axis` function after the data is drawn."""
    _ticks(axis, lambda value: say.dollars(round(value * 100) * CENT))


def count_axis(axis: "Axis", say: Words) -> None:
    _ticks(axis, lambda value: say.count(round(value)), whole=True)


def percent_axis(axis: "Axis", say: Words) -> None:
    """For shares, where 1 is 100%."""
    _ticks(axis, lambda share: localised(f"{100 * share:zg}%", say.lang))


def name_rows(names: Sequence[str], axes: "Axes") -> None:
    """For a chart with a row for each name, from the top down, on either side of zero."""
    axes.set_yticks(range(len(names)), names)
    axes.set_ylim(len(names) - 0.45, -0.55)
    axes.axvline(0, color=FAINT, lw=1)
    axes.use_sticky_edges = False
    axes.autoscale(axis="x")


def legend(axes: "Axes", marks: Sequence["Artist"] = (), names: Sequence[str] = ()) -> None:
    """Below the chart, in as many columns as fit. By default it lists whatever has a label."""
    if not marks:
        marks, names = axes.get_legend_handles_labels()
    column_ems = max(map(_width_in_ems, names), default=0) + 2.7
    columns = max(1, int(_WIDTH_EMS / column_ems))
    axes.figure.legend(marks, names, loc="outside lower center", ncols=columns)


def label(name: str) -> str:
    """A name that leaves room for the chart. Its middle goes, since names often differ at the end.

    >>> label("Szentgyörgyi-Hajdúböszörményi Anna (2)")
    'Szentgyör… Anna (2)'
    """
    name = shown = _PILED_ACCENTS.sub("", printable(name))
    kept = min(len(name), 2 * _WIDEST_LABEL_EMS)
    while _width_in_ems(shown) > _WIDEST_LABEL_EMS:
        kept -= 1
        shown = f"{name[: kept - kept // 2]}…{name[len(name) - kept // 2 :]}"
    return shown


def _ticks(axis: "Axis", worded: Callable[[float], str], whole: bool = False) -> None:
    from matplotlib.ticker import MaxNLocator

    gaps = 5
    if axis is axis.axes.xaxis:  # As many figures as fit side by side, next to the rows' names.
        names = [
            line for tick in axis.axes.get_yticklabels() for line in tick.get_text().split("\n")
        ]
        room = _WIDTH_EMS - max(map(_width_in_ems, names), default=0) - 2
        longest = worded(-float(f"{max(map(abs, axis.get_view_interval())):.1g}"))
        gaps = max(1, min(gaps, int(room / (_width_in_ems(longest) + 0.5))))
    axis.set_major_locator(
        MaxNLocator(gaps, steps=[1, 2, 5, 10], integer=whole, min_n_ticks=1 if whole else 2)
    )
    axis.set_major_formatter(lambda value, _: worded(value))
    axis.grid(True)


def _width_in_ems(text: str) -> float:
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    with warnings.catch_warnings(action="ignore"):  # Of a letter that the font lacks.
        font = FontProperties("DejaVu Sans", size=1)
        return float(text_to_path.get_text_width_height_descent(text, font, ismath=False)[0])
