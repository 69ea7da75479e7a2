"""A document as one HTML page. Jinja2 is slow to load, so import this only for a page."""

import re
from dataclasses import replace

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape
from rich.cells import cell_len

from barlang.output import COMMAND, Cell, Chart, Document, Table, unbroken
from barlang.output.charts import to_svg
from barlang_shared.console import printable
from barlang_shared.wording import Words

# A browser labours over more.
MOST_ROWS = 2000
_LETTERS_OF_A_WRAPPED_NAME = 12
_MARGIN = re.compile(r"±\$[\d,.]+")


def to_html(document: Document, command: str) -> str:
    """The page names the `command` that wrote it, which may therefore replace it later."""
    say = Words("common", document.lang)
    blocks = [
        _shortened(each, say) if isinstance(each, Table) else each for each in document.blocks
    ]
    return render("output/page.html", say, document=document, blocks=blocks, command=command)


def render(template: str, say: Words, /, **values: object) -> str:
    """`template` is a path within `barlang`. Whatever is not `Markup` is text, and is escaped."""
    return _templates.get_template(template).render(say=say, **values)


def _shortened(table: Table, say: Words) -> Table:
    if (left_out := len(table.rows) - MOST_ROWS) <= 0:
        return table
    rows = [*table.rows[: MOST_ROWS // 2], *table.rows[-MOST_ROWS // 2 :]]
    return replace(table, rows=rows, note=f"{table.note} {say('rows_left_out', left_out)}".strip())


def _sentence(text: str) -> Markup:
    pieces = enumerate(COMMAND.split(printable(text)))
    return Markup().join(
        Markup("<code>{}</code>").format(piece) if place % 2 else _prose(piece)
        for place, piece in pieces
    )


def _prose(text: str) -> Markup:
    """A browser may end a line between ± and $, though no space parts them."""
    return Markup(_MARGIN.sub(r'<span class="whole">\g<0></span>', str(escape(unbroken(text)))))


def _svg(chart: Chart) -> Markup:
    attributes = Markup(to_svg(chart).partition("<svg ")[2])
    return Markup('<svg role="img" aria-label="{}" ').format(printable(chart.title)) + attributes


def _widths(table: Table) -> list[int]:
    """The letters that each column needs, where names and headings wrap, and figures do not."""
    widths = []
    for place, cells in enumerate(zip(*table.rows, strict=True)):
        widest = max(
            cell_len(f"{cell.text} ± {cell.margin}" if cell.margin else cell.text)
            for cell in map(Cell.of, cells)
        )
        if place < table.labels:
            widest = min(widest, _LETTERS_OF_A_WRAPPED_NAME)
        widths.append(max([widest, *map(cell_len, table.columns[place].split())]))
    return widths


_templates = Environment(
    loader=PackageLoader("barlang", ""),
    autoescape=True,
    undefined=StrictUndefined,
    finalize=lambda value: value if isinstance(value, Markup) else printable(str(value)),
    trim_blocks=True,
    keep_trailing_newline=True,
)
_templates.filters.update(
    unbroken=unbroken,
    sentence=_sentence,
    svg=_svg,
    column_widths=_widths,
    cell=Cell.of,
    kind=lambda block: type(block).__name__,
)
