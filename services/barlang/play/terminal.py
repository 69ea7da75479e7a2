"""Lines out and answers in. However the person leaves, nothing is raised into the game."""

import io
import re
import select
import shutil
import signal
import sys
import termios
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, Self

from rich.cells import cell_len, chop_cells

from barlang_shared.game.names import printable
from barlang_shared.stdout import discard_output, wants_colour

PLAIN, BOLD, DIM, RED, GREEN, YELLOW, CYAN = "", "1", "2", "1;31", "1;32", "33", "36"

_LEAVING_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
_WIDEST, _NARROWEST = 80, 20
_CARD_WIDTH = 7
_PAUSE_SECONDS = 0.35
_LONGEST_ANSWER = 200
# A line does not break inside an amount such as 12 500 $.
_BREAK = re.compile(r"(?<!\d) | (?![\d$])")


class Terminal:
    def __init__(self) -> None:
        self.has_left = False
        """Set by a signal, the end of input, a reader who has gone, or the person's own word."""
        self._is_reading = self._has_asked = False
        self._handlers: dict[int, Any] = {}
        self._is_live = sys.stdout.isatty() and sys.stdin is not None and sys.stdin.isatty()
        self._has_colour = wants_colour()

    def __enter__(self) -> Self:
        if isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(encoding="utf-8-sig", errors="replace")
        self._handlers = {number: signal.signal(number, self._leave) for number in _LEAVING_SIGNALS}
        return self

    def __exit__(self, *_: object) -> None:
        for number, handler in self._handlers.items():
            signal.signal(number, handler)

    @property
    def width(self) -> int:
        return max(_NARROWEST, min(_WIDEST, shutil.get_terminal_size().columns))

    def tell(self, text: str = "", style: str = PLAIN) -> None:
        for line in wrap(printable(text), self.width):
            self.line(line, style)

    def line(self, text: str, style: str = PLAIN) -> None:
        """As it stands, however long."""
        self._write(self._styled(printable(text), style) + "\n")

    def heading(self, text: str) -> None:
        self.tell()
        room = self.width - cell_len(text) - 4
        self.tell(f"── {text} {'─' * room}" if room > 0 else text, BOLD)

    def row(self, label: str, figure: str, column: int, style: str = PLAIN, lead: str = "") -> None:
        """A label with a figure in a column after it. Where they do not fit, the label wraps."""
        indent = cell_len(lead)
        column = max(1, min(column, self.width - indent - (cell_len(figure) + 2 if figure else 0)))
        *lines, last = wrap(label, column)
        lines.append(f"{last}{' ' * (column - cell_len(last))}  {figure}".rstrip())
        for place, line in enumerate(lines):
            self.line((" " * indent if place else lead) + line, style)

    def cards(self, cards: Sequence[int], caption: str) -> None:
        in_a_row = (self.width - 1) // _CARD_WIDTH
        for start in range(0, len(cards), in_a_row):
            row = cards[start : start + in_a_row]
            faces = "".join(f" │ {card:>2} │" for card in row)
            if start + in_a_row >= len(cards) and cell_len(faces + caption) + 2 <= self.width:
                faces, caption = f"{faces}  {caption}", ""
            for line in (" ╭────╮" * len(row), faces, " ╰────╯" * len(row)):
                self.line(line, BOLD)
        if caption:
            self.tell(caption, BOLD)

    def pause(self) -> None:
        """A moment to follow a rival's move, unless the next answer is typed already."""
        if self._is_live and not self.has_left:
            select.select([sys.stdin], [], [], _PAUSE_SECONDS)

    def begin_question(self) -> None:
        """Keys that were typed before the first question answer nothing. Piped lines do."""
        if not self._has_asked and sys.stdin is not None and sys.stdin.isatty():
            with suppress(termios.error):  # The window may have been closed.
                termios.tcflush(sys.stdin, termios.TCIFLUSH)
        self._has_asked = True

    def read(self, prompt: str) -> str | None:
        """None once the person has left."""
        self._write(self._styled(prompt, BOLD) + " ")
        try:
            self._is_reading = True
            line = "" if self.has_left or sys.stdin is None else _read_line()
            self._is_reading = False
        except (KeyboardInterrupt, OSError):
            self._is_reading, line = False, ""
        self.has_left |= not line
        if not (self._is_live and line.endswith("\n")):  # No terminal has echoed it.
            self.line(line.strip())
        return None if self.has_left else line

    def _leave(self, *_: object) -> None:
        """Only a wait for an answer is cut short, so the round in hand is played to its end."""
        self.has_left = True
        if self._is_reading:
            self._is_reading = False
            raise KeyboardInterrupt

    def _styled(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if style and self._has_colour else text

    def _write(self, text: str) -> None:
        try:
            sys.stdout.write(text)
            sys.stdout.flush()
        except OSError:
            self.has_left = True
            discard_output()


def _read_line() -> str:
    line = rest = sys.stdin.readline(_LONGEST_ANSWER)
    while len(rest) == _LONGEST_ANSWER and not rest.endswith("\n"):
        rest = sys.stdin.readline(_LONGEST_ANSWER)
    return line


def wrap(text: str, width: int) -> Iterator[str]:
    """By the cells that the letters take, which `textwrap` does not know.

    >>> list(wrap("A tét 12 500 $, 山田太郎 nyert.", 12))
    ['A tét', '12 500 $,', '山田太郎', 'nyert.']
    """
    line = ""
    for word in _BREAK.split(text):
        for piece in chop_cells(word, width):
            if line and cell_len(f"{line} {piece}") > width:
                yield line
                line = ""
            line = f"{line} {piece}" if line else piece
    yield line
