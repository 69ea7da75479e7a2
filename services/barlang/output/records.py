"""Records for other programs: JSON, and CSV that is safe to open in a spreadsheet."""

import csv
import io
import json
import re
from collections.abc import Mapping, Sequence

from barlang_shared.game.names import printable

# Excel reads a file as UTF-8 only if it begins with this.
_BYTE_ORDER_MARK = "\ufeff"

# Where a cell would begin with a formula's sign. A Hungarian Excel starts a cell after each `;`.
_FORMULA = re.compile(r"(?:^|(?<=;))(?=[\s\"]*[-=+@－＝＋＠])")


def to_json(record: Mapping[str, object]) -> str:
    return json.dumps(record, ensure_ascii=False, indent=2)


def to_csv(records: Sequence[Mapping[str, object]]) -> str:
    """A column for every key of any record. Give numbers as numbers: only text is guarded."""
    columns = list(dict.fromkeys(key for record in records for key in record))
    text = io.StringIO()
    writer = csv.DictWriter(text, columns)
    writer.writeheader()
    writer.writerows({key: _cell(value) for key, value in record.items()} for record in records)
    return _BYTE_ORDER_MARK + text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return _FORMULA.sub("'", printable(value)) if isinstance(value, str) else value
