"""Rows of cells, and their columns: by a header of known words, or else name, money and flag."""

import re
from itertools import zip_longest
from typing import NamedTuple

from barlang.roster import cells
from barlang.roster.cells import FLAGS, NAMES, TERMS, Field, Kind, field_of, flag_of, quoted
from barlang_shared.game.strategy import STRATEGIES
from barlang_shared.numbers import OTHER_CURRENCIES

MAX_ROWS = 100_000
MAX_COLUMNS = 256
MAX_BYTES = 20 * 2**20
TOO_MANY_ROWS = f"more than {MAX_ROWS:,} rows: split the file"
TOO_LARGE = f"larger than {MAX_BYTES // 2**20} MB: split the file, or delete what is not needed"
# The separator and the columns are settled on this many rows, and hold for all.
HEAD_ROWS = 100

CLEAN_HEADERS = {Kind.PLAYER: "name,money,cheater", Kind.DEALER: "name,role", Kind.BAN: "name"}
_READ = {
    Kind.PLAYER: (Field.MONEY, Field.CURRENCY, Field.STRATEGY, Field.CHEATER, Field.HONEST),
    Kind.DEALER: (*TERMS, Field.CURRENCY, Field.ROLE),
    # A ban list needs these only to tell a total from a name.
    Kind.BAN: (Field.MONEY, *FLAGS),
}
_UNIT = re.compile(rf"[-–=]*|[(\[].*[)\]]|[^\W\d]+/[^\W\d]+|text|szöveg|{cells.CURRENCY}")
_SCALE = re.compile(r"\b(?:cents?|k|m|thousands?|millions?|1?000s?|ezer|millio|e ?ft)\b")
_ROW_NUMBER = re.compile(r"[#(]?\d{1,6}[.):]?")


class Refusal(Exception):
    """A fault that makes reading on pointless: its cause, and its line if it has one."""

    def __init__(self, cause: str, line: int = 0) -> None:
        self.cause, self.line = cause, line


class Row(NamedTuple):
    line: int
    cells: list[str]
    is_comment: bool = False
    fault: str = ""
    """Why the row is refused, should it turn out to be a person."""
    merged: tuple[int, ...] = ()
    """The cells that continue a merged one from above."""

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [*filter(None, self.cells)]

    @property
    def is_lone(self) -> bool:
        return len(self.cells) - self.cells.count("") < 2

    @property
    def text(self) -> str:
        return " ".join(filter(None, self.cells))


def find_header(rows: list[Row]) -> int | None:
    """The row with the most known headings. One behind a `#` counts if there is no other."""
    best, found = (False, -1), None
    first = True  # No row of values has come yet.
    for place, row in enumerate(rows[:HEAD_ROWS]):
        known = {field_of(cell) for cell in row.filled} - {None}
        rank = not row.is_comment and len(known) > 1, len(known)
        if rank > best and (first or not row.is_comment) and _is_header(row, first):
            best, found = rank, place
        elif not (row.is_comment or row.is_lone) and any(map(cells.is_value, row.cells)):
            first = False
            if best[0]:
                break
    return found


def _is_header(row: Row, first: bool) -> bool:
    filled = row.filled
    # `dealer` and `csaló` are values as well as headings, so they prove less.
    sure = {field_of(cell) for cell in filled if not flag_of(cell)} - {None, Field.OTHER}
    if any(cells.is_number(cell) or cells.holds_cells(cell) for cell in filled):
        return {Field.NAME, Field.MONEY} <= sure
    if row.is_comment:
        # In a sentence, one known word proves nothing.
        is_sentence = any(cell.lstrip("# ").count(" ") > 1 for cell in filled)
        fields = {*map(field_of, filled)} - {None, Field.OTHER, Field.PERSON}
        # Unknown headings count too: the third may turn the flags round, as `honest` does.
        is_unknown = len(filled) > 2 and not (is_sentence or any(map(cells.is_value, filled)))
        is_known = len(fields) > is_sentence or Field.HONEST in fields
        return is_unknown or (is_known and not row.is_lone)
    if len(filled) == 1:
        is_other = field_of(filled[0]) is Field.OTHER and not cells.is_title(filled[0])
        return first and bool(sure - {Field.PERSON} or is_other)
    if sure - {Field.PERSON}:
        return first or bool(sure & {*NAMES})
    # `Osztó;Bíró` is a header, but `Bíró;osztó` and `Osztó;Gál Örs` are dealers.
    known = [cell for cell in filled if field_of(cell)]
    return filled[0] in known[:-1] and len({cell.islower() for cell in known}) == 1


