"""What the functions take, and how they warn."""

import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, SupportsFloat

File = str | os.PathLike[str]
People = File | Iterable[Mapping[Any, object]]
Number = SupportsFloat | str
Setting = Number | File | None
Vary = Mapping[str, Iterable[Number | None]]


def warn(doubts: Iterable[str], depth: int = 1) -> None:
    """At the line of the user's program, which is `depth` calls above the one to this."""
    for doubt in doubts:
        warnings.warn(doubt, stacklevel=depth + 2)
