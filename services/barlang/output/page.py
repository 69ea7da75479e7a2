"""Fills in a page's template. Jinja2 is slow to load, so only a page may import this module."""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from rich.cells import cell_len

from barlang.output.sheet import Sheet
from barlang_shared.game.names import printable
from barlang_shared.wording.words import Words

_SPACE_IN_AN_AMOUNT = re.compile(r"(?<=\d) (?=\d{3}\b|\$)")
# A range has words between its figures, and its first sign says nothing of the whole.
_SIGNED_FIGURE = re.compile(r"[-+][\d$%., ]+")

_LETTERS_OF_A_WRAPPED_NAME = 12


def render(template: str, say: Words, /, **values: object) -> str:
    """`template` is a path within `barlang`. Whatever is not `Markup` is text, and is escaped."""
    return _templates.get_template(template).render(say=say, **values)


def unbroken(text: str) -> str:
    """No line may end within an amount, such as `12 345 $`."""
    return _SPACE_IN_AN_AMOUNT.sub("\N{NO-BREAK SPACE}", text)


def _widths(sheet: Sheet) -> list[int]:
    """The letters that each column needs, where names and headings wrap, and figures do not."""
    widths = []
    for place, (heading, *cells) in enumerate(zip(sheet.columns, *sheet.rows, strict=True)):
        widest = max(map(cell_len, cells))
        if place < sheet.labels:
            widest = min(widest, _LETTERS_OF_A_WRAPPED_NAME)
        widths.append(max([widest, *map(cell_len, heading.split())]))
    return widths


def _tone(cell: str) -> str:
    return ("gain" if cell[0] == "+" else "loss") if _SIGNED_FIGURE.fullmatch(cell) else ""


_templates = Environment(
    loader=PackageLoader("barlang", ""),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=lambda value: value if isinstance(value, Markup) else printable(str(value)),
    trim_blocks=True,
    keep_trailing_newline=True,
)
_templates.filters.update(unbroken=unbroken, widths=_widths, tone=_tone)
