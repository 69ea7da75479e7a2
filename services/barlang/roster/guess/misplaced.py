"""Catches a row whose cells are not where they would be read from."""

import re

from barlang.roster.cells import flag_of, holds_cells, is_number, is_value
from barlang.roster.guess.labels import is_prose
from barlang.roster.headings import AMOUNTS, CLEAN_HEADERS
from barlang.roster.listing import Listing
from barlang.roster.rows import Kind, Row, quoted
from barlang_shared.game.names import MAX_NAME_LENGTH

_CUT_AMOUNT = re.compile(r"\D{0,4}\d+,\d{1,3}(?:\.\d+)?\D{0,8}")
_QUOTE_IT = 'put quotes (") around a cell that holds a comma'
# Punctuation, a wide gap, or a figure beside a whole name. `(2)` only marks a namesake.
_NOTE = re.compile(r"[,;|:\t/\[\"]|\s\s|\s[-–—]|[-–—]\s|\((?!\d+\))|\s\S+\s\d|\d\S*\s\S+\s")


def check_places(row: Row, name: str, listing: Listing) -> None:
    """Raises ValueError, with the cause."""
    header, columns, width = listing.header, listing.columns, listing.width
    if row.fault:
        raise ValueError(row.fault)
    if row.doubt:
        listing.notes.warn(row.line, row.doubt)
    if name and row.merged and {*columns.name} <= {*row.merged}:
        raise ValueError(f"the name {quoted(name)} is merged over several rows: unmerge it")
    if not header or row.is_lone or listing.separator == " " or listing.kind is Kind.NAME:
        _check_name(row, name, listing)
    if listing.separator == "," and (listing.ragged or len(row.cells) != width or not header):
        _check_commas(row, listing)
    if header and is_value(row.cell(width)):
        raise ValueError(f"{quoted(row.cells[width])} has no heading: move it, or add one")
    if header or (listing.kind is Kind.NAME and columns.looks_like):
        return
    for place, cell in enumerate(row.cells):
        # Only a note may follow the columns. In a ban list, it must not look like a name.
        is_name = cell.istitle() and (" " in cell or " " not in name + listing.head[0].cells[0])
        is_note = place >= width and not (is_name if listing.kind is Kind.NAME else is_value(cell))
        if cell and place not in columns.read and not is_note:
            remedy = f"add a header such as {CLEAN_HEADERS[listing.kind]}"
            raise ValueError(f"it is not clear what {quoted(cell)} is: {remedy}")


def _check_name(row: Row, name: str, listing: Listing) -> None:
    """Catch a value or a note that has ended up in the name."""
    last = name.rpartition(" ")[2]
    if holds_cells(name):
        raise ValueError(f"{quoted(name)} holds several columns: use one separator throughout")
    if name.endswith(":"):
        raise ValueError(f"{quoted(name)} heads a part of the list: start its line with #")
    has_money, kind = row.cell(listing.columns.money), listing.kind
    if last.islower() and last != name and flag_of(last) and (has_money or kind is not Kind.PLAYER):
        raise ValueError(f"{quoted(name)} ends in {quoted(last)}: put a separator before it")
    is_bare = not (has_money or row.cell(listing.columns.flag))
    if is_bare and (is_prose(name) or _NOTE.search(name[:MAX_NAME_LENGTH])):
        listing.notes.warn(row.line, f"{quoted(name)} is read as one name: put # before a note")


def _check_commas(row: Row, listing: Listing) -> None:
    """Catch `85,50` where the comma separates columns."""
    columns, header, width = listing.columns, listing.header, listing.width
    too_long = not header or len(row.cells) > len(header.cells)
    for place in (at for field, at in columns.places.items() if field in AMOUNTS):
        cents = row.cell(place + 1).partition(" ")[0]
        joined = f"{row.cell(place)},{cents}"
        is_flag = place + 1 == columns.flag and flag_of(cents)
        spare = (too_long or place + 1 not in columns.read) and not is_flag
        if spare and is_number(cents) and _CUT_AMOUNT.fullmatch(joined):
            raise ValueError(f"the comma in {quoted(joined)} separates columns here: {_QUOTE_IT}")
    if header and any(row.cells[width:]):
        raise ValueError(f"{len(row.cells)} cells stand under {width} headings: {_QUOTE_IT}")
