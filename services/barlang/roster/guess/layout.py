"""Finds where a list starts, and tells by their values what columns without a heading hold."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise, zip_longest

from barlang.roster.cells import CURRENCY, flag_of, holds_cells, is_number, is_value
from barlang.roster.guess import labels
from barlang.roster.headings import NAMES, TERMS, Columns, Field, field_of
from barlang.roster.rows import Kind, Row

_UNIT = re.compile(rf"[-–=]+|[(\[].*[)\]]|[^\W\d]+/[^\W\d]+|{CURRENCY}")


def find_start(head: list[Row], kind: Kind) -> tuple[list[Row], Row | None, list[Row]]:
    """The rows above the list, its header, and its first rows."""
    if header := find_header(head):
        at = head.index(header)
        for top in range(max(at - 1, 0), min(at + 1, len(head) - 1)):
            if stacked := _stacked(head[top], head[top + 1]):
                return head[:top], stacked, head[top + 2 :]
        return head[:at], header, head[at + 1 :]
    at = 0
    while head[at + 1 :] and _stands_above(head[at], head[at + 1], kind):
        at += 1
    # A row of words above the first values is a header too, though it names no name.
    cells = head[at].filled if head[at + 1 :] and kind is not Kind.NAME else []
    others = [cell for cell in cells if not (cells[2:] and field_of(cell) is Field.CHEATER)]
    words = cells[1:] and not any(is_value(cell) or re.search(r"\b\d", cell) for cell in others)
    if words and (kind is Kind.PLAYER or any(map(field_of, cells))):
        return head[:at], head[at], head[at + 1 :]
    return head[:at], None, head[at:]


def find_header(head: Sequence[Row]) -> Row | None:
    """The first row of known headings, unless a fuller one follows it."""
    best, most, first = None, 0, True
    for row in head:
        known = [field for cell in row.filled if (field := field_of(cell))]
        if len(known) > most and _is_header(row, known, first):
            best, most = row, len(known)
        elif most > 1:
            break
        first = first and labels.is_caption(row.text)
    return best


def _is_header(row: Row, known: list[Field], first: bool) -> bool:
    cells = row.filled
    if any(is_number(cell) or holds_cells(cell) for cell in cells):
        return Field.NAME in known and Field.MONEY in known
    if Field.NAME in known or Field.NAME_PART in known:
        return row.text != "Neve" or first  # Further down, Neve and Guest are names.
    if any(_whose([cell]) is Kind.DEALER for cell in cells):
        # `Osztó;Város;Bíró` is a header, but `Bíró;osztó` and `Osztó;Gál Örs` are dealers.
        has_name = any(" " in cell and not field_of(cell) for cell in cells)
        cases = {cell.islower() for cell in cells}
        if has_name or len(cases) > 1 or not field_of(cells[0]):
            return False
    if len(known) == 1:
        return first and Field.PERSON in known and not labels.is_title(row.text)
    return any(field in known for field in (Field.PERSON, Field.MONEY, Field.AMOUNT))


def _stacked(upper: Row, lower: Row) -> Row | None:
    """One header of two rows, if both hold headings or units, and neither holds a person."""
    apart = lower.line > upper.line + 1 or labels.is_title(upper.text)
    adds = any(field_of(cell) or _UNIT.fullmatch(cell) for cell in lower.filled)
    has_number = any(map(is_number, upper.cells + lower.cells))
    if apart or has_number or not (adds and any(map(field_of, upper.cells))):
        return None
    cells, joined = [], any(field_of(lower.cell(place)) for place in lower.merged)
    for top, below in zip_longest(upper.cells, lower.cells, fillvalue=""):
        over, under = field_of(top), field_of(below)
        fits = joined or (over in NAMES and under in (Field.NAME, Field.NAME_PART))
        if top and below and (over in NAMES or under in NAMES) and not fits:
            return None
        # The heading that says less goes in brackets, where a currency is still noticed.
        if not over or (under and not _UNIT.fullmatch(below)):
            top, below = below, top
        cells.append(f"{top} ({below})" if top and below and top != below else top or below)
    return Row(upper.line, cells, upper.merged + lower.merged)


def _stands_above(row: Row, below: Row, kind: Kind) -> bool:
    """True for a title or a count above a list with no header."""
    text, set_apart = row.text, below.line > row.line + 1
    if labels.count_in(text) is not None or labels.is_title(text):
        return True
    if not row.is_lone or is_value(text.split()[-1]) or holds_cells(text):
        return False
    if kind is Kind.NAME:
        return set_apart and labels.is_phrase(text)
    prose = labels.is_prose(text) and not any(map(str.isdigit, text))
    signs = prose + labels.is_phrase(text) + set_apart + labels.mentions_list(text)
    # A dealer needs no other cell, so it takes more to show that the line is none.
    return signs > 0 if kind is Kind.PLAYER else prose and signs > 1


def guess_columns(rows: Sequence[Row], kind: Kind) -> Columns:
    """For a list with no header."""
    used = sorted({place for row in rows for place, cell in enumerate(row.cells) if cell}) or [0]
    serial = used.pop(0) if used[1:] and counts_up(_cells(rows, used[0])) else None

    def most(test: Callable[[str], object]) -> int | None:
        counts = [sum(map(bool, map(test, _cells(rows, place)))) for place in used]
        return used.pop(counts.index(max(counts))) if any(counts) else None

    name = most(lambda cell: any(map(str.isalpha, cell)) and not is_value(cell))
    name = used.pop(0) if name is None else name
    money = most(lambda cell: is_number(cell) and not flag_of(cell) and not labels.is_date(cell))
    if money is None and len(used) > 1:
        money = most(is_number)
    flag = most(flag_of)
    by_values = Kind.PLAYER if money is not None else None if flag is None or used else Kind.DEALER
    columns = Columns([name], serial=serial, looks_like=_whose(_cells(rows, flag)) or by_values)
    # A column that the first rows leave empty or spoil is where the clean order has it.
    if kind is Kind.PLAYER or (kind is Kind.NAME and money is not None):
        columns.places[Field.MONEY] = name + 1 + (flag == name + 1) if money is None else money
    last = max(name, *columns.places.values(), 0)
    columns.flag = last + 1 if flag is None and kind is not Kind.NAME else flag
    return columns


def guess_unheaded_parts(columns: Columns, header: Row, rows: Sequence[Row], kind: Kind) -> None:
    """Add what a header leaves open: row numbers, the rest of a name, and the list's kind."""
    fields = [field_of(heading) for heading in header.cells]
    if not header.cell(0) and counts_up(_cells(rows, 0)):
        columns.serial = 0
    if len(columns.name) == 1 and not field_of(header.cell(after := columns.name[0] + 1)):
        one_word = 2 * sum(" " in cell for cell in _cells(rows, after - 1)) < len(rows)
        names = sum(cell[0].isupper() and not is_value(cell) for cell in _cells(rows, after))
        unheaded = after < len(fields) and not header.cells[after]
        if after in header.merged or (unheaded and one_word and 2 * names > len(rows)):
            columns.name.append(after)
    # Under "Type" or "Status", the words themselves show what the column is.
    vague = [place for place, field in enumerate(fields) if field in (None, Field.ROLE)]
    owners = {_whose(_cells(rows, place)): place for place in vague}
    columns.flag = owners.get(kind) if columns.flag is None else columns.flag
    cheats = Kind.PLAYER in owners or Field.CHEATER in fields or Field.HONEST in fields
    deals = Kind.DEALER in owners or any(term in fields for term in TERMS)
    if cheats or (not deals and (Field.MONEY in fields or Field.AMOUNT in fields)):
        columns.looks_like = Kind.PLAYER
    elif deals or Field.ROLE in fields:
        columns.looks_like = Kind.DEALER


def counts_up(texts: Iterable[str]) -> bool:
    """True for row numbers. They may skip a deleted row, and start again in each group.

    >>> [counts_up(numbers.split()) for numbers in ("0 1 2", "1. 2. 1.", "0 1 0", "5 6 7")]
    [True, True, False, False]
    """
    digits = [text.strip("#(.): -–") for text in texts]
    if not all(each.isdecimal() and len(each) < 7 for each in digits):
        return False
    numbers = [*map(int, digits)]
    steady = all(0 < b - a <= 2 or b == numbers[0] for a, b in pairwise(numbers))
    return steady and (numbers == [0, 1] or (max(numbers, default=0) > 1 >= numbers[0]))


def _cells(rows: Sequence[Row], place: int | None) -> list[str]:
    return [cell for row in rows if (cell := row.cell(place))]


def _whose(cells: Sequence[str]) -> Kind | None:
    """Whose words a column holds: a player's (csaló) or a dealer's (bíró, a surname too)."""
    kinds = [flag.kind for flag in map(flag_of, cells) if flag]
    if Kind.PLAYER in kinds:
        return Kind.PLAYER
    return Kind.DEALER if Kind.DEALER in kinds and 2 * len(kinds) >= len(cells) else None
