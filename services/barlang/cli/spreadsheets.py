"""`--csv` and `--xlsx`, which write the same rows."""

from collections.abc import Mapping, Sequence

from barlang.output.files import save
from barlang.output.records import to_csv
from barlang.output.workbook import to_xlsx
from barlang.request import Outputs


def save_rows(request: Outputs, rows: Sequence[Mapping[str, object]]) -> None:
    if request.csv:
        save(request.csv, to_csv(rows))
    if request.xlsx:
        save(request.xlsx, to_xlsx(rows))
