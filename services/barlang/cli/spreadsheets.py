"""`--csv` and `--xlsx`, which write the same rows."""

from argparse import Namespace
from collections.abc import Mapping, Sequence

from barlang.output.files import save
from barlang.output.records import to_csv
from barlang.output.workbook import to_xlsx


def save_rows(args: Namespace, rows: Sequence[Mapping[str, object]]) -> None:
    if args.csv:
        save(args.csv, to_csv(rows))
    if args.xlsx:
        save(args.xlsx, to_xlsx(rows))
