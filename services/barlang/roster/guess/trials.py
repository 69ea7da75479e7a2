"""Opens a file by trying each separator of a text, or each sheet of a workbook."""

import re
from collections.abc import Iterator
from copy import deepcopy
from heapq import nlargest
from itertools import chain, islice

from barlang.roster.cells import SEPARATORS, flag_of, holds_cells
from barlang.roster.delimited import declared_separator, delimited_rows, numbered_lines, skips
from barlang.roster.guess.spaces import spaced_rows
from barlang.roster.listing import Listing
from barlang.roster.rows import HEAD_ROWS, Kind, Notes, Row, quoted

# A typist's dashes and wide gaps are tried as separators too, by turning them into tabs.
_TYPED = {" - ": re.compile(r" [-–—] "), "  ": re.compile(r" *\t[ \t]*| {2,}")}
# In `Kiss Pál 500  2`, the gap does not show that the 500 belongs to the name.
_NUMBER_BEFORE_GAP = re.compile(r"(?m)\S [^\s\d]+ \d+  +\d+\s*$")


def text_listing(text: str, kind: Kind, notes: Notes) -> Listing:
    """By the separator that makes most sense of the first rows, and of equals, the first."""
    declared, text = declared_separator(text)
    if declared:
        return _cut(text, declared, kind, notes)
    # Each trial has its own notes, so that only those of the chosen reading count.
    lines = (line for n, line in numbered_lines(text, notes) if not skips(n, line, Notes("")))
    head = "".join(islice(filter(str.strip, lines), HEAD_ROWS))
    trials = {each: _cut(text, each, kind, deepcopy(notes)) for each in SEPARATORS if each in head}
    # A program writes as many tabs in every line; a typist, as many as line the columns up.
    tabs = {line.count("\t") for line in head.splitlines()} - {0}
    if len(tabs) > 1 or not (tabs or any(trial.known > 1 for trial in trials.values())):
        gaps = [each for each, gap in _TYPED.items() if gap.search(head)]
        for each in [" "] if _NUMBER_BEFORE_GAP.search(head) else [" ", *gaps]:
            trials[each] = _cut(text, each, kind, deepcopy(notes))
    if "," in trials and " " in trials and not _commas_separate(trials[","], trials[" "]):
        del trials[","]
    return trials[max(trials, key=lambda each: _sense(trials[each], each))]


def _cut(text: str, separator: str, kind: Kind, notes: Notes) -> Listing:
    if separator == " ":
        return Listing(spaced_rows(text, kind, notes), kind, notes, separator)
    if separator in _TYPED:
        text, separator = _TYPED[separator].sub("\t", re.sub(r"(?m)^[ \t]+", "", text)), "\t"
    return Listing(delimited_rows(text, separator, notes), kind, notes, separator)


def _sense(trial: Listing, separator: str) -> tuple[int, ...]:
    """Greater for more known headings, more values, fewer doubts and gaps that line up."""
    (rows, flags), fitting = _values(trial), [*filter(trial.fits, trial.head)]
    faults, doubts = sum(bool(r.fault) for r in fitting), sum(bool(r.doubt) for r in fitting)
    aligned = separator in _TYPED and (trial.has_values or bool(trial.known)) and not trial.ragged
    return trial.known if trial.known > 1 else 0, rows, -faults, flags, -doubts, aligned


def _values(trial: Listing) -> tuple[int, int]:
    flags = [row.cell(trial.columns.flag) for row in trial.head if trial.fits(row)]
    return len(flags), sum(map(bool, map(flag_of, flags)))


def _commas_separate(commas: Listing, spaces: Listing) -> bool:
    """False if they belong to the names. `Kiss Pál 85,50` is refused, but not `Player 1,50`."""
    if commas.header or not any(values := _values(commas)):
        # In a ban list, `Gál, Örs` is one name, but `Gál Örs, cards` has a note.
        noted = any(" " in row.cells[0] and not row.is_lone for row in commas.head)
        return bool(commas.header) or commas.kind is not Kind.NAME or noted
    if values == _values(spaces) and not spaces.header:
        names = [spaces.columns.name_in(row) for row in spaces.head]
        name = commas.columns.name_in(commas.head[0])
        # Namesakes share a name too, but they have whole names and are not counted from one.
        counted = " " not in names[0] or name.endswith((" 1", " 01"))
        numbered = counted and 2 * len(set(names)) <= len(names)
        if name != names[0] and any(map(str.isdigit, name)) and not numbered:
            one, other = (each.head[0].cell(each.columns.money) for each in (spaces, commas))
            cause = f"this is either {quoted(names[0])} with {one} or {quoted(name)} with {other}"
            raise commas.notes.refusal(f"{cause}: add a header, or use semicolons", commas.line)
    return True


def sheet_listing(data: bytes, kind: Kind, notes: Notes) -> Listing:
    from barlang.roster.workbook import Workbook  # Slow to import, and text has no need of it.

    book = Workbook(data, notes)
    asides = ((name, deepcopy(notes)) for name in book.sheets)
    trials = ((name, _sheet(book.rows(name, own), kind, own)) for name, own in asides)
    (name, best), *second = nlargest(2, trials, key=lambda trial: _rank(trial[1]))
    for other, rival in second:
        if _rank(rival) == _rank(best) and any(_rank(best)[1:]):
            both = f"the sheets {quoted(name)} and {quoted(other)}"
            raise notes.refusal(f"{both} could both be the {kind} list: hide or delete all but one")
        if rival.head:
            best.notes.warn(best.line, f"only the sheet {quoted(name)} is read")
    return best


def _sheet(rows: Iterator[Row], kind: Kind, notes: Notes) -> Listing:
    """A Hungarian Excel opens a comma-separated file with each whole line in one cell."""
    head = list(islice(rows, HEAD_ROWS))
    if all(row.is_lone for row in head) and 2 * sum(holds_cells(r.text) for r in head) > len(head):
        lines = {row.line: " ".join(row.text.splitlines()) for row in chain(head, rows)}
        return text_listing("\n".join(lines.get(n + 1, "") for n in range(max(lines))), kind, notes)
    return Listing(chain(head, rows), kind, notes)


def _rank(trial: Listing) -> tuple[bool, ...]:
    wanted, found = None if trial.kind is Kind.NAME else trial.kind, trial.columns.looks_like
    fits = found is wanted, bool(trial.header) and found in (wanted, None)
    return (True, *fits) if trial.head else (False,)
