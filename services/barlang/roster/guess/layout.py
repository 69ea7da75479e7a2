"""Finds where a list starts, and tells by their values what columns without a heading hold."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise, zip_longest

from barlang.roster.cells import CURRENCY, flag_of, holds_cells, is_number, is_value
from barlang.roster.guess import labels
from barlang.roster.guess.labels import is_date, is_title, looks_like_name, mentions_list
from barlang.roster.headings import NAMES, TERMS, Columns, Field, field_of
from barlang.roster.rows import Kind, Row

_UNIT = re.compile(rf"[-–=]+|[(\[].*[)\]]|[^\W\d]+/[^\W\d]+|{CURRENCY}")


def find_start(head: list[Row], kind: Kind) -> tuple[list[Row], Row | None, int]:
    """The rows above the list, its header, and the place of its first row."""
    if header := find_header(head):
        start = head.index(header)
        if start and _one_header(head[start - 1], header):
            start -= 1
        if head[start + 1 :] and _one_header(head[start], head[start + 1]):
            return head[:start], _stacked(head[start], head[start + 1]), start + 2
        return head[:start], header, start + 1
    start = 0
    while head[start + 1 :] and _is_caption(head[start], head[start + 1 :], kind):
        start += 1
    # A row of words above the first values is a header too, though no heading is known.
    cells = head[start].filled if head[start + 1 :] and kind is not Kind.NAME else []
    others = [cell for cell in cells if not (cells[2:] and field_of(cell) is Field.CHEATER)]
    words = cells[1:] and not any(is_value(cell) or re.search(r"\b\d", cell) for cell in others)
    if words and (kind is Kind.PLAYER or any(map(field_of, cells))):
        return head[:start], head[start], start + 1
    return head[:start], None, start


def find_header(head: Sequence[Row]) -> Row | None:
    """The first row of known headings, unless a fuller one follows it."""
    best, most, first = None, 0, True
    for row in head:
        known = _known_headings(row, first)
        if known > most:
            best, most = row, known
        elif most > 1:
            break
        first = first and (mentions_list(row.text) or is_title(row.text))
    return best


def _known_headings(row: Row, first: bool) -> int:
    known = [field for cell in row.filled if (field := field_of(cell))]
    if any(is_number(cell) or holds_cells(cell) for cell in row.filled):
        return len(known) if {Field.NAME, Field.MONEY} <= {*known} else 0
    if Field.NAME in known or Field.NAME_PART in known:
        return len(known)
    # "Osztó;Város;Bíró" is a header, but "Bíró;osztó" and "Éva osztó bíró" are dealers.
    *others, last = row.filled
    role, rest = flag_of(last), " ".join(cell for cell in others if not field_of(cell))
    money = Field.MONEY in known or Field.AMOUNT in known
    unlike_heading = money or " " in rest or last.islower() != rest.islower()
    if role and role.kind is Kind.DEALER and rest and unlike_heading:
        return 0
    people = [cell for cell in row.filled if field_of(cell) is Field.PERSON]
    if len(known) == 1:  # Further down, "Guest" is somebody's name.
        is_role = others and any(map(flag_of, people))
        return int(first and bool(people) and not (is_role or is_title(row.text)))
    named = people and (known[0] is not Field.ROLE or not (rest or flag_of(people[0])))
    return len(known) if named or money else 0


def _one_header(upper: Row, lower: Row) -> bool:
    """True if the lower row only adds headings or units to the upper one."""
    apart = lower.line > upper.line + 1 or (upper.is_lone and is_title(upper.text))
    if apart or any(map(is_number, upper.cells + lower.cells)):
        return False
    named = Field.NAME in map(field_of, lower.cells)
    for top, below in zip(upper.cells, lower.cells, strict=False):
        over, under = field_of(top), field_of(below)
        if over in NAMES or under in NAMES:
            fits = over in NAMES and under in (Field.NAME, Field.NAME_PART)
        else:
            is_heading = under and (named or top == below or not flag_of(below))
            fits = bool(is_heading or not over or _UNIT.fullmatch(below))
        if top and below and not fits:
            return False
    adds = any(field_of(cell) or _UNIT.fullmatch(cell) for cell in lower.filled)
    return adds and any(map(field_of, upper.cells))


def _stacked(upper: Row, lower: Row) -> Row:
    """The heading that says less goes in brackets, where a currency is still noticed."""
    cells = []
    for top, below in zip_longest(upper.cells, lower.cells, fillvalue=""):
        if not field_of(top) or (field_of(below) and not _UNIT.fullmatch(below)):
            top, below = below, top
        cells.append(f"{top} ({below})" if top and below and top != below else top or below)
    return Row(upper.line, cells, upper.merged + lower.merged)


def _is_caption(row: Row, below: Sequence[Row], kind: Kind) -> bool:
    """True for a title or a count above a list with no header."""
    text, lone = row.text, row.is_lone
    if labels.count_in(text) is not None or (is_date(text) and (lone or len(text.split()) > 2)):
        return True
    if any(map(is_value, row.filled[1:])) or holds_cells(text):
        return False
    if is_title(row.filled[0]):
        return True
    if not lone or is_value(text.split()[-1]):
        return False
    set_apart = below[0].line > row.line + 1
    if kind is Kind.NAME:
        return set_apart and labels.is_phrase(text)
    prose = not looks_like_name(text) and not any(map(str.isdigit, text))
    if kind is Kind.PLAYER:  # A first row that only lost its money must stay an error.
        return set_apart or prose or mentions_list(text)
    roles_below = len(below) > 1 and all(len(other.filled) > 1 for other in below)
    return (prose and set_apart) or (mentions_list(text) and (prose or roles_below))


def guess_columns(rows: Sequence[Row], kind: Kind) -> Columns:
    """For a list with no header."""
    used = sorted({place for row in rows for place, cell in enumerate(row.cells) if cell}) or [0]
    serial = used.pop(0) if used[1:] and counts_up(_cells(rows, used[0])) else None

    def most(test: Callable[[str], object]) -> int | None:
        counts = [sum(map(bool, map(test, _cells(rows, place)))) for place in used]
        return used.pop(counts.index(max(counts))) if any(counts) else None

    name = most(lambda cell: any(map(str.isalpha, cell)) and not (is_value(cell) or is_date(cell)))
    name = used.pop(0) if name is None else name
    money = most(lambda cell: is_number(cell) and not flag_of(cell) and not is_date(cell))
    if money is None and len(used) > 1:
        money = most(is_number)
    flag = most(flag_of)
    by_values = Kind.PLAYER if money is not None else None if flag is None or used else Kind.DEALER
    columns = Columns([name], serial=serial, looks_like=_whose_words(rows, flag) or by_values)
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
    if len(columns.name) == 1:
        one_word = 2 * sum(" " in cell for cell in _cells(rows, columns.name[0])) < len(rows)
        while (place := columns.name[-1] + 1) < len(fields) and not header.cells[place]:
            parts = _cells(rows, place)
            words = parts and all(looks_like_name(part) and not is_value(part) for part in parts)
            if not (place in header.merged or (one_word and words and 2 * len(parts) > len(rows))):
                break
            columns.name.append(place)
    # Under "Type" or "Status", the words themselves show what the column is.
    vague = [place for place, field in enumerate(fields) if field in (None, Field.ROLE)]
    worded = (place for place in vague if kind in _kinds(rows, place))
    columns.flag = next(worded, None) if columns.flag is None else columns.flag
    whose = {_whose_words(rows, place) for place in vague}
    roles = any(_kinds(rows, place) for place in vague if fields[place])
    money = Field.MONEY in fields or Field.AMOUNT in fields
    if Field.CHEATER in fields or Field.HONEST in fields or Kind.PLAYER in whose:
        columns.looks_like = Kind.PLAYER
    elif roles or Kind.DEALER in whose or any(term in fields for term in TERMS):
        columns.looks_like = Kind.DEALER
    elif money or Field.ROLE in fields:
        columns.looks_like = Kind.PLAYER if money else Kind.DEALER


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


def _kinds(rows: Sequence[Row], place: int | None) -> list[Kind | None]:
    return [flag.kind for cell in _cells(rows, place) if (flag := flag_of(cell))]


def _whose_words(rows: Sequence[Row], place: int | None) -> Kind | None:
    """Whose words fill most of a column: a player's (csaló) or a dealer's (bíró)."""
    kinds = _kinds(rows, place)
    owners = Counter(filter(None, kinds)).most_common(1)
    return owners[0][0] if owners and 2 * len(kinds) >= len(_cells(rows, place)) else None
