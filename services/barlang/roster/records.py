"""Turns a program's records into rows of text, so that they are checked as a file is."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from itertools import islice

from barlang.roster.headings import NAMES, field_of
from barlang.roster.notes import Notes
from barlang.roster.rows import MAX_COLUMNS, MAX_ROWS, TOO_MANY_ROWS, Row
from barlang.roster.writing import guarded

# How None, and the missing values of NumPy, Decimal and pandas, print themselves.
_EMPTY = ("None", "nan", "NaN", "<NA>", "NaT")


def record_rows(records: Iterable[Mapping[str, object]], notes: Notes) -> list[Row]:
    """The header, and a row for each record. Their lines are counted from 1."""
    listed = list(islice(records, MAX_ROWS + 1))
    if len(listed) > MAX_ROWS:
        raise notes.refusal(TOO_MANY_ROWS)
    for line, record in enumerate(listed, 1):
        if not isinstance(record, Mapping):
            raise notes.refusal(f"a record must be a mapping, not {type(record).__name__}", line)
    keys = list(dict.fromkeys(key for record in listed for key in record))[:MAX_COLUMNS]
    names = [key for key in keys if field_of(str(key)) in NAMES]
    if listed and not names:
        raise notes.refusal("no record has a name")
    rows = [Row(0, [str(key) for key in keys])] if listed else []
    for line, record in enumerate(listed, 1):
        cells = {key: _text(record.get(key)) for key in keys}
        if not any(cells[key] for key in names):
            notes.error(line, "the name is missing")
        else:
            rows.append(Row(line, [guarded(v) if k in names else v for k, v in cells.items()]))
    return rows


def _text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, Fraction) and 100 % value.denominator == 0:
        value = Decimal(value.numerator) / value.denominator
    text = str(value)
    if text in _EMPTY:
        return ""
    return text + "0" if text[-4:-3] == "." else text  # Typed, 12.345 would be thousands.
