"""Catches a row whose cells are not where they would be read from."""

import re

from barlang.roster.cells import flag_of, holds_cells, is_number, is_value
from barlang.roster.headings import AMOUNTS, CLEAN_HEADERS
from barlang.roster.listing import Listing
from barlang.roster.rows import Kind, Notes, Row, quoted

_CUT_AMOUNT = re.compile(r"\D{0,4}\d+,\d{1,3}(?:\.\d+)?\D{0,8}")
_QUOTE_IT = 'put quotes (") around a cell that holds a comma'


def check_places(row: Row, name: str, listing: Listing, notes: Notes) -> None:
    """Raises ValueError, with the cause."""
    header, columns, width = listing.header, listing.columns, listing.width
    if row.fault:
        raise ValueError(row.fault)
    if row.doubt:
        notes.warn(row.line, row.doubt)
    if name and row.merged and {*columns.name} <= {*row.merged}:
        raise ValueError(f"the name {quoted(name)} is merged over rows that differ: unmerge it")
    if not header or row.is_lone or listing.separator == " ":
        if holds_cells(name):
            raise ValueError(f"{quoted(name)} holds several columns: use one separator throughout")
        if listing.kind is not Kind.PLAYER and not row.cell(columns.flag):
            _check_lone_name(row, name, listing, notes)
    if listing.separator == "," and (listing.ragged or not header):
        _check_commas(row, listing)
    if header and is_value(row.cell(width)):
        raise ValueError(f"{quoted(row.cells[width])} has no heading: move it, or add one")
    if not (header or (listing.kind is Kind.NAME and columns.looks_like)):
        for place, cell in enumerate(row.cells):
            is_note = place >= width and columns.flag in (width - 1, None)
            if cell and place not in columns.read and (is_value(cell) or not is_note):
                remedy = f"add a header such as {CLEAN_HEADERS[listing.kind]}"
                raise ValueError(f"it is not clear what {quoted(cell)} is: {remedy}")


def _check_lone_name(row: Row, name: str, listing: Listing, notes: Notes) -> None:
    if name.endswith(":"):
        raise ValueError(f"{quoted(name)} heads a part of the list: start its line with #")
    first, _, last = name.rpartition(" ")
    flag = flag_of(last) if first and last.islower() else None
    if flag and flag.kind and listing.separator != " ":
        raise ValueError(f"{quoted(name)} ends in {quoted(last)}: put a separator before it")
    if listing.separator == " " and re.search("[,;|]", name):
        notes.warn(row.line, f"{quoted(name)} is read as one name")
    elif last.islower() and first[:1].isupper():
        notes.warn(row.line, f"{quoted(last)} is read as part of the name {quoted(name)}")


def _check_commas(row: Row, listing: Listing) -> None:
    """Catch `85,50` where the comma separates columns."""
    columns, header = listing.columns, listing.header
    too_long = not header or len(row.cells) > len(header.cells)
    for place in (at for field, at in columns.places.items() if field in AMOUNTS):
        cents, joined = row.cell(place + 1), f"{row.cell(place)},{row.cell(place + 1)}"
        is_flag = place + 1 == columns.flag and flag_of(cents)
        spare = (too_long or place + 1 not in columns.read) and not is_flag
        if spare and is_number(cents) and _CUT_AMOUNT.fullmatch(joined):
            raise ValueError(f"the comma in {quoted(joined)} separates columns here: {_QUOTE_IT}")
    if header and any(row.cells[listing.width :]):
        raise ValueError(
            f"{len(row.cells)} cells stand under {listing.width} headings: {_QUOTE_IT}"
        )
