"""What a command has to say, as one Document. Beside it is a renderer for each format.

All text is already worded in the document's language. In a sentence, backticks mark a command.
A block with nothing in it is left out.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Literal, NamedTuple

from barlang_shared.wording import Lang

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Record = Mapping[str, object]

# A page shows every block. The terminal shows those marked "details" only with --details.
Shown = Literal["always", "details", "page"]
Fill = Literal["grey", "blue", "amber"]

# A backtick within a word, as in the name O`Brien, marks nothing.
COMMAND = re.compile(r"(?<![\w`])`([-a-zA-Z.][^`]*)`(?!\w)")
_SPACE_IN_A_FIGURE = re.compile(r"(?<=\d) (?=\d{3}\b|\$)| (?=\(?±)|(?<=±) ")


class Cell(NamedTuple):
    """A figure with more to it than its text. A plain string serves for any other."""

    text: str
    tone: float = 0
    """Above zero it is coloured as a gain, and below zero as a loss."""
    margin: str = ""
    """What follows the ±."""
    fills: tuple[Fill, ...] = ()
    """Its background on a page: one colour, or an upper and a lower one."""

    @classmethod
    def of(cls, cell: "Cell | str") -> "Cell":
        return cell if isinstance(cell, Cell) else cls(cell)


@dataclass(frozen=True)
class Text:
    paragraphs: Sequence[str]
    title: str = ""
    _: KW_ONLY
    shown: Shown = "always"

    @property
    def is_empty(self) -> bool:
        return not self.paragraphs


@dataclass(frozen=True)
class Table:
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell | str]]
    _: KW_ONLY
    labels: int = 1
    """How many of the first columns hold words. The rest hold figures, and stand to the right."""
    note: str = ""
    shown: Shown = "always"

    @property
    def is_empty(self) -> bool:
        return not self.rows


@dataclass(frozen=True)
class Commands:
    """Shell commands to copy, each after a line that says what it does."""

    title: str
    commands: Sequence[tuple[str, str]]
    _: KW_ONLY
    shown: Shown = "always"

    @property
    def is_empty(self) -> bool:
        return not self.commands


@dataclass(frozen=True)
class Tiles:
    """The main figures in large type, each with its label. Only a page shows them."""

    figures: Sequence[tuple[str, Cell | str]]
    title: str = ""


@dataclass(frozen=True)
class Chart:
    """Only a page shows it, so only then is `draw` called and matplotlib loaded."""

    title: str
    draw: Callable[["Axes"], None]
    caption: str = ""
    height_inches: float = 3.2


Block = Text | Table | Commands | Tiles | Chart


@dataclass(frozen=True, kw_only=True)
class Document:
    lang: Lang
    title: str
    title_in_terminal: bool = False
    """Otherwise the terminal begins with the headline."""
    headline: str
    """The answer, in a sentence."""
    lead: Sequence[str] = ()
    """The sentences that follow it."""
    blocks: Sequence[Block] = ()
    record: Record
    """What --json prints. A large part may be a function, which is called when its turn comes."""
    rows: Sequence[Record] = ()
    """What --csv and --xlsx write: a column for every key of any row."""


def unbroken(text: str, space: str = "\N{NO-BREAK SPACE}") -> str:
    """Keep a line from ending within `12 345 $`, or on either side of a ±."""
    return _SPACE_IN_A_FIGURE.sub(space, text)
