"""Takes out the rows that are no people: titles, counts, totals and repeated headers.

A row that could be a person is left out only with a warning, and never from a ban list.
"""

import re
from itertools import pairwise

from barlang.roster.cells import dollars_in, flag_of, is_number, is_value, plain
from barlang.roster.guess import labels
from barlang.roster.guess.labels import Total, total_label
from barlang.roster.headings import Field
from barlang.roster.listing import Listing
from barlang.roster.rows import HEAD_ROWS, Kind, Notes, Row, quoted
from barlang_shared.game.money import Money, exact


def without_extras(listing: Listing, notes: Notes) -> list[Row]:
    header, totals = listing.header, _Totals(listing, notes)
    if header and header.is_lone and plain(header.text) not in ("name", "nev"):
        notes.leave_out(header, "the header", doubtful=True)
    heading = header and header.text.lower()
    for row in listing.rows:
        if heading and row.text.lower() == heading:
            notes.leave_out(row, "the header again")
        elif row.merged and set() < {*filter(row.cell, listing.columns.read)} <= {*row.merged}:
            notes.leave_out(row, "a part of the merged row above")
        elif row.is_lone and listing.has_values and labels.is_group(row.text):
            notes.leave_out(row, "the heading of a group")
        else:
            totals.sort(row)
    totals.check()
    if not header and _first_stands_out(totals.people[:HEAD_ROWS], listing):
        _point_out(totals.people[0], listing, notes)
    kept = [name for row in listing.above if (name := _pass_over(row, listing, notes))]
    people = kept + totals.people
    for row in listing.above:
        if (count := labels.count_in(row.text)) not in (None, len(people)):
            cause = f"this line announces {count:,} rows, but there are {len(people):,}"
            notes.error(row.line, f"{cause}: correct it, or start it with #")
    return people


def _pass_over(row: Row, listing: Listing, notes: Notes) -> Row | None:
    """Account for a row above the list. In a ban list, one that may be a name is returned."""
    columns, first = listing.columns, row.filled[0]
    if labels.count_in(row.text) is not None:
        notes.leave_out(row, "the number of rows")
    elif not listing.header or (labels.is_title(first) and not listing.fits(row)):
        notes.leave_out(row, "a title", doubtful=not listing.header)
    elif listing.kind is Kind.NAME and not labels.is_phrase(first):
        _point_out(row, listing, notes)
        return Row(row.line, [""] * columns.name[0] + [columns.name_in(row) or first])
    elif listing.fits(row) and (row.cell(columns.flag) or row.line + 1 == listing.line):
        cause = f"{quoted(row.text)} stands above the header on line {listing.line}"
        notes.error(row.line, f"{cause}: move it below, or start its line with #")
    else:
        named = labels.looks_like_name(first) and (" " in first or row.is_lone)
        doubtful = named or any(map(is_value, row.text.split()[1:][-2:]))
        notes.leave_out(row, "a title above the header", doubtful=doubtful)
    return None


def _first_stands_out(rows: list[Row], listing: Listing) -> bool:
    """`Table 3` and `Poker night 2031` read as players, but unlike any of those below."""
    traits = [[labels.mentions_list(row.text) for row in rows]] if rows[1:] else []
    if rows[2:]:
        traits.append([below.line > row.line + 1 for row, below in pairwise(rows)])
    if rows[2:] and listing.kind is Kind.PLAYER:
        traits.append([" " not in listing.columns.name_in(row) for row in rows])
        traits.append([bool(re.search(r" 20\d\d$", row.text)) for row in rows])
    unlike = any(first and not any(others) for first, *others in traits)
    return unlike and not rows[0].cell(listing.columns.flag)


def _point_out(row: Row, listing: Listing, notes: Notes) -> None:
    doubt = f"{quoted(row.text)} is read as a {listing.kind}"
    notes.warn(row.line, f"{doubt}: if it is a title or a total, start its line with #")


