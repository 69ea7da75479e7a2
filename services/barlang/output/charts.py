"""Charts as inline SVG. matplotlib is slow to load, so only a page may import this module."""

import io
import re
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple, Self

import matplotlib.style
from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.axis import Axis, XAxis
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from matplotlib.ticker import FuncFormatter, MaxNLocator

from barlang_shared.game.money import CENT, DOLLAR
from barlang_shared.game.names import printable
from barlang_shared.wording.words import Words

GAIN, LOSS, INK, FAINT = "#1f8a5c", "#c8503f", "#20262b", "#8a9299"
# Okabe and Ito's colours, which the colour-blind can tell apart too.
SERIES = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#000000", "#8a9299")

# Narrow enough that its text can still be read when a phone shrinks it.
WIDTH_INCHES = 5.0
WIDEST_LABEL_EMS = 14
# What is left of the width beside such a label.
_PLOT_EMS = 21

_PILED_ACCENTS = re.compile("(?<=[\u0300-\u036f]{2})[\u0300-\u036f]+")

_STYLE: dict[str, Any] = {
    "svg.fonttype": "none",  # The browser draws the text, so every script shows.
    "text.parse_math": False,  # A name may hold dollar signs.
    "font.size": 10,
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
    "legend.fontsize": 9,
    "lines.linewidth": 1.5,
}


class Chart(NamedTuple):
    title: str
    svg: Markup
    caption: str

    @classmethod
    def drawn(cls, title: str, draw: Callable[[Axes], None], inches: float, caption: str) -> Self:
        # A fixed salt gives the same bytes each time, and the title keeps two charts' ids apart.
        style = {**_STYLE, "svg.hashsalt": title}
        svg = io.StringIO()
        with matplotlib.style.context(["default", style]), warnings.catch_warnings():
            warnings.filterwarnings("ignore", r"Glyph \d+|Matplotlib currently does not support")
            drawing = Figure(figsize=(WIDTH_INCHES, inches), layout="constrained")
            draw(drawing.subplots())
            no_metadata = dict.fromkeys(("Creator", "Date", "Format", "Type"))
            drawing.savefig(svg, format="svg", metadata=no_metadata, transparent=True)
        element = Markup(svg.getvalue().partition("<svg ")[2])
        return cls(
            title, Markup('<svg role="img" aria-label="{}" ').format(title) + element, caption
        )


def money_axis(axis: Axis, say: Words) -> None:
    """For values in dollars."""
    gaps = 5
    if isinstance(axis, XAxis):  # Side by side, fewer of the long amounts fit.
        longest = say.dollars(-round(max(map(abs, axis.get_view_interval()))) * DOLLAR)
        gaps = max(2, min(gaps, int(_PLOT_EMS / (width_in_ems(longest) + 0.5))))
    axis.set_major_locator(MaxNLocator(gaps, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(FuncFormatter(lambda value, _: say.dollars(round(value * 100) * CENT)))
    axis.grid(True)


def label(name: str) -> str:
    """A name that leaves room for the chart. Its middle goes, since names often differ at the end.

    >>> label("Szentgyörgyi-Hajdúböszörményi Anna (2)")
    'Szentgyörgyi…nyi Anna (2)'
    """
    name = shown = _PILED_ACCENTS.sub("", printable(name))
    kept = min(len(name), 2 * WIDEST_LABEL_EMS)
    while width_in_ems(shown) > WIDEST_LABEL_EMS:
        kept -= 1
        shown = f"{name[: kept - kept // 2]}…{name[len(name) - kept // 2 :]}"
    return shown


def width_in_ems(text: str) -> float:
    with warnings.catch_warnings(action="ignore"):  # Of a letter that the font lacks.
        font = FontProperties("DejaVu Sans", size=1)
        return float(text_to_path.get_text_width_height_descent(text, font, ismath=False)[0])
