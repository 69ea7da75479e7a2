"""Opens a file as a table: picks the separator of a text, or the sheet of a workbook."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from barlang.roster.decoding import decode
from barlang.roster.delimited import SEPARATORS, declared_separator, delimited_rows, holds_cells
from barlang.roster.headings import Field
from barlang.roster.layout import Layout
from barlang.roster.lines import is_comment, numbered_lines
from barlang.roster.notes import Notes, quoted
from barlang.roster.rows import HEAD_ROWS, Kind, Row
from barlang.roster.source import check_format
from barlang.roster.spaced import spaced_rows

SPACES = " "
_ZIP = b"PK\x03\x04"


class Table(NamedTuple):
    layout: Layout
    rows: Iterator[Row]
    """All that are below the header or the title."""
    separator: str | None


def open_table(data: bytes, encoding: str | None, kind: Kind, notes: Notes) -> Table:
    check_format(data, notes)
    if data.startswith(_ZIP):
        rows = _sheet(data, kind, notes)
        head = list(islice(rows, HEAD_ROWS))
        if not _holds_lines(head):
            return table_of(chain(head, rows), None, kind, notes)
        text = _as_text(chain(head, rows))
    else:
        text = decode(data, encoding, notes)
    # A separate accent is not a letter to `isalpha`, and would cut a word in two.
    separator, text = declared_separator(unicodedata.normalize("NFC", text))
    separator = separator or _separator(text, kind, notes)
    return table_of(_split(text, separator, kind, notes), separator, kind, notes)


def table_of(rows: Iterator[Row], separator: str | None, kind: Kind, notes: Notes) -> Table:
    layout = _layout(rows, kind, notes)
    return Table(layout, chain(layout.body, rows), separator)


def _split(text: str, separator: str, kind: Kind, notes: Notes) -> Iterator[Row]:
    if separator == SPACES:
        return spaced_rows(text, kind, notes)
    return delimited_rows(text, separator, notes)


def _layout(rows: Iterator[Row], kind: Kind, notes: Notes) -> Layout:
    return Layout(list(islice(rows, HEAD_ROWS)), kind, notes)


def _separator(text: str, kind: Kind, notes: Notes) -> str:
    """The one by which most of the first rows make sense."""
    lines = (line for _, line in numbered_lines(text, notes))
    head = list(
        islice((line for line in lines if line.strip() and not is_comment(line)), HEAD_ROWS)
    )
    used = [each for each in SEPARATORS if any(each in line for line in head)]
    if not used:
        return SPACES
    # A program writes as many tabs in every line; a typist, as many as line the columns up.
    if "\t" not in used or len({line.count("\t") for line in head if "\t" in line}) > 1:
        used.append(SPACES)
    aside = notes.aside()
    layouts = {each: _layout(_split(text, each, kind, aside), kind, aside) for each in used}
    best = max(layouts, key=lambda each: layouts[each].fit)
    if best in (",", SPACES) and {",", SPACES} <= layouts.keys():
        return _commas_or_spaces(layouts[","], layouts[SPACES], notes)
    return best


def _commas_or_spaces(commas: Layout, spaces: Layout, notes: Notes) -> str:
    """`Kiss Pál 85,50` has a decimal comma, but `Player 7,50` has a numbered name."""
    if commas.header or spaces.header or not (commas.fit[1] and spaces.fit[1]):
        lone_names = commas.kind is Kind.NAME and not (commas.header or commas.fit[1])
        return SPACES if lone_names or spaces.fit > commas.fit else ","
    names = [spaces.columns.name_in(row) for row in spaces.body]
    row, other = spaces.body[0], commas.body[0]
    # Namesakes share a name too, but they have whole names and are not counted from one.
    counted = " " not in names[0] or commas.columns.name_in(other).endswith((" 1", " 01"))
    if commas.fit > spaces.fit or (counted and 2 * len(set(names)) <= len(names)):
        return ","
    if commas.fit < spaces.fit or row.filled == other.filled:
        return SPACES
    money, other_money = (each.columns.places.get(Field.MONEY) for each in (spaces, commas))
    if row.cell(spaces.columns.flag) and not other.cell(commas.columns.flag):
        return SPACES
    if not any(map(str.isdigit, commas.columns.name_in(other))):  # No number was cut in two.
        return ","
    raise notes.refusal(
        f"this is either {quoted(names[0])} with {row.cell(money)} or "
        f"{quoted(commas.columns.name_in(other))} with {other.cell(other_money)}: "
        "add a header, or separate the columns with ;",
        row.line,
    )


def _sheet(data: bytes, kind: Kind, notes: Notes) -> Iterator[Row]:
    from barlang.roster.workbook import Workbook

    book = Workbook(data, notes)
    if len(book.sheets) == 1:
        return book.rows(book.sheets[0])
    layouts = {name: _layout(book.rows(name), kind, notes.aside()) for name in book.sheets}
    ranks = {name: _rank(layout) for name, layout in layouts.items() if layout.body}
    best = [name for name, rank in ranks.items() if rank == max(ranks.values())]
    if len(best) > 1 and any(ranks[best[0]]):
        raise notes.refusal(
            f"the sheets {quoted(best[0])} and {quoted(best[1])} could both be the {kind} list: "
            "hide or delete all but one"
        )
    if len(ranks) > 1:
        notes.warn(layouts[best[0]].line, f"only the sheet {quoted(best[0])} is read")
    return book.rows(best[0]) if best else iter(())


def _holds_lines(head: Sequence[Row]) -> bool:
    """A Hungarian Excel opens a comma-separated file with each whole line in one cell."""
    lone = all(len(row.filled) == 1 for row in head)
    return lone and 2 * sum(holds_cells(row.text) for row in head) >= len(head)


def _as_text(rows: Iterable[Row]) -> str:
    """Each row on the line of its own number. Excel cuts a line at a semicolon, if it has one."""
    pieces, line = [], 1
    for row in rows:
        pieces += ["\n" * (row.line - line), " ".join(";".join(row.filled).splitlines())]
        line = row.line
    return "".join(pieces)


def _rank(layout: Layout) -> tuple[bool, bool]:
    """Greater for the sheet that is likelier to be the list."""
    if layout.kind is Kind.NAME:
        return not layout.columns.looks_like, bool(layout.header)
    looks_like = layout.columns.looks_like
    return looks_like is layout.kind, bool(layout.header) and looks_like in (layout.kind, None)
