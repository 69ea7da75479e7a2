"""Takes out the rows that are no people: titles, counts, totals and repeated headers.

A row that could be a person is left out only with a warning, and never from a ban list.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from barlang.roster.cells import dollars_in, flag_of, is_number, is_value, plain
from barlang.roster.guess import labels
from barlang.roster.guess.labels import Total, total_label
from barlang.roster.listing import Listing
from barlang.roster.rows import MAX_ROWS, TOO_MANY_ROWS, Kind, Row, quoted
from barlang_shared.game.money import Money, exact

_WORD = re.compile(r"[^\W\d_]+")


def without_extras(listing: Listing) -> Iterator[tuple[Row, str]]:
    """Each row that is taken for a person, with the name in it."""
    header, notes, totals = listing.header, listing.notes, _Totals(listing)
    # The header `Guest`, or `Bíró;Osztó`, may be somebody.
    unsure = header and (listing.known == 1 or plain(header.text) == "biro oszto")
    if header and unsure and plain(listing.columns.name_in(header)) not in ("name", "nev"):
        notes.leave_out(header, "the header", doubtful=True)
    if not header and _first_stands_out(listing):
        _point_out(listing.head[0], listing)
    for row in listing.above:
        if _is_banned_above(row, listing):
            yield Row(row.line, []), listing.columns.name_in(row) or row.filled[0]
    heading = header and header.text.lower()
    for count, row in enumerate(listing.rows):
        if count > 2 * MAX_ROWS:  # With titles and subtotals.
            raise notes.refusal(TOO_MANY_ROWS)
        name, text = listing.columns.name_in(row), row.text
        labelled = not name or any(map(labels.is_label_word, _WORD.findall(text)))
        if text.lower() == heading:
            notes.leave_out(row, "the header again")
        elif labelled and row.is_lone and listing.has_values and labels.is_group(text):
            notes.leave_out(row, "the heading of a group")
        elif not (labelled and totals.leaves_out(row, name)):
            totals.add(row)
            yield row, name
    totals.check()
    for row in listing.above:
        if (said := labels.count_in(row.text)) not in (None, totals.people):
            cause = f"this line announces {said:,} rows, but there are {totals.people:,}"
            notes.error(row.line, f"{cause}: correct it, or start it with #")


def _is_banned_above(row: Row, listing: Listing) -> bool:
    """Account for a row above the list. Only in a ban list is it kept, if it may be a name."""
    notes, first, fits = listing.notes, row.filled[0], listing.fits(row)
    is_title = (labels.is_title(first) or labels.is_date(row.text)) and not fits
    if labels.count_in(row.text) is not None:
        notes.leave_out(row, "the number of rows")
    elif is_title or not listing.header:
        notes.leave_out(row, "a title", doubtful=not listing.header)
    elif listing.kind is Kind.NAME and not labels.is_phrase(first):
        _point_out(row, listing)
        return True
    elif fits and (row.cell(listing.columns.flag) or row.line + 1 == listing.line):
        cause = f"{quoted(row.text)} stands above the header on line {listing.line}"
        notes.error(row.line, f"{cause}: move it below, or start its line with #")
    else:
        doubtful = not labels.is_prose(row.text) or any(map(is_value, row.text.split()))
        notes.leave_out(row, "a title above the header", doubtful=doubtful)
    return False


def _first_stands_out(listing: Listing) -> bool:
    """`Table 3` and `Poker night 2031` read as people, but unlike any of those below."""
    rows, columns = listing.head, listing.columns
    traits = [[labels.mentions_list(row.text) for row in rows]] if rows[1:] else []
    if rows[2:]:
        traits.append([below.line > row.line + 1 for row, below in pairwise(rows)])
        traits.append([" " not in columns.name_in(row) for row in rows])
        traits.append([bool(re.search(r" 20\d\d$", row.text)) for row in rows])
    unlike = any(first and not any(others) for first, *others in traits)
    return unlike and not rows[0].cell(columns.flag)


def _point_out(row: Row, listing: Listing) -> None:
    doubt = f"{quoted(row.text)} is read as a {listing.kind}"
    listing.notes.warn(row.line, f"{doubt}: if it is a title or a total, start its line with #")


class _Totals:
    """Tells totals from people by their label, their flag and the sums of the rows around them."""

    def __init__(self, listing: Listing) -> None:
        self._listing, self._notes = listing, listing.notes
        self._money, self._flag = listing.columns.money, listing.columns.flag
        self.people = self._sum = self._last_line = 0
        # Where each group began: the sum of the money above it, and the number of people.
        self._starts = {0: 0}
        self._unproven: list[tuple[Row, Money]] = []

    def add(self, row: Row) -> None:
        amount = dollars_in(row.cell(self._money)) or 0
        if self._rows_making(amount) > (2 if row.cell(self._flag) else 1):
            _point_out(row, self._listing)  # It may be a total whose label is not known.
        self.people, self._sum, self._last_line = self.people + 1, self._sum + amount, row.line

    def _rows_making(self, amount: Money | None) -> int:
        """How many rows make this sum, from the start of a group to here."""
        return self.people - self._starts.get(self._sum - amount, self.people) if amount else 0

    def leaves_out(self, row: Row, name: str) -> bool:
        kind, figure, label = self._listing.kind, row.cell(self._money), _label(row, name)
        flag = "" if self._flag in row.merged else row.cell(self._flag)
        summed = self._rows_making(dollars_in(figure))
        has_figure = any(map(is_number, row.cells[1:]))
        may_be_name = not labels.is_known(name) or name.title() == "Total"
        if kind is Kind.NAME and may_be_name and not has_figure:
            is_total = False
        elif label is Total.SURE:  # A totals row may count the cheaters, but says no yes or no.
            is_total = summed > 1 or not (flag_of(flag) and flag[0] not in "01-–")
        else:  # Dealers have no money to add up, so any figure speaks for a total.
            adds_up = summed or (kind is Kind.DEALER and has_figure)
            is_total = bool(label and adds_up and not flag_of(flag) and kind is not Kind.NAME)
        if is_total:
            bare = kind is Kind.DEALER and row.is_lone
            doubtful = label is Total.MAYBE or bool(flag_of(flag)) or bare
            self._notes.leave_out(row, "a total", doubtful=doubtful)
            if dollars_in(figure) and not summed and figure != str(self.people):
                self._unproven.append((row, self._sum))
            self._starts[self._sum] = self.people
        elif labels.is_title(name) or (label and (summed or not flag_of(flag))):
            _point_out(row, self._listing)
        return is_total

    def check(self) -> None:
        """Hold each total that the rows above did not explain against those below."""
        if self._listing.kind is not Kind.PLAYER or self._notes.errors:
            return
        for row, above in self._unproven:
            says, label = row.cell(self._money), max(row.cells, key=total_label)
            if (end := above + (dollars_in(says) or 0)) == self._sum or end in self._starts:
                continue
            doubt = f"{quoted(label)} says {quoted(says)}, but the rows above make {exact(above)}"
            if row.line > self._last_line:
                self._notes.warn(row.line, f"{doubt}; it is left out as a totals row")
            else:
                remedy = "delete it, or give it a yes or no if it is a player"
                self._notes.error(row.line, f"{doubt}, and more rows follow: {remedy}")


def _label(row: Row, name: str) -> Total:
    """The label may stand in any column, but beside a name it may be a note on that person."""
    anywhere = max(map(total_label, row.cells))
    if labels.is_group(name) or not any(map(str.isalpha, name)):
        return max(anywhere, Total.MAYBE)
    return Total.NO if name[0] == "'" else max(total_label(name), Total(anywhere is Total.SURE))