class _Totals:
    """Tells totals from people by their label, their flag and the sums of the rows around them."""

    def __init__(self, listing: Listing, notes: Notes) -> None:
        self._listing, self._notes, self._flag = listing, notes, listing.columns.flag
        self._money = listing.columns.places.get(Field.MONEY)
        self.people: list[Row] = []
        self._amounts: list[Money | None] = []
        self._sum, self._group_starts, self._counted = 0, {0}, 0
        self._unproven: list[tuple[Row, Money]] = []
        head = listing.rows[:HEAD_ROWS]
        # One `Total Tibor` is a person, but `Total Pest` beside `Total Buda` is not.
        self._alike = sum(Total.UNLIKELY in map(total_label, row.cells) for row in head) > 1
        flags = [row.cell(self._flag) for row in head]
        self._digit_flags = 2 * sum(map(str.isdecimal, flags)) > len(flags)

    def sort(self, row: Row) -> None:
        name = self._listing.columns.name_in(row)
        labelled = any(map(labels.is_label_word, row.text.split()))
        if not name or (labelled and name == name.strip("'")):
            if self._leaves_out(row, name):
                self._group_starts.add(self._sum)
                self._counted = len(self.people)
                return
            if total_label(name) or labels.is_group(name) or labels.is_title(name):
                _point_out(row, self._listing, self._notes)
        self._amounts.append(dollars_in(row.cell(self._money)))
        self._sum += self._amounts[-1] or 0
        self.people.append(row)

    def _leaves_out(self, row: Row, name: str) -> bool:
        kind, figure, rows = self._listing.kind, row.cell(self._money), len(self.people)
        nameless = not any(map(str.isalpha, name)) or labels.is_group(name)
        beside = max(map(total_label, row.cells))
        label = beside if nameless else total_label(name)
        # A totals row may count the cheaters, but it says no yes or no.
        flag = "" if label is Total.SURE and self._flag in row.merged else row.cell(self._flag)
        says = bool(flag_of(flag)) and flag[0] not in "01-–"
        if plain(name) == "total":  # Unlike Összesen, it may be somebody's name.
            bare = kind is not Kind.PLAYER and row.text == name
            label = Total.MAYBE if bare or (self._digit_flags and flag in ("0", "1")) else label
        amount = dollars_in(figure)
        is_sum = amount is not None and self._sum - amount in self._group_starts
        is_count = (figure or row.text.split()[-1]) in (str(rows), str(rows - self._counted))
        if label is Total.SURE and not says:
            if is_number(figure) and not (is_sum or is_count):
                self._unproven.append((row, self._sum))
            self._notes.leave_out(row, "a total")
            return True
        if label >= (Total.UNLIKELY if self._alike else Total.MAYBE) and not says:
            # Dealers have no money to add up, but a total of theirs has a figure and no role.
            sums_dealers = kind is Kind.DEALER and any(map(is_number, row.cells[1:]))
            counts = sums_dealers or (is_count and labels.is_known(name))
            likely = is_sum or (counts and not flag_of(flag))
        elif says:
            likely = is_sum and rows > 1 and label is Total.SURE
        else:  # With no label in the name's place, only the sum speaks for it.
            likely = is_sum and rows > 1 and not label and (nameless or beside is Total.SURE)
        if likely := likely and rows > 0 and not (kind is Kind.NAME and name):
            self._notes.leave_out(row, "a total, as it adds up the rows above", doubtful=True)
        return likely

    def check(self) -> None:
        """Hold each total that the rows above did not explain against those below."""
        amounts = self._amounts
        if self._listing.kind is not Kind.PLAYER or not amounts or None in amounts:
            return
        last, ends = self.people[-1].line, {*self._group_starts, self._sum}
        for row, above in self._unproven:
            says = row.cell(self._money)
            if (amount := dollars_in(says)) and above + amount in ends:
                continue  # It stands above its rows.
            label = max(row.cells, key=total_label)
            doubt = f"{quoted(label)} says {quoted(says)}, but the rows above make {exact(above)}"
            if row.line > last:
                self._notes.warn(row.line, f"{doubt}; it is left out as a totals row")
            else:
                remedy = "delete it, or give it a yes or no if it is a player"
                self._notes.error(row.line, f"{doubt}, and more rows follow: {remedy}")
        if len(amounts) > 3 and 0 < self._sum == 2 * (amounts[-1] or 0):
            doubt = "this player has the sum of all the others: if it is a totals row, delete it"
            self._notes.warn(last, doubt)
