"""The ways out that `report` and `study` both offer."""

import sys
from argparse import ArgumentParser
from pathlib import Path

from barlang.output.files import write_whole


def add_outputs(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--html", metavar="FILE", type=Path, help="also write a page with charts; it works offline"
    )
    parser.add_argument("--csv", metavar="FILE", type=Path, help="also write a spreadsheet")
    parser.add_argument("--json", action="store_true", help="print JSON in place of the tables")


def save(target: Path, text: str) -> None:
    write_whole(target, text)
    print(f"Wrote {target}.", file=sys.stderr)