class Listing:
    def __init__(self, rows: list[Row], kind: Kind, keys: Row | None = None) -> None:
        """`keys` is the header of a program's records, which need not be looked for."""
        self.kind = kind
        self.above, self.header, self.rows = ([], keys, rows) if keys else _split_at_header(rows)
        self.name: list[int] = []  # More than one where first and last names stand apart.
        self.places: dict[Field, int] = {}
        self.flag: int | None = None
        self.looks_like: Kind | None = None  # What the columns suggest, whatever is wanted.
        self._faults: list[str] = []
        head = [row for row in self.rows[:HEAD_ROWS] if not row.is_comment]
        self._sample = [row for row in head if not is_label(row.text, *row.filled[:2])] or head
        if self.header:
            self._place_by_headings(self.header)
        else:
            self._place_in_order()

    def name_in(self, row: Row) -> str:
        return " ".join(filter(None, map(row.cell, self.name)))

    def cell(self, row: Row, column: Field) -> str:
        return row.cell(self.places[column]) if column in self.places else ""

    @property
    def read(self) -> set[int | None]:
        return {*self.name, *self.places.values(), self.flag}

    def check(self) -> None:
        """Refuse a list of another kind, and one whose columns are missing or unclear."""
        line = (self.header or next(iter(self._sample), Row(1, []))).line
        if self.kind is not Kind.BAN and self.looks_like not in (self.kind, None):
            wanted = f"a {self.kind} file ({CLEAN_HEADERS[self.kind]}) is needed here"
            raise Refusal(f"this looks like a {self.looks_like} file, but {wanted}", line)
        if self._faults:
            raise Refusal(self._faults[0], line)

    def _place_in_order(self) -> None:
        rows = [row for row in self._sample if not row.is_lone] or self._sample
        at = min((row.cells.index(row.filled[0]) for row in rows), default=0)
        at += self._is_numbered(at, rows)
        second = self._column(at + 1)
        has_money = any(cells.is_number(cell) and not flag_of(cell) for cell in second)
        self.name, self.flag = [at], at + 1
        if has_money or self.kind is Kind.PLAYER:
            self.places[Field.MONEY], self.flag = at + 1, at + 2
        if has_money and 2 * sum(map(cells.is_number, second)) > len(self._sample):
            self.looks_like = Kind.PLAYER
        elif second and all(map(flag_of, second)) and not self._column(at + 2):
            self.looks_like = self._whose(at + 1) or Kind.DEALER
        elif self.kind is Kind.PLAYER and second and not any(map(cells.is_number, second)):
            self._faults.append("with no header, the columns must be name, money, cheater: add one")

    def _place_by_headings(self, header: Row) -> None:
        is_short = all(len(row.cells) == len(header.cells) + 1 for row in self._sample)
        if is_short and field_of(header.cells[0]) in NAMES and self._is_numbered(0, self._sample):
            header.cells.insert(0, "")  # R gives its row numbers no heading.
        found: dict[Field | None, list[int]] = {each: [] for each in (None, *Field)}
        for place, heading in enumerate(header.cells):
            found[field_of(heading)].append(place)
        # `Amount` and `Player` count only where there is no `Money` or `Name` column.
        found[Field.MONEY] = found[Field.MONEY] or found[Field.AMOUNT]
        parts = found[Field.NAME_PART]
        whole = found[Field.NAME] = found[Field.NAME] or ([] if parts[1:] else found[Field.PERSON])
        self.name = sorted(whole + parts)
        if whole and (parts[1:] or self._repeats(parts, whole[0])):
            self.name = whole
        self.places = {each: found[each][0] for each in _READ[self.kind] if found[each]}
        self.flag = next((self.places[each] for each in FLAGS if each in self.places), None)

        owners = {self._whose(place) for place in (*found[None], *found[Field.ROLE])}
        deals = Kind.DEALER in owners or any(found[term] for term in TERMS)
        cheats = Kind.PLAYER in owners or found[Field.CHEATER] or found[Field.HONEST]
        if cheats or (found[Field.MONEY] and not deals):
            self.looks_like = Kind.PLAYER
        elif deals or found[Field.ROLE]:
            self.looks_like = Kind.DEALER

        if not self.name or (self.kind is Kind.PLAYER and not found[Field.MONEY]):
            lacking = "money (pénz)" if self.name else "name (név)"
            headings = quoted(", ".join(header.filled))
            self._faults.append(f"there is no {lacking} column among {headings}: add or rename one")
        for each in Field.NAME, *(() if self.kind is Kind.BAN else _READ[self.kind]):
            if found[each][1:]:
                both = " and ".join(quoted(header.cells[place]) for place in found[each][:2])
                self._faults.append(f"{both} could both be the {each.name.lower()}: rename one")
            heading = header.cell(self.places.get(each)) if each in cells.AMOUNTS else ""
            if re.search(OTHER_CURRENCIES, heading, re.I) or _SCALE.search(cells.plain(heading)):
                self._faults.append(f"the column {quoted(heading)} is not in dollars: convert it")
        for place in found[None] + found[Field.ROLE]:
            if place not in self.read and self._column(place):
                self._place_by_values(place, header.cells[place], is_part=self.name == parts[:1])

    def _place_by_values(self, place: int, heading: str, *, is_part: bool) -> None:
        """A column with an unknown heading is passed over, unless its values say that it counts."""
        values, column = self._column(place), f"the column {quoted(heading or str(place + 1))}"
        if self.flag is None and self._whose(place) is self.kind:
            self.flag = place
        elif self.kind is Kind.PLAYER and {cell.lower() for cell in values} <= STRATEGIES.keys():
            self.places.setdefault(Field.STRATEGY, place)
        elif self.flag is None and self.kind is not Kind.BAN and all(map(flag_of, values)):
            flag = CLEAN_HEADERS[self.kind].split(",")[-1]
            self._faults.append(f"{column} may be the {flag} or a note: head it {flag}, or note")
        elif len(self.name) == 1 and all(v[0].isupper() and not flag_of(v) for v in values):
            names = self._column(self.name[0])
            is_short = 2 * sum(" " in name.replace(". ", "") for name in names) < len(names)
            is_next = not heading and place == self.name[0] + 1
            may_be_part = abs(place - self.name[0]) == 1 or all(" " not in v for v in values)
            if is_short and is_next:
                self.name.append(place)
            elif is_part or is_next or (is_short and may_be_part):
                remedy = "head the two first name and last name, or head it note"
                self._faults.append(f"{column} may be the rest of the name or a note: {remedy}")

    def _repeats(self, parts: list[int], whole: int) -> bool:
        """True for `Name,Surname` if the name has the surname in it already."""
        pairs = ((row.cell(part), row.cell(whole)) for row in self._sample for part in parts)
        return all(f" {part} " in f" {name} " for part, name in pairs if part)

    def _column(self, place: int) -> list[str]:
        return [cell for row in self._sample if (cell := row.cell(place))]

    def _is_numbered(self, place: int, rows: list[Row]) -> bool:
        """True if row numbers stand in this column, and names in the next."""
        numbered = all(_ROW_NUMBER.fullmatch(row.cell(place) or "0") for row in rows)
        return numbered and not all(map(cells.is_value, self._column(place + 1)))

    def _whose(self, place: int) -> Kind | None:
        """The kind of list that a column's words belong to. A few `Bíró`s may be surnames."""
        kinds = [flag.kind for flag in map(flag_of, self._column(place)) if flag]
        if Kind.PLAYER not in kinds and 2 * len(kinds) < len(self._column(place)):
            return None
        return next(filter(None, kinds), None)


