"""A table of text, to be shown in a terminal or on a page."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from rich.cells import cell_len


class Sheet(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1
    """How many of the first columns hold words. The rest hold figures, and stand to the right."""


def aligned(rows: Sequence[Sequence[str]], figures: Container[int]) -> list[str]:
    """The rows as lines. `figures` are the columns that stand to the right."""
    columns = []
    for place, cells in enumerate(zip(*rows, strict=True)):
        widths = [cell_len(cell) for cell in cells]
        widest = max(widths)
        gaps = zip(cells, (" " * (widest - width) for width in widths), strict=True)
        columns.append([gap + cell if place in figures else cell + gap for cell, gap in gaps])
    return ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]
