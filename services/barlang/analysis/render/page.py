"""Fills in a page's template. Jinja2 is slow to load, so only a page may import this module."""

import re

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from barlang_shared.game.names import printable
from barlang_shared.wording.words import Words

_SPACE_IN_AN_AMOUNT = re.compile(r"(?<=\d) (?=\d{3}\b|\$)")
# A range has words between its figures, and its first sign says nothing of the whole.
_SIGNED_FIGURE = re.compile(r"[-+][\d$%., ]+")


def render(template: str, say: Words, /, **values: object) -> str:
    """`template` is a path within `barlang`. Whatever is not `Markup` is text, and is escaped."""
    return _templates.get_template(template).render(say=say, **values)


def _unbroken(sentence: str) -> Markup:
    return Markup(_SPACE_IN_AN_AMOUNT.sub("&nbsp;", escape(printable(sentence))))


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
_templates.filters.update(unbroken=_unbroken, tone=_tone)