def is_label(line: str, *starts: str) -> bool:
    """True for a title, and for a line that is a total or has a total's label in `starts`."""
    return cells.is_title(line) or any(map(cells.is_summary, (line, *starts)))


def _split_at_header(rows: list[Row]) -> tuple[list[Row], Row | None, list[Row]]:
    if (at := find_header(rows)) is None:
        return [], None, rows
    above, header, below = rows[:at], rows[at], rows[at + 1 :]
    if above and _fills_in(above[-1], header):
        header = _stacked(above.pop(), header)
    if below and header.cells[1:] and _continues(header, below[0]):
        header = _stacked(header, below.pop(0))
    # A lone `Name` says nothing of the columns beside it, so they are taken in order.
    is_lone_name = header.is_lone and field_of(header.text) is Field.NAME
    return above, None if is_lone_name else header, below


def _fills_in(upper: Row, lower: Row) -> bool:
    """True if the upper row has a heading where the lower one has none."""
    gaps = (cell for place, cell in enumerate(upper.cells) if not lower.cell(place))
    return not (upper.is_comment or cells.is_title(upper.text)) and any(map(field_of, gaps))


def _continues(header: Row, row: Row) -> bool:
    """True for a second row of headings or units, with nobody's name in it."""
    pairs = zip_longest(header.cells, row.cells, fillvalue="")
    return not row.is_comment and all(
        _UNIT.fullmatch(below)
        or (field_of(top) in NAMES and field_of(below) in NAMES)
        or (field_of(below) and field_of(top) in (None, field_of(below)))
        for top, below in pairs
    )


def _stacked(upper: Row, lower: Row) -> Row:
    """One header of two rows, such as `Pénz (Ft)`. The unknown heading goes in brackets."""
    headings = []
    for top, below in zip_longest(upper.cells, lower.cells, fillvalue=""):
        if not field_of(top) or (field_of(below) and not _UNIT.fullmatch(below)):
            top, below = below, top
        headings.append(f"{top} ({below})" if top and below and top != below else top or below)
    return Row(upper.line, headings)
