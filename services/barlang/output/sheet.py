"""A table of text, to be shown in a terminal or on a page."""

from collections.abc import Sequence
from typing import NamedTuple


class Sheet(NamedTuple):
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1
    """How many of the first columns hold words. The rest hold figures, and stand to the right."""
