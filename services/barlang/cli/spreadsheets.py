"""`--csv` and `--xlsx`, which write the same rows."""

from argparse import Namespace
from collections.abc import Mapping, Sequence
from typing import cast

from barlang.analysis.render.files import save
from barlang.analysis.render.records import to_csv
from barlang.analysis.render.workbook import to_xlsx


class _Encoded(bytes):
    """`save` takes text, and encodes it."""

    def encode(self) -> bytes:
        return self


def save_rows(args: Namespace, rows: Sequence[Mapping[str, object]]) -> None:
    if args.csv:
        save(args.csv, to_csv(rows))
    if args.xlsx:
        save(args.xlsx, cast(str, _Encoded(to_xlsx(rows))))
