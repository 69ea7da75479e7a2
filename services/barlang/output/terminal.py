"""A document as text or JSON. A terminal gets wrapped text, and a pipe gets whole lines.

Rich's layout is slow to import, so it is imported only for a terminal.
"""

import json
import sys
from collections.abc import Container, Iterator, Sequence
from itertools import islice
from operator import call
from typing import TYPE_CHECKING

from rich.cells import cell_len

from barlang.output import COMMAND, Cell, Commands, Document, Record, Table, Text, unbroken
from barlang_shared.console import printable, wants_colour
from barlang_shared.wording import say

if TYPE_CHECKING:
    from rich.console import Console, RenderableType

# Rich breaks lines even at a no-break space, so this stands in for one until the text is laid out.
# `printable` leaves none in the text itself.
_GLUE = "\uffff"
_INDENT = _GAP = 2
# In a table, a longer word may be broken.
_LONGEST_WHOLE_WORD = 12
# Rich takes about a millisecond for a row, so a longer table is only aligned.
_MOST_WRAPPED_ROWS = 300


def print_document(document: Document, details: bool = False) -> None:
    console = None
    if sys.stdout.isatty():
        from rich.console import Console

        console = Console(color_system="standard" if wants_colour() else None)
    for text in _paragraphs(document, details, console):
        print(text.replace(_GLUE, " "))


def print_json(record: Record) -> None:
    """A piece at a time, since the whole may not fit in memory."""
    pieces = json.JSONEncoder(ensure_ascii=False, indent=2, default=call).iterencode(record)
    while text := "".join(islice(pieces, 10_000)):
        print(text, end="")
    print()


def aligned(rows: Sequence[Sequence[str]], figures: Container[int]) -> list[str]:
    """The rows as lines, however long. `figures` are the columns that stand to the right."""
    columns = []
    for place, cells in enumerate(zip(*rows, strict=True)):
        widths = [cell_len(cell) for cell in cells]
        widest = max(widths)
        gaps = zip(cells, (" " * (widest - width) for width in widths), strict=True)
        columns.append([gap + cell if place in figures else cell + gap for cell, gap in gaps])
    return [(" " * _GAP).join(row).rstrip() for row in zip(*columns, strict=True)]


def wrap(text: str, width: int) -> list[str]:
    """
    >>> wrap("A tét 12 500 $, 山田太郎 nyert.", 12)
    ['A tét', '12 500 $,', '山田太郎', 'nyert.']
    """
    import rich.text

    lines = rich.text.Text(unbroken(text, _GLUE)).wrap(rich.get_console(), width, overflow="fold")
    return [line.plain.replace(_GLUE, " ").rstrip() for line in lines]


def _paragraphs(document: Document, details: bool, console: "Console | None") -> Iterator[str]:
    def wrapped(sentence: str, style: str = "", indent: int = 0) -> str:
        if not console:
            return (" " * indent + printable(sentence)).rstrip()
        import rich.text

        whole = COMMAND.sub(lambda found: found[0].replace(" ", _GLUE), printable(sentence))
        text = rich.text.Text(unbroken(whole, _GLUE), style, overflow="fold")
        return _laid_out(text, indent, console)

    if document.title_in_terminal:
        yield wrapped(document.title)
    yield wrapped(document.headline, "bold")
    yield from map(wrapped, document.lead)
    blocks = [block for block in document.blocks if isinstance(block, Text | Table | Commands)]
    for block in blocks:
        if block.shown == "page" or (block.shown == "details" and not details) or block.is_empty:
            continue
        yield ""
        if block.title:
            yield wrapped(block.title, "bold")
        match block:
            case Text():
                yield from map(wrapped, block.paragraphs)
            case Table():
                yield _table(block, console)
                if block.note:
                    yield wrapped(block.note, indent=_INDENT)
            case Commands():
                for what, command in block.commands:
                    yield wrapped(what, indent=_INDENT)
                    yield " " * 2 * _INDENT + printable(command)
    if not details and any(block.shown == "details" and not block.is_empty for block in blocks):
        yield wrapped(say("common", "more_details", document.lang), "dim")


def _table(table: Table, console: "Console | None") -> str:
    headings = [printable(heading) for heading in table.columns]
    columns = [_column(cells) for cells in zip(*table.rows, strict=True)]
    if not console or len(table.rows) > _MOST_WRAPPED_ROWS:
        rows = [headings, *zip(*columns, strict=True)]
        lines = aligned(rows, figures=range(table.labels, len(headings)))
        return "\n".join(" " * _INDENT + line.rstrip(" " + _GLUE) for line in lines)

    import rich.table
    import rich.text

    room = console.width - _INDENT - _GAP * (len(headings) - 1)
    grid = rich.table.Table.grid(padding=(0, _GAP, 0, 0))
    grid.show_header = True
    for place, width in enumerate(_widths(headings, columns, table.labels, room)):
        heading = rich.text.Text(headings[place])
        if place < table.labels:
            grid.add_column(heading, width=width, overflow="fold")
        else:
            grid.add_column(heading, width=width, justify="right")
    for cells, texts in zip(table.rows, zip(*columns, strict=True), strict=True):
        grid.add_row(*map(rich.text.Text, texts, map(_colour, cells)))
    width = sum(_GAP + (column.width or 0) for column in grid.columns) + _INDENT
    return _laid_out(grid, _INDENT, console, width)


def _column(cells: Sequence[Cell | str]) -> list[str]:
    """The margins get one width, so that the figures before them line up."""
    figures = [Cell.of(cell) for cell in cells]
    widest = max(len(figure.margin) for figure in figures)
    no_margin = _GLUE * (widest + len(" ± ")) if widest else ""
    return [
        printable(figure.text) + (f" ± {figure.margin:>{widest}}" if figure.margin else no_margin)
        for figure in figures
    ]


def _widths(headings: list[str], columns: list[list[str]], labels: int, room: int) -> list[int]:
    """Headings wrap first, and then names. No figure does, even if the table is then too wide."""
    cells = [max(map(cell_len, column)) for column in columns]
    words = list(map(_longest_word, headings))
    names = [min(_longest_word(" ".join(each)), _LONGEST_WHOLE_WORD) for each in columns[:labels]]
    natural = list(map(max, cells, map(cell_len, headings)))
    widths = natural.copy()
    for least in (list(map(max, cells, words)), list(map(max, names + cells[labels:], words))):
        while sum(widths) > room and widths != least:
            widths[max(range(len(widths)), key=lambda place: widths[place] - least[place])] -= 1
    return widths if sum(widths) <= room else natural


def _longest_word(text: str) -> int:
    return max(map(cell_len, text.split()), default=0)


def _colour(cell: Cell | str) -> str:
    tone = Cell.of(cell).tone
    return "green" if tone > 0 else "red" if tone < 0 else ""


def _laid_out(part: "RenderableType", indent: int, console: "Console", width: int = 0) -> str:
    """Returns the text for `print`, since Rich would exit the program at a closed pipe."""
    from rich.padding import Padding

    usual, console.width = console.width, max(console.width, width)
    with console.capture() as capture:
        console.print(Padding.indent(part, indent))
    console.width = usual
    return "\n".join(line.rstrip(" " + _GLUE) for line in capture.get().splitlines())
