"""Opens a file by trying each separator of a text, or each sheet of a workbook."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from barlang.roster.cells import SEPARATORS, holds_cells
from barlang.roster.delimited import declared_separator, delimited_rows, numbered_lines, skips
from barlang.roster.guess.spaces import spaced_rows
from barlang.roster.headings import Field, field_of
from barlang.roster.listing import Listing
from barlang.roster.rows import HEAD_ROWS, MAX_ALL_ROWS, Kind, Notes, Row, quoted
from barlang.roster.source import decode, is_workbook

# A typist's wide gaps and dashes are tried as separators too, by turning them into tabs.
_TYPED = {"  ": re.compile(r" *\t[ \t]*| {2,}"), " - ": re.compile(r" [-–—] ")}
_NUMBER_BEFORE_GAP = re.compile(r"\S [^\s\d]+ \d+\s\s+\d+\s*$")  # Kiss Pál 500  2


def open_listing(data: bytes, encoding: str | None, kind: Kind, notes: Notes) -> Listing:
    if is_workbook(data, notes):
        rows = _best_sheet(data, kind, notes)
        if (text := _csv_in_sheet(rows)) is None:
            return Listing.found_in(rows, kind)
    else:
        text = decode(data, encoding, notes)
    separator, text = declared_separator(text)
    separator = separator or _best_separator(text, kind, notes)
    rows = list(islice(_split(text, separator, kind, notes), MAX_ALL_ROWS + 1))
    notes.check_size(len(rows))
    return Listing.found_in(rows, kind, separator)


def _best_separator(text: str, kind: Kind, notes: Notes) -> str:
    """The one by which most of the first rows make sense."""
    lines = (line for n, line in numbered_lines(text, notes) if not skips(n, line, notes.aside()))
    head = list(islice(filter(str.strip, lines), HEAD_ROWS))
    used = [each for each in SEPARATORS if any(each in line for line in head)]
    numbers_touch = any(map(_NUMBER_BEFORE_GAP.search, head))
    # A program writes as many tabs in every line; a typist, as many as line the columns up.
    if "\t" not in used or len({line.count("\t") for line in head if "\t" in line}) > 1:
        gaps = [each for each, gap in _TYPED.items() if any(map(gap.search, head))]
        used += [" "] if numbers_touch else [" ", *gaps]
    trials = {each: _trial(_split(text, each, kind, notes.aside()), kind) for each in used}
    ranked = sorted(trials, key=lambda each: _fit(trials[each], each), reverse=True)
    typed = next((each for each in ranked if " " in each), None)
    if typed and "," in trials and ranked[0] in (",", typed):
        return "," if _is_commas(trials[","], trials[typed], notes) else typed
    return ranked[0]


def _split(text: str, separator: str, kind: Kind, notes: Notes) -> Iterator[Row]:
    if separator == " ":
        return spaced_rows(text, kind, notes)
    if separator in _TYPED:
        text, separator = _TYPED[separator].sub("\t", re.sub(r"(?m)^[ \t]+", "", text)), "\t"
    return delimited_rows(text, separator, notes)


def _trial(rows: Iterator[Row], kind: Kind) -> Listing:
    return Listing.found_in(list(islice(rows, HEAD_ROWS)), kind)


def _fit(trial: Listing, separator: str) -> tuple[int, int, int, bool]:
    """Greater for the likelier reading: by its headings, its rows, its doubts and its alignment."""
    known = sum(map(bool, map(field_of, trial.header.cells))) if trial.header else 0
    rows = [row for row in trial.rows if trial.fits(row)]
    doubts = sum(bool(row.doubt) + 2 * bool(row.fault) for row in rows)
    aligned = known and separator in _TYPED and {len(r.cells) for r in trial.rows} == {trial.width}
    return (
        known if known > 1 else 0,
        len(rows),
        -doubts,
        bool(aligned),
    )


def _is_commas(commas: Listing, spaces: Listing, notes: Notes) -> bool:
    """`Kiss Pál 85,50` has a decimal comma, but `Player 7,50` has a numbered name."""
    by_commas, by_spaces = _fit(commas, ",")[:2], _fit(spaces, " ")[:2]
    if commas.header or spaces.header or not (by_commas[1] and by_spaces[1]):
        # In a ban list, `Gál, Örs` is one name, but `Gál Örs, cards` has a note.
        whole = commas.kind is not Kind.NAME or all(" " in row.cells[0] for row in commas.rows)
        return by_commas[0] > 0 or (
            by_commas >= by_spaces and any((whole, by_commas[1], commas.header))
        )
    names = [spaces.columns.name_in(row) for row in spaces.rows]
    row, other = spaces.rows[0], commas.rows[0]
    other_name = commas.columns.name_in(other)
    # Namesakes share a name too, but they have whole names and are not counted from one.
    counted = " " not in names[0] or other_name.endswith((" 1", " 01"))
    if by_commas > by_spaces or (counted and 2 * len(set(names)) <= len(names)):
        return True
    flagged = row.cell(spaces.columns.flag) and not other.cell(commas.columns.flag)
    if by_commas < by_spaces or row.filled == other.filled or flagged:
        return False
    if not any(map(str.isdigit, other_name)):  # No number was cut.
        return True
    money, other_money = (each.columns.places.get(Field.MONEY) for each in (spaces, commas))
    either = f"{quoted(names[0])} with {row.cell(money)}"
    cause = f"this is either {either} or {quoted(other_name)} with {other.cell(other_money)}"
    raise notes.refusal(f"{cause}: add a header, or separate the columns with ;", row.line)


def _best_sheet(data: bytes, kind: Kind, notes: Notes) -> list[Row]:
    from barlang.roster.workbook import Workbook

    book = Workbook(data, notes)
    if len(book.sheets) == 1:
        return list(book.rows(book.sheets[0], notes))
    trials = {name: _trial(book.rows(name, notes.aside()), kind) for name in book.sheets}
    ranks = {name: _rank(trial) for name, trial in trials.items() if trial.rows}
    best = [name for name, rank in ranks.items() if rank == max(ranks.values())]
    if len(best) > 1 and any(ranks[best[0]]):
        both = f"the sheets {quoted(best[0])} and {quoted(best[1])}"
        raise notes.refusal(f"{both} could both be the {kind} list: hide or delete all but one")
    if len(ranks) > 1:
        notes.warn(trials[best[0]].line, f"only the sheet {quoted(best[0])} is read")
    return list(book.rows(best[0], notes)) if best else []


def _rank(trial: Listing) -> tuple[bool, bool]:
    looks_like = trial.columns.looks_like
    if trial.kind is Kind.NAME:
        return not looks_like, bool(trial.header)
    return looks_like is trial.kind, bool(trial.header) and looks_like in (trial.kind, None)


def _csv_in_sheet(rows: Sequence[Row]) -> str | None:
    """A Hungarian Excel opens a comma-separated file with each whole line in one cell."""
    head = rows[:HEAD_ROWS]
    packed = 2 * sum(holds_cells(row.text) for row in head) >= len(head)
    if not (packed and all(row.is_lone for row in head)):
        return None
    lines = {row.line: " ".join(row.text.splitlines()) for row in rows}
    return "\n".join(lines.get(line, "") for line in range(1, max(lines, default=0) + 1))
